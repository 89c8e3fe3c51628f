//! Books as PDF. The tests write these themselves, with a cover, a page of text, and twelve answers a page.

use std::fmt::Write;

use super::*;
use crate::expected::{bank, by_id, misprinted};

fn text(x: f32, y: f32, size: f32, words: &str) -> String {
    format!("BT /F {size} Tf {x} {y} Td ({words}) Tj ET\n")
}

fn drawn_grid(line: &str, left: f32, top: f32, side: f32) -> String {
    let (mut out, pitch) = (String::new(), side / 9.0);
    for index in 0..=9 {
        let (width, x, y) =
            (if index % 3 == 0 { 1.5 } else { 0.4 }, left + index as f32 * pitch, top - index as f32 * pitch);
        writeln!(out, "{width} w {x} {top} m {x} {} l S {left} {y} m {} {y} l S", top - side, left + side)
            .unwrap();
    }
    for (cell, digit) in line.chars().enumerate().filter(|(_, digit)| *digit != '.') {
        let (x, y) = (left + ((cell % 9) as f32 + 0.32) * pitch, top - ((cell / 9) as f32 + 0.75) * pitch);
        out += &text(x, y, 0.72 * pitch, &digit.to_string());
    }
    out
}

fn pages_of(lines: &[String], title: &str, columns: usize, rows: usize) -> Vec<String> {
    titled_pages(lines, &vec![title; lines.len()], columns, rows)
}

fn titled_pages(lines: &[String], titles: &[&str], columns: usize, rows: usize) -> Vec<String> {
    let (width, height) = (540.0 / columns as f32, 760.0 / rows as f32);
    let page = |(lines, titles): (&[String], &[&str])| {
        let grid = |(index, line): (usize, &String)| {
            let (left, top) =
                (35.0 + (index % columns) as f32 * width, 790.0 - (index / columns) as f32 * height);
            text(left, top + 5.0, 9.0, titles[index]) + &drawn_grid(line, left, top, width.min(height) - 25.0)
        };
        lines.iter().enumerate().map(grid).collect()
    };
    lines.chunks(columns * rows).zip(titles.chunks(columns * rows)).map(page).collect()
}

fn pdf(pages: &[String]) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|index| format!("{} 0 R ", 4 + 2 * index)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} /MediaBox [0 0 595 842] >>", pages.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman >>".into(),
    ];
    for page in pages {
        let contents = objects.len() + 2;
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /Resources << /Font << /F 3 0 R >> >> /Contents {contents} 0 R >>"
        ));
        objects.push(format!("<< /Length {} >>\nstream\n{page}\nendstream", page.len()));
    }
    let (mut out, mut table) =
        ("%PDF-1.4\n".to_owned(), format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1));
    for (number, object) in (1..).zip(&objects) {
        writeln!(table, "{:010} 00000 n ", out.len()).unwrap();
        writeln!(out, "{number} 0 obj\n{object}\nendobj").unwrap();
    }
    format!(
        "{out}{table}trailer\n<< /Size {} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n",
        objects.len() + 1,
        out.len()
    )
    .into_bytes()
}

fn book(puzzles: &[String], answers: &[String]) -> Vec<u8> {
    let cover = format!("0.1 0.2 0.5 rg 0 0 595 842 re f 1 g {}", text(60.0, 500.0, 70.0, "SUDOKU 123"));
    let prose = (0..40)
        .map(|line| text(60.0, 780.0 - 16.0 * line as f32, 11.0, "Fill each row with 1 to 9."))
        .collect();
    pdf(&[vec![cover, prose], pages_of(puzzles, "Easy", 2, 2), pages_of(answers, "Solution", 3, 4)].concat())
}

fn solutions(lines: &[String]) -> Vec<String> {
    lines.iter().map(|line| solution_of(line)).collect()
}

/// It has 28 puzzles on 12 pages, and the first digit of the sixth answer is wrong.
#[cfg(feature = "web")]
pub fn book_with_a_wrong_answer() -> Vec<u8> {
    let lines = unique_lines(28, 1);
    let mut answers = solutions(&lines);
    answers[5] = format!("{}{}", &answers[5][1..2], &answers[5][1..]);
    book(&lines, &answers)
}

fn one_page() -> Vec<u8> {
    pdf(&pages_of(&[one_line(CLASSIC)], "Easy", 1, 1))
}

#[test]
#[ignore = "needs Poppler"]
fn a_book_is_read_with_its_answers_and_the_wrong_ones_are_caught() {
    let (lines, scratch) = (unique_lines(12, 1), Scratch::new());
    let mut answers = solutions(&lines);
    answers[5] = format!("{}{}", &answers[5][1..2], &answers[5][1..]);
    answers[8] = solution_of(&one_line(CLASSIC));
    scratch.write("inbox/book.pdf", book(&lines, &answers));
    assert_eq!(scratch.run("--once --workers 2").code, 1);
    scratch.rename("outbox/book.pdf.results.csv", "r.csv");
    assert_eq!(
        (column(&scratch, "puzzle"), column(&scratch, "page").concat()),
        (lines, "333344445555".into())
    );
    let report: Value = serde_json::from_str(&scratch.read("outbox/book.pdf.report.json")).unwrap();
    assert_eq!(
        (&report["format"], problems(&report)),
        (&"pdf".into(), ["6:wrong_solution", "9:wrong_solution"].map(String::from).into())
    );
    assert!(
        report["problems"][0]["page"] == 4 && message(&report, 0).contains("grid 6 of page 6"),
        "{report}"
    );
    let [stated, right] = [&answers[5], &solutions(&unique_lines(12, 1))[5]].map(|line| line[..1].to_owned());
    assert_eq!(
        report["problems"][0]["advice"][0],
        format!("In the answer, r1c1 has {stated} where {right} is right.")
    );
    assert_eq!(scratch.read("outbox/book.pdf.report.html").matches("<img").count(), 2);
    assert!(scratch.read("outbox/book.pdf.error.txt").contains("book.pdf:9 (page 5)"));
    assert!(scratch.read("outbox/book.pdf.report.html").contains("Puzzle 2, page 3"));
}

#[test]
#[ignore = "needs Poppler"]
fn shards_and_an_export_of_a_book_have_its_puzzles() {
    let (lines, scratch) = (unique_lines(5, 2), Scratch::new());
    scratch.write("b.pdf", pdf(&pages_of(&lines, "Easy", 2, 2)));
    for line in [
        "check b.pdf --shard 1/2 --results 1.csv",
        "check b.pdf --shard 2/2 --results 2.csv",
        "merge 1.csv 2.csv --results r.csv",
    ] {
        assert_eq!(scratch.run(line).code, 0, "{line}");
    }
    assert_eq!(
        (column(&scratch, "puzzle"), column(&scratch, "page").concat()),
        (lines.clone(), "11112".into())
    );
    assert_eq!(scratch.run("export b.pdf --output bank.csv").code, 0);
    assert!(lines.iter().all(|line| scratch.read("bank.csv").contains(line)));
}

#[test]
#[ignore = "needs Poppler"]
fn a_rule_in_the_text_of_a_page_is_named() {
    let report = solve(&pdf(&pages_of(&[one_line(CLASSIC)], "Antiknight Sudoku", 1, 1)));
    assert!(problems(&report) == ["1:possible_variant"] && report["problems"][0]["page"] == 1, "{report}");

    let (scratch, preface) = (Scratch::new(), text(60.0, 500.0, 20.0, "Diagonal Sudoku"));
    scratch.write("p.pdf", pdf(&[preface, drawn_grid(&one_line(CLASSIC), 50.0, 700.0, 400.0)]));
    for (rules, is_named) in [("diagonal", false), ("antiking", true)] {
        assert_eq!(
            scratch.run(&format!("check p.pdf --rules {rules}")).stdout.contains("speaks of a variant"),
            is_named
        );
    }
}

#[test]
#[ignore = "needs Poppler"]
fn odd_grids_are_read_or_reported_and_the_art_of_the_cover_is_passed_over() {
    let (lines, scratch) = (unique_lines(5, 4), Scratch::new());
    let grid = |index: usize, left: f32| drawn_grid(&lines[index], left, 700.0, 250.0);
    let pages = [
        format!("0.96 0.28 -0.28 0.96 250 0 cm {}", drawn_grid(&"1..".repeat(27), 50.0, 500.0, 250.0)),
        (grid(0, 30.0) + &grid(1, 295.0))
            .replace("0.4 w", "[1 2] 0 d 0.6 w")
            .replace("1.5 w", "[] 0 d 1.5 w"),
        format!("1.8 0 0 1 0 0 cm {}", grid(2, 30.0)),
        grid(3, 30.0).replace("0.4 w", "1 G 0.1 w").replace("1.5 w", "0 G 1.5 w"),
        format!("1 G {}", grid(4, 30.0)),
    ];
    scratch.write("b.pdf", pdf(&pages));
    let report = scratch.run("check --json b.pdf --results r.csv").json();
    assert_eq!(column(&scratch, "puzzle"), [&lines[..4], &[String::new()]].concat());
    assert!(
        message(&report, 1).contains("art of the cover") && message(&report, 0).contains("outside any grid"),
        "{report}"
    );
}

#[test]
#[ignore = "needs Poppler and qpdf"]
fn a_pdf_that_cannot_be_read_gets_a_clear_error() {
    let whole = one_page();
    assert_refused(&solve(&whole[..whole.len() / 2]), "damaged or cut short");
    assert_refused(
        &solve(&pdf(&[text(60.0, 500.0, 20.0, "Sudoku")])),
        "No Sudoku grid was found on any page",
    );
    let torn = solve(&pdf(&[drawn_grid(&one_line(CLASSIC), 50.0, 700.0, 400.0), "/Gone Do".into()]));
    assert!(
        torn["counts"]["unique"] == 1
            && torn["problems"][0]["page"] == 2
            && message(&torn, 0).contains("damaged"),
        "{torn}"
    );

    let scratch = Scratch::new();
    scratch.write("p.pdf", whole);
    scratch.write("two.pdf", pdf(&[String::new(), String::new()]));
    scratch.shell(
        "qpdf --encrypt user owner 256 -- p.pdf locked.pdf; qpdf --encrypt '' owner 256 -- p.pdf open.pdf",
    );
    assert_refused(&scratch.run("solve --json locked.pdf").json(), "encrypted");
    assert_eq!(scratch.run("solve --json open.pdf").json()["puzzle"]["givens"], one_line(CLASSIC));
    assert_refused(&scratch.run("SUDOKUD_MAX_PAGES=1 solve --json two.pdf").json(), "max_pages");
    assert_eq!(scratch.run("RUNTIME=0.001 solve --json p.pdf").json()["puzzle"]["verdict"], "timeout");
    let cramped = scratch.run("solve --max-memory 64MiB p.pdf");
    assert!(cramped.code == 2 && cramped.stderr.contains("max_memory"), "{}", cramped.stderr);
}

#[test]
fn a_missing_renderer_is_named() {
    let scratch = Scratch::new();
    scratch.write("p.pdf", one_page());
    let report = scratch.run("PATH=/nowhere solve --json p.pdf").json();
    assert!(
        problems(&report) == ["null:unreadable"] && message(&report, 0).contains("poppler-utils"),
        "{report}"
    );
}

#[test]
#[ignore = "needs Poppler"]
fn a_pdf_is_read_again_once_the_renderer_is_there() {
    let scratch = Scratch::new();
    scratch.write("inbox/p.pdf", one_page());
    assert_eq!(["PATH=/nowhere --once", "--once"].map(|line| scratch.run(line).code), [1, 0]);
}

#[test]
#[ignore = "needs Poppler"]
fn a_pdf_whose_renderer_was_killed_is_read_again() {
    let scratch = Scratch::with(&[("bin/pdftoppm", "#!/bin/sh\nkill -KILL $$")]);
    scratch.write("inbox/p.pdf", one_page());
    scratch.shell("chmod +x bin/pdftoppm");
    assert_eq!(scratch.run("PATH=bin:/usr/bin --once").code, 1);
    let report = serde_json::from_str(&scratch.read("outbox/p.pdf.report.json")).unwrap();
    assert_eq!(problems(&report), ["null:unreadable"], "{report}");
    assert_eq!(scratch.run("--once").code, 0);
}

#[test]
#[ignore = "needs Poppler"]
fn a_grid_that_runs_off_its_page_is_a_new_fault_on_each_page() {
    let (lines, scratch) = (unique_lines(2, 3), Scratch::new());
    let write = |spoilt: usize| {
        let page = |index: usize| {
            let whole = drawn_grid(&lines[index], 50.0, 800.0, 300.0);
            whole
                + &if index == spoilt {
                    drawn_grid(&lines[index], 370.0, 400.0, 300.0)
                } else {
                    String::new()
                }
        };
        scratch.write("b.pdf", pdf(&[page(0), page(1)]));
    };
    write(0);
    assert_eq!(problems(&scratch.run("check --json b.pdf --results r.csv").json()), ["2:malformed"]);
    write(1);
    assert_eq!(
        scratch.run("check --json b.pdf --baseline r.csv").json()["baseline"]["newly_broken"]["count"],
        1
    );
}

#[test]
#[ignore = "needs Poppler"]
fn a_proof_is_compared_with_its_bank_by_grids_numbers_and_grades() {
    let lines = unique_lines(7, 3);
    let scratch = Scratch::with(&[("bank.csv", &bank(&lines[..6]))]);
    let check = |puzzles: &[String], titles: &str, answer_titles: &str| {
        let [titles, answer_titles] = [titles, answer_titles].map(|it| it.split('|').collect::<Vec<_>>());
        let pages =
            [titled_pages(puzzles, &titles, 2, 3), titled_pages(&solutions(puzzles), &answer_titles, 3, 4)];
        scratch.write("proof.pdf", pdf(&pages.concat()));
        scratch.run("check proof.pdf --expect bank.csv --json").json()
    };
    let sound =
        check(&lines[..6], "No. 1 - Spicy|2 Spicy|3 spicy|4 Spicy|5 Spicy|6 Spicy", "Answer 1|2|3|4|5|6");
    assert!(sound["status"] == "ok" && sound["notes"].to_string().contains("count up"), "{sound}");
    let by_ids = check(
        &lines[..6],
        "101 Spicy|102 Easy|103 Spicy|140 Spicy|105 Spicy|106 Spicy",
        "101|102|103|104|106|105",
    );
    assert_eq!(
        by_id(&by_ids),
        ["102:wrong_grade", "104:wrong_number", "105:wrong_number", "106:wrong_number"]
    );

    let shuffled = [
        lines[3].clone(),
        lines[1].clone(),
        misprinted(&lines[2]),
        lines[0].clone(),
        lines[6].clone(),
        lines[5].clone(),
    ];
    let report = check(&shuffled, "|||||", "|||||");
    assert_eq!(
        by_id(&report),
        ["104:out_of_order", "103:misprint", "101:out_of_order", ":unexpected", "105:missing"]
    );
    assert!(
        report["problems"][0]["page"] == 1
            && report["notes"].to_string().contains("Numbers were not checked"),
        "{report}"
    );
}
