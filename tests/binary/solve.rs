//! The `solve` and `validate` commands.

use std::process::Stdio;

use serde_json::json;

use crate::support::*;

#[test]
fn the_built_in_sample_is_solved_in_the_fixed_form() {
    let output = Scratch::new().run("solve");
    let lines: Vec<_> = output.stdout.lines().collect();
    let seconds = lines[0]
        .strip_prefix("SUCCESS! Solution found in: ")
        .and_then(|rest| rest.strip_suffix(" seconds."))
        .unwrap();
    assert_eq!((output.code, seconds.split_once('.').unwrap().1.len(), lines[1]), (0, 6, ""));
    assert!(
        lines[2..11].iter().all(|row| row.len() == 11 && row.starts_with("  "))
            && lines[2].starts_with("  56")
    );
    assert!(output.stdout.contains("3x3 boxes") && output.stderr.is_empty());
}

#[test]
fn json_has_the_contract_s_fields() {
    let report = Scratch::new().run_with_input("DEBUG=yes solve --json -", "1__4\n-4 2\n01..\n4--1").json();
    assert_eq!(
        report["puzzle"],
        json!({"verdict": "unique", "size": 4, "givens": "1..4.4.2.1..4..1", "solution": "1234341221434321"})
    );
    assert_eq!(
        (&report["version"], &report["status"], &report["box_map"], &report["problems"]),
        (&json!(1), &json!("ok"), &json!(null), &json!([]))
    );
    assert_eq!(report["counts"].as_object().unwrap().len(), 12);
}

#[test]
fn every_clash_is_listed_as_it_was_typed() {
    let output = Scratch::with(&[("a", "1_ 1\n----\n-2--\n2..0\n")]).run("solve a");
    assert_eq!(output.code, 1);
    assert!(output.stdout.contains("ERROR: Row 1 (1_ 1) contains duplicate values. Please fix and rerun.\n"));
    let picture = "Error details:\n\n  ----  ----\n  ----  ----\n  CC--  -2--\n  CC--  2---\n\nERROR: Box C (-22.) contains duplicate values. Please fix and rerun.\n";
    assert!(output.stdout.contains(picture), "{}", output.stdout);
}

#[test]
fn several_solutions_are_a_warning_unless_strict() {
    let scratch = Scratch::with(&[("a", MULTIPLE)]);
    let output = scratch.run("solve a");
    assert!(
        output.code == 0
            && output.stdout.contains("SUCCESS!")
            && output.stdout.contains("WARNING: The puzzle has more than one solution")
    );
    assert_eq!(scratch.run("solve a --json").json()["problems"][0]["severity"], "warning");
    assert_eq!([scratch.run("solve --strict a").code, scratch.run("check a").code], [1, 1]);
}

#[test]
fn a_map_is_paired_by_name_and_an_argument_overrides_it() {
    let scratch = Scratch::with(&[
        ("j.txt", JIGSAW),
        ("J_BoxMap.TXT", JIGSAW_MAP),
        ("j.boxmap.bak", "x"),
        ("other", "AA\nBB"),
    ]);
    let report = scratch.run("solve --json j.txt").json();
    assert_eq!(
        (&report["box_map"], &report["puzzle"]["verdict"]),
        (&json!("J_BoxMap.TXT"), &json!("unique"))
    );
    assert!(scratch.run("solve j.txt other").stdout.contains("The box map is 2x2, but the puzzle is 9x9"));
    scratch.write("j.boxmap", JIGSAW_MAP);
    assert!(scratch.run("solve j.txt").stdout.contains("J_BoxMap.TXT and j.boxmap"));
}

#[test]
fn errors_point_at_the_spot() {
    let output = Scratch::with(&[("a", "21\nz3\n")]).run("solve a");
    assert!(
        output.stdout.contains("'z' is not allowed")
            && output.stdout.contains("  --> a:2:1 [malformed]\n   | z3\n   | ^\n"),
        "{}",
        output.stdout
    );
    assert!(output.stdout.contains("The digit 3 is larger") && output.code == 1);
}

#[test]
fn likely_causes_are_named() {
    let scratch = Scratch::with(&[
        ("latin", "1234\n2341\n3412\n412-"),
        ("turned", "142536\n253614\n361425\n415263\n526341\n63415-"),
        ("empty", "---\n---\n---"),
        ("map", "AAB\nABB\nCCC"),
    ]);
    assert!(scratch.run("solve latin").stdout.contains("try --boxes none"));
    assert!(scratch.run("solve turned").stdout.contains("try --boxes 3x2"));
    assert_eq!(
        [scratch.run("solve latin --boxes none").code, scratch.run("solve turned --boxes 3x2").code],
        [0, 0]
    );
    scratch.write("impossible", "AAAB\nABBB\nCCCC\nDDDD".replace("AAAB\nABBB", "AAAB\nBBBA"));
    scratch.write("blank", "----\n".repeat(4));
    assert!(scratch.run("solve blank impossible").stdout.contains("cannot be filled at all"));
    assert_eq!(scratch.run("solve empty map").code, 0);
}

#[test]
fn validate_looks_at_the_filled_cells_only() {
    let scratch = Scratch::with(&[("unsolvable", UNSOLVABLE), ("broken", BROKEN), ("empty", "")]);
    let first = |name: &str| {
        let output = scratch.run(&format!("validate {name}"));
        format!("{} {}", output.stdout.lines().next().unwrap(), output.code)
    };
    assert_eq!(["unsolvable", "broken", "empty"].map(first), ["true 0", "false 1", "false 1"]);
    assert_eq!(scratch.run("solve --json unsolvable").json()["puzzle"]["verdict"], "unsolvable");
}

#[test]
fn the_trace_comes_first_and_changes_no_verdict() {
    let scratch = Scratch::with(&[("a", "---4\n---3\n----\n----")]);
    let traced = scratch.run("DEBUG=yes solve a").stdout;
    assert!(traced.find("Starting at column 4, cell (3,4)").unwrap() < traced.find("SUCCESS!").unwrap());
    for off in ["", "0", "no", "false"] {
        assert!(scratch.run(&format!("DEBUG={off} solve a")).stdout.starts_with("SUCCESS!"));
    }
}

#[test]
fn a_large_solution_is_shown_in_the_user_s_alphabet() {
    let solution = sudokud_samples::full_grid(16, &mut sudokud_samples::Rng::new(1));
    let letters: String = solution.iter().map(|digit| char::from(b'a' + digit - 1)).collect();
    let scratch = Scratch::with(&[("a", &format!(".{}", &letters[1..]))]);
    assert!(scratch.run("solve a").stdout.contains(&format!("\n  {}\n", &letters[..16])));
    assert_eq!(
        scratch.run("solve --json a").json()["puzzle"]["solution"],
        sudokud_core::grid::to_line(&solution)
    );
}

#[test]
fn a_missing_path_cannot_run_and_a_closed_pipe_is_quiet() {
    let scratch = Scratch::with(&[("a", &"x1\n".repeat(9000))]);
    let output = scratch.run("solve nothing.txt");
    assert!(output.code == 2 && output.stderr.contains("nothing.txt") && output.stdout.is_empty());
    let mut child = scratch.command("solve").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn a_text_report_starts_with_its_verdict_and_repeats_nothing() {
    let classic = one_line(CLASSIC);
    let (clash, loose) = (format!("6{}", &classic[1..]), format!(".....{}", &classic[5..]));
    let scratch = Scratch::with(&[
        ("sound", &classic),
        ("clash", &clash),
        ("loose", &loose),
        ("bare", &".".repeat(81)),
        ("boxes", &format!("{:.<81}", "1..2......1..2")),
    ]);
    assert!(scratch.run("solve sound --explain").stdout.starts_with("SUCCESS!"));
    let text = scratch.run("solve clash").stdout;
    assert!(text.starts_with("FAILED: Givens clash.\n"), "{text}");
    assert_eq!((text.matches("ERROR:").count(), text.matches("r1c2").count()), (2, 1), "{text}");
    assert_eq!(
        ["clash", "loose", "bare", "boxes"]
            .map(|name| scratch.run(&format!("solve {name}")).stdout.contains(" map")),
        [false, false, true, true]
    );
    assert!(scratch.run("solve loose --strict").stdout.starts_with("FAILED: Several solutions.\n"));
}

#[test]
fn the_help_leads_to_check_and_groups_its_options() {
    let [help, of_check] = ["--help", "check --help"].map(|line| Scratch::new().run(line).stdout);
    assert!(help.lines().next().unwrap().contains("sudokud check") && help.contains("weaker than `check`"));
    let (_, reports) = of_check.split_once("\nReports:").unwrap();
    let group = reports.split("\n\n").next().unwrap();
    assert!(group.contains("--html") && !group.contains("--workers"), "{of_check}");
}

#[test]
fn a_file_in_place_of_a_command_leads_to_check() {
    let [file, slip] = ["monday.txt", "solv"].map(|line| Scratch::new().run(line).stderr);
    assert!(file.contains("run `sudokud check PATH`"), "{file}");
    assert!(slip.contains("'solve'") && !slip.contains("PATH"), "{slip}");
}
