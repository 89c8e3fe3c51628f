//! The clean copies of collections, and databases in the inbox.

use rusqlite::Connection;

use super::*;
use crate::export::banks::with_clash;

fn bank(lines: &[&str]) -> String {
    format!("id;puzzle\r\n{}", lines.iter().map(|line| format!("é;{line}\r\n")).collect::<String>())
}

fn report(daemon: &Daemon, name: &str) -> Value {
    serde_json::from_str(&daemon.read(format!("outbox/{name}.report.json"))).unwrap()
}

fn once(daemon: &Daemon) -> Output {
    daemon.run("--config s.toml --once")
}

#[test]
fn a_clean_copy_follows_its_input_as_a_report_does() {
    let (lines, daemon) = (unique_lines(3, 1), Daemon::prepare("[folder.team]\nclean = true"));
    let (broken, copy) = (with_clash(&lines[2]), "outbox/team/a.csv.clean.csv");
    for name in ["a.csv", "team/a.csv"] {
        daemon.write(format!("inbox/{name}"), bank(&[&lines[0], &broken, &lines[0], &lines[1]]));
    }
    daemon.write("inbox/team/lone.txt", CLASSIC);
    daemon.write("inbox/team/none.csv", bank(&[&broken, &broken]));
    daemon.write("inbox/team/j.txt", [one_line(JIGSAW), broken.clone()].join("\n"));
    daemon.write("inbox/team/j.boxmap", JIGSAW_MAP);
    once(&daemon);
    let copies =
        || daemon.list("outbox").into_iter().filter(|name| name.contains(".clean.")).collect::<Vec<_>>();
    assert_eq!(copies(), ["team/a.csv.clean.csv", "team/j.txt.clean.txt"]);
    assert_eq!(daemon.read(copy), bank(&[&lines[0], &lines[1]]));
    assert_eq!(daemon.run("check outbox/team/j.txt.clean.txt").code, 0);
    assert_eq!(["a.csv", "team/a.csv"].map(|name| report(&daemon, name)["clean"]["puzzles"].clone()), [2, 2]);

    for lost in [copy, "outbox/team/a.csv.report.json"] {
        daemon.remove(lost);
        once(&daemon);
        assert!(daemon.read(copy) == bank(&[&lines[0], &lines[1]]) && daemon.has(lost));
    }
    daemon.write("inbox/team/a.csv", bank(&[&broken, &lines[1]]));
    once(&daemon);
    assert_eq!(daemon.read(copy), bank(&[&lines[1]]));
    daemon.write("inbox/team/a.csv", bank(&[&broken, &broken]));
    once(&daemon);
    assert_eq!(copies(), ["team/j.txt.clean.txt"]);
    daemon.configure("");
    once(&daemon);
    assert_eq!(copies(), [""; 0]);
}

#[test]
fn a_clean_copy_that_someone_has_changed_is_not_replaced_or_removed() {
    let (lines, daemon) = (unique_lines(3, 1), Daemon::prepare("clean = true"));
    daemon.write("inbox/a.csv", bank(&[&lines[0], &lines[1]]));
    once(&daemon);
    daemon.write("outbox/a.csv.clean.csv", "my edits");
    daemon.write("inbox/a.csv", bank(&[&lines[0], &lines[2]]));
    let output = once(&daemon);
    assert!(
        output.code != 0 && output.stderr.contains("is no clean copy that sudokud wrote"),
        "{}",
        output.stderr
    );
    daemon.write("inbox/a.csv", CLASSIC);
    assert!(once(&daemon).code == 0 && daemon.read("outbox/a.csv.clean.csv") == "my edits");
}

#[test]
fn a_collection_that_was_not_all_judged_has_no_clean_copy() {
    let daemon = Daemon::prepare("clean = true\ncollection_runtime = 0.3");
    daemon.write("inbox/slow.txt", endless());
    daemon.write("inbox/cut.json", format!("[\"{}\", \"12", unique_lines(2, 1).join("\", \"")));
    once(&daemon);
    assert!(daemon.list("outbox").iter().all(|name| !name.contains(".clean.")));
    assert!(["slow.txt", "cut.json"].iter().all(|name| report(&daemon, name)["clean"].is_null()));
}

#[test]
fn a_database_waits_until_its_journal_is_gone() {
    let (lines, mut daemon) = (unique_lines(2, 1), Daemon::prepare("clean = true"));
    let open = Connection::open(daemon.path("a.db")).unwrap();
    let (first, second) = (&lines[0], with_clash(&lines[1]));
    open.execute_batch(&format!("CREATE TABLE t (puzzle); INSERT INTO t VALUES ('{first}'); PRAGMA journal_mode = wal; INSERT INTO t VALUES ('{second}')")).unwrap();
    // No program has the copies open, as when the writer is on another machine.
    daemon.shell("cp a.db a.db-wal a.db-shm inbox");
    daemon.write("inbox/z.txt", CLASSIC);
    daemon.start();
    daemon.until("the other file", || daemon.has("outbox/z.txt.report.json"));
    daemon.has_its_turn();
    assert!(daemon.list("outbox").iter().all(|name| name.starts_with("z.txt")));
    Connection::open(daemon.path("inbox/a.db")).unwrap().execute_batch("PRAGMA wal_checkpoint").unwrap();
    daemon.until("the report", || daemon.has("outbox/a.db.report.json"));
    assert_eq!(problems(&report(&daemon, "a.db")), ["2:invalid"]);
    assert_eq!(daemon.run("check outbox/a.db.clean.db").code, 0);
}

#[test]
fn a_database_loses_its_verdict_to_a_live_journal() {
    let (lines, daemon) = (unique_lines(2, 1), Daemon::prepare(""));
    let open = Connection::open(daemon.path("a.db")).unwrap();
    open.execute_batch(&format!("CREATE TABLE t (puzzle); INSERT INTO t VALUES ('{}')", lines[0])).unwrap();
    daemon.shell("mkdir -p inbox; cp a.db inbox");
    assert_eq!(daemon.run("watch --once").code, 0);
    let broken = with_clash(&lines[1]);
    open.execute_batch(&format!("PRAGMA journal_mode = wal; INSERT INTO t VALUES ('{broken}')")).unwrap();
    daemon.shell("cp a.db a.db-wal a.db-shm inbox");
    assert_eq!(daemon.run("watch --once").code, 1);
    assert!(
        !daemon.has("outbox/a.db.solution.txt")
            && daemon.read("outbox/a.db.error.txt").contains("live journal")
    );
    Connection::open(daemon.path("inbox/a.db")).unwrap().execute_batch("PRAGMA wal_checkpoint").unwrap();
    assert_eq!(daemon.run("watch --once").code, 1);
    assert_eq!(problems(&report(&daemon, "a.db")), ["2:invalid"]);
}
