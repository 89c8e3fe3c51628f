//! The lines that SARIF and JUnit reports mark.

use serde_json::{Value, json};

use crate::export::banks::{entries, with_clash, with_wrong_digit};
use crate::reading::zip;
use crate::support::*;

fn faulty_files() -> Scratch {
    let mut bank = entries(100, 1);
    bank[90].solution = with_wrong_digit(&bank[90]);
    let records: Vec<_> =
        bank.iter().map(|it| json!({"puzzle": it.puzzle, "rating": 1, "solution": it.solution})).collect();
    let scratch = Scratch::with(&[
        ("c/a b#.json", &format!("{:#}", json!(records))),
        (
            "c/answers.txt",
            &format!(
                "Puzzles\n1 {}\n\nSolutions\n1 {}\n",
                bank[90].puzzle.replace("..", "0."),
                bank[90].solution
            ),
        ),
        ("c/ids.csv", &format!("id,puzzle\n[x](http://y) {{0}},{}\n", with_clash(&bank[1].puzzle))),
        ("c/j.txt", JIGSAW),
        ("c/j.boxmap", &format!("\n\n{}", JIGSAW_MAP.replacen('A', "", 1))),
        ("c/k.txt", "1...\n....\n....\n....\n"),
        ("c/k.cages", "AABB\nAABB\nCCDD\nCCDD\nA=10\nB=x\n"),
    ]);
    scratch.write("c/z.zip", zip(&[("m.txt", &format!("\n\n{BROKEN}"))]));
    scratch
}

fn results(scratch: &Scratch) -> Vec<Value> {
    serde_json::from_str::<Value>(&scratch.read("r.sarif")).unwrap()["runs"][0]["results"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn each_problem_marks_the_line_that_must_be_corrected() {
    let scratch = faulty_files();
    let line = format!(
        "check {} --duplicates none --sarif r.sarif --junit r.xml --results r.csv",
        scratch.path("c").display()
    );
    assert_eq!([0, 1].map(|_| scratch.run(&line).code), [1, 1]);
    let mark = |result: &Value| {
        let place = &result["locations"][0]["physicalLocation"];
        format!(
            "{}:{} {} {}",
            place["artifactLocation"]["uri"], place["region"]["startLine"], result["ruleId"], result["level"]
        )
        .replace('"', "")
    };
    let found = results(&scratch);
    let wanted = [
        "c/a%20b%23.json:455 wrong_solution error",
        "c/answers.txt:5 wrong_solution error",
        "c/ids.csv:2 invalid error",
        "c/j.boxmap:3 malformed error",
        "c/k.cages:6 malformed error",
        "c/z.zip:1 invalid error",
    ];
    assert_eq!(found.iter().map(mark).collect::<Vec<_>>(), wanted);
    let message = |at: usize| found[at]["message"]["text"].as_str().unwrap();
    assert!(
        message(2).ends_with(r"Its id is \[x\](http://y) {{0}}.") && message(5).contains("z.zip:3 (m.txt): ")
    );
    let junit = scratch.read("r.xml");
    let lines: Vec<_> = junit.split(" line=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert_eq!(lines, ["455", "5", "2", "3", "6"]);

    scratch.rename("r.csv", "old.csv");
    scratch.write("c/new.txt", BROKEN);
    scratch.run(&format!("{line} --baseline old.csv"));
    assert!(
        results(&scratch)
            .iter()
            .map(mark)
            .filter(|it| it.ends_with("error"))
            .eq(["c/new.txt:1 invalid error"])
    );
    scratch.write("mine.sarif", "{\"runs\": []}");
    assert_eq!(scratch.run("check c --sarif mine.sarif").code, 2);
}

#[test]
fn a_report_of_any_size_is_within_the_limits_of_github() {
    let scratch =
        Scratch::with(&[("a.txt", &format!("{}\n", with_clash(&one_line(CLASSIC))).repeat(30_000))]);
    scratch.run("check a.txt --sarif r.sarif");
    let found = results(&scratch);
    let prints: std::collections::HashSet<_> =
        found.iter().map(|it| it["partialFingerprints"].to_string()).collect();
    assert!(
        (1..=5000).contains(&found.len())
            && prints.len() == found.len()
            && scratch.read("r.sarif").len() < 10 << 20
    );
}

#[test]
#[ignore = "needs Python's jsonschema, and the SARIF schema in $SARIF_SCHEMA"]
fn a_report_is_valid_by_the_schema() {
    let (scratch, schema) = (faulty_files(), std::env::var("SARIF_SCHEMA").unwrap());
    scratch.write("good.txt", CLASSIC);
    for path in ["c", "good.txt"] {
        scratch.run(&format!("check {path} --sarif r.sarif"));
        scratch.shell(&format!("/usr/bin/python3 -m jsonschema -i r.sarif {schema}"));
    }
}
