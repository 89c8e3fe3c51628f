//! One puzzle's result, as the results file and the baseline see it.
//!
//! A row only borrows, because a run may have hundreds of millions of them.

use sudokud_core::grid::PuzzleRef;

use super::claim::ClaimFault;
use super::facts::Facts;
use super::place::Part;
use super::verdict::{Counts, Verdict};

#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    pub line: u64,
    /// `None` if it stands for no one puzzle, or was stored with none.
    pub item: Option<u64>,
    /// UTF-8. It stays bytes, so that no time goes to checking that again.
    pub id: &'a [u8],
    pub verdict: Verdict,
    /// `None` if it could not be read.
    pub puzzle: Option<PuzzleRef<'a>>,
    pub solution: Option<&'a [u8]>,
    /// The file states a solution, and it is wrong.
    pub wrong_solution: bool,
    /// `None` where it is not asked, as of what is no puzzle.
    pub states_solution: Option<bool>,
    /// As the file states it. It is empty unless grades are read.
    pub grade: &'a str,
    /// That is not its band, among bands that the user has set.
    pub wrong_grade: bool,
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
        self.puzzle.is_some_and(|puzzle| puzzle.has_blank())
    }

    #[inline]
    pub fn count_in(&self, counts: &mut Counts) {
        counts.add(self.verdict, self.wrong_solution);
        if self.wrong_grade {
            counts.claims.add(ClaimFault::WrongGrade, 1);
            counts.unique_but_wrong += u64::from(!self.wrong_solution);
        }
        counts.part_filled += u64::from(self.is_part_filled());
        counts.no_blanks += u64::from(self.has_no_blanks());
    }

    /// Whether it fails even if warnings do not.
    #[inline]
    pub fn has_error(&self) -> bool {
        !matches!(self.verdict, Verdict::Unique | Verdict::Valid) || self.wrong_solution || self.wrong_grade
    }
}

/// The puzzle that another one repeats.
#[derive(Clone, Copy, Debug)]
pub struct Original<'a> {
    pub file: &'a str,
    pub line: u64,
    /// It is set if the line has other puzzles too.
    pub item: Option<u64>,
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
