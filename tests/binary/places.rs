//! A place is whole, and a baseline puts the news at the right one.

use serde_json::{Value, json};

use crate::reading::zip;
use crate::support::*;

fn broken(count: usize) -> Vec<String> {
    unique_lines(count, 1).iter().map(|line| with_typo(line)).collect()
}

/// Checks `before` and then `after` under one name. Returns the second report.
fn news(scratch: &Scratch, before: impl AsRef<[u8]>, after: impl AsRef<[u8]>, options: &str) -> Value {
    scratch.write("bank", before);
    scratch.run(&format!("check bank --results old.csv {options}"));
    scratch.write("bank", after);
    scratch
        .run(&format!("check bank --baseline old.csv --json --html r.html --results r.csv {options}"))
        .json()
}

#[test]
fn one_new_fault_among_old_ones_on_the_same_line_has_the_one_badge_and_the_link() {
    let lines = broken(4);
    let members: Vec<_> = ["a", "b", "c", "d"].into_iter().zip(lines.iter().map(String::as_str)).collect();
    let list = |count: usize| json!(lines[..count]).to_string().into_bytes();
    for (before, after, place) in [
        (zip(&members[..3]), zip(&members), json!({"member": "d", "item": 1})),
        (list(3), list(4), json!({"member": null, "item": 4})),
    ] {
        let scratch = Scratch::new();
        let report = news(&scratch, before, after, "");
        let listed = &report["baseline"]["newly_broken"]["listed"];
        assert_eq!(json!({"member": listed[0]["member"], "item": listed[0]["item"]}), place, "{listed}");
        let page = scratch.read("r.html");
        assert_eq!(page.matches(">New<").count(), 1);
        let (_, card) = page.split_once(r#"id="problem-0"><span hidden data-givens=""#).unwrap();
        assert!(page.contains(r##"href="#problem-0""##) && card.starts_with(&lines[3]));
    }
}

#[test]
fn a_duplicate_on_one_line_names_the_item_of_its_original() {
    let lines = unique_lines(3, 1);
    let scratch = Scratch::with(&[(
        "book.json",
        &json!([lines[0], lines[1], lines[2], lines[1], lines[0]]).to_string(),
    )]);
    let text = scratch.run("check book.json --results r.csv").stdout;
    for (copy, original) in [(4, 2), (5, 1)] {
        let sentence = format!(
            "book.json:1 (item {copy}): duplicate: The puzzle is a duplicate of the one at book.json:1 (item {original})."
        );
        assert!(text.contains(&sentence), "{text}");
    }
    let columns: Vec<_> =
        scratch.table("r.csv").iter().map(|row| format!("{} {}", row["item"], row["kinds"])).collect();
    assert_eq!(columns, ["1 ", "2 ", "3 ", "4 duplicate", "5 duplicate"]);
}

#[test]
fn shards_keep_the_items_and_the_kinds() {
    let lines = [unique_lines(5, 2), broken(2), broken(1)].concat();
    let scratch = Scratch::with(&[("bank.json", &json!(lines).to_string())]);
    let report = scratch.run("check bank.json --json --results one.csv").json();
    (1..=3).for_each(|shard| {
        drop(scratch.run(&format!("check bank.json --shard {shard}/3 --results {shard}.csv")))
    });
    assert_eq!(
        scratch.run("merge 1.csv 2.csv 3.csv --json --results all.csv").json()["problems"],
        report["problems"]
    );
    assert_eq!(scratch.read("all.csv"), scratch.read("one.csv"));
    assert_eq!(scratch.table("one.csv")[7]["kinds"], "invalid duplicate");
}

#[test]
fn a_copy_that_is_pasted_above_its_original_is_the_news() {
    let sound = unique_lines(3, 3);
    for (original, options) in [(&broken(1)[0], ""), (&sound[2], "--strict")] {
        let before = format!("{}\n{}\n{original}\n", sound[0], sound[1]);
        let report = news(&Scratch::new(), &before, format!("{original}\n{before}"), options);
        let listed = &report["baseline"]["newly_broken"]["listed"];
        assert!(listed[0]["line"] == 1 && listed[1].is_null(), "{listed}");

        let table = |rows: &str| format!("id,puzzle\n{rows}old,{original}\n");
        let report = news(&Scratch::new(), table(""), table(&format!("copy,{original}\n")), options);
        assert_eq!(report["baseline"]["newly_broken"]["listed"][0]["id"], "copy");
    }
}

#[test]
fn a_fault_that_is_worded_anew_is_no_news() {
    let line = one_line(CLASSIC);
    let scratch = Scratch::with(&[
        ("c/a.txt", &format!("{line}\n{}\n", &line[1..])),
        ("c/b.json", &json!([line, line[2..]]).to_string()),
    ]);
    scratch.run("check c --results old.csv");
    let old = scratch.read("old.csv");
    assert_eq!(old.matches("Add the missing cells").count(), 2);
    scratch.write("old.csv", old.replace("Add the missing cells", "Other advice"));
    assert_eq!(scratch.run("check c --baseline old.csv").code, 0);
}

#[test]
fn a_malformed_record_with_no_id_is_known_by_its_text() {
    let lines = unique_lines(3, 1);
    let spellings: [fn(&str) -> Value; 2] = [
        |line| json!({"puzzle": line}),
        |line| json!(line.replace('.', "0").bytes().map(|it| it - b'0').collect::<Vec<_>>()),
    ];
    for spell in spellings {
        let with_short = |short: usize| {
            json!((0..3).map(|at| spell(&lines[at][usize::from(at == short)..])).collect::<Vec<_>>())
                .to_string()
        };
        let changes = &news(&Scratch::new(), with_short(1), with_short(2), "")["baseline"];
        assert_eq!([&changes["newly_broken"]["listed"][0]["item"], &changes["fixed"]["count"]], [3, 1]);
    }
}

#[test]
fn a_malformed_record_that_an_old_baseline_has_no_text_for_is_no_news() {
    let line = one_line(CLASSIC);
    let scratch = Scratch::with(&[("a.json", &json!([line, line[1..]]).to_string())]);
    scratch.run("check a.json --results new.csv");
    // Release 0.2.0 wrote 25 columns.
    let old_row =
        |row: &str| row.rsplitn(7, ',').last().unwrap().replace(&format!(",{},", &line[1..]), ",,") + "\n";
    scratch.write("old.csv", scratch.read("new.csv").lines().map(old_row).collect::<String>());
    assert_eq!(scratch.run("check a.json --baseline old.csv").code, 0);
}

#[test]
fn a_newly_broken_map_has_the_badge() {
    let scratch = Scratch::with(&[("c/a.txt", JIGSAW), ("c/a.boxmap", JIGSAW_MAP), ("c/b.txt", CLASSIC)]);
    scratch.run("check c --results old.csv");
    scratch.write("c/a.boxmap", JIGSAW_MAP.replacen('A', "B", 1));
    scratch.run("check c --baseline old.csv --html r.html");
    assert_eq!(scratch.read("r.html").matches(">New<").count(), 1);
}

#[test]
fn a_zip_archive_and_a_folder_give_the_same_counts() {
    let three = unique_lines(3, 1).join("\n");
    let files = [
        ("a.cages", "AB\nAB\nA=3"),
        ("a.txt", &three),
        ("b.boxmap", "AB"),
        ("b.txt", &three),
        ("c.txt", &three),
    ];
    let scratch = Scratch::new();
    files.iter().for_each(|(name, text)| scratch.write(format!("c/{name}"), text));
    scratch.write("c.zip", zip(&files));
    for options in ["", "--rules antiking", "--boxes none", "--size 4"] {
        let [folder, archive] =
            ["c", "c.zip"].map(|it| scratch.run(&format!("check --json {it} {options}")).json());
        assert_eq!(folder["counts"], archive["counts"], "{options}");
        assert!(folder["counts"]["malformed"].as_u64() >= Some(6), "{options}");
    }
}
