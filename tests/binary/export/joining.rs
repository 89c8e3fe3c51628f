//! Several files joined into one bank, the filters, and what happens to the old bank.

use serde_json::{Value, json};

use super::banks::{SPELLINGS, entries};
use crate::support::*;

#[test]
fn records_are_copied_as_they_stand_in_each_format() {
    let lines = unique_lines(3000, 1);
    let table =
        |index: usize, line: &str| format!("{index};\"two\nlines; é\";{}\r\n", line.replace('.', "0"));
    let json = |index: usize, line: &str| format!("{{ \"by\": [{index}], \"puzzle\": \"{line}\" }}\n");
    let plain = |index: usize, line: &str| format!("no{index} {line}  # kept\n");
    let shapes = [
        ("csv", "id;note;quiz\r\n", table as fn(usize, &str) -> String),
        ("jsonl", "", json),
        ("txt", "", plain),
    ];
    for (extension, header, record) in shapes {
        let (mut input, mut wanted) = (String::from(header), String::from(header));
        for (index, line) in lines.iter().enumerate() {
            match index % 100 {
                7 => input += &record(index, &with_typo(line)),
                8 => input += &record(index, &lines[0]),
                _ => [&mut input, &mut wanted].into_iter().for_each(|text| *text += &record(index, line)),
            }
        }
        let scratch = Scratch::with(&[("in", &input)]);
        let output = scratch.run(&format!("export in --output out.{extension}"));
        assert!(
            output.code == 0
                && output.stdout.contains("Left out 60: 1 unsolvable, 29 invalid, 30 duplicate."),
            "{}",
            output.stdout
        );
        assert!(scratch.read(format!("out.{extension}")) == wanted, "{extension}");
    }
}

#[test]
fn a_mixed_folder_becomes_one_bank_that_reads_back_the_same() {
    let lines = unique_lines(12, 1);
    let scratch = Scratch::with(&[
        ("c/a.csv", &format!("quiz,author\n{},Ann\n", lines[0])),
        ("c/b.csv", &format!("day,easy,hard\n1,{},{}\n", lines[1], with_typo(&lines[2]))),
        ("c/c.json", &format!("[{{\"id\": \"=1+1\", \"puzzle\": \"{}\"}}]", lines[3])),
        ("c/d.txt", &lines[4]),
        ("c/e.csv", &format!("day,easy,hard\n1,{},{}\n", lines[5], lines[6])),
        ("c/f.csv", &format!("x,{}\n", lines[7])),
        ("c/g.csv", &format!("{},{}\n", lines[8], solution_of(&lines[8]))),
        ("c/h.tsv", &format!("ID\tpuzzle\tauthor\n7\t{}\tBob\n", lines[9])),
        ("c/i.csv", &format!("puzzle,note\n{},\"open\n", lines[10])),
        ("c/j.txt", &one_line(JIGSAW)),
        ("c/j.boxmap.txt", JIGSAW_MAP),
    ]);
    let puzzles = |path: &str| {
        scratch.run(&format!("check {path} --results r.csv"));
        let rows = scratch.table("r.csv").into_iter().filter(|row| row["verdict"] == "unique" || path != "c");
        rows.map(|row| ["verdict", "puzzle", "regions"].map(|column| row[column].clone())).collect::<Vec<_>>()
    };
    for bank in ["csv", "tsv", "jsonl", "json", "txt", "yaml", "xml", "xlsx", "ods", "db", "csv.gz"]
        .map(|it| format!("bank.{it}"))
    {
        let output = scratch.run(&format!("export c --output {bank}"));
        assert!(output.stdout.starts_with("Wrote 11 of 12 puzzles"), "{}{}", output.stdout, output.stderr);
        assert_eq!(puzzles(&bank), puzzles("c"), "{bank}");
    }
    let rows = scratch.table("bank.csv");
    assert!(rows[8]["author"] == "Bob" && rows[8]["id"] == "7");
    assert!(
        rows[0]["author"] == "Ann"
            && rows[2]["id"] == "'=1+1"
            && rows.iter().all(|row| row["puzzle"].len() == 81)
    );
}

#[test]
fn each_filter_leaves_out_what_it_says() {
    let (line, easy) = (one_line(CLASSIC), format!(".{}.", &solution_of(&one_line(CLASSIC))[1..80]));
    let other = &unique_lines(1, 1)[0];
    let scratch = Scratch::with(&[("a", &[&*line, &easy, other].join("\n")), ("old", other)]);
    for (options, kept, why) in [
        ("--band easy", vec![&easy], "2 outside --band"),
        ("--rating 1.5..", vec![&line, other], "1 outside --rating"),
        ("--clues 79", vec![&easy], "2 outside --clues"),
        ("--symmetry diagonal", vec![&easy], "2 without that --symmetry"),
        ("--limit 2", vec![&line, &easy], "1 past --limit"),
        ("--against old", vec![&easy], "2 in the catalogue"),
        ("--duplicates solution", vec![&line], "2 duplicate"),
    ] {
        let output = scratch.run(&format!("export a --output - {options}"));
        assert!(
            output.stdout.lines().eq(kept) && output.stderr.contains(why),
            "{options}: {}",
            output.stderr
        );
    }
}

#[test]
fn no_input_is_overwritten_and_a_failed_run_leaves_the_old_bank() {
    let scratch = Scratch::with(&[
        ("c/j.txt", JIGSAW),
        ("c/j.boxmap", JIGSAW_MAP),
        ("old.txt", CLASSIC),
        ("bank.txt", "old"),
    ]);
    scratch.shell("ln -s c/j.txt link.txt");
    let before = scratch.list(".");
    for options in [
        "c/j.txt",
        "c/j.boxmap",
        "link.txt",
        "old.txt --against old.txt",
        "bank.txt --against missing",
        "bank.docx",
        "bank.txt --clues 9..1",
    ] {
        assert_eq!(scratch.run(&format!("export c --output {options}")).code, 2, "{options}");
    }
    assert!(
        scratch.list(".") == before && scratch.read("c/j.txt") == JIGSAW && scratch.read("bank.txt") == "old"
    );
}

#[test]
fn a_corrected_copy_takes_the_place_of_one_that_was_left_out() {
    let line = one_line(CLASSIC);
    let right = format!("{line},{}\n", solution_of(&line));
    let scratch = Scratch::with(&[("a", &format!("puzzle,solution\n{line},12345\n{right}{right}"))]);
    let output = scratch.run("export a --output bank.csv");
    assert!(
        output.stdout.contains("1 wrong_solution, 1 duplicate") && output.stdout.contains("a:2: The stated")
    );
    assert_eq!(scratch.read("bank.csv"), format!("puzzle,solution\n{right}"));
}

#[test]
fn only_a_whole_bank_replaces_the_old_one() {
    let (old, cut) = (collection(5, 2), collection(5, 1));
    let scratch = Scratch::with(&[("bank.txt", &old), ("good", &cut), ("slow", &endless()), ("bad", BROKEN)]);
    scratch.write("junk.gz", b"\x1f\x8b\x08\0\0\0\0\0");
    scratch.shell("mkdir empty; gzip <good | head -c 150 >cut.gz");
    for (inputs, reason) in [
        ("empty", "no puzzle to write"),
        ("bad", "no puzzle to write"),
        ("good --clues 80", "no puzzle to write"),
        ("junk.gz", "junk.gz was not read to its end"),
        ("good cut.gz", "cut.gz was not read to its end"),
        ("good slow --runtime 0.3", "The time ran out"),
    ] {
        let output = scratch.run(&format!("export {inputs} --output bank.txt"));
        let is_told = output.stdout.starts_with("FAILED") && output.stdout.contains(reason);
        assert!(output.code == 1 && is_told, "{inputs}: {}{}", output.stdout, output.stderr);
        assert_eq!(scratch.read("bank.txt"), old, "{inputs}");
    }
    assert_eq!((scratch.run("export good bad --output bank.txt").code, scratch.read("bank.txt")), (0, cut));
}

#[test]
fn a_name_of_another_format_is_refused() {
    let scratch = Scratch::with(&[("a", CLASSIC)]);
    for name in ["clean.parquet", "clean.npy", "clean.docx", "clean.zip"] {
        let output = scratch.run(&format!("export a --output {name}"));
        let names_formats = [".txt", ".csv", ".jsonl"].iter().all(|it| output.stderr.contains(it));
        assert!(output.code == 2 && names_formats && !scratch.has(name), "{name}: {}", output.stderr);
    }
}

#[test]
fn every_field_is_carried_or_named() {
    let lines = unique_lines(3, 1);
    let first = json!({"id": 7, "data": {"puzzle": lines[0], "by": "@Ann"}, "score": -2.5, "tags": ["a", {"b": null}], "rating": "4 stars"});
    let packs = json!({"pack": "May", "count": 2, "easy": [first], "hard": [{"puzzle": lines[1], "note": "=1+1", "rules": "classic"}]});
    let table = format!("Score,puzzle,note\n-3,{},+x\n", lines[2].replace('.', "-"));
    let scratch = Scratch::with(&[("c/a.json", &packs.to_string()), ("c/b.csv", &table)]);
    assert!(scratch.run("export c -o bank.csv").stdout.contains("Not carried: rules (1 puzzle)."));
    let rows = scratch.table("bank.csv");
    let cells =
        |row: usize, names: &[&str]| names.iter().map(|&name| rows[row][name].clone()).collect::<Vec<_>>();
    assert_eq!(
        cells(0, &["id", "data.by", "score", "tags", "rating", "pack", "collection"]),
        ["7", "'@Ann", "-2.5", r#"["a",{"b":null}]"#, "4 stars", "May", "easy"]
    );
    assert_eq!(
        [cells(1, &["note", "collection"]), cells(2, &["note", "score"])],
        [["'=1+1", "hard"], ["'+x", "-3"]]
    );
    assert!(!rows[0].contains_key("count") && rows[2]["puzzle"] == lines[2]);
    scratch.run("export c -o bank.json");
    let bank: Value = serde_json::from_str(&scratch.read("bank.json")).unwrap();
    assert_eq!(
        [&bank[0]["tags"], &bank[0]["score"], &bank[1]["note"], &bank[2]["Score"]],
        [&first["tags"], &first["score"], &json!("=1+1"), &json!("-3")]
    );
    let output = scratch.run("export c -o bank.txt").stdout;
    assert!(output.contains("id (1 puzzle), note (2 puzzles), pack (2 puzzles)"), "{output}");
}

#[test]
fn any_spelling_can_be_written_in_any_format() {
    let (bank, scratch) = (entries(3, 1), Scratch::new());
    SPELLINGS
        .iter()
        .for_each(|spelling| scratch.write(format!("c/{}", spelling.name), (spelling.write)(&bank)));
    for extension in ["csv", "jsonl", "json", "txt", "yaml", "xml", "xlsx", "ods", "db"] {
        let output = scratch.run(&format!("export c -o bank.{extension} --duplicates none"));
        assert_eq!(output.code, 0, "{extension}: {}", output.stderr);
        assert_eq!(scratch.run(&format!("check bank.{extension} --results r.csv")).code, 0, "{extension}");
        assert!(
            scratch
                .table("r.csv")
                .iter()
                .map(|row| &row["puzzle"])
                .eq(SPELLINGS.iter().flat_map(|_| &bank).map(|it| &it.puzzle))
        );
    }
    let rows = scratch.table("bank.csv");
    let count = |name: &str, value: &str| rows.iter().filter(|row| row[name] == value).count();
    assert_eq!(
        [
            count("by", "Zoé"),
            count("by", "A & B"),
            count("ids", "102"),
            count("comment", "née"),
            count("owner", "us")
        ],
        [3, 3, 1, 3, 3]
    );
}

#[test]
fn a_tiny_puzzle_is_left_out_of_a_table_that_could_not_give_it_back() {
    let scratch = Scratch::with(&[("c/a.txt", "1-\n--\n"), ("c/b.txt", CLASSIC)]);
    assert!(scratch.run("export c -o bank.csv").stdout.contains("Left out 1: 1 too small"));
    assert_eq!(scratch.run("check bank.csv").code, 0);
}

#[test]
fn the_values_of_yaml_are_carried_as_yaml_means_them() {
    let line = &unique_lines(1, 1)[0];
    let yaml = format!(
        "- puzzle: '{line}'\n  by: \"Zo\\xEB\"\n  tags:\n  - a\n  - b\n  note: one\n    sentence\n  'no': it's\n"
    );
    let scratch = Scratch::with(&[
        ("a.yaml", &yaml),
        ("a.toml", &format!("[[puzzles]]\nlevel = 'easy'\npuzzle = '{line}'\n")),
    ]);
    scratch.shell(&format!("{BINARY} export a.yaml -o b.jsonl; {BINARY} export b.jsonl -o c.yaml"));
    let row: Value = serde_json::from_str(&scratch.read("b.jsonl")).unwrap();
    assert_eq!(
        ["by", "tags", "note", "no"].map(|key| row[key].clone()),
        [json!("Zoë"), json!(["a", "b"]), json!("one sentence"), json!("it's")]
    );
    assert!(scratch.read("c.yaml").contains("\n  \"no\": "));
    assert!(scratch.run("export a.toml -o b.csv").stdout.contains("in no puzzle's record: 1 line"));
}

#[test]
fn lines_that_merely_have_commas_get_a_header_in_a_table() {
    let lines = unique_lines(2, 1);
    let scratch = Scratch::with(&[("a.txt", &format!("7,{}\n8,{}\n", lines[0], lines[1]))]);
    assert_eq!(scratch.run("export a.txt -o b.csv").code, 0);
    assert_eq!(scratch.table("b.csv")[1]["puzzle"], lines[1]);
}
