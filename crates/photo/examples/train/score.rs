//! Counts how many pictures are read rightly, and how many of the others get a warning.

use sudokud_core::grid::{self, Layout};
use sudokud_core::solve::Budget;
use sudokud_paint::{CellContent, DrawnPage, Medium, between, chance};
use sudokud_photo::book::{Book, BookPage};
use sudokud_photo::net::Net;
use sudokud_photo::{Known, Picture, Remark};
use sudokud_samples::{self as sample, Rng};

use crate::data::Photo;
use crate::fonts::{Fonts, pick};

/// A warning counts only if it names a doubt about the puzzle. That handwriting was left out is none.
#[derive(Debug, Default)]
pub struct Score {
    right: usize,
    right_with_warning: usize,
    not_read: usize,
    wrong_with_warning: usize,
    wrong_silently: usize,
}

impl Score {
    pub fn add(&mut self, name: &str, picture: &Picture, givens: &[u8], net: &Net) {
        let timer = Budget::UNLIMITED.start().expect("it has no limit");
        let grids = sudokud_photo::read(picture, net, Known::default(), Budget::UNLIMITED, &timer);
        let book = Book::of(vec![BookPage { number: None, grids: grids.expect("there is no time limit") }]);
        book.passed_over.iter().for_each(|passed| eprintln!("{name}: {}", passed.message));
        let faults: Vec<_> = book.puzzles.iter().map(|puzzle| &puzzle.grid.fault).collect();
        let Some(reading) =
            book.puzzles.first().and_then(|only| only.grid.reading.as_ref()).filter(|_| faults == [&None])
        else {
            eprintln!("{name}: not read: {faults:?}");
            return self.not_read += 1;
        };
        let is_classic = reading.rules.is_empty() && reading.layout.as_ref().is_some_and(Layout::is_standard);
        let is_right = is_classic && reading.givens == givens;
        let doubts: Vec<_> =
            reading.remarks.iter().filter(|remark| !matches!(remark, Remark::Handwriting(_))).collect();
        if !is_right {
            eprintln!(
                "{name}: {doubts:?}\n  is   {}\n  read {}",
                grid::to_line(givens),
                grid::to_line(&reading.givens)
            );
        }
        *match (is_right, doubts.is_empty()) {
            (true, true) => &mut self.right,
            (true, false) => &mut self.right_with_warning,
            (false, false) => &mut self.wrong_with_warning,
            (false, true) => &mut self.wrong_silently,
        } += 1;
    }
}

/// Screenshots and scans in fonts that were not trained on, in all four turns.
pub fn drawn(fonts: &Fonts, photos: &[Photo], net: &Net) -> Score {
    let (mut rng, mut score) = (Rng::new(78), Score::default());
    for (index, medium) in
        [Medium::LightScreen, Medium::DarkScreen, Medium::Scan].repeat(100).into_iter().enumerate()
    {
        let givens = sample::disguise(&photos[rng.below(photos.len())].givens, 9, &mut rng);
        let (face, notes) = (
            pick(&fonts.unseen, &mut rng),
            if medium != Medium::Scan && chance(&mut rng, 50) { 40 } else { 0 },
        );
        let content = |&digit: &u8| match digit {
            0 if chance(&mut rng, notes) => CellContent::Notes(face),
            0 => CellContent::Empty,
            _ => CellContent::Printed(face, digit),
        };
        let contents: Vec<_> = givens.iter().map(content).collect();
        let page =
            DrawnPage::draw(&contents, Layout::standard(9), medium, between(&mut rng, 34.0, 110.0), &mut rng);
        let tilt = if medium == Medium::Scan { between(&mut rng, -0.08, 0.08) } else { 0.0 };
        score.add(
            &format!("{medium:?} {index}"),
            &page.turned(rng.below(4) as f32 * std::f32::consts::FRAC_PI_2 + tilt).into(),
            &givens,
            net,
        );
    }
    score
}
