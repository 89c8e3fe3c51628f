//! The reading options, and the places that reports give in archives.

use std::io::{Cursor, Write};

use crate::support::*;

pub fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

const ODD_NAME: &str = "=../<b>\x1b.txt";

fn archive() -> Vec<u8> {
    zip(&[
        (ODD_NAME, BROKEN),
        ("a/classic.txt", CLASSIC),
        ("b/again.txt", CLASSIC),
        ("b/jigsaw.txt", JIGSAW),
        ("b/jigsaw.boxmap.txt", JIGSAW_MAP),
        ("__MACOSX/._classic.txt", "\0\0\0"),
        ("README.md", "Hello"),
        ("notes.doc", "Hello"),
    ])
}

#[test]
fn a_problem_in_a_zip_archive_names_its_member_as_text() {
    let scratch = Scratch::new();
    scratch.write("all.zip", archive());
    let check = "check all.zip --ignore *.md --ignore notes*";
    let report = scratch.run(&format!("{check} --json --results r.csv --html r.html")).json();
    assert_eq!(
        (&report["format"], &report["counts"]["puzzles"], &report["counts"]["unique"]),
        (&"zip".into(), &4.into(), &3.into())
    );
    let [invalid, duplicate] = &report["problems"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(
        (&invalid["file"], &invalid["member"], &invalid["line"]),
        (&"all.zip".into(), &ODD_NAME.into(), &1.into())
    );
    assert!(duplicate["message"].as_str().unwrap().contains("all.zip:1 (a/classic.txt)"), "{duplicate}");
    let members: Vec<_> = scratch.table("r.csv").into_iter().map(|row| row["member"].clone()).collect();
    assert!(members[0].starts_with("'=../<b>") && !members[0].contains('\x1b'), "{members:?}");
    assert_eq!(members[1..], ["a/classic.txt", "b/again.txt", "b/jigsaw.txt"]);
    assert!(scratch.read("r.html").contains("=../&lt;b&gt;"));
    let text = scratch.run(check).stdout;
    assert!(text.contains("all.zip:1 (b/again.txt): duplicate") && !text.contains('\x1b'), "{text}");
    assert_eq!(scratch.run("check all.zip --json").json()["counts"]["malformed"], 2);
}

#[test]
fn shards_of_a_zip_archive_merge_into_the_same_report() {
    let scratch = Scratch::new();
    scratch.write("all.zip", archive());
    for shard in [1, 2] {
        scratch.run(&format!("check all.zip --shard {shard}/2 --results {shard}.csv"));
    }
    assert_eq!(scratch.run("merge 1.csv 2.csv --json").json(), scratch.run("check all.zip --json").json());
}

#[test]
fn the_reading_options_are_flags_and_settings() {
    let [easy, hard] = &unique_lines(2, 1)[..] else { panic!() };
    let table = format!("day,easy,hard\n1,{easy},55{}\n", &hard[2..]);
    let scratch =
        Scratch::with(&[("inbox/days.csv", &table), ("s.toml", "puzzle_field = 'easy'\nsize = 9\n")]);
    assert_eq!(scratch.run("check inbox --json").json()["counts"]["invalid"], 1);
    assert_eq!(scratch.run("check inbox --strict --puzzle-field easy").code, 0);
    assert_eq!(scratch.run("watch --once").code, 1);
    assert_eq!(scratch.run("--config s.toml watch --once").code, 0);
    let output = scratch.run("solve inbox/days.csv --size 6");
    assert!(output.code == 1 && output.stdout.contains("only 6x6 puzzles are accepted"), "{}", output.stdout);
    assert!(scratch.run("check inbox --size 26").stderr.contains("--size: bad value"));
}

#[test]
fn a_map_file_serves_a_puzzle_that_is_declared_a_jigsaw() {
    let puzzle = format!(r#"{{"variant": "jigsaw", "puzzle": "{}"}}"#, one_line(JIGSAW));
    let scratch = Scratch::with(&[("a.json", &puzzle), ("a.boxmap", JIGSAW_MAP), ("b.json", &puzzle)]);
    assert_eq!((scratch.run("check --strict a.json").code, scratch.run("check b.json").code), (0, 1));
}

#[test]
fn a_path_is_refused_as_a_pattern_to_ignore() {
    let scratch = Scratch::new();
    scratch.write("all.zip", archive());
    scratch.write("s.toml", "ignore = ['drafts/*']");
    for options in ["--ignore drafts/*", "--ignore drafts/b*", "--config s.toml"] {
        let run = scratch.run(&format!("check all.zip {options}"));
        assert!(run.code == 2 && run.stderr.contains("not a path"), "{options}: {}", run.stderr);
    }
}

#[test]
fn a_field_flag_that_matches_nothing_in_the_whole_run_is_an_error() {
    let line = one_line(CLASSIC);
    let table = format!("quiz,key\n{line},{}\n", solution_of(&line));
    let scratch = Scratch::with(&[("c/a.csv", &table), ("c/b.txt", &collection(1, 1))]);
    assert_eq!(scratch.run("check c --puzzle-field quiz --solution-field key").code, 0);
    for command in ["check c", "solve c/a.csv", "validate c/a.csv", "export c --output bank.txt"] {
        for flag in ["--puzzle-field", "--solution-field"] {
            let output = scratch.run(&format!("{command} {flag} answr"));
            let is_named = output.stderr.contains(flag) && output.stderr.contains("answr");
            assert!(output.code == 2 && is_named, "{command} {flag}: {}{}", output.stdout, output.stderr);
            assert!(!output.stdout.contains("SUCCESS") && !scratch.has("bank.txt"));
        }
    }
}
