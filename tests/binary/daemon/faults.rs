//! Things that break around the daemon.

use super::*;

#[test]
fn s13_an_unreadable_file_is_named_and_then_read() {
    let mut daemon = Daemon::prepare("");
    daemon.write("inbox/p", CLASSIC);
    // A change through a second link makes no event in the inbox.
    daemon.shell("ln inbox/p other; chmod 000 other");
    daemon.launch(daemon.unprivileged());
    let report = daemon.expect("p", "/problems/0/kind", "unreadable");
    assert!(
        report["problems"][0]["message"].as_str().unwrap().contains("Permission denied")
            && report["counts"]["puzzles"] == 0
    );
    daemon.has_its_turn();
    assert_eq!(daemon.jobs(), 1);
    daemon.shell("chmod 644 other");
    daemon.solved("p");
}

#[test]
#[ignore = "needs root and bindfs"]
fn s14_a_share_with_no_events_is_scanned() {
    for at in ["inbox", "inbox/share"] {
        let mut daemon = Daemon::prepare("");
        daemon.write("s.toml", "");
        daemon.shell("mkdir server");
        let _mount = Mount::new(&daemon, "bindfs server", at);
        daemon.start();
        daemon.idle_with(0);
        daemon.write("server/p", CLASSIC);
        daemon.solved(format!("{at}/p").trim_start_matches("inbox/"));
        daemon.stop(Signal::TERM);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn s16_an_overflow_of_events_loses_no_file() {
    let daemon = Daemon::new("scan_interval = 600");
    daemon.idle_with(0);
    let queue: usize =
        fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    daemon.signal(Signal::STOP);
    (0..queue).for_each(|index| daemon.write(format!("inbox/{}.tmp", index % 2), "x"));
    (0..200).for_each(|index| daemon.write(format!("inbox/{index}"), CLASSIC));
    daemon.signal(Signal::CONT);
    daemon.idle_with(200);
    assert_eq!(daemon.log().matches("fs.inotify.max_queued_events").count(), 1);
}

#[test]
#[ignore = "needs a user namespace, for a watch limit of its own"]
fn s16_the_watch_limit_leaves_scans() {
    let mut daemon = Daemon::prepare("");
    (0..20).for_each(|index| daemon.write(format!("inbox/{index}/first"), CLASSIC));
    let mut command = daemon.program("unshare");
    command.args([
        "-Ur",
        "sh",
        "-c",
        &format!("echo 5 >/proc/sys/user/max_inotify_watches && exec {BINARY} --config s.toml"),
    ]);
    daemon.launch(command);
    (10..30).for_each(|index| daemon.write(format!("inbox/{index}/second"), CLASSIC));
    daemon.idle_with(40);
    assert_eq!(
        (daemon.log().matches("fs.inotify.max_user_watches").count(), &daemon.status()["watching"]),
        (1, &"scans_only".into())
    );
}

#[test]
fn s18_folders_may_go_and_return() {
    let daemon = Daemon::new("");
    daemon.write("inbox/first", CLASSIC);
    daemon.idle_with(1);
    for folder in ["inbox", "outbox"] {
        daemon.rename(folder, format!("old-{folder}"));
        let says = format!("the {folder} is gone");
        daemon.until(&says, || daemon.log().contains(&says));
        // Each reload has it look for its folders again.
        (0..2).for_each(|_| daemon.reload());
        daemon.shell(&format!("mkdir {folder}"));
        daemon.write(format!("inbox/after-{folder}"), CLASSIC);
        daemon.solved(&format!("after-{folder}"));
        assert_eq!(daemon.log().matches(&says).count(), 1);
    }
    daemon.solved("after-inbox");
    assert_eq!(daemon.run("watch --once").code, 2);
}

#[test]
#[ignore = "needs root, to mount"]
fn s18_folders_may_be_mounted_over_and_unmounted() {
    let daemon = Daemon::new("");
    daemon.write("inbox/below", CLASSIC);
    daemon.solved("below");
    let mounts = ["inbox", "outbox"].map(|folder| Mount::new(&daemon, "mount -t tmpfs none", folder));
    daemon.write("inbox/above", CLASSIC);
    daemon.solved("above");
    drop(mounts);
    daemon.write("inbox/again", CLASSIC);
    daemon.solved("again");
}

#[test]
#[ignore = "needs root, to mount"]
fn s19_a_full_outbox_gets_no_partial_report() {
    let mut daemon = Daemon::prepare("");
    let _mount = Mount::new(&daemon, "mount -t tmpfs -o size=1m none", "outbox");
    daemon.start();
    daemon.shell("head -c 800k /dev/zero >outbox/filler");
    daemon.write("inbox/big", collection(2000, 1));
    daemon.until("the complaint", || daemon.log().contains("No space left"));
    daemon.drop_in("small", CLASSIC);
    daemon.solved("small");
    daemon.until("the warning to stand", || {
        let status = daemon.status();
        status["done"] == 1 && status["warnings"][0].as_str().is_some_and(|it| it.ends_with("for big"))
    });
    assert!(!daemon.log().contains("again"));
    daemon.until("no temporary file", || {
        daemon.list("outbox") == ["filler", "small.report.json", "small.solution.txt"]
    });
    daemon.remove("outbox/filler");
    daemon.expect("big", "/counts/unique", 2000);
    assert_eq!(
        (daemon.table("outbox/big.results.csv").len(), daemon.log().matches("No space left").count()),
        (2000, 1)
    );
}

#[test]
#[ignore = "needs root, to mount"]
fn s19_a_read_only_outbox_is_waited_out() {
    let mut daemon = Daemon::prepare("");
    daemon.start();
    let mount = Mount::new(&daemon, "mount --bind -o ro outbox", "outbox");
    daemon.write("inbox/p", CLASSIC);
    daemon.until("the complaint", || daemon.log().contains("Read-only file system"));
    drop(mount);
    daemon.solved("p");
}

#[test]
fn s20_kill_at_any_moment_tears_nothing() {
    let mut daemon = Daemon::prepare("");
    let mut rng = sudokud_samples::Rng::new(1);
    for round in 0..12 {
        (0..30).for_each(|index| {
            daemon.write(format!("inbox/{round}/{index}"), collection(1 + index % 3 * 400, index as u64))
        });
        daemon.start();
        pause(0.05 + rng.below(100) as f64 / 1000.0);
        daemon.stop(Signal::KILL);
        for name in daemon.list("outbox").iter().filter_map(|name| name.strip_suffix(".report.json")) {
            let puzzles = daemon.try_report(name).unwrap()["counts"]["puzzles"].as_u64().unwrap() as usize;
            assert!(
                puzzles <= 1
                    || daemon.read(format!("outbox/{name}.results.csv")).lines().count() == puzzles + 1
            );
        }
    }
    assert_eq!(daemon.run("watch --once").code, 0);
    assert_eq!(daemon.run("watch --once --outbox fresh").code, 0);
    assert_eq!(daemon.list("outbox"), daemon.list("fresh"));
}

#[test]
fn s21_a_panic_spoils_only_its_own_job() {
    // Only a debug build can be told to panic.
    if !sudokud_core::IS_DEBUG_BUILD {
        return;
    }
    let mut daemon = Daemon::prepare("");
    daemon.launch(daemon.command("SUDOKUD_TEST_PANIC=bad --config s.toml"));
    daemon.write("inbox/bad", CLASSIC);
    daemon.expect("bad", "/problems/0/kind", "crashed");
    daemon.write("inbox/good", CLASSIC);
    daemon.solved("good");
}

#[test]
fn s21_kills_from_outside_hold_up_no_job_and_condemn_none() {
    let mut daemon = Daemon::prepare("");
    daemon.write("inbox/long", endless());
    for death in 0..5 {
        daemon.start();
        daemon.until("the record", || daemon.read("outbox/.sudokud/running").contains(char::is_alphanumeric));
        daemon.drop_in(&death.to_string(), CLASSIC);
        daemon.solved(&death.to_string());
        assert!(daemon.try_report("long").is_none());
        daemon.stop(Signal::KILL);
    }
    daemon.configure("collection_runtime = 0.5");
    daemon.start();
    // A job that was condemned as `crashed` would list no puzzle.
    let report = daemon.expect("long", "/counts/unsolvable", 0);
    assert!(report["counts"]["timeout"].as_u64().unwrap() > 0, "{report}");
}

#[test]
#[cfg(target_os = "linux")]
fn s12_what_is_skipped_is_named_once_and_a_closed_lost_and_found_is_no_fault() {
    let mut daemon = Daemon::prepare("");
    daemon.write("inbox/p.txt", CLASSIC);
    daemon.write("inbox/p.sync-conflict-20260101-120000-ABCDEFG.txt", JIGSAW);
    daemon.shell("ln -s p.txt inbox/link; mkdir -m 000 inbox/lost+found");
    daemon.launch(daemon.unprivileged());
    daemon.idle_with(1);
    daemon.until("the warnings", || daemon.status()["warnings"].as_array().unwrap().len() == 2);
    daemon.has_its_turn();
    let count = |words| daemon.log().matches(words).count();
    assert_eq!((count("link is a link"), count("is a conflict copy")), (1, 1));
    assert_eq!(daemon.status()["watching"], "events");
    daemon.shell("chmod 700 inbox/lost+found");
}
