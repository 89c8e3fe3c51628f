//! `--expect`: whether one input holds the puzzles of another.

use serde_json::Value;
use sudokud_samples::Rng;

use crate::support::*;

/// The ids count from 101.
pub fn bank(lines: &[String]) -> String {
    (101..)
        .zip(lines)
        .fold("id,puzzle,level\n".into(), |text, (id, line)| format!("{text}{id},{line},Spicy\n"))
}

/// Each problem as `id:kind`.
pub fn by_id(report: &Value) -> Vec<String> {
    let name = |problem: &Value| ["id", "kind"].map(|key| problem[key].as_str().unwrap_or("")).join(":");
    report["problems"].as_array().unwrap().iter().map(name).collect()
}

/// The puzzle with one more given, so that it is sound but not the same.
pub fn misprinted(line: &str) -> String {
    let cell = line.find('.').unwrap();
    format!("{}{}{}", &line[..cell], &solution_of(line)[cell..=cell], &line[cell + 1..])
}

/// In `order`, a digit is that puzzle of the bank, a letter from `a` the same misprinted, `x` a stranger, and `?` a damaged line.
fn differences(order: &str) -> String {
    let lines = unique_lines(7, 1);
    let line = |symbol: u8| match symbol {
        b'1'..=b'6' => lines[usize::from(symbol - b'1')].clone(),
        b'x' => lines[6].clone(),
        b'?' => lines[6][1..].into(),
        _ => misprinted(&lines[usize::from(symbol - b'a')]),
    };
    let proof: String = order.bytes().map(|symbol| line(symbol) + "\n").collect();
    let scratch = Scratch::with(&[("bank.csv", &bank(&lines[..6])), ("proof.txt", &proof)]);
    let output = scratch.run("check proof.txt --expect bank.csv --duplicates none --json");
    assert_eq!(output.code, i32::from(order != "123456"), "{order}");
    by_id(&output.json()).join(" ")
}

#[test]
fn each_difference_is_one_fault_under_the_bank_s_id() {
    for (order, faults) in [
        ("123456", ""),
        ("23456", "101:missing"),
        ("12456", "103:missing"),
        ("1234", "105:missing 106:missing"),
        ("123x456", ":unexpected"),
        ("12x456", ":unexpected 103:missing"),
        ("153426", "105:out_of_order 102:out_of_order"),
        ("234561", "101:out_of_order"),
        ("12c456", "103:misprint"),
        ("c12456", "103:out_of_order 103:misprint"),
        ("153456", ":unexpected 102:missing"),
        ("1234566", ":unexpected"),
        ("12?456", ":malformed"),
        ("4", "101:missing 102:missing 103:missing 105:missing 106:missing"),
    ] {
        assert_eq!(differences(order), faults, "{order}");
    }
}

#[test]
fn any_removals_additions_and_moves_are_counted_as_they_were_made() {
    let (mut rng, lines) = (Rng::new(1), unique_lines(70, 1));
    for _ in 0..10 {
        let (mut proof, [removed, added, moved]) = (lines[..60].to_vec(), [0; 3].map(|_| rng.below(4)));
        (0..removed).for_each(|_| drop(proof.remove(rng.below(proof.len()))));
        // Each comes from the front and goes far back, so no move undoes another.
        for _ in 0..moved {
            let line = proof.remove(rng.below(10));
            proof.insert(30 + rng.below(20), line);
        }
        (0..added).for_each(|at| proof.insert(rng.below(proof.len()), lines[60 + at].clone()));
        let scratch = Scratch::with(&[("bank.csv", &bank(&lines[..60])), ("proof.txt", &proof.join("\n"))]);
        let counts = &scratch.run("check proof.txt --expect bank.csv --json").json()["counts"];
        let found = ["missing", "unexpected", "out_of_order", "misprint"]
            .map(|kind| counts[kind].as_u64().unwrap_or(0) as usize);
        assert_eq!(found, [removed, added, moved, 0]);
    }
}

#[test]
fn a_misprint_names_its_cells_and_ids_grades_and_rules_are_compared_too() {
    let lines = unique_lines(5, 1);
    let proof = bank(&lines)
        .replace(&lines[0], &misprinted(&lines[0]))
        .replace("103,", "113,")
        .replace(&format!("{},Spicy", lines[4]), &format!("{},easy", lines[4]));
    let scratch = Scratch::with(&[("bank.csv", &bank(&lines)), ("proof.csv", &proof)]);
    let report = scratch.run("check proof.csv --expect bank.csv --json").json();
    assert_eq!(by_id(&report), ["101:misprint", "103:wrong_number", "105:wrong_grade"]);
    assert_eq!(report["problems"][0]["cells"], serde_json::json!([lines[0].find('.')]));
    assert!(report["problems"][0]["message"].as_str().unwrap().contains(", not blank"));

    scratch.write("x.txt", format!("# Variant: diagonal\n{}\n", lines[0]));
    scratch.write("plain.txt", &lines[0]);
    assert!(scratch.run("check plain.txt --expect x.txt").stdout.contains("it lacks the rule diagonal"));
}

#[test]
fn it_holds_in_the_daemon_in_a_merge_and_whatever_a_baseline_says() {
    let lines = unique_lines(4, 1);
    let scratch = Scratch::with(&[
        ("bank.csv", &bank(&lines)),
        ("inbox/proofs/a.txt", &lines[1..].join("\n")),
        ("s.toml", "[folder.proofs]\nexpect = 'bank.csv'"),
    ]);
    assert_eq!(scratch.run("--config s.toml --once").code, 1);
    assert!(scratch.read("outbox/proofs/a.txt.report.html").contains("It is not what was expected"));
    (1..=2).for_each(|shard| {
        drop(scratch.run(&format!("check inbox/proofs --shard {shard}/2 --results {shard}.csv")))
    });
    assert_eq!(
        by_id(&scratch.run("merge 1.csv 2.csv --expect bank.csv --json --results r.csv").json()),
        ["101:missing"]
    );
    assert_eq!(scratch.run("check inbox/proofs --expect bank.csv --baseline r.csv --junit j.xml").code, 1);
    assert!(scratch.read("j.xml").contains("type=\"missing\""));

    scratch.write("bank.csv", bank(&lines[1..]));
    assert_eq!(scratch.run("--config s.toml --once").code, 0);
    scratch.write("bank.csv", bank(&lines[1..]).replace(&lines[2], &lines[2][1..]));
    assert_eq!(scratch.run("--config s.toml --once").code, 1);
    let output = scratch.run("check inbox/proofs --expect bank.csv");
    assert!(output.code == 2 && output.stderr.contains("bank.csv:3"), "{}", output.stderr);
}

#[test]
fn titles_are_checked_as_captions_are_and_two_grades_must_not_be_printed_alike() {
    let lines = unique_lines(4, 1);
    let scratch = Scratch::with(&[("bank.csv", &bank(&lines).replacen("Spicy", "Mild", 2))]);
    let check = |titles: [&str; 4]| {
        let rows = |line: &str| (0..9).map(|row| format!("{}\n", &line[9 * row..][..9])).collect::<String>();
        scratch.write(
            "proof.txt",
            titles
                .iter()
                .zip(&lines)
                .map(|(title, line)| format!("Puzzle {title}\n{}\n", rows(line)))
                .collect::<String>(),
        );
        by_id(&scratch.run("check proof.txt --expect bank.csv --json").json()).join(" ")
    };
    assert_eq!(check(["1 ★", "2 ★", "3 ★★", "4 ★★"]), "");
    assert_eq!(check(["1 ★", "2 ★", "13 ★★", "4 ★★"]), "103:wrong_number");
    assert_eq!(check(["1 ★", "2 ★", "3 ★", "4 ★"]), "103:wrong_grade");
}
