//! A picture or a PDF, which the caller reads, and the entries that are found in it.

use std::fmt::Debug;
use std::sync::Arc;

use sudokud_core::grid::{Alphabet, ExtraRule, Layout, RuleKinds};
use sudokud_faults::Message;

use crate::note::Warning;
use crate::words::{Caption, MentionedRules, UnappliedRules};

pub trait PictureReader: Debug + Send + Sync {
    fn read(&self, file: PictureFile) -> PictureEntries;
}

pub struct PictureFile {
    pub bytes: Vec<u8>,
    pub is_pdf: bool,
    /// The box map beside it.
    pub map: Option<Arc<Layout>>,
    pub has_cages: bool,
}

#[derive(Default)]
pub struct PictureEntries {
    pub entries: Vec<PictureEntry>,
    /// About pages, and not about one of the entries.
    pub warnings: Vec<Warning>,
    /// One of the malformed entries stands for a page that was not read.
    pub has_unread_part: bool,
    /// Why this machine could not read the file. There are then no entries.
    pub failure: Option<String>,
}

/// A grid of a picture, or a page that gave none.
pub struct PictureEntry {
    pub body: PictureBody,
    pub warnings: Vec<Warning>,
    pub origin: PictureOrigin,
}

pub enum PictureBody {
    Puzzle(Box<PicturePuzzle>),
    Malformed(Message),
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
#[derive(Clone, Debug, Default)]
pub struct PictureOrigin {
    pub page: Option<u32>,
    /// Such as `grid 2 of page 9`.
    pub answer_place: Option<String>,
    pub grid: Option<Arc<PhotoGrid>>,
    pub answer_grid: Option<Arc<PhotoGrid>>,
    /// What a PDF's text says beside the grid, and beside its answer. Both are empty unless grades are read.
    pub caption: Caption,
    pub answer_caption: Caption,
}

/// A grid as it was seen, even if it was too doubtful to solve.
#[derive(Debug)]
pub struct PhotoGrid {
    /// That part of the picture, straightened and upright.
    pub jpeg: Arc<[u8]>,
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
