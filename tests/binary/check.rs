//! The `check` command.

use serde_json::json;

use crate::support::*;

#[test]
fn each_problem_has_its_line_and_none_stops_the_rest() {
    let good = unique_lines(3, 1);
    let clash = format!("11{}", ".".repeat(79));
    let lines =
        ["# nightly", &good[0], &good[1][1..], &clash, &".".repeat(81), &good[0].replace('.', "0"), &good[2]];
    let scratch = Scratch::with(&[("a.txt", &lines.join("\n"))]);
    let output = scratch.run("check --json a.txt --results r.csv");
    assert_eq!(
        (output.code, problems(&output.json()).join(" ")),
        (1, "3:malformed 4:invalid 5:multiple 6:duplicate".into())
    );
    let rows = scratch.table("r.csv");
    assert_eq!(
        rows.iter().map(|row| row["verdict"].as_str()).collect::<Vec<_>>(),
        ["unique", "malformed", "invalid", "multiple", "unique", "unique"]
    );
    assert_eq!(
        (&*rows[4]["duplicate_of"], &rows[4]["puzzle"], &*rows[4]["clues"], &*rows[4]["regions"]),
        ("a.txt:2", &good[0], "25", "")
    );
    assert!(scratch.run("check a.txt").stdout.contains("a.txt:4: invalid: Row 1 (11.......) contains"));
}

#[test]
fn a_folder_is_one_collection() {
    let scratch = Scratch::with(&[
        ("c/b.txt", &collection(3, 1)),
        ("c/a/j.txt", JIGSAW),
        ("c/a/j.boxmap.txt", JIGSAW_MAP),
        ("c/c.txt", &collection(1, 1)),
        ("c/.hidden", "x"),
    ]);
    let output = scratch.run("check --json c");
    let report = output.json();
    let names: Vec<_> =
        report["files"].as_array().unwrap().iter().map(|file| file["input"].as_str().unwrap()).collect();
    assert_eq!(
        (output.code, &report["input"], names),
        (0, &json!(null), vec!["c/a/j.txt", "c/b.txt", "c/c.txt"])
    );
    assert_eq!(
        (&report["counts"]["duplicate"], &report["files"][0]["box_map"]),
        (&json!(1), &json!("c/a/j.boxmap.txt"))
    );
    assert_eq!(
        [scratch.run("check c --strict").code, scratch.run("check c --strict --duplicates none").code],
        [1, 0]
    );
    assert_eq!(scratch.run("check --json c/a/j.boxmap.txt c/a/j.txt").json()["counts"]["puzzles"], 1);
    scratch.remove("c/a/j.txt");
    assert!(scratch.run("check c").stdout.contains("box map has no puzzle"));
}

#[test]
fn each_repeat_names_the_first_of_its_kind_across_pieces_and_workers() {
    let puzzles = unique_lines(50, 3);
    let mut rng = sudokud_samples::Rng::new(4);
    let picks: Vec<_> = (0..10_000).map(|line| rng.below(1 + line / 200)).collect();
    let text: String = picks.iter().map(|&pick| format!("{}\n", puzzles[pick])).collect();
    // The name is so long that the rows of one chunk do not fit in one draft.
    let name = format!("{}/", "x".repeat(250)).repeat(15) + "a,b";
    let scratch = Scratch::with(&[(&name, &text)]);
    let output = scratch.run(&format!("SUDOKUD_LOG_LEVEL=debug check --workers 5 --results r.csv {name}"));
    assert!(output.stderr.contains("seconds in the serial steps"), "{}", output.stderr);
    let rows = scratch.table("r.csv");
    let mut firsts = std::collections::HashMap::new();
    assert_eq!(rows.len(), picks.len());
    for ((line, row), &pick) in (1..).zip(&rows).zip(&picks) {
        let first = *firsts.entry(pick).or_insert(line);
        let repeat = if first == line { String::new() } else { format!("{name}:{first}") };
        assert_eq!((&row["file"], &row["puzzle"], &row["duplicate_of"]), (&name, &puzzles[pick], &repeat));
    }
}

#[test]
fn a_disk_that_fills_during_the_run_is_blamed_on_the_results() {
    let scratch = Scratch::with(&[("a", &collection(10, 1).repeat(300))]);
    let output = scratch.run("check a --results /dev/full");
    assert!(
        output.code == 2 && output.stderr.contains("cannot write the results: No space"),
        "{}",
        output.stderr
    );
}

#[test]
fn the_report_is_the_same_for_any_number_of_workers() {
    let mut rng = sudokud_samples::Rng::new(7);
    let line = |_| sudokud_core::grid::to_line(&sudokud_samples::Sample::standard(9, &mut rng).givens) + "\n";
    let lines: String = (0..8000).map(line).collect();
    let scratch = Scratch::with(&[("a", &lines.repeat(2))]);
    let run = |workers| {
        (
            scratch.run(&format!("check --json --workers {workers} --results r.csv a")).stdout,
            scratch.read("r.csv"),
        )
    };
    let one = run(1);
    assert!(one == run(2) && one == run(7));
    let report: serde_json::Value = serde_json::from_str(&one.0).unwrap();
    assert_eq!(
        (problems(&report).len(), &report["counts"]["duplicate"], one.1.lines().count()),
        (1000, &json!(8000), 16_001)
    );
}

/// Workers read a long file by range, and write their rows at offsets. Pipes take the other way.
#[test]
fn a_long_file_gives_the_results_of_a_pipe() {
    let lines = unique_lines(20_000, 8);
    let text = format!("\u{feff}{}\r\n\n{BROKEN}{}\n", lines.join("\r\n"), lines[17]);
    let scratch = Scratch::with(&[("a", &text)]);
    let options = "SUDOKUD_MAX_LOOKAHEAD_SIZE=64KiB check --workers 3 --results";
    scratch.run(&format!("{options} r.csv a"));
    scratch.shell(&format!("cat a | {BINARY} check --workers 1 --results - - | cat > piped.csv"));
    let rows = |name| {
        scratch
            .table(name)
            .into_iter()
            .map(|row| ["line", "verdict", "puzzle", "solution"].map(|it| row[it].clone()))
    };
    assert!(rows("r.csv").eq(rows("piped.csv")));
    assert_eq!(scratch.table("r.csv").last().unwrap()["duplicate_of"], "a:18");
}

#[test]
fn stated_solutions_are_checked() {
    let scratch = Scratch::with(&[(
        "a.csv",
        "puzzle,solution\n1..4.4.2.1..4..1,1234341221434321\n1..4.4.2.1..4...,1234341221434312\n1..............4,1243342143122134\n",
    )]);
    assert_eq!(problems(&scratch.run("check --json a.csv").json()), ["3:wrong_solution", "4:multiple"]);
}

#[test]
fn a_job_that_runs_out_keeps_its_verdicts() {
    let scratch = Scratch::with(&[("a", &endless()), ("b", CLASSIC)]);
    let report = scratch.run("RUNTIME=4 check --json --duplicates none a b").json();
    let counts = &report["files"][0]["counts"];
    assert!(
        counts["timeout"].as_u64().unwrap() > 0 && counts["unique"] == 1 && counts["unsolvable"] == 0,
        "{counts}"
    );
    assert_eq!(report["files"][1]["status"], "ok");
}

#[test]
fn a_short_file_that_runs_out_lists_every_puzzle() {
    let scratch = Scratch::with(&[("a", &collection(10, 1))]);
    let counts = &scratch.run("check --json --runtime 0.000001 a").json()["counts"];
    assert_eq!((&counts["puzzles"], &counts["timeout"]), (&json!(10), &json!(10)));
}

#[test]
fn one_last_timeout_says_from_where_a_long_file_was_not_read() {
    // Each of these damaged grids is slow to read, and needs no search.
    let scratch = Scratch::with(&[("a", &format!("{}\n", &CLASSIC[1..]).repeat(200_000)), ("b", CLASSIC)]);
    for baseline in ["", "--baseline r.csv"] {
        let output = scratch.run(&format!("check --json --runtime 0.3 --results r.csv {baseline} a b"));
        let (report, rows) = (output.json(), scratch.table("r.csv"));
        let (last, row) = (report["problems"].as_array().unwrap().last().unwrap(), &rows[rows.len() - 2]);
        assert_eq!((output.code, &last["kind"], &*row["verdict"]), (1, &json!("timeout"), "timeout"));
        assert!(last["message"] == row["message"] && row["message"].contains("was not read"), "{last}");
        assert!(report["counts"]["puzzles"] == rows.len() && rows.len() < 200_000);
        assert_eq!(report["files"][1]["status"], "ok");
        assert!(baseline.is_empty() || report["baseline"]["fixed"]["count"] == 0);
    }
}

#[test]
fn a_closed_pipe_does_not_change_the_exit_status() {
    let scratch = Scratch::with(&[("bad.txt", &(collection(5000, 1) + &one_line(BROKEN)))]);
    scratch.shell(&format!(
        "({BINARY} check bad.txt --results /dev/stdout || echo $? >status) | head -1 >first"
    ));
    assert!(scratch.read("status") == "1\n" && scratch.read("first").starts_with("file,"));
    scratch.shell(&format!("! {BINARY} check bad.txt --results /dev/stdout >all"));
    assert!(scratch.read("all").starts_with("file,") && scratch.read("all").ends_with("seconds.\n"));
}

#[test]
fn a_link_to_a_folder_fails_unless_that_folder_is_checked_too() {
    let scratch = Scratch::with(&[("c/2026/a.txt", CLASSIC), ("elsewhere/b.txt", MULTIPLE)]);
    scratch.shell("ln -s 2026 c/latest; ln -s c top");
    assert_eq!(scratch.run("check --json top").json()["counts"]["unique"], 1);
    assert_eq!(scratch.run("check top").code, 0);
    scratch.shell("ln -s ../elsewhere c/more");
    let output = scratch.run("check c");
    assert!(output.code == 1 && output.stdout.contains("link to a folder"), "{}", output.stdout);
    assert_eq!(problems(&scratch.run("check --json c c/more").json()), ["1:multiple"]);
    assert_eq!(scratch.run("check c --ignore more").code, 0);
}

#[test]
fn a_link_to_the_results_is_replaced_whole_or_not_at_all() {
    let scratch = Scratch::with(&[("a", CLASSIC), ("kept/old.csv", "")]);
    scratch.shell("ln -s kept/old.csv link");
    assert_eq!(scratch.run("check a --results link --html /missing/x").code, 2);
    assert_eq!((scratch.read("kept/old.csv"), scratch.list("kept").len()), ("".into(), 1));
    assert_eq!(scratch.run("check a --results link").code, 0);
    assert!(scratch.table("kept/old.csv").len() == 1 && scratch.path("link").is_symlink());
}

#[test]
fn an_interrupted_run_leaves_no_temporary_file() {
    use rustix::process::{Pid, Signal, kill_process};
    use std::os::unix::process::ExitStatusExt;
    for signal in [Signal::INT, Signal::TERM] {
        let scratch = Scratch::with(&[("a", &endless()), ("out/r.csv", ""), ("b", CLASSIC)]);
        scratch.run("check b --results out/r.csv");
        let old = scratch.read("out/r.csv");
        let mut child = scratch.command("check a --results out/r.csv --html out/r.html").spawn().unwrap();
        while scratch.list("out").len() < 3 && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!((scratch.list("out"), scratch.read("out/r.csv")), (vec!["r.csv".into()], old));
    }
}

#[test]
fn results_stay_text_and_read_back() {
    let jigsaw = format!("{} {}", one_line(JIGSAW), one_line(JIGSAW_MAP));
    let scratch =
        Scratch::with(&[("=a.txt", &format!("@cmd\x1b[2J {}\n{jigsaw}\n{jigsaw}\n", one_line(CLASSIC)))]);
    assert!(!scratch.run("check =a.txt --results r.csv").stdout.contains('\x1b'));
    let rows = scratch.table("r.csv");
    assert_eq!(
        (&*rows[0]["file"], &*rows[0]["id"], &*rows[2]["duplicate_of"]),
        ("'=a.txt", "'@cmd\\u{1b}[2J", "'=a.txt:2")
    );
    assert_eq!(scratch.run("check r.csv --results again.csv").code, 0);
    let columns = |name| {
        scratch
            .table(name)
            .iter()
            .map(|row| ["id", "puzzle", "solution", "regions"].map(|column| row[column].clone()))
            .collect::<Vec<_>>()
    };
    assert_eq!(columns("again.csv"), columns("r.csv"));
    assert_eq!(scratch.run("check r.csv --results r.csv").code, 2);
}

#[test]
fn a_bad_map_fails_every_puzzle_but_is_one_problem() {
    let scratch = Scratch::with(&[("a.txt", &collection(5, 1)), ("a.boxmap", "")]);
    let report = scratch.run("check --json a.txt").json();
    assert_eq!(
        (&report["counts"]["malformed"], problems(&report).len(), &report["problems"][0]["file"]),
        (&json!(5), 1, &json!("a.boxmap"))
    );
}

#[test]
#[cfg(target_os = "linux")]
fn endless_input_is_refused_under_a_memory_cap() {
    let scratch = Scratch::new();
    for (source, limit) in [
        ("yes 1 | tr -d '\\n'", "max_line_size"),
        ("(echo [; yes 1,)", "max_document_size"),
        ("yes [", "max_d"),
    ] {
        scratch
            .shell(&format!("ulimit -v 1000000; {source} | {BINARY} check --workers 2 - | grep -q {limit}"));
    }
}

#[test]
fn two_reports_may_not_share_a_file() {
    let scratch = Scratch::with(&[("in/a", CLASSIC)]);
    for reports in ["--results r --html r", "--html r --junit ./r", "--results in/../r --junit r"] {
        let output = scratch.run(&format!("check in/a {reports}"));
        assert!(output.code == 2 && output.stderr.contains("the same file"), "{}", output.stderr);
    }
    assert_eq!(scratch.list("."), ["in/a"]);
    assert_eq!(scratch.run("check in/a --results r --html in/r").code, 0);
    assert_eq!(scratch.run("check in/a --results /dev/null --html /dev/null").code, 0);
}

#[test]
#[cfg(target_arch = "x86_64")]
#[ignore = "needs qemu-user"]
fn an_older_cpu_gives_the_same_results() {
    let jigsaw = format!("{} {}\n", one_line(JIGSAW), one_line(JIGSAW_MAP));
    let scratch = Scratch::with(&[("inbox/a", &(collection(600, 1) + &jigsaw + &".".repeat(81)))]);
    scratch.run("--once");
    // A debug build has no kernel for SSE4.2.
    let on_nehalem = if sudokud_core::IS_DEBUG_BUILD { "SSE2" } else { "SSE4.2" };
    for (cpu, name) in [("qemu64", "SSE2"), ("Nehalem", on_nehalem), ("Haswell", "AVX2")] {
        // Without the variable, the daemon would start itself again, outside the emulator.
        let emulator = format!("MALLOC_MMAP_THRESHOLD_=1048576 qemu-x86_64 -cpu {cpu}");
        scratch.shell(&format!("{emulator} {BINARY} --once --outbox {cpu} 2>log || [ $? = 1 ]"));
        assert!(
            scratch.read("log").contains(name)
                && scratch.read(format!("{cpu}/a.results.csv")) == scratch.read("outbox/a.results.csv")
        );
    }
}

#[test]
fn a_failing_summary_line_gives_its_reason() {
    let line = one_line(CLASSIC);
    let scratch = Scratch::with(&[
        ("one", &line),
        ("twice", &format!("{line}\n{line}")),
        ("stated", &format!("{line} {}", solution_of(&unique_lines(1, 1)[0]))),
        ("note", &format!("## {}\n{line}\n", unique_lines(1, 1)[0])),
        ("lone.boxmap", JIGSAW_MAP),
        ("many", &collection(3, 1)),
    ]);
    scratch.shell("mkdir none");
    scratch.run("check many --results old.csv");
    for (options, reason) in [
        ("twice --strict", "--strict"),
        ("note --strict", "--strict"),
        ("stated", "wrong"),
        ("one --against twice", "in the catalogue"),
        ("one lone.boxmap", "1 malformed"),
        ("one --baseline old.csv", "1 file vanished"),
        ("none", "no file was found"),
    ] {
        let output = scratch.run(&format!("check {options}"));
        let summary = output.stdout.lines().last().unwrap_or_default().split(". Checked").next().unwrap();
        assert!(
            output.code == 1 && summary.starts_with("FAILED") && summary.contains(reason),
            "{options}: {summary}"
        );
    }
}
