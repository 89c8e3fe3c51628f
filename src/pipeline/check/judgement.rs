//! Makes a row of an entry: what the solver said of it, and what may stand in the way of that verdict.

use sudokud_core::Answer;
use sudokud_core::grid::{self, PuzzleRef};
use sudokud_read::{Entry, EntryBody, ReadPuzzle, StatedGrade, is_same_grade};

use super::proof::Proof;
use crate::outcome::{Facts, Row, Verdict};
use crate::pipeline::options::{Goal, PipelineOptions};
use crate::pipeline::rows::CatalogueLookup;

/// A puzzle that reached the solver, and what the solver said.
#[derive(Clone, Copy)]
pub struct Searched<'a> {
    pub puzzle: PuzzleRef<'a>,
    pub answer: Answer<'a>,
}

pub struct Judgement<'a> {
    pub entry: Entry<'a>,
    pub item: u64,
    pub grade: Option<&'a StatedGrade>,
    pub states_solution: Option<bool>,
    pub searched: Option<Searched<'a>>,
    pub facts: &'a Facts,
    /// `None` if nothing in its chunk was left unread.
    pub proof: Option<&'a Proof>,
    pub lookup: Option<&'a CatalogueLookup>,
}

impl<'a> Judgement<'a> {
    #[inline(always)]
    fn verdict(&self, options: &PipelineOptions) -> Verdict {
        match self.searched.map(|searched| searched.answer) {
            _ if self.proof.is_some_and(|proof| proof.unverified.is_some()) && !options.accept_unverified => {
                Verdict::Unverified
            }
            Some(Answer::Unique(_) | Answer::Multiple { .. })
                if self.lookup == Some(&CatalogueLookup::OutOfTime) =>
            {
                Verdict::Timeout
            }
            Some(Answer::Unique(_)) => Verdict::Unique,
            Some(Answer::Multiple { .. }) => Verdict::Multiple,
            Some(Answer::Unsolvable) => Verdict::Unsolvable,
            Some(Answer::Invalid) => Verdict::Invalid,
            Some(Answer::Timeout) => Verdict::Timeout,
            Some(Answer::NotSearched) => Verdict::Valid,
            None if matches!(self.entry.body, EntryBody::OutOfTime) => Verdict::Timeout,
            None => Verdict::Malformed,
        }
    }

    #[inline(always)]
    pub fn row(&self, options: &PipelineOptions) -> Row<'a> {
        let (entry, searched, verdict) = (&self.entry, self.searched, self.verdict(options));
        let wrong_solution = match (entry.body, searched) {
            // Givens that clash have no solution, so a stated one is not a second fault.
            _ if options.goal == Goal::Validate
                || matches!(verdict, Verdict::Invalid | Verdict::Unverified) =>
            {
                false
            }
            (
                EntryBody::Puzzle(ReadPuzzle { stated: Some(stated), .. }),
                Some(Searched { puzzle, answer }),
            ) => answer.solution() != Some(stated) && !grid::is_solution(puzzle, stated),
            _ => false,
        };
        let text = match entry.body {
            EntryBody::Malformed(faults) => faults.text(),
            _ => "",
        };
        let is_wrong = |stated: &StatedGrade| {
            let is_its_band =
                || self.facts.band.as_ref().is_some_and(|band| is_same_grade(band, &stated.text));
            options.bands.is_house && self.facts.rating.is_some() && !is_its_band()
        };
        Row {
            line: entry.line,
            item: Some(self.item),
            id: entry.id,
            verdict,
            puzzle: searched.map(|searched| searched.puzzle),
            solution: searched.and_then(|searched| searched.answer.solution()),
            wrong_solution,
            states_solution: self.states_solution,
            grade: self.grade.map_or("", |grade| &grade.text),
            wrong_grade: self.grade.is_some_and(is_wrong),
            facts: self.facts,
            text,
        }
    }

    /// Whether any of the entry's warnings is still to be shown.
    pub fn has_warning(&self) -> bool {
        self.entry
            .warnings
            .iter()
            .enumerate()
            .any(|(at, warning)| self.proof.is_none_or(|it| it.keeps(at, warning)))
    }
}
