//! One puzzle's result, as the results file and the baseline see it.
//!
//! A row only borrows, because a run may have hundreds of millions of them.

use std::fmt;

use sudokud_core::grid::PuzzleRef;

use super::facts::Facts;
use super::verdict::{Counts, Verdict};

#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    pub line: u64,
    /// UTF-8. It stays bytes, so that no time goes to checking that again.
    pub id: &'a [u8],
    pub verdict: Verdict,
    /// `None` if it could not be read.
    pub puzzle: Option<PuzzleRef<'a>>,
    pub solution: Option<&'a [u8]>,
    /// The file states a solution, and it is wrong.
    pub wrong_solution: bool,
    pub facts: &'a Facts,
    /// The offending text of a malformed puzzle.
    pub text: &'a str,
}

impl Row<'_> {
    /// Whether it has one solution only because it is a complete grid.
    #[inline]
    pub fn has_no_blanks(&self) -> bool {
        self.verdict == Verdict::Unique && !self.is_part_filled()
    }

    #[inline]
    pub fn is_part_filled(&self) -> bool {
        let is_blank =
            |puzzle: PuzzleRef, cell: usize| puzzle.givens[cell] == 0 && !puzzle.layout.is_hole(cell);
        self.puzzle.is_some_and(|puzzle| (0..puzzle.givens.len()).any(|cell| is_blank(puzzle, cell)))
    }

    #[inline]
    pub fn count_in(&self, counts: &mut Counts) {
        counts.add(self.verdict, self.wrong_solution);
        counts.part_filled += u64::from(self.is_part_filled());
        counts.no_blanks += u64::from(self.has_no_blanks());
    }

    /// Whether it fails even if warnings do not.
    #[inline]
    pub fn has_error(&self) -> bool {
        !matches!(self.verdict, Verdict::Unique | Verdict::Valid) || self.wrong_solution
    }
}

/// The puzzle that another one repeats.
#[derive(Clone, Copy, Debug)]
pub struct Original<'a> {
    pub file: &'a str,
    pub line: u64,
    pub part: Part<'a>,
    /// UTF-8.
    pub id: &'a [u8],
    pub likeness: Likeness,
    pub is_in_catalogue: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    Exact,
    /// Its digits or its lines are in another order.
    Disguised,
    /// It is no exact copy, and its solution is the same but for such a disguise.
    BySolution,
}

/// Where in a zip archive, a workbook or a PDF something is. It is empty for any other file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Part<'a> {
    pub member: &'a str,
    pub sheet: &'a str,
    pub page: Option<u32>,
}

/// As it follows a file's name and line: ` (a.xlsx, sheet Monday)`, or nothing.
impl fmt::Display for Part<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let member = (!self.member.is_empty()).then(|| self.member.to_owned());
        let sheet = (!self.sheet.is_empty()).then(|| format!("sheet {}", self.sheet));
        let names: Vec<_> =
            [member, sheet, self.page.map(|page| format!("page {page}"))].into_iter().flatten().collect();
        if names.is_empty() { Ok(()) } else { write!(f, " ({})", names.join(", ")) }
    }
}
