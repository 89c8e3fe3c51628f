//! Moving finished inputs out of the inbox, with `after = "archive"`.

use super::*;

const ARCHIVE: &str = "after = \"archive\"\narchive_after = 0.2";

fn archives_clean_jobs_only(daemon: &Daemon) {
    daemon.write("archive/sub/j.txt", "older");
    for (name, text) in [
        ("sub/j.boxmap", JIGSAW_MAP),
        ("sub/j.txt", JIGSAW),
        ("sub/j.csv", BROKEN),
        ("warned", MULTIPLE),
        ("good", CLASSIC),
    ] {
        daemon.write(format!("inbox/{name}"), text);
    }
    daemon
        .until("the clean ones to leave", || daemon.list("inbox") == ["sub/j.boxmap", "sub/j.csv", "warned"]);
    daemon.write("inbox/sub/j.csv", JIGSAW);
    daemon.until("the map to follow", || daemon.list("inbox") == ["warned"]);
    assert_eq!(daemon.list("archive"), ["good", "sub/2-j.txt", "sub/j.boxmap", "sub/j.csv", "sub/j.txt"]);
    assert_eq!([daemon.read("archive/sub/j.txt"), daemon.read("archive/sub/2-j.txt")], ["older", JIGSAW]);
    assert_eq!(daemon.solved("sub/j.csv")["box_map"], "sub/j.boxmap");
    assert!(daemon.try_report("sub/j.boxmap").is_none());
}

#[test]
fn clean_jobs_leave_and_nothing_is_overwritten() {
    archives_clean_jobs_only(&Daemon::new(ARCHIVE));
}

#[test]
#[ignore = "needs root, to mount"]
fn the_archive_may_be_on_another_device_and_may_be_full() {
    let mut daemon = Daemon::prepare(ARCHIVE);
    let _mount = Mount::new(&daemon, "mount -t tmpfs -o size=64k none", "archive");
    daemon.start();
    archives_clean_jobs_only(&daemon);
    daemon.write("inbox/big", collection(2000, 1));
    daemon.until("the complaint", || daemon.log().contains("cannot move inputs to the archive"));
    assert_eq!((daemon.read("inbox/big"), daemon.list("archive").len()), (collection(2000, 1), 5));
}

#[test]
fn a_single_pass_archives_only_what_is_old_enough() {
    let scratch = Scratch::with(&[("inbox/p", CLASSIC)]);
    assert_eq!((scratch.run("SUDOKUD_AFTER=archive --once").code, scratch.has("inbox/p")), (0, true));
    assert_eq!(
        (scratch.run("SUDOKUD_AFTER=archive SUDOKUD_ARCHIVE_AFTER=0 --once").code, scratch.list("archive")),
        (0, vec!["p".into()])
    );
}
