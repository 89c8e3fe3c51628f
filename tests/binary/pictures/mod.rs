//! Pictures and books that the tests draw themselves, and the means to draw them.

mod files;
mod grids;
mod pdf;
mod regions;
mod shared_sets;
mod variants;

use image::{DynamicImage, GrayImage, ImageFormat};
use serde_json::Value;
use sudokud_core::grid::{self, Layout};
use sudokud_paint::{CellContent, DrawnPage, Face, Medium};
use sudokud_photo::gray::Gray;
use sudokud_samples::{self as sample, Rng};

#[cfg(feature = "web")]
pub use self::pdf::book_with_a_wrong_answer;
#[cfg(feature = "web")]
pub use self::regions::jigsaw_with_a_faint_wall;
use crate::support::*;

fn to_image(image: &Gray) -> GrayImage {
    let pixels = image.pixels.iter().map(|&pixel| pixel as u8).collect();
    GrayImage::from_raw(image.width as u32, image.height as u32, pixels).unwrap()
}

fn file_of(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn encode(image: &Gray, format: ImageFormat) -> Vec<u8> {
    match format {
        ImageFormat::Gif => file_of(DynamicImage::from(to_image(image)).into_rgb8(), format),
        _ => file_of(to_image(image), format),
    }
}

/// It is read as a PNG would be, and is much quicker to make.
fn bitmap(image: &Gray) -> Vec<u8> {
    encode(image, ImageFormat::Bmp)
}

fn digits(line: &str) -> Vec<u8> {
    grid::from_line(line).unwrap()
}

fn sans() -> Face {
    Face::new(dejavu::sans::regular()).unwrap()
}

fn printed(face: &Face, symbol: u8) -> CellContent<'_> {
    if symbol == 0 { CellContent::Empty } else { CellContent::Printed(face, symbol) }
}

/// Every third blank gets `blank`.
fn page(line: &str, layout: &Layout, medium: Medium, blank: CellContent, seed: u64) -> DrawnPage {
    let face = sans();
    let content =
        |(cell, digit): (usize, u8)| if digit == 0 && cell % 3 == 0 { blank } else { printed(&face, digit) };
    let contents: Vec<_> = digits(line).into_iter().enumerate().map(content).collect();
    DrawnPage::draw(&contents, layout, medium, 56.0, &mut Rng::new(seed))
}

fn plain_page(line: &str, layout: &Layout) -> DrawnPage {
    page(line, layout, Medium::Print, CellContent::Empty, 1)
}

fn classic_page() -> DrawnPage {
    plain_page(&one_line(CLASSIC), Layout::standard(9))
}

/// Changes the pixels between two points of a cell, with 0 and 1 at its edges.
fn change_area(page: &mut DrawnPage, cell: usize, from: [f32; 2], to: [f32; 2], change: impl Fn(f32) -> f32) {
    let [from, to] = [from, to].map(|[right, down]| page.mesh.cell(cell).at(right, down));
    for y in from.y.round() as usize..to.y.round() as usize {
        for x in from.x.round() as usize..to.x.round() as usize {
            let pixel = &mut page.image.pixels[y * page.image.width + x];
            *pixel = change(*pixel);
        }
    }
}

fn change_cell(page: &mut DrawnPage, cell: usize, change: impl Fn(f32) -> f32) {
    change_area(page, cell, [0.02; 2], [0.98; 2], change);
}

/// The pictures in rows, on white paper.
fn sheet(pictures: &[Gray], columns: usize) -> Gray {
    let side = pictures.iter().map(|picture| picture.width).max().unwrap();
    Gray::from_fn(columns * side, pictures.len().div_ceil(columns) * side, |x, y| {
        let picture = pictures
            .get(y / side * columns + x / side)
            .filter(|it| x % side < it.width && y % side < it.height);
        picture.map_or(255.0, |picture| picture.pixels[y % side * picture.width + x % side])
    })
}

pub fn scan(line: &str, layout: &Layout) -> Vec<u8> {
    encode(&page(line, layout, Medium::Scan, CellContent::Empty, 1).image, ImageFormat::Png)
}

/// Some of its blanks have a handwritten 7.
pub fn scan_with_handwriting(line: &str) -> Vec<u8> {
    let hand = Face::handwritten(&mut Rng::new(1));
    encode(
        &page(line, Layout::standard(9), Medium::Scan, CellContent::Written(&hand, 7), 1).image,
        ImageFormat::Png,
    )
}

/// A picture that is read rightly, with a `please_check` warning, since a second grid is cut off.
pub fn doubtful_scan(line: &str) -> Vec<u8> {
    let one = plain_page(line, Layout::standard(9)).image;
    let both = sheet(&[one.clone(), one], 1);
    encode(
        &Gray::from_fn(both.width, both.height * 4 / 5, |x, y| both.pixels[y * both.width + x]),
        ImageFormat::Png,
    )
}

#[test]
fn a_report_says_that_handwriting_was_not_checked() {
    let scratch = Scratch::new();
    scratch.write("p.png", scan_with_handwriting(&one_line(CLASSIC)));
    assert!(scratch.run("check p.png --html r.html").stdout.contains("It was not checked"));
    assert!(
        scratch.read("r.html").contains("Handwriting not checked")
            && !scratch.read("r.html").contains("Passed")
    );
}

fn solve(bytes: &[u8]) -> Value {
    let scratch = Scratch::new();
    scratch.write("p", bytes);
    scratch.run("solve --json p").json()
}

/// A column of `r.csv`.
fn column(scratch: &Scratch, name: &str) -> Vec<String> {
    scratch.table("r.csv").iter().map(|row| row[name].clone()).collect()
}

#[track_caller]
fn assert_refused(report: &Value, words: &str) {
    assert!(report["puzzle"]["verdict"] == "malformed" && message(report, 0).contains(words), "{report}");
}

fn message(report: &Value, index: usize) -> &str {
    report["problems"][index]["message"].as_str().unwrap_or_default()
}
