//! A picture or a PDF, which this crate does not look into, and the entries that take its place.

use std::sync::Arc;

use sudokud_core::grid::{Alphabet, ExtraRule, Layout, RuleKinds};

use crate::grid::Cages;
use crate::note::Warning;
use crate::words::{MentionedRules, UnappliedRules};

#[derive(Debug)]
pub struct PictureFile {
    pub bytes: Vec<u8>,
    pub is_pdf: bool,
    /// The map and the cages that a zip archive has for it.
    pub map: Option<Layout>,
    pub cages: Option<Cages>,
}

/// A grid of a picture, or a page that gave none.
pub struct PictureEntry {
    /// Its number among the puzzles of the file.
    pub line: u64,
    pub body: PictureBody,
    pub warnings: Vec<Warning>,
    pub origin: PictureOrigin,
}

pub enum PictureBody {
    Puzzle(Box<PicturePuzzle>),
    Malformed(String),
    OutOfTime,
}

pub struct PicturePuzzle {
    pub givens: Vec<u8>,
    pub alphabet: Alphabet,
    pub layout: Option<Layout>,
    pub rules: Vec<ExtraRule>,
    /// It has as many cells as `givens`.
    pub answer: Option<Vec<u8>>,
}

/// What the reports say of where an entry was seen.
#[derive(Debug, Default)]
pub struct PictureOrigin {
    pub page: Option<u32>,
    /// Such as `grid 2 of page 9`.
    pub answer_place: Option<String>,
    pub grid: Option<Arc<PhotoGrid>>,
}

/// A grid as it was seen, even if it was too doubtful to solve.
#[derive(Debug)]
pub struct PhotoGrid {
    /// That part of the picture, straightened and upright.
    pub jpeg: Vec<u8>,
    pub reading: Vec<u8>,
    pub layout: Layout,
    pub alphabet: Alphabet,
}

/// The lines of a page's text that name a variant. Each names a rule that those before it do not.
pub struct VariantLines(Vec<(String, MentionedRules)>);

impl VariantLines {
    pub fn of(text: &str) -> Self {
        let (mut lines, mut all) = (Vec::new(), MentionedRules::default());
        for line in text.lines().map(str::trim) {
            let named = MentionedRules::of(line);
            if all.and(named) != all {
                all = all.and(named);
                lines.push((line[..line.floor_char_boundary(200)].into(), named));
            }
        }
        Self(lines)
    }

    /// Those that name a rule besides the `applied` ones. A jigsaw is none, since its regions are read.
    pub fn beyond(&self, applied: RuleKinds) -> impl Iterator<Item = (&str, UnappliedRules)> {
        let lines = self.0.iter().map(move |(line, named)| (line.as_str(), named.beyond(applied, true)));
        lines.filter(|(_, rules)| !rules.is_empty())
    }
}
