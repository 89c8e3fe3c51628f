//! `--against`, `--duplicates solution`, and what a duplicate's message says.

use crate::support::*;

/// Puzzles that are not equivalent: the sample, with more and more of its solution.
fn fuller(added: usize) -> String {
    let (line, mut left) = (one_line(CLASSIC), added);
    let fill = |(given, digit)| if given == '.' && left > 0 { (left -= 1, digit).1 } else { given };
    line.chars().zip(solution_of(&line).chars()).map(fill).collect()
}

fn messages(scratch: &Scratch, command: &str) -> Vec<String> {
    let report = scratch.run(&format!("{command} --json")).json();
    report["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", it["line"], it["message"].as_str().unwrap()))
        .collect()
}

#[test]
fn only_matches_with_the_catalogue_are_reported_each_with_its_likeness_and_id() {
    let (published, disguised) = (one_line(CLASSIC), &unique_lines(1, 7)[0]);
    let with_more_clues: String = fuller(3).chars().rev().collect();
    let catalogue = format!(
        "id,puzzle\nmay-1,{published}\n{}bad,{}\n",
        format!("again,{published}\n").repeat(2000),
        with_typo(&published)
    );
    let scratch = Scratch::with(&[
        ("c/old.csv", &catalogue),
        ("c/new.txt", &[&*published, disguised, &with_more_clues].join("\n")),
    ]);
    for (mode, words) in [
        ("exact", &["exact"][..]),
        ("equivalent", &["exact", "disguised"]),
        ("solution", &["exact", "disguised", "solutions are"]),
    ] {
        let command = format!("check c --against c/old.csv --duplicates {mode}");
        let found = messages(&scratch, &command);
        assert_eq!(found.len(), words.len(), "{found:?}");
        for (message, word) in found.iter().zip(words) {
            assert!(
                [word, "c/old.csv:2", "catalogue", "id is may-1"].iter().all(|it| message.contains(it)),
                "{message}"
            );
        }
        assert_eq!(scratch.run(&format!("{command} --json")).json()["counts"]["puzzles"], 3);
    }
    let inside = messages(&scratch, "check c/new.txt --against c");
    assert!(inside.len() == 2 && inside.iter().all(|it| it.contains("c/old.csv:2")), "{inside:?}");
    scratch.write("one", disguised);
    let output = scratch.run("solve one --against c/old.csv");
    assert!(output.code == 1 && output.stdout.contains("is a duplicate"), "{}", output.stdout);
    (1..=2).for_each(|shard| {
        drop(scratch.run(&format!("check c/new.txt --shard {shard}/2 --results {shard}.csv")))
    });
    let options = "--against c/old.csv --duplicates solution";
    assert_eq!(
        messages(&scratch, &format!("merge 1.csv 2.csv {options}")),
        messages(&scratch, &format!("check c/new.txt {options}"))
    );
}

#[test]
fn a_catalogue_that_cannot_be_used_stops_the_command() {
    let lines = collection(5, 1);
    let scratch = Scratch::with(&[
        ("new", &fuller(1)),
        ("junk", "hello"),
        ("empty", ""),
        ("cut", &lines[..lines.len() - 9]),
        ("good", &lines),
    ]);
    for options in ["missing", "junk", "empty", "cut", "good --against junk", "good --duplicates none"] {
        let output = scratch.run(&format!("check new --against {options}"));
        assert!(output.code == 2 && output.stderr.contains("catalogue"), "{options}: {}", output.stderr);
    }
    scratch.write("holed", format!("{lines}{}", &lines[1..]));
    let output = scratch.run("check new --against holed");
    assert!(
        output.code == 0
            && output
                .stdout
                .contains("1 damaged puzzle that nothing could be compared with, the first at holed:6"),
        "{}",
        output.stdout
    );
}

#[test]
fn the_results_have_the_canonical_form_and_can_go_to_standard_output() {
    let scratch = Scratch::with(&[("a", &(collection(2, 1) + &fuller(1)))]);
    let output = scratch.run("check a --duplicates equivalent --rate --results -");
    scratch.write("r.csv", &output.stdout);
    let rows = scratch.table("r.csv");
    assert!(rows.len() == 3 && output.stderr.contains("SUCCESS") && !scratch.has("-"));
    assert!(rows[0]["canonical"] == rows[1]["canonical"] && rows[0]["canonical"] != rows[2]["canonical"]);
    assert!(
        rows[0]["canonical"].len() == 81 && rows[0]["band"] == rows[1]["band"] && !rows[0]["band"].is_empty()
    );
    assert_eq!(scratch.run("check a --results - --json").code, 2);
}

#[test]
fn a_disguised_copy_of_a_published_puzzle_fails_and_is_counted_apart_from_a_repeat() {
    let new = [&*unique_lines(1, 1)[0], &fuller(1), &fuller(1)].join("\n");
    let scratch = Scratch::with(&[("old", CLASSIC), ("new", &new)]);
    let output = scratch.run("check new --against old --json");
    let report = output.json();
    assert_eq!((output.code, problems(&report)), (1, vec!["1:duplicate".into(), "3:duplicate".into()]));
    assert_eq!([0, 1].map(|index| &report["problems"][index]["severity"]), ["error", "warning"]);
    assert_eq!([&report["counts"]["in_catalogue"], &report["counts"]["duplicate"]], [1, 1]);
    assert_eq!(scratch.run("check new").code, 0);
}
