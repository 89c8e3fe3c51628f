//! The daemon's catalogues.

use super::*;

#[test]
fn a_catalogue_is_loaded_once_and_followed_and_finished_reports_stay() {
    let (mut daemon, lines) =
        (Daemon::prepare("against = ['published']\nduplicates = 'exact'"), unique_lines(3, 1));
    daemon.write("published/old.txt", &lines[0]);
    daemon.start();
    for (name, line, duplicates) in [("copy", &lines[0], 1), ("new", &lines[1], 0)] {
        daemon.drop_in(name, line);
        assert_eq!(daemon.solved(name)["counts"]["in_catalogue"], duplicates);
    }
    assert_eq!(daemon.log().matches("loaded a catalogue").count(), 1);
    daemon.write("published/later.txt", &lines[1]);
    daemon.drop_in("again", &lines[1]);
    assert_eq!(daemon.solved("again")["counts"]["in_catalogue"], 1);
    daemon.reload();
    daemon.has_its_turn();
    daemon.idle_with(3);
    assert_eq!((daemon.jobs(), &daemon.solved("new")["counts"]["in_catalogue"]), (3, &0.into()));
}

#[test]
fn a_missing_catalogue_fails_its_own_folder_until_it_is_there() {
    let daemon = Daemon::new("[folder.a]\nagainst = 'published.txt'");
    daemon.write("inbox/a/p", CLASSIC);
    daemon.drop_in("p", CLASSIC);
    daemon.solved("p");
    assert_eq!(daemon.expect("a/p", "/problems/0/kind", "catalogue_unreadable")["status"], "error");
    daemon.until("the warning", || daemon.status()["warnings"].to_string().contains("published.txt"));
    daemon.write("published.txt", CLASSIC);
    daemon.expect("a/p", "/counts/in_catalogue", 1);
}
