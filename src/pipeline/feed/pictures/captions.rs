//! Finds the number and the grade that a PDF's text has beside each grid of a page.

use quick_xml::events::{BytesStart, Event};
use sudokud_photo::{GridSquare, PictureGrid};
use sudokud_read::{Caption, GradeReader};

/// A caption is no further from its grid than this share of the grid's side.
const REACH: f32 = 0.3;
/// One in the margin may be set far to the left.
const REACH_SIDEWAYS: f32 = 0.6;

/// Of the words outside a page's grids, no more than these are looked at.
const MOST_WORDS: usize = 3000;

/// Words that follow each other closely on one line. Its edges are measured as a [`GridSquare`] is.
#[derive(Clone, Debug, Default)]
struct Phrase {
    text: String,
    left: f32,
    top: f32,
    right: f32,
    bottom: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Above,
    Below,
    Left,
    Right,
}

/// `words` is what `pdftotext -bbox` prints. There is one caption for each grid.
pub fn captions(words: &str, grids: &[PictureGrid], reader: &GradeReader) -> Vec<Caption> {
    let is_in_grid = |word: &Phrase| grids.iter().any(|grid| word.is_inside(grid.bounds));
    let words: Vec<_> = parse(words).into_iter().filter(|word| !is_in_grid(word)).take(MOST_WORDS).collect();
    // Dark stars may be printed over a full row of pale ones.
    let is_covered = |word: &Phrase| {
        words.iter().any(|other| other.shares_start(word) && other.text.len() < word.text.len())
    };
    let phrases = phrases(words.iter().filter(|word| !is_covered(word)).cloned());
    let captions: Vec<_> = phrases.iter().map(|phrase| reader.caption(&phrase.text)).collect();
    let named = beside_grids(grids, &phrases, |at| {
        captions[at].number.clone().filter(|_| captions[at].is_number_named)
    });
    let is_number_named = named.iter().flatten().count() * 2 > grids.len();
    let numbers =
        if is_number_named { named } else { beside_grids(grids, &phrases, |at| captions[at].number.clone()) };
    let grades = beside_grids(grids, &phrases, |at| captions[at].grade.clone());
    numbers
        .into_iter()
        .zip(grades)
        .map(|(number, grade)| Caption { number, is_number_named, grade })
        .collect()
}

/// A phrase between two grids could belong to either. But a page has all its numbers on one side of their grids, and
/// so it has its grades. That side is the one where the most grids have one, and then the nearest.
fn beside_grids<T>(
    grids: &[PictureGrid],
    phrases: &[Phrase],
    value_of: impl Fn(usize) -> Option<T>,
) -> Vec<Option<T>> {
    let nearest = |grid: &PictureGrid, side: Side| {
        let near =
            (0..phrases.len()).filter_map(|at| Some((phrases[at].gap(grid.bounds, side)?, value_of(at)?)));
        near.min_by(|one, other| one.0.total_cmp(&other.0))
    };
    let by_side = [Side::Above, Side::Below, Side::Left, Side::Right]
        .map(|side| grids.iter().map(|grid| nearest(grid, side)).collect::<Vec<_>>());
    let cost = |found: &Vec<Option<(f32, T)>>| {
        found.iter().map(|it| it.as_ref().map_or(1.0, |&(gap, _)| gap)).sum::<f32>()
    };
    let best = by_side.into_iter().min_by(|one, other| cost(one).total_cmp(&cost(other)));
    best.into_iter().flatten().map(|found| found.map(|(_, value)| value)).collect()
}

impl Phrase {
    fn shares_start(&self, other: &Self) -> bool {
        (self.left - other.left).abs().max((self.bottom - other.bottom).abs())
            < (self.bottom - self.top) / 8.0
    }

    /// From the centre of a grid to its own.
    fn offset(&self, grid: GridSquare) -> [f32; 2] {
        [(self.left + self.right) / 2.0 - grid.x, (self.top + self.bottom) / 2.0 - grid.y]
    }

    fn is_inside(&self, grid: GridSquare) -> bool {
        self.offset(grid).iter().all(|offset| offset.abs() < grid.side / 2.0)
    }

    /// `None` unless it is on that side of the grid, and within reach.
    fn gap(&self, grid: GridSquare, side: Side) -> Option<f32> {
        let ([across, down], half) = (self.offset(grid), grid.side / 2.0);
        let (along, outwards, gap) = match side {
            Side::Above => (across, -down, grid.y - half - self.bottom),
            Side::Below => (across, down, self.top - grid.y - half),
            Side::Left => (down, -across, grid.x - half - self.right),
            Side::Right => (down, across, self.left - grid.x - half),
        };
        let reach = if matches!(side, Side::Above | Side::Below) { REACH } else { REACH_SIDEWAYS };
        (along.abs() < 1.05 * half && outwards > half && gap < reach * grid.side).then_some(gap)
    }
}

fn phrases(words: impl Iterator<Item = Phrase>) -> Vec<Phrase> {
    let mut phrases: Vec<Phrase> = Vec::new();
    for word in words {
        let height = word.bottom - word.top;
        let goes_on = |last: &&mut Phrase| {
            (word.bottom - last.bottom).abs() < height / 2.0 && (word.left - last.right).abs() < height
        };
        match phrases.last_mut().filter(goes_on) {
            Some(last) => (last.text, last.right) = (format!("{} {}", last.text, word.text), word.right),
            None => phrases.push(word),
        }
    }
    phrases
}

/// Each word as a phrase of its own.
fn parse(words: &str) -> Vec<Phrase> {
    let number = |element: &BytesStart, name: &str| -> f32 {
        let value = element.try_get_attribute(name).ok().flatten();
        value.and_then(|it| it.value.parse().ok()).unwrap_or(0.0)
    };
    let (mut reader, mut found, mut scale) = (quick_xml::Reader::from_str(words), Vec::new(), 1.0);
    // What comes before the pages has the document's title, which may be any text.
    reader.config_mut().check_end_names = false;
    while let Ok(event) = reader.read_event() {
        match event {
            Event::Start(element) if element.name().as_ref() == "page" => {
                scale = number(&element, "width").max(number(&element, "height"));
            }
            Event::Start(element) if element.name().as_ref() == "word" => {
                let [left, top, right, bottom] =
                    ["xMin", "yMin", "xMax", "yMax"].map(|name| number(&element, name) / scale);
                let text = reader.read_text(element.name()).ok();
                let text = text.and_then(|it| Some(quick_xml::escape::unescape(&it).ok()?.into_owned()));
                found.push(Phrase { text: text.unwrap_or_default(), left, top, right, bottom });
            }
            Event::Eof => break,
            _ => {}
        }
    }
    found
}
