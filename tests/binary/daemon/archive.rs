//! Moving finished inputs out of the inbox, with `after = "archive"`.

use sudokud_samples::Rng;

use super::writers::write_with_a_pause;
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
    assert_eq!(
        daemon.list("archive"),
        ["good", "sub/2-j.boxmap", "sub/2-j.txt", "sub/3-j.boxmap", "sub/3-j.csv", "sub/j.txt"]
    );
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
    assert_eq!((daemon.read("inbox/big"), daemon.list("archive").len()), (collection(2000, 1), 6));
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

fn archives_a_slow_file_whole(daemon: &Daemon) {
    write_with_a_pause(daemon, File::create(daemon.path("inbox/slow")).unwrap());
    daemon.until("the move", || daemon.list("inbox").is_empty());
    assert_eq!(daemon.read("archive/slow"), collection(5, 1) + &collection(5, 2));
}

#[test]
fn a_file_is_archived_only_once_it_is_closed_and_judged_whole() {
    archives_a_slow_file_whole(&Daemon::new(ARCHIVE));
}

#[test]
#[ignore = "needs root, to mount"]
fn a_slow_file_reaches_another_device_whole() {
    let mut daemon = Daemon::prepare(ARCHIVE);
    let _mount = Mount::new(&daemon, "mount -t tmpfs none", "archive");
    daemon.start();
    archives_a_slow_file_whole(&daemon);
}

#[test]
fn a_file_that_is_opened_after_its_verdict_stays_until_it_is_closed() {
    let mut daemon = Daemon::prepare(ARCHIVE);
    daemon.write("inbox/p", collection(2, 1));
    assert_eq!(daemon.run("--once").code, 0);
    let file = File::options().append(true).open(daemon.path("inbox/p")).unwrap();
    daemon.start();
    daemon.drop_in("other", CLASSIC);
    daemon.until("the other to leave", || daemon.has("archive/other"));
    daemon.has_its_turn();
    assert!(daemon.has("inbox/p"));
    drop(file);
    daemon.until("the move", || daemon.has("archive/p"));
}

#[test]
fn whatever_has_passed_still_passes_in_the_archive_and_keeps_its_reports() {
    let (scratch, mut rng) = (Scratch::new(), Rng::new(1));
    let classics = unique_lines(30, 1);
    for classic in &classics {
        let stem = ["a", "A", "2-a"][rng.below(3)];
        let name = format!("inbox/{stem}{}", [".txt", ".sdk", ""][rng.below(3)]);
        if rng.below(2) == 0 {
            scratch.write(name, classic);
        } else {
            scratch.write(name, JIGSAW);
            scratch.write(format!("inbox/{stem}{}", [".boxmap", ".boxmap.txt"][rng.below(2)]), JIGSAW_MAP);
        }
        let output = scratch.run("SUDOKUD_AFTER=archive SUDOKUD_ARCHIVE_AFTER=0 --once");
        assert!(output.code == 0 && scratch.list("inbox").is_empty(), "{}", output.stderr);
    }
    let output = scratch.run("check archive --json");
    assert_eq!((output.code, &output.json()["counts"]["unique"]), (0, &30.into()), "{}", output.stdout);

    let names = scratch.list("outbox");
    let reports = names.iter().filter(|name| name.ends_with("report.json"));
    let mut archived = std::collections::BTreeSet::new();
    for name in reports {
        let report: Value = serde_json::from_str(&scratch.read(format!("outbox/{name}"))).unwrap();
        let path = format!("archive/{}", report["archived_as"].as_str().unwrap());
        assert_eq!(report["puzzle"]["givens"], one_line(&scratch.read(&path)), "{name}");
        assert!(scratch.has(format!("outbox/{}", name.replace("report.json", "solution.txt"))));
        archived.insert(path);
    }
    assert_eq!(archived.len(), 30);
}
