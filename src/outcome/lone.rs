//! A puzzle that is the only one of its run. Reports show it in full, with its grids.

use std::sync::Arc;

use sudokud_core::grid::{Alphabet, Layout, PuzzleRef};
use sudokud_core::solve::trace::TraceStep;
use sudokud_core::{Candidates, Explanation, Grid};
use sudokud_read::PhotoGrid;

use super::facts::Facts;
use super::row::Row;
use super::verdict::Verdict;

#[derive(Clone, Debug)]
pub struct LonePuzzle {
    pub verdict: Verdict,
    /// `None` if it could not be read.
    pub layout: Option<Layout>,
    pub givens: Vec<u8>,
    pub solution: Option<Vec<u8>>,
    pub second_solution: Option<Vec<u8>>,
    pub alphabet: Alphabet,
    pub facts: Facts,
    pub photo: Option<Arc<PhotoGrid>>,
    /// The search that `DEBUG` shows.
    pub trace: Option<Vec<TraceStep>>,
    /// These two are found only if they are asked for, and if it has a solution.
    pub solution_list: Option<SolutionList>,
    pub candidates: Option<Candidates>,
}

#[derive(Clone, Debug)]
pub struct SolutionList {
    pub solutions: Vec<Grid>,
    pub has_more: bool,
}

impl LonePuzzle {
    /// As much of it as its row holds.
    pub fn from_row(row: &Row) -> Self {
        Self {
            verdict: row.verdict,
            layout: row.puzzle.map(|puzzle| puzzle.layout.clone()),
            givens: row.puzzle.map(|puzzle| puzzle.givens.to_vec()).unwrap_or_default(),
            solution: row.solution.map(<[u8]>::to_vec),
            second_solution: None,
            alphabet: Alphabet::PLAIN,
            facts: row.facts.clone(),
            photo: None,
            trace: None,
            solution_list: None,
            candidates: None,
        }
    }

    /// How its highest digit was written, unless that is as reports write it. It tells the whole alphabet.
    pub fn last_symbol(&self) -> Option<String> {
        let size = self.givens.len().isqrt() as u8;
        Some(self.alphabet.spell(size)).filter(|symbol| *symbol != Alphabet::PLAIN.spell(size))
    }

    pub fn puzzle(&self) -> Option<PuzzleRef<'_>> {
        Some(PuzzleRef { givens: &self.givens, layout: self.layout.as_ref()? })
    }
}

/// A collection of up to this many puzzles has its solutions drawn.
pub const MAX_DRAWN: usize = 24;
/// A book may have this many, since its grids were read from pictures, and someone may want to look them over.
pub const MAX_DRAWN_OF_BOOK: usize = 1200;

/// A puzzle of such a small collection.
#[derive(Clone, Debug)]
pub struct DrawnPuzzle {
    /// Its file's position in the outcome.
    pub file: usize,
    pub page: Option<u32>,
    pub line: u64,
    pub id: String,
    pub puzzle: LonePuzzle,
}

/// What came of asking for the steps that a player could take.
#[derive(Clone, Debug)]
pub enum Steps {
    Found(Explanation),
    /// The run is not of one puzzle with exactly one solution.
    NotApplicable,
    /// It has a rule that the techniques do not know.
    HasOtherRules,
    OutOfTime,
}
