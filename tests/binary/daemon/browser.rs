//! Runs the browser tests in `tests/browser/`, with the samples that only Rust code can make.

use sudokud_core::grid::Layout;

use super::*;
use crate::pictures;

fn map_as_workbook() -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let rows =
        include_str!("../../../inbox/jigsaw.boxmap.txt").lines().map(|row| row.chars().map(String::from));
    workbook.add_worksheet().write_row_matrix(0, 0, rows).unwrap();
    workbook.save_to_buffer().unwrap()
}

fn run_in(browser: &str, files: &[&str]) {
    let samples = Scratch::with(&[
        ("collection.txt", &collection(3, 1)),
        ("endless.txt", &endless()),
        ("turned.txt", "142536\n253614\n361425\n415263\n526341\n63415-"),
    ]);
    let classic = one_line(CLASSIC);
    samples.write("misprint.png", pictures::scan(&format!("6{}", &classic[1..]), Layout::standard(9)));
    samples.write("doubtful.png", pictures::doubtful_scan(&classic));
    samples.write("faint-wall.png", pictures::jigsaw_with_a_faint_wall());
    samples.write("handwritten.png", pictures::scan_with_handwriting(&classic));
    samples.write("book.pdf", pictures::book_with_a_wrong_answer());
    samples.write("shapes.xlsx", map_as_workbook());
    let status = Command::new("node")
        .args(["--test", "--test-reporter=spec"])
        .args(std::env::var("ONLY").map(|name| format!("--test-name-pattern={name}")))
        .args(files.iter().map(|file| format!("{}/tests/browser/{file}.cjs", env!("CARGO_MANIFEST_DIR"))))
        .envs([("SUDOKUD", BINARY), ("BROWSER", browser)])
        .env("SAMPLES", samples.path(""))
        .status();
    assert!(status.unwrap().success());
}

#[test]
#[ignore = "needs Chromium, nginx, openssl, Node.js, and puppeteer-core on NODE_PATH"]
fn the_page_works_in_chromium() {
    run_in("chromium", &["access", "editor", "list", "player", "results", "sending"]);
}

#[test]
#[ignore = "needs Firefox, Node.js, and puppeteer-core on NODE_PATH"]
fn the_editor_works_in_firefox() {
    run_in("firefox", &["editor"]);
}
