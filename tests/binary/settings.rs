//! Where settings come from, and how bad ones are refused.

use crate::support::*;

#[test]
fn a_flag_beats_the_environment_which_beats_the_file() {
    let scratch = Scratch::with(&[("s.toml", "boxes = \"none\""), ("a", "------\n".repeat(6).as_str())]);
    let boxes = |line: &str| scratch.run(line).json()["boxes"].clone();
    assert_eq!(boxes("solve --json a"), "2x3");
    assert_eq!(boxes("solve --json a --config s.toml"), "none");
    assert_eq!(boxes("SUDOKUD_BOXES=3x2 --config s.toml solve --json a"), "3x2");
    assert_eq!(boxes("SUDOKUD_BOXES=3x2 solve --json a --config s.toml --boxes auto"), "2x3");
}

#[test]
fn paths_in_the_file_are_relative_to_it() {
    let scratch =
        Scratch::with(&[("etc/s.toml", "inbox = \"in\"\noutbox = \"../out\""), ("etc/in/a", CLASSIC)]);
    assert_eq!(scratch.run("--config etc/s.toml --once").code, 0);
    assert_eq!(scratch.list("out"), ["a.report.json", "a.solution.txt"]);
}

#[test]
fn bad_settings_are_refused_with_their_name_and_a_fix() {
    let scratch = Scratch::with(&[("s.toml", "runtme = 3")]);
    for (line, words) in [
        ("solve --config s.toml", "`runtme`; did you mean `runtime`?"),
        ("solve --config none.toml", "none.toml"),
        ("RUNTIME=soon solve", "RUNTIME: bad value \"soon\"; use a number"),
        ("solve --runtime -1", "--runtime: bad value"),
        ("solve --workers 0", "from 1 to"),
        ("solve --boxes 9", "HEIGHTxWIDTH"),
        ("--workers 2 solve", "after the command"),
    ] {
        let output = scratch.run(line);
        assert!(output.code == 2 && output.stderr.contains(words), "{line}: {}", output.stderr);
    }
    assert_eq!([scratch.run("RUNTIME=none solve").code, scratch.run("RUNTIME=1e300 solve").code], [0, 0]);
}
