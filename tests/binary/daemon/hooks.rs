//! `on_failure` and `on_done`.

use super::*;

/// A hook that adds a line to a file, after running `first`.
fn hook(file: &str, first: &str) -> String {
    format!(r#"['sh', '-c', '{first} test -s "$JOB_REPORT" && echo "$JOB_STATUS $JOB_INPUT" >>{file}']"#)
}

fn lines(daemon: &Daemon, file: &str) -> Vec<String> {
    let text = fs::read_to_string(daemon.path(file)).unwrap_or_default();
    let mut lines: Vec<_> = text.lines().map(String::from).collect();
    lines.sort();
    lines
}

#[test]
fn each_new_report_runs_its_hooks_once_and_a_name_stays_text() {
    let mut daemon =
        Daemon::new(&format!("on_failure = {}\non_done = {}", hook("failed", ""), hook("done", "")));
    daemon.drop_in("$(touch x); `touch x`", BROKEN);
    daemon.drop_in("good", CLASSIC);
    let is_hook_record =
        |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().to_string_lossy().contains("hook");
    daemon.until("the hooks", || {
        lines(&daemon, "done").len() == 2
            && !daemon.path("outbox/.sudokud").read_dir().unwrap().any(is_hook_record)
    });
    daemon.stop(Signal::TERM);
    daemon.write("inbox/later", CLASSIC);
    assert_eq!(daemon.run("--once --config s.toml").code, 1);
    assert_eq!(lines(&daemon, "done"), ["error $(touch x); `touch x`", "ok good", "ok later"]);
    assert!(lines(&daemon, "failed") == ["error $(touch x); `touch x`"] && !daemon.has("x"));
}

#[test]
fn a_hook_that_a_kill_or_a_stop_has_cut_short_runs_at_the_next_start() {
    for signal in [Signal::KILL, Signal::TERM] {
        let mut daemon =
            Daemon::new("on_done = ['sh', '-c', 'touch begun; while test -e begun; do sleep 0.1; done']");
        daemon.drop_in("p", CLASSIC);
        daemon.until("the hook", || daemon.has("begun"));
        daemon.stop(signal);
        daemon.remove("begun");
        daemon.configure(&format!("on_done = {}", hook("done", "")));
        assert_eq!(daemon.run("--once --config s.toml").code, 0);
        assert_eq!(lines(&daemon, "done"), ["ok p"]);
    }
}

#[test]
fn a_hook_that_hangs_holds_up_neither_jobs_nor_other_teams_and_is_killed() {
    let hangs = "on_done = ['sleep', '600']\nhook_timeout = 600";
    let slow = "on_done = ['sleep', '600']\nhook_timeout = 0.1";
    let daemon =
        Daemon::new(&format!("on_done = {}\n[folder.a]\n{hangs}\n[folder.b]\n{slow}", hook("done", "")));
    (0..10).for_each(|index| daemon.write(format!("inbox/a/{index}"), CLASSIC));
    daemon.idle_with(10);
    daemon.write("inbox/b/p", CLASSIC);
    daemon.drop_in("p", CLASSIC);
    daemon.until("the other hook", || lines(&daemon, "done") == ["ok p"]);
    daemon.until("the warning", || {
        daemon.status()["warnings"][0] == "the hook sleep for b/p was killed after hook_timeout"
    });
    daemon.signal(Signal::TERM);
    daemon.until("the stop", || daemon.log().contains(" stopped"));
}

#[test]
fn a_hook_that_cannot_start_runs_after_a_reload() {
    let daemon = Daemon::new("on_failure = ['./missing']");
    daemon.drop_in("p", BROKEN);
    daemon.until("the warning", || daemon.log().contains("cannot be started"));
    daemon.configure(&format!("on_failure = {}", hook("failed", "")));
    daemon.signal(Signal::HUP);
    daemon.until("the hook", || lines(&daemon, "failed") == ["error p"]);
}

#[test]
fn no_variable_sets_a_hook() {
    let scratch = Scratch::with(&[("inbox/p", BROKEN), ("hook", "#!/bin/sh\ntouch ran")]);
    scratch.shell("chmod +x hook");
    assert_eq!(scratch.run("SUDOKUD_ON_DONE=./hook SUDOKUD_ON_FAILURE=./hook --once").code, 1);
    assert!(!scratch.has("ran"));
}

#[test]
fn a_report_is_kept_for_as_long_as_its_hook_is_due() {
    let daemon = Daemon::new("keep_reports = 0.000001\non_failure = ['./missing']");
    daemon.drop_in("due", format!("{}{}", collection(1, 1).repeat(2), one_line(BROKEN)));
    daemon.drop_in("other", CLASSIC);
    daemon.idle_with(2);
    daemon.shell("rm inbox/due; sleep 0.1; rm inbox/other");
    daemon.until("the other's reports to go", || daemon.try_report("other").is_none());
    assert!(daemon.try_report("due").is_some() && daemon.log().contains("problem=\"Row 4"));
}

#[test]
fn the_hook_of_a_failure_still_runs_after_the_file_is_mended() {
    let mut daemon =
        Daemon::new("on_failure = ['sh', '-c', 'touch begun; while test -e begun; do sleep 0.1; done']");
    daemon.drop_in("p", BROKEN);
    daemon.until("the hook", || daemon.has("begun"));
    daemon.drop_in("p", CLASSIC);
    daemon.solved("p");
    daemon.stop(Signal::KILL);
    daemon.remove("begun");
    daemon.configure(&format!("on_failure = {}", hook("failed", "")));
    for _start in 0..2 {
        assert_eq!(daemon.run("--once --config s.toml").code, 0);
        assert_eq!(lines(&daemon, "failed"), ["error p"]);
    }
}
