//! An inbox or an archive whose disk is not mounted, and so is some other folder.

use super::*;

const PRUNING: &str = "keep_reports = 0.000001";
const ARCHIVING: &str = "after = 'archive'\narchive_after = 0";

fn wait_for_warning(daemon: &Daemon, folder: &str) {
    daemon.until("the warning", || {
        let warnings = daemon.status()["warnings"].to_string();
        warnings.contains(&format!("{folder} is not the folder that it was"))
            && warnings.contains("confirm-folders")
    });
    daemon.has_its_turn();
}

#[test]
fn reports_outlast_an_inbox_that_is_away_until_the_move_is_confirmed() {
    for leave in ["mv inbox away", "mv inbox away; mkdir inbox"] {
        let mut daemon = Daemon::prepare(PRUNING);
        daemon.write("inbox/sub/old", CLASSIC);
        daemon.write("inbox/p", CLASSIC);
        assert_eq!(daemon.run("--once --config s.toml").code, 0);
        let reports = daemon.list("outbox");
        daemon.shell(leave);
        for _restart in 0..2 {
            daemon.start();
            wait_for_warning(&daemon, "inbox");
            daemon.stop(Signal::TERM);
            assert_eq!(daemon.list("outbox"), reports);
        }
        daemon.start();
        let confirmed = daemon.run("confirm-folders --config s.toml");
        assert_eq!(confirmed.code, 0, "{}", confirmed.stderr);
        daemon.until("the reports to go", || daemon.list("outbox").is_empty());
    }
}

#[test]
fn nothing_moves_to_an_archive_that_is_away() {
    let mut daemon = Daemon::prepare(ARCHIVING);
    daemon.write("inbox/first", CLASSIC);
    assert_eq!((daemon.run("--once --config s.toml").code, daemon.has("archive/first")), (0, true));
    daemon.shell("mv archive away; mkdir archive");
    daemon.write("inbox/second", CLASSIC);
    daemon.start();
    daemon.solved("second");
    wait_for_warning(&daemon, "archive");
    assert!(daemon.has("inbox/second") && daemon.list("archive").is_empty());
    daemon.shell("rmdir archive; mv away archive");
    daemon.until("the move", || daemon.list("archive") == ["first", "second"]);
}

#[test]
#[ignore = "needs root, to mount"]
fn reports_outlast_a_disk_inside_the_inbox() {
    let mut daemon = Daemon::prepare(PRUNING);
    let mount = Mount::new(&daemon, "mount -t tmpfs none", "inbox/team");
    daemon.write("inbox/team/p", CLASSIC);
    daemon.start();
    daemon.solved("team/p");
    drop(mount);
    wait_for_warning(&daemon, "inbox/team");
    assert!(daemon.try_report("team/p").is_some());
}
