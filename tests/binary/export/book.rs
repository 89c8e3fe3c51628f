//! Pages to print.

use crate::support::*;

fn write_inputs(scratch: &Scratch) -> Vec<String> {
    let lines = unique_lines(9, 1);
    scratch.write(
        "c/a.csv",
        format!("id,puzzle\n{}", lines.iter().map(|line| format!("<b>,{line}\n")).collect::<String>()),
    );
    scratch.write("c/b.txt", JIGSAW);
    scratch.write("c/b.boxmap", JIGSAW_MAP);
    scratch.write("c/c.txt", BROKEN);
    scratch.write("c/d.txt", include_str!("../../../crates/read-tests/corpus/variants/diagonal.ipuz"));
    [lines, vec![one_line(JIGSAW)]].concat()
}

#[test]
fn a_book_has_numbered_and_graded_puzzles_and_then_their_answers() {
    let scratch = Scratch::new();
    let lines = write_inputs(&scratch);
    assert_eq!(scratch.run("export c -o book.html").code, 0);
    let book = scratch.read("book.html");
    let (puzzles, answers) = book.split_once("<h2>Answers</h2>").unwrap();
    assert!(
        puzzles.contains("<b>Puzzle 9</b><span>hard</span>")
            && puzzles.contains("Puzzle 11")
            && puzzles.contains("class=\"rule diagonal\"")
    );
    assert!(
        puzzles.contains(&lines[8])
            && !puzzles.contains(&solution_of(&lines[8]))
            && answers.contains(&solution_of(&lines[8]))
    );
    assert_eq!([puzzles, answers].map(|part| part.matches("<svg").count()), [11, 11]);
}

#[test]
#[cfg(feature = "photo")]
#[ignore = "needs Chromium and Poppler"]
fn a_printed_book_reads_back_as_its_puzzles_with_their_answers() {
    let scratch = Scratch::new();
    write_inputs(&scratch);
    scratch.run("export c -o book.html");
    scratch.run("export c -o bank.csv");
    let sandbox = if rustix::process::geteuid().is_root() { "--no-sandbox" } else { "" };
    let quiet =
        "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update";
    scratch.shell(&format!("HOME=$PWD chromium {quiet} {sandbox} --user-data-dir=profile --no-pdf-header-footer --print-to-pdf=book.pdf book.html"));
    let puzzles = |name: &str| {
        let output = scratch.run(&format!("check {name} --results r.csv"));
        assert_eq!(output.code, 0, "{}", output.stdout);
        scratch
            .table("r.csv")
            .into_iter()
            .map(|row| ["puzzle", "regions", "rules"].map(|it| row[it].clone()))
            .collect::<Vec<_>>()
    };
    assert_eq!(puzzles("book.pdf"), puzzles("bank.csv"));
    scratch.run("export c -o graded.csv --add band");
    let proof = scratch.run("check book.pdf --expect graded.csv");
    assert!(
        proof.code == 0 && proof.stdout.contains("count up") && !proof.stdout.contains("were not c"),
        "{}",
        proof.stdout
    );
    // An answer that was misread, or not paired, would give a warning at least.
    assert_eq!(scratch.run("check book.pdf --strict").code, 0);
}
