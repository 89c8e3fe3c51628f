//! `--mend` and `--count`, in every report.

use serde_json::json;
use sudokud_core::grid::Layout;
use sudokud_samples::Rng;

use crate::support::*;

#[test]
fn a_lone_typo_is_named_in_every_report_and_the_input_stays() {
    let (right, wrong) = (one_line(CLASSIC), with_typo(&one_line(CLASSIC)));
    let cell = right.bytes().zip(wrong.bytes()).position(|(one, other)| one != other).unwrap();
    let text = format!("{wrong} {}", solution_of(&right));
    let scratch = Scratch::with(&[("p", &text)]);
    let sentence =
        format!("r1c{} is probably {}, not {}.", cell + 1, &right[cell..=cell], &wrong[cell..=cell]);
    let output = scratch.run("solve p");
    assert!(output.code == 1 && output.stdout.contains(&sentence), "{}", output.stdout);
    assert!(
        output.stdout.contains("duplicate values. Please fix and rerun.\n")
            && output.stdout.contains("is repeated in r1c")
    );
    let report = scratch.run("check p --json --results r.csv --html r.html").json();
    assert_eq!(report["problems"][0]["mends"][0], json!({"givens": right, "cells": [cell]}));
    assert!(scratch.table("r.csv")[0]["mended"] == right && scratch.read("r.html").contains(&sentence));
    assert!(
        scratch.read("p") == text && !scratch.run("SUDOKUD_MEND=false solve p").stdout.contains("probably")
    );
}

#[test]
fn a_collection_is_mended_only_on_request_and_keeps_its_verdicts() {
    let lines =
        [&with_typo(&one_line(CLASSIC)), &one_line(UNSOLVABLE), &one_line(MULTIPLE), &one_line(CLASSIC)];
    let scratch =
        Scratch::with(&[("c/a", &lines.map(String::as_str).join("\n")), ("c/j.boxmap", JIGSAW_MAP)]);
    scratch.write("c/j", with_typo(&one_line(JIGSAW)));
    let run = |options| {
        scratch.run(&format!("check c --results r.csv {options}"));
        scratch.table("r.csv")
    };
    for (plain, mended) in run("").iter().zip(run("--mend")) {
        assert!(plain["mended"].is_empty() && plain["verdict"] == mended["verdict"]);
        if !["unique", "unsolvable"].contains(&&*plain["verdict"]) && plain["puzzle"].len() == 81 {
            scratch.write("m", format!("{} {}", mended["mended"], mended["regions"]));
            assert_eq!(scratch.run("check m").code, 0);
        }
    }
    let text = scratch.run("check c --mend").stdout;
    assert!(
        text.contains("cannot stand together: 1 in r1c1, 2 in r1c2 and 4 in r2c4.")
            && text.contains("  One repair is to add "),
        "{text}"
    );
}

#[test]
fn the_search_for_a_cause_costs_no_other_puzzle_its_verdict() {
    // The last cell of the first row has no digit left. Whether the map can be filled at all is out of reach.
    let givens = format!("123456789ABCDEFGHIJKLMNO{}P{}", ".".repeat(25), ".".repeat(575));
    let (mut map, mut rng) = (Vec::from_iter(Layout::standard(25).to_letters().chars()), Rng::new(1));
    (0..30).for_each(|_| map.swap(rng.below(625), rng.below(625)));
    let text = format!("{givens} {}\n{}", String::from_iter(map), collection(5_000, 1));
    let report = Scratch::with(&[("a", &text)]).run("check a --json --workers 1 --runtime 5").json();
    assert_eq!([&report["counts"]["unsolvable"], &report["counts"]["unique"]], [1, 5_000]);
}

#[test]
fn mending_that_runs_out_says_so_and_changes_no_verdict() {
    let scratch = Scratch::with(&[("a", &format!("{}\n{}", ".".repeat(256), ".".repeat(256)))]);
    let report = scratch.run("SUDOKUD_DUPLICATES=none check a --json --mend --runtime 5").json();
    assert_eq!(report["counts"]["multiple"], 2);
    assert!(report["problems"][1]["advice"].to_string().contains("The time for mending ran out"), "{report}");
}

#[test]
fn solutions_are_counted_up_to_the_limit() {
    let lines =
        [format!("1{}", ".".repeat(15)), one_line(MULTIPLE), one_line(UNSOLVABLE), "1..4.4.2.1..4..1".into()];
    let scratch = Scratch::with(&[("a", &lines.join("\n")), ("empty", &lines[0])]);
    scratch.run("check a --count 50 --results r.csv");
    assert_eq!(
        scratch.table("r.csv").iter().map(|row| &row["solutions"]).collect::<Vec<_>>(),
        ["50", "18", "0", "1"]
    );
    assert_eq!(scratch.run("solve empty --count 1000 --json").json()["puzzle"]["solutions"], 72);
}

#[test]
fn a_mend_is_called_probable_only_if_it_is_the_right_one() {
    let (right, mut rng) = (one_line(CLASSIC), Rng::new(1));
    let clues: Vec<_> = right.match_indices(|symbol| symbol != '.').map(|(cell, _)| cell).collect();
    let mut typo = |_| {
        let cell = clues[rng.below(clues.len())];
        format!("{}{}{}\n", &right[..cell], 1 + rng.below(9), &right[cell + 1..])
    };
    let scratch = Scratch::with(&[("a", &(0..150).map(&mut typo).collect::<String>())]);
    let report = scratch.run("check a --mend --duplicates none --json").json();
    let mended = report["problems"].as_array().unwrap().iter().filter(|it| it["mends"].is_array());
    let (mut probable, mut open) = (0, 0);
    for problem in mended.filter(|problem| problem["kind"] != "multiple") {
        let advice = problem["advice"].to_string();
        if advice.contains("probably") {
            assert_eq!(problem["mends"][0]["givens"], right, "{problem}");
            probable += 1;
        } else {
            assert!(advice.contains(" fit"), "{problem}");
            open += 1;
        }
    }
    assert!(probable > 5 && open > 5, "{probable} {open}");
}
