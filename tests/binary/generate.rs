//! `generate`, and the lists and candidates of `solve`.

use serde_json::json;

use crate::support::{CLASSIC, JIGSAW_MAP, MULTIPLE, Scratch, one_line, solution_of};

#[track_caller]
fn generated(scratch: &Scratch, options: &str) -> String {
    let output = scratch.run(&format!("generate {options}"));
    assert_eq!(output.code, 0, "{options}: {}", output.stderr);
    output.stdout
}

#[test]
fn a_seed_gives_the_same_puzzles_with_any_number_of_workers() {
    let scratch = Scratch::new();
    for options in ["3000", "40 --band hard --symmetry any", "2000 --size 4"] {
        let [one, several] =
            [1, 5].map(|it| generated(&scratch, &format!("{options} --seed 7 --workers {it}")));
        assert_eq!(one, several, "{options}");
        let report = scratch.run_with_input("check - --strict --json", &one).json();
        assert_eq!(report["status"], "ok");
        assert_eq!(report["counts"]["unique"].to_string(), options.split(' ').next().unwrap());
    }
    assert!(generated(&scratch, "3000 --seed 7").starts_with(&generated(&scratch, "5 --seed 7")));
    let unseeded = scratch.run("generate 3");
    let seed = unseeded.stderr.trim_end().trim_end_matches('.').rsplit(' ').next().unwrap();
    assert_eq!(generated(&scratch, &format!("3 --seed {seed}")), unseeded.stdout);
    assert_ne!(generated(&scratch, "3"), unseeded.stdout);
}

#[test]
fn each_kind_of_puzzle_checks_clean_in_each_format_with_no_options() {
    let scratch = Scratch::with(&[("maps/map.txt", JIGSAW_MAP)]);
    let kinds =
        ["", "--boxes maps/map.txt", "--rules diagonal", "--size 4", "--boxes 3x2", "--size 6 --boxes none"];
    for (at, options) in kinds.into_iter().enumerate() {
        for extension in ["txt", "csv", "json", "jsonl", "yaml", "xml", "xlsx", "db", "txt.gz"] {
            let name = format!("{at}.{extension}");
            generated(&scratch, &format!("12 {options} --seed 1 -o {name}"));
            let report = scratch.run(&format!("check {name} --minimal --strict --json")).json();
            let found = [&report["status"], &report["counts"]["unique"], &report["census"]["minimal"]];
            assert_eq!(json!(found), json!(["ok", 12, 12]), "{options} {name}");
        }
    }
    generated(&scratch, "5 --rules windoku -o book.html");
    assert!(scratch.read("book.html").matches("<svg").count() >= 10);
}

#[test]
fn the_filters_and_a_house_s_bands_hold() {
    let scratch = Scratch::with(&[("a.toml", "[bands]\ngentle = 2.4\nfierce = 10\n")]);
    generated(
        &scratch,
        "20 --config a.toml --band gentle --rating 2..9 --clues 26..28 --symmetry diagonal -o a.csv --add band",
    );
    assert_eq!(scratch.run("check a.csv --config a.toml --rate --results r.csv").code, 0);
    let rows = scratch.table("r.csv");
    assert_eq!(rows.len(), 20);
    for row in rows {
        assert!(["2.1", "2.4"].contains(&&*row["rating"]) && row["stated_grade"] == "gentle", "{row:?}");
        assert!(
            ["26", "27", "28"].contains(&&*row["clues"]) && row["symmetry"].starts_with("diagonal"),
            "{row:?}"
        );
    }
    assert_eq!(generated(&scratch, "4 --clues 50 --spare-clues").matches('.').count(), 4 * 31);
}

#[test]
fn no_puzzle_repeats_the_catalogue_even_in_disguise() {
    let scratch = Scratch::new();
    let first = generated(&scratch, "8 --seed 3");
    let disguise = |line: &str| format!("{}\n", line.parse::<sudokud_core::Puzzle>().unwrap().shuffled(1));
    scratch.write("old.txt", first.lines().take(5).map(disguise).collect::<String>());
    let new = generated(&scratch, "3 --seed 3 --against old.txt");
    assert!(new.lines().eq(first.lines().skip(5)));
    let refused = scratch.run("generate 3 --against old.txt -o old.txt");
    assert!(refused.code == 2 && scratch.read("old.txt").lines().count() == 5, "{}", refused.stderr);
}

#[test]
fn a_wish_that_cannot_be_met_is_refused_with_its_fix() {
    let scratch = Scratch::with(&[
        ("stale.boxmap", JIGSAW_MAP),
        ("map.txt", JIGSAW_MAP),
        ("bad.txt", "AABB\nAABB\nCCDD\nCCDA\n"),
    ]);
    for (options, words) in [
        ("--clues 16", "at least 17 clues"),
        ("--clues 45", "--spare-clues"),
        ("--clues 26 --symmetry rotate90", "change --clues"),
        ("--band easy --rating 5..", "widen"),
        ("--band gentle", "use one of: easy"),
        ("--rules nonconsecutive --band easy", "cannot be rated"),
        ("--size 4 --rules antiking", "no grid obeys"),
        ("--size 6 --boxes map.txt", "is for 9x9"),
        ("--size 6 --boxes 3x3", "do not fit"),
        ("--boxes bad.txt", "bad.txt:"),
        ("--boxes missing.txt", "cannot be read"),
        ("--boxes map.txt -o map.txt", "will not be overwritten"),
        ("-o a.parquet", ".csv"),
        ("--rules nonconsecutive --add band", "out of --add"),
        ("--rules samurai --add solution", ".csv"),
        ("-o stale.txt", "stale.boxmap"),
    ] {
        let output = scratch.run(&format!("generate 3 {options}"));
        assert!(
            output.code == 2 && output.stdout.is_empty() && output.stderr.contains(words),
            "{options}: {}",
            output.stderr
        );
    }
}

#[test]
fn a_rare_wish_ends_with_what_was_found_and_no_run_replaces_a_file() {
    let scratch = Scratch::with(&[("old.txt", CLASSIC)]);
    let none = scratch.run("generate 3 --clues 17 --runtime 0.2 -o none.txt");
    assert!(
        none.code == 1 && none.stderr.contains("found none of 3") && !scratch.has("none.txt"),
        "{}",
        none.stderr
    );
    // There are only a few dozen such puzzles.
    let few = "generate 1000 --size 4 --duplicates equivalent --runtime 2";
    let some = scratch.run(few);
    assert!(some.code == 1 && some.stderr.contains("repeats"), "{}", some.stderr);
    assert_eq!(scratch.run_with_input("check - --duplicates equivalent --strict", &some.stdout).code, 0);
    assert_eq!(scratch.run("generate 1 -o old.txt").code, 2);
    assert_eq!(scratch.read("old.txt"), CLASSIC);
}

#[test]
fn solve_lists_solutions_and_true_candidates() {
    let scratch =
        Scratch::with(&[("a.txt", MULTIPLE), ("two.txt", &format!("{0}\n{0}\n", one_line(CLASSIC)))]);
    let puzzle = |options: &str| scratch.run(&format!("solve {options} --json")).json()["puzzle"].clone();
    let all = puzzle("a.txt --list 1000 --candidates --count 1000");
    assert_eq!([&all["solutions"], &all["has_more_solutions"]], [&json!(18), &json!(false)]);
    assert_eq!(all["solution_list"].as_array().unwrap().len(), 18);
    assert_eq!(json!(all["candidates"].as_array().unwrap()[..4]), json!(["1", "234", "234", "23"]));
    assert_eq!(puzzle("a.txt --list 18")["has_more_solutions"], false);
    let x = puzzle("a.txt --rules diagonal --list 1 --candidates");
    assert_eq!([&x["has_more_solutions"], &x["candidates"][5]], [&json!(true), &json!("23")]);
    let text = scratch.run("solve a.txt --list 2 --candidates").stdout;
    assert!(
        text.contains("2 solutions, and there are more:\n\n1") && text.contains("\n  1     234   234   23\n"),
        "{text}"
    );
    assert_eq!(scratch.run("solve two.txt --list 2").code, 2);
    let late = scratch.run(&format!("solve {} --list 1000000 --runtime 0.3", ".".repeat(256)));
    assert!(late.code == 1 && !late.stdout.contains("in all"), "{}", late.stdout);
}

#[test]
fn the_argument_may_be_a_link_or_a_grid() {
    let (scratch, line) = (Scratch::new(), one_line(CLASSIC).replace(['-', '_', '.'], "0"));
    for argument in [format!("https://www.sudokuwiki.org/sudoku.htm?bd={line}"), line.clone()] {
        assert_eq!(
            scratch.run(&format!("solve {argument} --json")).json()["puzzle"]["solution"],
            solution_of(&line)
        );
        assert_eq!(scratch.run(&format!("validate {argument}")).code, 0);
    }
    assert_eq!(scratch.run("solve https://sudokupad.app/abc123").code, 1);
    assert_eq!(scratch.run("solve 1234").code, 2);
    assert!(scratch.run(&format!("solve {}", &line[1..])).stdout.contains("80"));
}
