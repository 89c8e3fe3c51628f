//! Real files with known answers. They have many licences, so they live in `../shared`.

use std::fs;

use crate::support::*;

fn rows(table: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(shared(table)).unwrap();
    let rows: Vec<Vec<_>> =
        text.lines().skip(1).map(|row| row.split('\t').map(String::from).collect()).collect();
    assert!(rows.len() > 30);
    rows
}

pub fn data() -> Scratch {
    let scratch = Scratch::new();
    std::os::unix::fs::symlink(shared("data"), scratch.path("data")).unwrap();
    scratch
}

#[test]
#[ignore = "needs ../shared"]
fn every_file_has_its_expected_counts() {
    let scratch = data();
    for row in rows("data/expected.tsv") {
        let counts = &scratch.run(&format!("check --json data/{}", row[0])).json()["counts"];
        let found = ["puzzles", "unique", "multiple", "unsolvable", "invalid", "duplicate"]
            .map(|name| counts[name].to_string());
        assert_eq!((&found[..], &counts["wrong_solution"]), (&row[1..7], &0.into()), "{}", row[0]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_file_that_was_once_misread_is_read_or_flagged() {
    // These two may be refused, if the message names the cause.
    let causes = [("box-order-a.json", "box by box"), ("mask-ignored-a.json", "mask")];
    let scratch = data();
    for row in rows("data/misread/expected.tsv") {
        let report = scratch.run(&format!("check --json --accept-unverified data/misread/{}", row[0])).json();
        let found = ["puzzles", "unique", "multiple", "invalid", "malformed", "wrong_solution"]
            .map(|name| report["counts"][name].to_string());
        let problems = report["problems"].as_array().unwrap();
        match (row[1].as_str(), causes.iter().find(|(file, _)| *file == row[0])) {
            ("flag", _) => assert!(!problems.is_empty(), "{}", row[0]),
            ("read or name", Some((_, cause))) => {
                assert_eq!(found[0], found[4], "{}", row[0]);
                assert!(
                    problems.iter().all(|it| it["message"].as_str().unwrap().contains(cause)),
                    "{report}"
                );
            }
            _ => assert_eq!(found[..], row[2..8], "{}", row[0]),
        }
    }
}

#[test]
#[ignore = "needs Poppler and ../shared"]
fn every_file_that_release_0_2_misread_is_read_or_refused_by_its_cause() {
    let causes = [
        ("box-order-b.json", "box by box"),
        ("cell-origin-a.xml", "origin"),
        ("drawn-jigsaw-a.txt", "drawn as walls"),
        ("iss-text-a.iss", "a spelling that is not read"),
        ("map-as-puzzle-a.json", "has no puzzle"),
        ("solo-id-b.sav", "saved game"),
    ];
    let scratch = data();
    for row in rows("data/misread-0.2/expected.tsv") {
        let report = scratch.run(&format!("check --json data/misread-0.2/{}", row[0])).json();
        let count = |name: &str| report["counts"][name].as_u64().unwrap();
        let found = ["puzzles", "unique", "multiple", "invalid", "malformed", "wrong_solution"]
            .map(|name| count(name).to_string());
        let messages = report["problems"].to_string();
        let holds = match (row[1].as_str(), causes.iter().find(|(file, _)| *file == row[0])) {
            ("fail", _) => report["status"] == "error",
            ("sound", _) => {
                count("invalid") + count("unsolvable") + count("wrong_solution") == 0
                    && !messages.contains("damaged")
            }
            ("read or name", Some((_, cause))) => {
                count("malformed") + count("unverified") == count("puzzles") && messages.contains(cause)
            }
            _ => found[..] == row[2..8],
        };
        assert!(holds, "{}: {report}", row[0]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_variant_file_has_its_expected_counts_and_solutions() {
    let scratch = data();
    for row in rows("data/variants/expected.tsv") {
        let (file, undecided) = (&row[0], row[7] != "0");
        // Most of these killers take minutes, so only those that a peer has decided are checked.
        let text = scratch.read(format!("data/variants/{file}"));
        let known =
            fs::read_to_string(shared(&format!("data/variants/solutions/{}.tsv", file.replace('/', "-"))));
        let known = known.unwrap_or_default();
        let mut known: Vec<Vec<&str>> = known.lines().skip(1).map(|row| row.split('\t').collect()).collect();
        let mut path = format!("data/variants/{file}");
        if file.contains("mathemagic") {
            let decided = text.lines().zip(&known).filter(|(_, known)| known[1] != "undecided");
            path = "decided.tsv".into();
            scratch.write(&path, decided.map(|(line, _)| format!("{line}\n")).collect::<String>());
            known.retain(|known| known[1] != "undecided");
        }
        let report = scratch
            .run(&format!(
                "check --json --accept-unverified --runtime 200 --results found.csv {} {path}",
                row[1]
            ))
            .json();
        let found = scratch.table("found.csv");
        let counts = ["puzzles", "unique", "multiple", "unsolvable", "invalid"]
            .map(|it| report["counts"][it].to_string());
        assert!(
            if undecided { known.len() == found.len() } else { counts[..] == row[2..7] },
            "{file}: {counts:?}"
        );
        for (known, found) in known.iter().zip(&found) {
            if known[1] == "undecided" {
                let is_flagged = problems(&report).contains(&format!("{}:possible_variant", found["line"]));
                assert!(
                    is_flagged || !file.contains("sudokupad") || found["verdict"] != "unique",
                    "{}",
                    known[0]
                );
                continue;
            }
            let digits =
                found["solution"].chars().filter_map(|digit| digit.to_digit(36)).map(|it| it.to_string());
            let solution = digits.collect::<Vec<_>>().join(if known[2].contains(',') { "," } else { "" });
            assert_eq!(found["verdict"].replace("invalid", "unsolvable"), known[1], "{file}: {}", known[0]);
            assert!(known[2].is_empty() || known[2] == solution, "{file}: {}", known[0]);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_published_link_with_drawn_rules_neither_passes_nor_repeats_another() {
    let scratch = data();
    let report =
        scratch.run("check --json --results r.csv data/variants/sudokupad/bench100-links.tsv").json();
    let counts = ["multiple", "duplicate"].map(|name| &report["counts"][name]);
    assert!(report["status"] == "error" && counts == [0, 0], "{}", report["counts"]);
    let rows = scratch.table("r.csv");
    let unverified: Vec<_> = rows.iter().filter(|row| row["verdict"] == "unverified").collect();
    assert!(unverified.len() >= 70 && unverified.iter().all(|row| row["mended"].is_empty()));
}

#[test]
#[ignore = "needs ../shared"]
fn sudokuru_s_samples_keep_their_results() {
    let scratch = data();
    let solve = |prefix: &str, names: &[&str], flags: &str| {
        let paths: Vec<_> = names
            .iter()
            .filter(|name| !name.is_empty())
            .map(|name| format!("data/sudokuru/{name}"))
            .collect();
        scratch.run(&format!("{prefix} solve {} {flags}", paths.join(" ")))
    };
    for row in rows("data/sudokuru/expected.tsv") {
        assert_eq!(solve("", &[&row[0], &row[1]], "--json").json()["puzzle"]["verdict"], row[2], "{row:?}");
        let text = solve("", &[&row[0], &row[1]], "").stdout;
        assert!(
            row[3].is_empty()
                || text.lines().any(|line| line.starts_with("ERROR:") && line.contains(&row[3])),
            "{row:?}: {text}"
        );
    }
    assert_eq!(
        solve("", &["no_solution.txt"], "--boxes none --json").json()["puzzle"]["verdict"],
        "unsolvable"
    );
    for (name, flags, start) in [
        ("starting_row.txt", "--boxes none", "row 3"),
        ("starting_column.txt", "", "column 4"),
        ("starting_index.txt", "", "row 6, cell (6,6)"),
    ] {
        assert!(
            solve("DEBUG=yes", &[name], flags).stdout.contains(&format!("Starting at {start}")),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_map_is_known_to_be_fillable_or_not() {
    let scratch = data();
    for (file, verdict) in
        [("possible", "multiple"), ("impossible-hard", "unsolvable"), ("impossible-slow", "unsolvable")]
    {
        let maps = scratch.read(format!("data/box-maps/{file}.txt"));
        let lines: Vec<_> = maps
            .lines()
            .filter(|map| map.len() >= 81)
            .map(|map| format!("{} {}", ".".repeat(81), &map[..81]))
            .collect();
        scratch.write("maps.txt", lines.join("\n"));
        assert_eq!(scratch.run("check --json maps.txt").json()["counts"][verdict], lines.len(), "{file}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_dropped_collection_gets_verified_solutions() {
    use sudokud_core::grid::{Layout, PuzzleRef, clashes, from_line};
    let scratch = Scratch::new();
    scratch.write("inbox/17.txt", fs::read(shared("data/bench/17-clue.txt")).unwrap());
    assert_eq!(scratch.run("watch --once").code, 0);
    let rows = scratch.table("outbox/17.txt.results.csv");
    assert_eq!(rows.len(), 49_158);
    for row in rows {
        let (givens, solution) = (from_line(&row["puzzle"]).unwrap(), from_line(&row["solution"]).unwrap());
        assert!(
            givens.iter().zip(&solution).all(|(&given, &digit)| digit > 0 && (given == 0 || given == digit))
        );
        assert_eq!(clashes(PuzzleRef { givens: &solution, layout: Layout::standard(9) }), []);
    }
}
