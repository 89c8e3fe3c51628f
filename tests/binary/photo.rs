//! Pictures that the tests draw themselves.

use image::ImageFormat;
use serde_json::Value;
use sudokud_core::grid::{self, Layout};
use sudokud_core::sample::{self, Rng};
use sudokud_photo::gray::Gray;
use sudokud_photo::paint::{CellContent, DrawnPage, Face, Medium};

use crate::support::*;

fn encode(image: &Gray, format: ImageFormat) -> Vec<u8> {
    let pixels = image.pixels.iter().map(|&pixel| pixel as u8).collect();
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::GrayImage::from_raw(image.width as u32, image.height as u32, pixels)
        .unwrap()
        .write_to(&mut bytes, format)
        .unwrap();
    bytes.into_inner()
}

fn page(line: &str, layout: &Layout, medium: Medium, blank: CellContent, seed: u64) -> DrawnPage {
    let face = Face::new(dejavu::sans::regular()).unwrap();
    let content = |(cell, digit): (usize, u8)| match digit {
        0 if cell % 3 == 0 => blank,
        0 => CellContent::Empty,
        digit => CellContent::Printed(&face, digit),
    };
    let contents: Vec<_> = grid::from_line(line).unwrap().into_iter().enumerate().map(content).collect();
    DrawnPage::draw(&contents, layout, medium, 56.0, &mut Rng::new(seed))
}

pub fn scan(line: &str, layout: &Layout) -> Vec<u8> {
    encode(&page(line, layout, Medium::Scan, CellContent::Empty, 1).image, ImageFormat::Png)
}

/// A scan that is read rightly, with a `please_check` warning, since it shows its grid twice.
#[cfg(feature = "web")]
pub fn doubtful_scan(line: &str) -> Vec<u8> {
    let one = page(line, Layout::standard(9), Medium::Scan, CellContent::Empty, 1).image;
    let both = Gray { height: 2 * one.height, pixels: one.pixels.repeat(2), ..one };
    encode(&both, ImageFormat::Png)
}

fn solve(bytes: &[u8]) -> Value {
    let scratch = Scratch::new();
    scratch.write("p", bytes);
    scratch.run("solve --json p").json()
}

#[track_caller]
fn assert_refused(report: &Value, words: &str) {
    assert!(
        report["puzzle"]["verdict"] == "malformed"
            && report["problems"][0]["message"].as_str().unwrap().contains(words),
        "{report}"
    );
}

#[test]
fn every_theme_turn_and_file_type_is_read() {
    let face = Face::new(dejavu::sans::regular()).unwrap();
    for (index, line) in unique_lines(12, 1).into_iter().enumerate() {
        let (medium, blank) = [
            (Medium::LightScreen, CellContent::Notes(&face)),
            (Medium::DarkScreen, CellContent::Notes(&face)),
            (Medium::Scan, CellContent::Empty),
        ][index % 3];
        let image = page(&line, Layout::standard(9), medium, blank, index as u64)
            .turned(index as f32 * std::f32::consts::FRAC_PI_2 + 0.02);
        let report =
            solve(&encode(&image, [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP][index / 4]));
        assert!(
            report["puzzle"]["givens"] == line
                && report["puzzle"]["verdict"] == "unique"
                && report["format"] == "photo",
            "{index}: {report}"
        );
    }
}

#[test]
fn faint_hairlines_between_black_walls_are_found() {
    let scratch = Scratch::with(&[("p.boxmap", JIGSAW_MAP)]);
    scratch.write("p.png", include_bytes!("../../docs/page.png"));
    assert_eq!(scratch.run("solve --json p.png").json()["puzzle"]["givens"], one_line(JIGSAW));
}

#[test]
fn a_printed_fault_is_reported_and_not_repaired() {
    for (start, verdict) in [("66", "invalid"), ("..", "multiple")] {
        let line = format!("{start}{}", &one_line(CLASSIC)[2..]);
        let report = solve(&scan(&line, Layout::standard(9)));
        assert!(report["puzzle"]["givens"] == line && report["puzzle"]["verdict"] == verdict, "{report}");
    }
}

#[test]
fn a_jigsaw_needs_its_map() {
    let layout = Layout::from_keys(one_line(JIGSAW_MAP).as_bytes(), |_| String::new()).unwrap();
    let scratch = Scratch::new();
    scratch.write("inbox/j.png", scan(&one_line(JIGSAW), &layout));
    assert_refused(&scratch.run("solve --json inbox/j.png").json(), "jigsaw");
    assert!(scratch.run("solve inbox/j.png").stdout.contains(JIGSAW));
    scratch.write("inbox/j.boxmap", JIGSAW_MAP);
    assert_eq!(scratch.run("--once").code, 0);
    let page = scratch.read("outbox/j.png.report.html");
    assert!(page.contains("data:image/jpeg;base64,/9j/") && page.contains("The solution"));
}

#[test]
fn what_is_not_a_printed_9x9_is_refused_by_name() {
    let mut rng = Rng::new(1);
    for size in [6, 12] {
        let givens: Vec<_> = sample::keep_clues(&sample::full_grid(size, &mut rng), size * 3, &mut rng)
            .iter()
            .map(|digit| digit % 10)
            .collect();
        assert_refused(
            &solve(&scan(&grid::to_line(&givens), Layout::standard(size))),
            &format!("another size, about {size}x{size}"),
        );
    }
    let hand = Face::handwritten(&mut rng);
    let written =
        page(&one_line(CLASSIC), Layout::standard(9), Medium::Scan, CellContent::Written(&hand, 2), 1);
    assert_refused(&solve(&encode(&written.image, ImageFormat::Png)), "handwriting");
    for (width, height) in [(1, 1), (3000, 2), (400, 300)] {
        assert_refused(
            &solve(&encode(&Gray::from_fn(width, height, |_, _| rng.below(256) as f32), ImageFormat::Png)),
            "No Sudoku grid",
        );
    }
}

#[test]
fn damaged_and_oversized_pictures_get_clear_errors() {
    let image = page(&one_line(CLASSIC), Layout::standard(9), Medium::Scan, CellContent::Empty, 1).image;
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
        let bytes = encode(&image, format);
        assert_refused(&solve(&bytes[..bytes.len() * 9 / 10]), "cut short");
    }
    let scratch = Scratch::new();
    scratch.write("p", encode(&Gray::from_fn(1100, 1000, |x, _| x as f32), ImageFormat::Png));
    assert_refused(
        &scratch.run("SUDOKUD_MAX_PHOTO_MEGAPIXELS=1 solve --json p").json(),
        "max_photo_megapixels",
    );
    assert_refused(&scratch.run("SUDOKUD_MAX_PHOTO_SIZE=600 solve --json p").json(), "max_photo_size");
    assert_eq!(scratch.run("RUNTIME=0.0001 solve --json p").json()["puzzle"]["verdict"], "timeout");
}
