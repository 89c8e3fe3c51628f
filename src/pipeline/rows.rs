//! The rows of one chunk, as the tally and the sink see them.
//!
//! They come from the checker in a run, and from shard files in a merge. Both go through the same
//! tally, which is why a merge gives the same reports as a single run.

use std::borrow::Cow;
use std::sync::Arc;

use sudokud_core::grid::RuleKinds;
use sudokud_read::Batch;

use super::duplicates::{ChunkIds, DuplicateTable, Fingerprint, FormCells, Place, RowNames};
use crate::outcome::{Census, Counts, LayoutKinds, LonePuzzle, Part, Problem, Row};

/// Consecutive rows of one file.
pub trait Rows {
    fn summary(&self) -> &ChunkSummary;
    fn row(&self, index: usize) -> Row<'_>;
    fn part(&self, index: usize) -> Part<'_>;
    fn problems(&self, index: usize, detail: Detail) -> Vec<Problem>;
    /// All problems of a row that has some, in one line.
    fn message(&self, index: usize) -> Cow<'_, str>;
    /// The kinds of those problems, with spaces between them.
    fn kinds(&self, index: usize) -> Cow<'_, str> {
        kinds_of(&self.problems(index, Detail::Brief)).into()
    }
    /// A row in full, in case it is the only one of its run.
    fn lone_puzzle(&self, index: usize) -> LonePuzzle;
    /// The entries as they were read, with the same indexes. `None` if the rows come from elsewhere.
    fn batch(&self) -> Option<&Batch> {
        None
    }
}

pub fn kinds_of(problems: &[Problem]) -> String {
    let mut names: Vec<_> = problems.iter().map(|problem| problem.kind.name()).collect();
    names.dedup();
    names.join(" ")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// One problem for each kind of fault, as suits a collection.
    Brief,
    /// One problem for each clash and each bad cell, as suits a lone puzzle.
    Full,
}

/// What a worker works out for the tally. The tally runs on one thread, so it should have little to do.
#[derive(Debug, Default)]
pub struct ChunkSummary {
    pub counts: Counts,
    /// These three have an entry for each row.
    pub lines: Vec<u64>,
    /// As [`Row::states_solution`].
    pub stated_solutions: Vec<Option<bool>>,
    pub fingerprints: Vec<Option<Fingerprint>>,
    /// The next two have one too, or are empty. A form is empty if time ran out.
    pub forms: Vec<FormCells>,
    pub in_catalogue: Vec<CatalogueLookup>,
    pub names: Arc<RowNames>,
    /// It is empty unless duplicates are looked for.
    pub puzzle_ids: ChunkIds,
    /// Their indexes, in order. Duplicates are not known yet, and do not count here.
    pub rows_with_problems: Vec<usize>,
    /// Some row has a warning.
    pub warned: bool,
    /// Some row may have both a stated grade and a rating.
    pub has_rated_grades: bool,
    /// Some row may be in a member of a zip archive, on a sheet or on a page.
    pub has_parts: bool,
    pub boxes: LayoutKinds,
    pub rules: RuleKinds,
    pub census: Census,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CatalogueLookup {
    Absent,
    /// `exact_tag` is the row's own, to tell an exact copy from a disguised one.
    Found {
        first: Place,
        exact_tag: Option<u32>,
    },
    OutOfTime,
}

/// A row's index, and whether the row has problems.
#[derive(Clone, Copy)]
pub struct RowIndex {
    pub index: usize,
    pub has_problems: bool,
}

impl ChunkSummary {
    /// Empties the summary, and keeps its large buffers.
    pub fn clear(&mut self) {
        self.counts = Counts::default();
        self.lines.clear();
        self.stated_solutions.clear();
        self.fingerprints.clear();
        self.puzzle_ids = ChunkIds::default();
        self.forms.clear();
        self.in_catalogue.clear();
        self.names = Arc::default();
        self.rows_with_problems.clear();
        self.warned = false;
        self.boxes = LayoutKinds::default();
        self.rules = RuleKinds::default();
        self.census = Census::default();
    }

    /// [`Fingerprinter::exact`](super::Fingerprinter::exact) of a row's puzzle, if that is what it is compared by.
    #[inline]
    pub fn exact_fingerprint(&self, index: usize) -> Option<Fingerprint> {
        self.fingerprints.get(index).copied().flatten().filter(|_| self.forms.is_empty())
    }

    #[inline]
    pub fn is_in_catalogue(&self, index: usize) -> bool {
        matches!(self.in_catalogue.get(index), Some(CatalogueLookup::Found { .. }))
    }

    #[inline]
    pub fn indexes(&self) -> impl Iterator<Item = RowIndex> {
        let mut with_problems = self.rows_with_problems.iter().peekable();
        (0..self.lines.len())
            .map(move |index| RowIndex { index, has_problems: with_problems.next_if_eq(&&index).is_some() })
    }

    /// Gives each fingerprint its id. See [`DuplicateTable::assign_ids`].
    pub fn assign_ids(&mut self, table: &DuplicateTable, expected_growth: f64) {
        self.puzzle_ids = table.assign_ids(&self.fingerprints, expected_growth);
    }
}
