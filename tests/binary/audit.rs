//! The audit's findings and reports.

use serde_json::json;

use crate::support::*;

#[test]
fn equivalent_puzzles_point_at_their_first_occurrence() {
    let scratch = Scratch::with(&[
        ("a", &collection(3, 1)),
        ("b", &format!("{}\n{}", ".".repeat(81), collection(1, 2))),
    ]);
    assert_eq!(scratch.run("check --json a b").json()["counts"]["duplicate"], 0);
    scratch.run("check --duplicates equivalent --results r.csv a b");
    assert_eq!(
        scratch.table("r.csv").iter().map(|row| row["duplicate_of"].as_str()).collect::<Vec<_>>(),
        ["", "a:1", "a:1", "", "a:1"]
    );
}

#[test]
fn facts_are_columns_and_no_faults() {
    let scratch = Scratch::with(&[
        ("inbox/a", "1..4.4.2.1..4..1\n1.....2..3.....4\n"),
        ("s.toml", "rate = true\nminimal = true"),
    ]);
    assert_eq!(scratch.run("check --strict --rate --minimal --results r.csv inbox/a").code, 0);
    let facts = |name| {
        scratch
            .table(name)
            .iter()
            .map(|row| {
                ["clues", "symmetry", "minimal", "rating", "technique"]
                    .map(|column| row[column].as_str())
                    .join(" ")
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(
        facts("r.csv"),
        [
            "7 none false 1.0 hidden_single_in_box",
            "4 rotate180+diagonal+antidiagonal true 1.0 hidden_single_in_box"
        ]
    );
    assert_eq!(scratch.table("r.csv")[0]["removable"], "r2c2 r3c2 r4c4");
    scratch.run("--once --config s.toml");
    assert_eq!(facts("outbox/a.results.csv"), facts("r.csv"));
    assert!(scratch.read("outbox/a.report.html").contains("hidden single in box"));
}

#[test]
fn explain_places_every_blank() {
    let scratch = Scratch::with(&[("a", CLASSIC), ("m", MULTIPLE)]);
    let text = scratch.run("solve --explain a").stdout;
    assert_eq!(text.lines().filter(|line| line.contains(" = ")).count(), CLASSIC.matches('-').count());
    assert!(text.contains("fits only in") && text.contains("Solved. Rating:") && text.contains("SUCCESS!"));
    assert!(
        scratch.run("solve --explain --json m").json()["steps"][0]
            .as_str()
            .unwrap()
            .contains("exactly one solution")
    );
}

#[test]
fn a_baseline_may_be_saved_by_a_spreadsheet_with_notes() {
    let wrong = "1234341221434321".replace('1', "x").replace('2', "1").replace('x', "2");
    let scratch = Scratch::with(&[("a.csv", &format!("puzzle,solution\n1..4.4.2.1..4..1,{wrong}\n"))]);
    scratch.write("b.txt", collection(2, 1));
    assert_eq!(scratch.run("check a.csv b.txt --results r.csv").code, 1);
    let saved = scratch.read("r.csv").replace(",true", ",TRUE").replace(",false", ",FALSE");
    assert!(saved.contains("TRUE,") && saved.contains("FALSE,"));
    scratch.write("saved.csv", saved.replace('\n', ",\"my\nnote\"\r\n"));
    assert_eq!(scratch.run("check a.csv b.txt --baseline saved.csv").code, 0);
}

#[test]
fn a_baseline_makes_only_news_fail() {
    let good = unique_lines(4, 1);
    let (empty, clash) = (".".repeat(81), format!("11{}", ".".repeat(79)));
    let scratch =
        Scratch::with(&[("c/a", &[&good[0], &good[1], &empty, &good[2][1..]].join("\n")), ("c/b", &good[3])]);
    assert_eq!(scratch.run("check c --results base.csv").code, 1);
    let assert_changes = |expected: [u64; 4], vanished: &[&str], code| {
        let output = scratch.run("check c --baseline base.csv --json --junit j.xml");
        let changes = &output.json()["baseline"];
        assert_eq!(
            ["newly_broken", "fixed", "added", "gone"].map(|name| changes[name]["count"].as_u64().unwrap()),
            expected
        );
        assert_eq!(
            (&changes["vanished_files"], output.code, scratch.read("j.xml").contains("<failure")),
            (&json!(vanished), code, code == 1)
        );
    };
    scratch.write("c/a", [&good[1], &good[2][1..], "", &empty, &good[0]].join("\n"));
    scratch.rename("c/b", "c/renamed");
    assert_changes([0, 0, 0, 0], &[], 0);
    scratch.write("c/a", [&good[1], &empty, &good[2]].map(String::as_str).join("\n"));
    assert_changes([0, 1, 1, 1], &[], 0);
    scratch.write("c/a", [&good[0], &good[1], &empty, &good[3][1..], &clash].join("\n"));
    assert_changes([2, 1, 0, 0], &[], 1);
    scratch.remove("c/a");
    assert_changes([0, 0, 0, 4], &["c/a"], 1);
    assert_eq!(
        [
            scratch.run("check c --baseline none.csv").code,
            scratch.run("check base.csv --baseline c/renamed").code
        ],
        [2, 2]
    );
}

#[test]
fn markup_stays_text_and_the_page_stays_small() {
    let scratch = Scratch::new();
    let name = "<i>&\"'".repeat(20);
    let clash = format!("<script>{} {}\n", "\"".repeat(150), "1".repeat(625));
    (0..3000).for_each(|index| {
        scratch.write(format!("c/{index}{name}"), if index < 400 { &clash } else { CLASSIC })
    });
    assert_eq!(scratch.run("check c --html r.html --junit r.xml").code, 1);
    let page = scratch.read("r.html");
    assert!(page.len() < 2_000_000 && page.contains("&lt;script&gt;") && page.contains("<svg class=\"grid"));
    assert!(!["<script", "<i>", "http://", "https://"].iter().any(|text| page.contains(text)));
    let xml = scratch.read("r.xml");
    let mut reader = quick_xml::Reader::from_str(&xml);
    let events = std::iter::from_fn(|| {
        Some(reader.read_event().unwrap()).filter(|event| *event != quick_xml::events::Event::Eof)
    });
    let suites = events.filter(
        |event| matches!(event, quick_xml::events::Event::Start(tag) if tag.name().as_ref() == "testsuite"),
    );
    assert_eq!(suites.count(), 3000);
}

#[test]
#[ignore = "needs ../shared"]
fn known_equivalents_and_minimal_puzzles_are_found() {
    let scratch = crate::shared_data::data();
    let report = |line: &str| scratch.run(&format!("check --json --results r.csv {line}")).json();
    assert_eq!(
        report("--duplicates equivalent data/bench/17-clue.txt data/equivalent/17-clue-other-forms.txt")["counts"]
            ["duplicate"],
        49_151
    );
    assert_eq!(report("--duplicates equivalent data/bench/top1465.txt")["counts"]["duplicate"], 1);
    let rows = scratch.table("r.csv");
    assert!(rows[306]["duplicate_of"].ends_with(&format!(":{}", rows[299]["line"])));
    assert_eq!(report("--minimal data/formats/lines/snow2005.sdm")["census"]["minimal"], 11);
    assert!(scratch.table("r.csv").iter().all(|row| row["symmetry"].contains("rotate180")));
}

/// Spearman's correlation, with ties at their mean rank.
fn spearman(pairs: &[[f64; 2]]) -> f64 {
    let ranks = |side: usize| {
        let mut sorted: Vec<_> = pairs.iter().map(|pair| pair[side]).collect();
        sorted.sort_by(f64::total_cmp);
        let rank = |value: f64| {
            (sorted.partition_point(|&other| other < value) + sorted.partition_point(|&other| other <= value))
                as f64
                - pairs.len() as f64
        };
        pairs.iter().map(|pair| rank(pair[side])).collect::<Vec<_>>()
    };
    let (x, y) = (ranks(0), ranks(1));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(&x, &y) / (dot(&x, &x) * dot(&y, &y)).sqrt()
}

#[test]
#[ignore = "needs ../shared"]
fn ratings_follow_sudoku_explainer() {
    let scratch = crate::shared_data::data();
    let pairs = |puzzles: &str, ratings: &str| -> Vec<[f64; 2]> {
        scratch.run(&format!("check --rate --results r.csv data/{puzzles}"));
        let theirs = scratch.read(format!("data/{ratings}"));
        let theirs = theirs.lines().map(|line| line.split_whitespace().last().unwrap().parse().unwrap());
        scratch
            .table("r.csv")
            .iter()
            .zip(theirs)
            .map(|(row, theirs)| [row["rating"].parse().unwrap(), theirs])
            .collect()
    };
    // The second half is held out: it has never been used to shape the scale.
    let held_out = spearman(&pairs("bench/minimal.txt", "ratings/minimal-se.txt")[5000..]);
    let diabolical = spearman(&pairs("ratings/exchange-diabolical.txt", "ratings/exchange-diabolical.txt"));
    println!("Spearman: {held_out:.4} held out, {diabolical:.4} diabolical");
    assert!(held_out >= 0.97, "{held_out}");
}

#[test]
#[ignore = "needs Solo, from the package sgt-puzzles, and the reference data in ../shared"]
fn ratings_of_variants_follow_solo_and_andoku() {
    let scratch = crate::shared_data::data();
    let ratings = |path: &str, grade: usize| -> Vec<[f64; 2]> {
        scratch.run(&format!("check --rate --results r.csv {path}"));
        scratch.table("r.csv").iter().map(|row| [row["rating"].parse().unwrap(), grade as f64]).collect()
    };
    // The scale was shaped with another seed. Solo takes minutes to make a killer of the grade `e`.
    let solo = |rule: &str, grades: &str| -> Vec<[f64; 2]> {
        let of_grade = |grade: char| {
            scratch.shell(&format!("/usr/games/sgt-solo --generate 100 '3x3{rule}d{grade}#held' >solo.txt"));
            ratings("solo.txt", "tbiaeu".find(grade).unwrap())
        };
        grades.chars().flat_map(of_grade).collect()
    };
    let (diagonals, killers) = (solo("x", "tbiaeu"), solo("k", "tbiau"));
    let [diagonal, killer, both] =
        [&diagonals, &killers, &[&diagonals[..], &killers].concat()].map(|pairs| spearman(pairs));
    println!("Spearman with Solo: {diagonal:.3} X, {killer:.3} killers, {both:.3} together");
    assert!(both >= 0.85, "{both}");

    // The reference data has only the two hardest levels. `ANDOKU` may name the app's own folder, with all five.
    let whole = std::env::var("ANDOKU").ok();
    let folder = whole.as_deref().unwrap_or("data/variants/andoku");
    let mut pairs = Vec::new();
    for name in ["standard", "squiggly"]
        .iter()
        .flat_map(|shape| ["x", "h", "p", "c"].map(|rule| format!("{shape}_{rule}")))
    {
        for level in if whole.is_some() { 1 } else { 4 }..=5 {
            pairs.extend(ratings(&format!("{folder}/{name}_{level}.adk"), level).split_off(50));
        }
    }
    println!("Spearman with Andoku: {:.3} on {} puzzles", spearman(&pairs), pairs.len());
    assert!(spearman(&pairs) >= if whole.is_some() { 0.85 } else { 0.4 });
}
