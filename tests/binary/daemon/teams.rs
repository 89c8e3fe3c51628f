//! Settings by folder, and `keep_reports`.

use super::*;

#[test]
fn each_folder_is_read_judged_and_archived_by_its_own_settings() {
    let sections = "[folder.a]\nstrict = true\nignore = ['*.md']\n[folder.'a/nine']\nsize = 9\n\
                    [folder.b]\nafter = 'archive'\narchive_after = 0\narchive = 'done-b'";
    let daemon = Daemon::new(sections);
    for name in ["p", "a/p", "a/nine/p", "a/nine/notes.md"] {
        daemon.write(format!("inbox/{name}"), MULTIPLE);
    }
    daemon.write("inbox/b/p", CLASSIC);
    daemon.expect("p", "/status", "ok");
    assert_eq!(daemon.expect("a/p", "/status", "error")["counts"]["multiple"], 1);
    daemon.expect("a/nine/p", "/counts/malformed", 1);
    daemon.until("the archive", || daemon.has("done-b/b/p"));
    daemon.idle_with(3);
    let codes = ["p", "a/p"].map(|name| daemon.run(&format!("solve --config s.toml inbox/{name}")).code);
    assert_eq!(codes, [0, 1]);
    let unused =
        |path| daemon.run(&format!("check --config s.toml {path}")).stderr.matches("is not used").count();
    assert_eq!(["inbox", "inbox/a", "inbox/a/nine"].map(unused), [3, 1, 0]);

    daemon.configure(&sections.replace("size = 9", "strict = false"));
    daemon.signal(Signal::HUP);
    daemon.expect("a/nine/p", "/status", "ok");
    daemon.idle_with(3);
    assert_eq!(daemon.jobs(), 5);
}

#[test]
fn only_the_old_reports_of_inputs_that_are_gone_are_removed() {
    let long = "n".repeat(250);
    let scratch = Scratch::with(&[(
        "s.toml",
        "keep_reports = 7\nignore = ['ignored']\n[folder.kept]\nkeep_reports = 'for ever'",
    )]);
    for name in
        ["gone", "sub/gone", "kept/gone", "present", "ignored", "recent", &long, &format!("sub/{long}")]
    {
        scratch.write(format!("inbox/{name}"), collection(2, 1));
    }
    scratch.run("--once");
    scratch.write("outbox/mine.report.json", "{}");
    scratch.shell("cd outbox; mkdir backup; cp gone.* backup; cp gone.report.json saved.report.json; echo mine >gone.error.txt");
    scratch.shell("rm -r inbox/gone inbox/sub inbox/kept inbox/recent; find outbox -type f -exec touch -d '8 days ago' {} +");
    scratch.shell("touch -d '6 days ago' outbox/recent.solution.txt");
    let before = scratch.list("outbox");
    assert_eq!(scratch.run("--once --config s.toml").code, 0);
    let is_kept =
        |name: &&String| *name == "gone.error.txt" || !name.starts_with("gone.") && !name.starts_with("sub/");
    assert!(scratch.list("outbox").iter().eq(before.iter().filter(is_kept)), "{:?}", scratch.list("outbox"));
    assert_eq!(scratch.list("inbox").len(), 3);
}

#[test]
fn the_days_count_from_when_the_input_was_seen_to_go() {
    let daemon = Daemon::new("keep_reports = 7");
    daemon.drop_in("p", CLASSIC);
    daemon.idle_with(1);
    daemon.shell("touch -d '30 days ago' outbox/p.*; rm inbox/p");
    daemon.idle_with(0);
    daemon.reload();
    daemon.has_its_turn();
    assert!(daemon.try_report("p").is_some());
    daemon.configure("keep_reports = 0.000001");
    daemon.signal(Signal::HUP);
    daemon.until("the reports to go", || daemon.list("outbox").is_empty());
}
