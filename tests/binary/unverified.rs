//! No verdict is given that something unread could overturn.

use serde_json::{Value, json};
use sudokud_core::grid;
use sudokud_samples::{self as sample, Rng};

use crate::daemon::Daemon;
use crate::support::*;

const KNIGHT: &str = "# Cells a knight's move apart cannot hold the same digit.\n";

fn solve(text: &str) -> Value {
    let output = Scratch::new().run_with_input("solve --json -", text);
    let report = output.json();
    assert_eq!(output.code == 0, report["status"] == "ok");
    assert!(report["puzzle"]["verdict"] != "unverified" || output.code == 1, "{report}");
    report
}

fn verdict(text: impl ToString) -> String {
    solve(&text.to_string())["puzzle"]["verdict"].as_str().unwrap().into()
}

#[test]
fn a_puzzle_that_breaks_the_rule_it_names_fails_everywhere() {
    let scratch =
        Scratch::with(&[("c/k.txt", &format!("{KNIGHT}{CLASSIC}")), ("c/plain.txt", &collection(1, 1))]);
    for command in
        ["solve c/k.txt", "validate c/k.txt", "check c --mend", "nightly --collections c --reports r"]
    {
        let output = scratch.run(command);
        let is_told = output.stdout.contains("Try --rules antiknight") && !output.stdout.contains("SUCCESS");
        assert!(output.code == 1 && is_told, "{command}: {}", output.stdout);
    }
    let output = scratch.run("export c --output bank.txt");
    assert!(output.stdout.contains("1 unverified") && scratch.read("bank.txt") == collection(1, 1));

    let report = scratch.run("check c --json --duplicates equivalent --results r.csv --junit r.xml").json();
    assert_eq!([&report["counts"]["unverified"], &report["counts"]["duplicate"]], [1, 0]);
    assert!(
        scratch.table("r.csv")[0]["verdict"] == "unverified" && scratch.read("r.xml").contains("<failure")
    );
    scratch.run("check c --shard 1/1 --results 1.csv");
    assert_eq!(scratch.run("merge 1.csv --json --duplicates equivalent").json()["counts"], report["counts"]);

    let accepted = scratch.run("check c --accept-unverified --json");
    assert_eq!((accepted.code, problems(&accepted.json())), (0, vec!["2:possible_variant".into()]));
    assert_eq!(scratch.run("check c --accept-unverified --strict").code, 1);
}

#[test]
fn the_daemon_neither_passes_nor_archives_it() {
    let daemon = Daemon::new("after = 'archive'\narchive_after = 0");
    daemon.drop_in("k", format!("{KNIGHT}{CLASSIC}"));
    assert_eq!(daemon.expect("k", "/puzzle/verdict", "unverified")["status"], "error");
    daemon.drop_in("plain", CLASSIC);
    daemon.until("the plain one to leave", || daemon.has("archive/plain"));
    assert!(
        daemon.has("inbox/k") && daemon.has("outbox/k.error.txt") && !daemon.has("outbox/k.solution.txt")
    );
}

/// Every 4x4 grid that can be made by filling cells in order, with no help from the solver.
fn all_full_grids(start: &[u8]) -> Vec<Vec<u8>> {
    let cell = start.len();
    if cell == 16 {
        return vec![start.into()];
    }
    let places = |cell: usize| [cell / 4, cell % 4, cell / 8 * 2 + cell % 4 / 2];
    let sees = |other: usize| places(other).iter().zip(places(cell)).any(|(one, other)| *one == other);
    let fits = |digit: &u8| (0..cell).all(|other| start[other] != *digit || !sees(other));
    (1..=4).filter(fits).flat_map(|digit| all_full_grids(&[start, &[digit]].concat())).collect()
}

#[test]
fn a_named_rule_passes_just_the_puzzles_whose_one_solution_obeys_it() {
    let (grids, mut rng) = (all_full_grids(&[]), Rng::new(1));
    let differ =
        |grid: &[u8], cells: [usize; 4]| (1..=4).all(|digit| cells.iter().any(|&cell| grid[cell] == digit));
    let is_x = |grid: &[u8]| differ(grid, [0, 5, 10, 15]) && differ(grid, [3, 6, 9, 12]);
    let puzzles: Vec<_> = (0..400)
        .map(|_| sample::keep_clues(&grids[rng.below(grids.len())], 4 + rng.below(8), &mut rng))
        .collect();
    let lines: String = puzzles.iter().map(|puzzle| grid::to_line(puzzle) + "\n").collect();
    let scratch = Scratch::with(&[("x.txt", &format!("# Sudoku X\n{lines}"))]);
    scratch.run("check x.txt --results r.csv --duplicates none");
    let mut passed = 0;
    for (puzzle, row) in puzzles.iter().zip(scratch.table("r.csv")) {
        let solves =
            |grid: &&Vec<u8>| puzzle.iter().zip(*grid).all(|(given, digit)| *given == 0 || given == digit);
        let is_proved = matches!(grids.iter().filter(solves).collect::<Vec<_>>()[..], [only] if is_x(only));
        assert_eq!(row["verdict"], if is_proved { "unique" } else { "unverified" }, "{row:?}");
        assert_eq!(row["message"].is_empty(), is_proved);
        passed += usize::from(is_proved);
    }
    assert!(grids.len() == 288 && (20..380).contains(&passed), "{passed}");
}

#[test]
fn rules_in_words_pass_only_with_the_stated_solution() {
    let (line, loose) = (one_line(CLASSIC), format!("..{}", &one_line(CLASSIC)[2..]));
    let (right, other) = (solution_of(&line), solution_of(&unique_lines(1, 1)[0]));
    let words = "Digits along the red line are all odd.";
    for (puzzle, expected) in [
        (json!({"puzzle": line, "rules": words, "solution": right}), "unique"),
        (json!({"puzzle": line, "rules": words}), "unverified"),
        (json!({"puzzle": line, "rules": words, "solution": other}), "unverified"),
        (json!({"puzzle": loose, "rules": words, "solution": right}), "unverified"),
        (json!({"puzzle": line, "title": "Killer 12"}), "unverified"),
        (json!({"puzzle": line, "rules": "Normal sudoku rules apply."}), "unique"),
        (json!({"puzzle": with_typo(&line), "rules": words}), "invalid"),
    ] {
        assert_eq!(verdict(&puzzle), expected, "{puzzle}");
    }
}

#[test]
fn puzzles_that_differ_only_in_what_is_unread_get_no_mends_and_are_no_copies() {
    let record = |rules: &str| json!({"puzzle": ".".repeat(81), "rules": rules}).to_string() + "\n";
    let scratch =
        Scratch::with(&[("a", &(record("The red line is odd.") + &record("The blue line is even.")))]);
    let text = scratch.run("check a --mend").stdout;
    assert!(text.contains("2 unverified") && !text.contains("add ") && !text.contains("copy"), "{text}");
    assert!(!scratch.run("check a --accept-unverified").stdout.contains("copy"));
}

#[test]
fn a_player_s_digits_never_become_givens_unnoticed() {
    let (givens, solution) = (one_line(MULTIPLE), "1243341243212134");
    let save = |key: &str, given: Value, entered: Value| {
        let cell = |(at, digit): (usize, char)| {
            let class = if &givens[at..=at] == "." { &entered } else { &given };
            json!({"value": digit.to_digit(10).filter(|_| at != 14).unwrap_or(0), key: class})
        };
        let cells: Vec<_> = solution.chars().enumerate().map(cell).collect();
        json!({"grid": cells.chunks(4).collect::<Vec<_>>()})
    };
    assert_eq!(verdict(save("origin", json!("Problem"), json!("Calculated"))), "unverified");
    assert_eq!(verdict(save("type", json!("hint"), json!("value"))), "unverified");
    assert_eq!(verdict(save("readOnly", json!(true), json!(false))), "multiple");
    assert_eq!(verdict(save("origin", json!("Problem"), json!("Problem"))), "unique");
}

#[test]
fn the_holes_of_a_complete_samurai_are_no_blanks() {
    let scratch = Scratch::with(&[("empty.csv", &format!("puzzle,rules\n{},samurai\n", ".".repeat(441)))]);
    let results = scratch.run("check empty.csv --results -").stdout;
    let full = results.lines().nth(1).unwrap().split(',').nth(5).unwrap();
    scratch.write("mixed.csv", format!("puzzle,rules\n.{},samurai\n{full},samurai\n", &full[1..]));
    let output = scratch.run("check mixed.csv --json");
    assert_eq!((output.code, problems(&output.json())), (1, vec!["3:no_blanks".into()]));
}

#[test]
fn a_complete_grid_is_an_error_only_among_puzzles() {
    let full = grid::to_line(&sample::full_grid(9, &mut Rng::new(1)));
    let scratch = Scratch::with(&[("alone", &full), ("mixed", &format!("{full}\n{}", collection(2, 1)))]);
    for (name, code, severity) in [("alone", 0, "warning"), ("mixed", 1, "error")] {
        let output = scratch.run(&format!("check {name} --json"));
        let report = output.json();
        assert_eq!((output.code, problems(&report)), (code, vec!["1:no_blanks".into()]));
        assert_eq!(report["problems"][0]["severity"], severity);
        assert!(
            scratch.run(&format!("check {name}")).stdout.lines().last().unwrap().contains("1 complete grid")
        );
    }
}

#[test]
fn a_lone_puzzle_with_several_solutions_says_so_first_and_passes_only_without_extra_rules() {
    let output = Scratch::new().run_with_input("solve -", MULTIPLE);
    assert!(output.code == 0 && output.stdout.lines().take(2).any(|line| line.contains("one of several")));
    assert_eq!(solve(&format!("# Variant: diagonal\n{MULTIPLE}"))["status"], "error");
}

#[test]
fn credits_grades_and_volumes_name_no_rule() {
    let line = one_line(CLASSIC);
    for title in [
        "Weekly puzzles, (c) Knight Features",
        "© 2026 Knight Features",
        "By Kim Knight",
        "Volume XV",
        "Minimum clues",
        "No killer cages in this one",
    ] {
        assert_eq!(verdict(format!("# {title}\n{line}")), "unique", "{title}");
    }
    for title in
        ["Anti-Knight by Kim Lee", "Split by Knight Moves", "XV", "Colour sudoku", "Magic square sudoku"]
    {
        assert_eq!(verdict(format!("# {title}\n{line}")), "unverified", "{title}");
    }
    for (key, value, expected) in [
        ("difficulty", "killer", "unique"),
        ("hardest", "skyscraper", "unique"),
        ("mode", "easy", "unique"),
        ("mode", "X", "unverified"),
        (
            "instructions",
            "Complete the grid so that no number is repeated in any row, column or 3x3 box.",
            "unique",
        ),
        ("instructions", "The four corners must add up to 12.", "unverified"),
    ] {
        assert_eq!(verdict(json!({"puzzle": line, key: value})), expected, "{key}: {value}");
    }
}

#[test]
fn the_colours_of_cells_may_be_a_rule_unless_they_follow_the_boxes_or_the_givens() {
    let givens = grid::from_line(&one_line(CLASSIC)).unwrap();
    let with = |key: &str, is_set: &dyn Fn(usize) -> bool| {
        let cell = |cell: usize| json!({"value": givens[cell], "given": givens[cell] > 0, key: if is_set(cell) { "grey" } else { "" }});
        verdict(json!({"board": (0..81).map(cell).collect::<Vec<_>>()}))
    };
    for key in ["color", "shaded", "shape", "circle"] {
        assert_eq!(with(key, &|cell| cell % 10 == 0), "unverified", "{key}");
        assert_eq!(with(key, &|cell| (cell / 27 + cell % 9 / 3) % 2 == 0), "unique", "{key}");
        assert_eq!(with(key, &|cell| givens[cell] > 0), "unique", "{key}");
    }
    let bordered = |cell: usize| json!({"value": givens[cell], "borderRight": cell % 3 == 2});
    assert_eq!(verdict(json!({"board": (0..81).map(bordered).collect::<Vec<_>>()})), "unique");

    let cell = |cell: usize| {
        format!(
            "<td class={}>{}</td>",
            if cell.is_multiple_of(10) { "diagonal" } else { "plain" },
            givens[cell]
        )
    };
    let rows = (0..9)
        .map(|row| format!("<tr>{}</tr>", (0..9).map(|column| cell(row * 9 + column)).collect::<String>()));
    assert_eq!(verdict(format!("<html><table>{}</table></html>", rows.collect::<String>())), "unverified");
}
