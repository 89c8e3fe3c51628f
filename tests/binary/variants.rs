//! Extra rules, through every command.

use serde_json::json;
use sudokud_core::grid::{self, RuleKind};
use sudokud_samples::{Rng, Sample};

use crate::daemon::Daemon;
use crate::support::*;

/// It has one solution with the diagonals, and several without.
const X: &str = "12.....2.3......";
const X_SOLVED: &str = "1234341243212143";
const BLANK: &str = "----\n----\n----\n----\n";
/// These cages alone give [`X_SOLVED`].
const CAGES: &str = "ABCC\nDBEE\nDFFG\nHHIG\nA=1\nB=6\nC=7\nD=7\nE=3\nF=5\nG=4\nH=3\nI=4\n";

#[test]
fn a_rule_comes_from_the_flag_or_from_the_file_and_every_report_names_it() {
    let declared = format!("# Variant: diagonal\n{X}\n");
    let scratch = Scratch::with(&[("plain.txt", X), ("declared.txt", &declared)]);
    let plain = scratch.run("solve --json plain.txt").json();
    assert_eq!((&plain["puzzle"]["verdict"], &plain["rules"]), (&json!("multiple"), &json!([])));
    for arguments in ["plain.txt --rules diagonal", "declared.txt", "declared.txt --rules antiking"] {
        let report = scratch.run(&format!("solve --json {arguments}")).json();
        assert_eq!(
            (&report["puzzle"]["solution"], &report["rules"]),
            (&json!(X_SOLVED), &json!(["diagonal"]))
        );
        assert_eq!(problems(&report), [""; 0]);
    }
    let text = scratch.run("check declared.txt --results r.csv --html r.html").stdout;
    assert!(text.contains("diagonal") && scratch.read("r.html").contains("diagonal"), "{text}");
    assert_eq!(scratch.table("r.csv")[0]["rules"], "diagonal");
    let refused = scratch.run("check plain.txt --rules killer");
    assert!(refused.code == 2 && refused.stderr.contains("antiknight"), "{}", refused.stderr);
}

#[test]
fn a_broken_rule_is_named_with_its_cells_before_any_search() {
    for (rules, givens, words) in [
        ("diagonal", "1..............1", ["diagonal", "r1c1", "r4c4"]),
        ("killer=8:r1c1r1c2", "...............1", ["killer", "r1c1", "r1c2"]),
        ("thermometer:r1c1r2c2", "3....2..........", ["thermometer", "r1c1", "r2c2"]),
    ] {
        let scratch = Scratch::with(&[("a.txt", &format!("# Variant: {rules}\n{givens}\n"))]);
        let output = scratch.run("validate a.txt");
        assert!(
            output.code == 1 && words.iter().all(|word| output.stdout.contains(word)),
            "{}",
            output.stdout
        );
    }
}

#[test]
fn the_daemon_pairs_a_cage_file_with_its_puzzle() {
    let daemon = Daemon::new("");
    daemon.drop_in("k.txt", BLANK);
    daemon.expect("k.txt", "/puzzle/verdict", "multiple");
    daemon.drop_in("k.cages.txt", CAGES);
    assert_eq!(daemon.expect("k.txt", "/puzzle/solution", X_SOLVED)["rules"], json!(["killer"]));
    daemon.drop_in("k.cages.txt", CAGES.replace("I=4\n", ""));
    let report = daemon.expect("k.txt", "/puzzle/verdict", "malformed");
    assert!(report["problems"][0]["message"].as_str().unwrap().contains("k.cages.txt"), "{report}");
    daemon.drop_in("lone_cages", CAGES);
    daemon.expect("lone_cages", "/status", "error");
}

/// Puzzles of every kind of rule, as a table.
fn mixed_table() -> String {
    let mut rng = Rng::new(1);
    let kinds = RuleKind::ALL.iter().chain(RuleKind::ALL);
    let samples = kinds.filter_map(|&kind| Sample::with_rules(9, &[kind], 52, &mut rng));
    let row = |Sample { givens, layout }| {
        let regions = if layout.is_standard() { String::new() } else { layout.to_letters() };
        format!("{},{regions},{}\n", grid::to_line(&givens), layout.rule_text())
    };
    format!("puzzle,regions,rules\n{}", samples.map(row).collect::<String>())
}

#[test]
fn shards_baselines_and_exports_keep_the_rules() {
    let table = mixed_table();
    let scratch = Scratch::with(&[("all.csv", &table)]);
    let whole = scratch.run("check all.csv --json --results whole.csv").json();
    let rules = |name| scratch.table(name).into_iter().map(|row| row["rules"].clone()).collect::<Vec<_>>();
    assert_eq!((rules("whole.csv"), &whole["counts"]["malformed"]), (rules("all.csv"), &json!(0)));
    for shard in 1..=2 {
        scratch.run(&format!("check all.csv --shard {shard}/2 --results {shard}.csv"));
    }
    assert_eq!(scratch.run("merge 1.csv 2.csv --json --results merged.csv").json()["rules"], whole["rules"]);
    assert_eq!(scratch.read("merged.csv"), scratch.read("whole.csv"));

    for bank in ["bank.csv", "bank.txt", "bank.jsonl"] {
        scratch.run(&format!("export all.csv --output {bank}"));
        let again = scratch.run(&format!("check {bank} --json")).json();
        let counts = [&again["counts"]["puzzles"], &again["counts"]["unique"]];
        assert_eq!(counts, [&whole["counts"]["unique"]; 2], "{bank}");
    }

    let has_changes = |text: String| {
        scratch.write("all.csv", text);
        let diff = &scratch.run("check all.csv --json --baseline whole.csv").json()["baseline"];
        ["added", "newly_broken", "fixed", "gone"].iter().any(|change| diff[change]["count"] != 0)
    };
    assert!(!has_changes(table.clone()));
    assert!(has_changes(table.replace(",antiking\n", ",antiking diagonal\n")));
}

#[test]
fn the_same_givens_under_other_rules_are_no_duplicate() {
    let turned = grid::to_line(&grid::turn(&grid::from_line(X).unwrap(), 4, 1));
    let swapped_rows = format!("{}{}{}", &X[4..8], &X[..4], &X[8..]);
    let table = format!(
        "puzzle,rules\n{X},diagonal\n{X},\n{X},diagonal\n{turned},diagonal\n{swapped_rows},diagonal\n"
    );
    let scratch = Scratch::with(&[("a.csv", &table)]);
    for (mode, lines) in [("exact", &["4"][..]), ("equivalent", &["4", "5"])] {
        let found = problems(&scratch.run(&format!("check a.csv --json --duplicates {mode}")).json());
        assert_eq!(found.iter().filter_map(|it| it.strip_suffix(":duplicate")).collect::<Vec<_>>(), lines);
    }
}

#[test]
fn audits_and_mends_follow_the_rules() {
    let scratch = Scratch::with(&[("x.txt", X), ("few.txt", "1...............")]);
    let output = scratch.run("check x.txt --rules diagonal --minimal --rate --results r.csv");
    let row = &scratch.table("r.csv")[0];
    assert_eq!((row["verdict"].as_str(), row["rating"].as_str()), ("unique", "1.0"));
    assert_eq!(output.code, 0);
    for cell in (0..16).filter(|&cell| &X[cell..=cell] != ".") {
        scratch.write("less.txt", format!("{}.{}", &X[..cell], &X[cell + 1..]));
        let is_spare = scratch.run("check less.txt --rules diagonal").code == 0;
        assert_eq!(row["removable"].contains(&grid::CellAt::of(cell, 4).to_string()), is_spare, "{row:?}");
    }
    scratch.run("check few.txt --rules diagonal --mend --results m.csv");
    scratch.write("mended.txt", &scratch.table("m.csv")[0]["mended"]);
    assert_eq!(scratch.run("check mended.txt --rules diagonal").code, 0);
}

/// Each block in the manual that starts with a file's name is an example.
#[test]
fn the_examples_of_the_manual_pass_with_their_rules() {
    let scratch = Scratch::new();
    let blocks = include_str!("../../docs/variants.md").split("```text ").skip(1);
    let examples: Vec<_> = blocks.filter_map(|block| block.split_once("```")?.0.split_once('\n')).collect();
    examples.iter().for_each(|(name, text)| scratch.write(name, text));
    assert!(examples.len() >= 10);
    for (name, _) in examples.iter().filter(|(name, _)| !name.contains(".cages")) {
        let report = scratch.run(&format!("check --json {name}")).json();
        assert!(report["status"] == "ok" && report["rules"] != json!([]), "{report}");
        assert_eq!(problems(&report), [""; 0], "{name}");
    }
    let manual = include_str!("../../docs/variants.md");
    assert!(RuleKind::ALL.iter().all(|kind| manual.contains(&format!("`{}`", kind.name()))));
}

#[test]
fn a_killer_is_audited_with_its_cages() {
    let scratch = Scratch::with(&[("k.txt", BLANK), ("k.cages.txt", CAGES)]);
    let text = scratch.run("solve k.txt --minimal --explain").stdout;
    assert!(text.contains("can go: killer=") && text.contains("(cage sets). The cage of"), "{text}");
    scratch.run("check k.txt --minimal --rate --results r.csv");
    let row = &scratch.table("r.csv")[0];
    assert_eq!(["minimal", "symmetry", "band"].map(|column| &row[column]), ["false", "none", "easy"]);
    assert!(row["removable_rules"].starts_with("killer="));
    assert!(scratch.run("export k.txt --output - --symmetry rotate180").stderr.contains("1 without that"));

    // The first cage gets a sum that is one too high, among other puzzles.
    let (sum, rest) = row["rules"]["killer=".len()..].split_once(':').unwrap();
    let mistyped = format!("killer={}:{rest}", sum.parse::<u32>().unwrap() + 1);
    scratch.write(
        "bank.json",
        json!([&row["rules"], &mistyped].map(|rules| json!({"puzzle": row["puzzle"], "rules": rules})))
            .to_string(),
    );
    let text = scratch.run("check bank.json").stdout;
    assert!(
        text.contains(&format!("at r1c1 (its cells then add up to {sum})"))
            && text.contains("cannot stand together"),
        "{text}"
    );
}

#[test]
fn a_rule_that_the_techniques_do_not_know_leaves_no_rating() {
    let solution = solution_of(&one_line(CLASSIC));
    let parity = ["even", "odd"][usize::from(solution.as_bytes()[0] % 2)];
    let scratch = Scratch::with(&[("a.txt", &format!("# Variant: {parity}:r1c1\n{}\n", one_line(CLASSIC)))]);
    assert!(scratch.run("check a.txt --rate").stdout.contains("have no rating"));
    assert!(
        scratch
            .run("export a.txt --output - --rating 1..")
            .stderr
            .contains("1 with rules that have no rating")
    );
}
