//! The ways in which programs write a file into the inbox: slowly, in steps, or under another name first.

use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::time::SystemTime;

use super::*;

fn append(daemon: &Daemon, name: &str, text: &str) {
    File::options()
        .create(true)
        .append(true)
        .open(daemon.path(name))
        .unwrap()
        .write_all(text.as_bytes())
        .unwrap();
}

#[test]
fn s01_a_file_written_in_rounds_gets_no_error() {
    let daemon = Daemon::new("grace = 60");
    for row in CLASSIC.split_inclusive('\n') {
        assert_eq!(daemon.list("outbox"), [""; 0]);
        append(&daemon, "inbox/p", row);
        pause(0.15);
    }
    daemon.solved("p");
    assert!(!daemon.log().contains("WARN"));
}

#[test]
fn s02_the_final_report_replaces_an_early_one() {
    let daemon = Daemon::new("");
    append(&daemon, "inbox/p", "");
    daemon.expect("p", "/status", "error");
    append(&daemon, "inbox/p", &collection(2, 1));
    daemon.expect("p", "/counts/unique", 2);
    daemon.write("inbox/p", CLASSIC);
    daemon.solved("p");
    assert_eq!(daemon.list("outbox"), ["p.report.json", "p.solution.txt"]);
}

#[test]
fn s03_a_slow_upload_holds_up_nothing() {
    let daemon = Daemon::new("settle = 1");
    let lines = unique_lines(400, 1);
    let mut written = 0;
    while written < 60 || daemon.try_report("quick").is_none() {
        append(&daemon, "inbox/slow", &format!("{}\n", lines[written]));
        written += 1;
        if written == 5 {
            daemon.write("inbox/quick", CLASSIC);
        }
        pause(0.05);
    }
    assert!(daemon.try_report("slow").is_none());
    daemon.expect("slow", "/counts/unique", written);
}

#[test]
fn s04_a_map_may_come_change_and_go_at_any_time() {
    let daemon = Daemon::new("");
    daemon.write("inbox/early.boxmap", JIGSAW_MAP);
    daemon.write("inbox/early", JIGSAW);
    daemon.solved("early");
    daemon.write("inbox/j.txt", JIGSAW);
    let alone = daemon.expect("j.txt", "/boxes", "3x3");
    daemon.write("inbox/J_boxmap.txt", JIGSAW_MAP);
    daemon.solved("j.txt");
    daemon.write("inbox/J_boxmap.txt", "AB\nAB");
    daemon.expect("j.txt", "/puzzle/verdict", "malformed");
    daemon.remove("inbox/J_boxmap.txt");
    assert_eq!(daemon.expect("j.txt", "/boxes", "3x3"), alone);
}

#[test]
fn s05_a_lone_map_has_an_error_until_its_puzzle_comes() {
    let daemon = Daemon::new("");
    daemon.write("inbox/j.boxmap.txt", JIGSAW_MAP);
    daemon.expect("j.boxmap.txt", "/status", "error");
    daemon.write("inbox/j.txt", JIGSAW);
    daemon.until("only the puzzle's reports", || {
        daemon.list("outbox") == ["j.txt.report.json", "j.txt.solution.txt"]
    });
}

#[test]
fn s06_a_file_overwritten_while_it_runs_gets_the_new_report() {
    let daemon = Daemon::new("");
    daemon.drop_in("p", endless());
    daemon.running("p");
    daemon.write("inbox/p", CLASSIC);
    daemon.solved("p");
    daemon.idle_with(1);
    assert_eq!((daemon.jobs(), daemon.list("outbox").len()), (1, 2));
}

#[test]
fn s07_size_and_mtime_are_not_trusted() {
    let daemon = Daemon::new("");
    let future = SystemTime::now() + Duration::from_secs(86_400);
    for line in unique_lines(3, 1) {
        daemon.write("inbox/p", &line);
        File::options().write(true).open(daemon.path("inbox/p")).unwrap().set_modified(future).unwrap();
        daemon.expect("p", "/puzzle/givens", line);
    }
}

#[test]
fn s08_touching_and_restarting_redo_nothing_but_deleting_the_report_does() {
    let mut daemon = Daemon::new("");
    daemon.write("inbox/good", collection(3, 1));
    daemon.write("inbox/bad", BROKEN);
    daemon.idle_with(2);
    let inodes = |daemon: &Daemon| {
        daemon
            .list("outbox")
            .iter()
            .map(|name| {
                daemon
                    .path("outbox")
                    .join(name)
                    .metadata()
                    .map(|file| (file.ino(), file.ctime_nsec()))
                    .unwrap()
            })
            .collect::<Vec<_>>()
    };
    let before = inodes(&daemon);
    daemon.shell("touch inbox/good; chmod 640 inbox/bad");
    daemon.has_its_turn();
    assert_eq!(daemon.stop(Signal::INT), Some(0));
    assert_eq!(daemon.run("watch --once").code, 1);
    daemon.start();
    daemon.idle_with(2);
    assert_eq!((daemon.jobs(), inodes(&daemon)), (2, before));
    daemon.remove("outbox/good.report.json");
    daemon.expect("good", "/counts/unique", 3);
}

#[test]
fn s09_saving_by_rename_leaves_one_set_of_reports() {
    let daemon = Daemon::new("settle = 600");
    let lines = unique_lines(5, 1);
    for line in &lines {
        daemon.write("inbox/p.txt.filepart", line);
        daemon.rename("inbox/p.txt.filepart", "inbox/p.txt");
    }
    daemon.expect("p.txt", "/puzzle/givens", lines[4].as_str());
    daemon.idle_with(1);
    assert_eq!(daemon.list("outbox"), ["p.txt.report.json", "p.txt.solution.txt"]);
}

#[test]
fn s15_new_folders_and_moved_trees_are_found_by_events() {
    let daemon = Daemon::new("scan_interval = 600");
    for index in 0..500 {
        daemon.write(format!("inbox/{index}/deep/p"), CLASSIC);
        daemon.write(format!("tree/{}/{index}", index % 7), CLASSIC);
    }
    daemon.rename("tree", "inbox/tree");
    daemon.idle_with(1000);
    assert_eq!(daemon.list("outbox").len(), 2000);
    daemon.rename("inbox/tree", "gone");
    daemon.idle_with(500);
}

#[test]
fn s17_reading_the_inbox_sets_off_no_scan() {
    let daemon = Daemon::new("scan_interval = 600");
    daemon.write("inbox/sub/p", CLASSIC);
    daemon.idle_with(1);
    let log = daemon.log();
    daemon.shell("for i in 1 2 3 4 5; do grep -r 5 inbox; done");
    // Its event comes after those of the reading.
    daemon.drop_in("last", CLASSIC);
    daemon.solved("last");
    assert!(
        log.contains("scanned") && daemon.log().matches("scanned").count() == log.matches("scanned").count()
    );
}

/// Writes half a bank, pauses with the file open, and writes the rest.
pub fn write_with_a_pause(daemon: &Daemon, mut file: File) {
    file.write_all(collection(5, 1).as_bytes()).unwrap();
    daemon.drop_in("quick", CLASSIC);
    daemon.solved("quick");
    daemon.until("the warning", || daemon.status()["warnings"].to_string().contains("slow"));
    daemon.has_its_turn();
    assert!(daemon.try_report("slow").is_none() && daemon.has("inbox/slow"));
    file.write_all(collection(5, 2).as_bytes()).unwrap();
    drop(file);
    daemon.expect("slow", "/counts/unique", 10);
    daemon.until("the warning to go", || daemon.status()["warnings"] == Value::Array(Vec::new()));
}

#[test]
fn a_file_has_no_verdict_while_a_writer_has_it_open() {
    let daemon = Daemon::new("");
    write_with_a_pause(&daemon, File::create(daemon.path("inbox/slow")).unwrap());
}

#[test]
fn a_writer_that_was_there_before_the_start_is_seen() {
    let mut daemon = Daemon::prepare("");
    let mut file = File::create(daemon.path("inbox/slow")).unwrap();
    file.write_all(b"# A bank\n").unwrap();
    let output = daemon.run("--once --config s.toml");
    assert!(output.code == 1 && daemon.try_report("slow").is_none(), "{}", output.stderr);
    daemon.start();
    write_with_a_pause(&daemon, file);
}

#[test]
#[ignore = "needs root, to run the daemon as another user than the writer"]
fn a_writer_that_the_daemon_may_not_look_into_is_seen() {
    let mut daemon = Daemon::prepare("");
    daemon.launch(daemon.unprivileged());
    write_with_a_pause(&daemon, File::create(daemon.path("inbox/slow")).unwrap());
}

#[test]
fn a_reader_holds_up_nothing() {
    let mut daemon = Daemon::prepare("");
    daemon.write("inbox/p", CLASSIC);
    let _reader = File::open(daemon.path("inbox/p")).unwrap();
    daemon.start();
    daemon.solved("p");
}
