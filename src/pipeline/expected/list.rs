//! The puzzles of an input, as they are kept to be compared.

use smol_str::SmolStr;
use sudokud_core::grid::{Layout, PuzzleRef};
use sudokud_read::GradeReader;

use crate::outcome::WholePlace;
use crate::pipeline::rows::Rows;

/// About the memory that one takes, with its share of the comparison.
pub const LISTED_PUZZLE_BYTES: u64 = 600;

#[derive(Debug)]
pub struct ListedPuzzle {
    /// Its file's position in the run.
    pub file: usize,
    pub place: WholePlace,
    /// It is empty if the puzzle could not be read.
    pub givens: Vec<u8>,
    /// `None` for standard boxes and no extra rules.
    layout: Option<Box<Layout>>,
    pub grade: SmolStr,
    /// Set for what comes from a picture or a PDF, and under a title such as `Puzzle 7`.
    pub printed: Option<Box<PrintedNumbers>>,
}

/// What the text has beside a puzzle and beside its answer.
#[derive(Debug, Default)]
pub struct PrintedNumbers {
    pub own: Option<SmolStr>,
    pub of_answer: Option<SmolStr>,
    /// Such as `grid 2 of page 9`. `None` if it has no answer.
    pub answer_place: Option<String>,
}

/// None of them is malformed.
#[derive(Debug)]
pub struct ExpectedPuzzles {
    /// The path that the user gave.
    pub name: String,
    pub puzzles: Vec<ListedPuzzle>,
}

impl ListedPuzzle {
    pub fn puzzle(&self) -> Option<PuzzleRef<'_>> {
        let layout = || self.layout.as_deref().unwrap_or_else(|| Layout::standard(self.givens.len().isqrt()));
        (!self.givens.is_empty()).then(|| PuzzleRef { givens: &self.givens, layout: layout() })
    }

    /// Such as `puzzle 104 (bank.csv:5)`.
    pub fn name(&self) -> String {
        match &*self.place.id {
            "" => format!("the puzzle at {}", self.place),
            id => format!("\"{id}\" ({})", self.place),
        }
    }
}

/// `position` is that of their file in the run.
pub fn list_rows<'a>(
    position: usize,
    file: &'a str,
    rows: &'a impl Rows,
) -> impl Iterator<Item = ListedPuzzle> + 'a {
    (0..rows.summary().lines.len()).map(move |index| {
        let (row, part) = (rows.row(index), rows.part(index));
        let is_own = |layout: &&Layout| !layout.is_standard() || layout.rules().is_some();
        let origin = rows.batch().and_then(|batch| batch.picture_origin(index));
        let printed = origin.map(|origin| PrintedNumbers {
            own: origin.caption.number.clone(),
            of_answer: origin.answer_caption.number.clone(),
            answer_place: origin.answer_place.clone(),
        });
        let in_title = || {
            let title = GradeReader::default().caption(&String::from_utf8_lossy(row.id));
            title.is_number_named.then(|| PrintedNumbers { own: title.number, ..PrintedNumbers::default() })
        };
        ListedPuzzle {
            file: position,
            place: WholePlace::new(file, part, row.line, row.item, row.id),
            givens: row.puzzle.map(|puzzle| puzzle.givens.to_vec()).unwrap_or_default(),
            layout: row.puzzle.map(|puzzle| puzzle.layout).filter(is_own).cloned().map(Box::new),
            grade: row.grade.into(),
            // A shard keeps its pages, and not their words.
            printed: printed.or(part.page.map(|_| PrintedNumbers::default())).or_else(in_title).map(Box::new),
        }
    })
}
