//! The one row that stands for the rest of a file, when there was no time left to read it.

use std::borrow::Cow;

use crate::outcome::{LonePuzzle, NO_FACTS, Part, Problem, ProblemKind, Row, Verdict, messages};
use crate::pipeline::rows::{ChunkSummary, Detail, Rows};

/// The place of the last row that a file has given.
#[derive(Debug, Default)]
pub struct LastRead {
    /// It is 0 before the first row.
    pub line: u64,
    pub member: String,
    pub sheet: String,
    pub page: Option<u32>,
}

pub struct UnreadRest {
    pub problem: Problem,
    summary: ChunkSummary,
}

impl UnreadRest {
    /// `puzzles` is the number of those that were read.
    pub fn after(file: &str, last: &LastRead, puzzles: u64) -> Self {
        let (line, message) = (last.line + 1, messages::unread_rest(puzzles, last.line));
        let problem = Problem::new(file, Some(line), ProblemKind::Verdict(Verdict::Timeout), message)
            .in_part(Part { member: &last.member, sheet: &last.sheet, page: last.page });
        let mut summary = ChunkSummary {
            lines: vec![line],
            stated_solutions: vec![None],
            fingerprints: vec![None],
            rows_with_problems: vec![0],
            ..ChunkSummary::default()
        };
        summary.counts.add(Verdict::Timeout, false);
        Self { problem, summary }
    }
}

impl Rows for UnreadRest {
    fn summary(&self) -> &ChunkSummary {
        &self.summary
    }

    fn row(&self, _: usize) -> Row<'_> {
        Row {
            line: self.summary.lines[0],
            item: None,
            id: b"",
            verdict: Verdict::Timeout,
            puzzle: None,
            solution: None,
            wrong_solution: false,
            states_solution: None,
            grade: "",
            wrong_grade: false,
            facts: &NO_FACTS,
            text: "",
        }
    }

    fn part(&self, _: usize) -> Part<'_> {
        self.problem.place.part()
    }

    fn problems(&self, _: usize, _: Detail) -> Vec<Problem> {
        vec![self.problem.clone()]
    }

    fn message(&self, _: usize) -> Cow<'_, str> {
        self.problem.message.to_string().into()
    }

    fn lone_puzzle(&self, index: usize) -> LonePuzzle {
        LonePuzzle::from_row(&self.row(index))
    }
}
