//! Consecutive rows that were read back from a results file, as the tally takes them.

use std::borrow::Cow;

use sudokud_core::grid::{self, Alphabet};
use sudokud_read::WarningKind;

use super::reader::StoredRow;
use super::shard::RowDetails;
use crate::outcome::{LonePuzzle, Part, Problem, ProblemGrid, ProblemKind, Row, Severity, Verdict};
use crate::pipeline::{
    Catalogue, ChunkSummary, Detail, DuplicateMode, RowToIdentify, Rows, identify, look_up,
};

pub const CHUNK_ROWS: u64 = 4096;

#[derive(Default)]
pub struct StoredChunk {
    pub rows: Vec<StoredRow>,
    /// One for each row.
    details: Vec<RowDetails>,
    pub summary: ChunkSummary,
}

impl StoredChunk {
    pub fn identify(&mut self, mode: DuplicateMode, catalogue: Option<&Catalogue>) {
        let row_at = |index: usize| {
            let Row { id, puzzle, solution, verdict, .. } = self.rows[index].row();
            let has_unread_rules = || {
                self.details[index]
                    .problems
                    .iter()
                    .any(|it| it.kind == ProblemKind::Reading(WarningKind::PossibleVariant))
            };
            let is_known =
                verdict == Verdict::Unique || verdict != Verdict::Unverified && !has_unread_rules();
            RowToIdentify {
                id,
                puzzle: puzzle.filter(|_| is_known),
                solution: solution.filter(|_| verdict == Verdict::Unique),
            }
        };
        identify(&mut self.summary, mode, row_at, || true);
        catalogue.iter().for_each(|it| look_up(&mut self.summary, mode, it, row_at, || true));
    }

    fn alphabet(&self, index: usize) -> Alphabet {
        let size = self.row(index).puzzle.map_or(0, |puzzle| puzzle.size());
        let symbol = self.details[index].last_symbol.as_deref();
        symbol.and_then(|symbol| Alphabet::with_last_symbol(symbol, size)).unwrap_or(Alphabet::PLAIN)
    }

    pub fn push(&mut self, mut stored: StoredRow) {
        let text = Some(&stored.details).filter(|text| !text.is_empty());
        let mut details: RowDetails =
            text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
        stored.id = details.id.take().unwrap_or(stored.id);
        let (row, summary) = (stored.row(), &mut self.summary);
        row.count_in(&mut summary.counts);
        summary.lines.push(row.line);
        summary.stated_solutions.push(row.states_solution);
        summary.has_rated_grades |= !row.grade.is_empty();
        summary.has_parts |= stored.part() != Part::default();
        summary.rows_with_problems.extend((!details.problems.is_empty()).then_some(self.rows.len()));
        summary.warned |= details.problems.iter().any(|problem| problem.severity == Severity::Warning);
        if let Some(puzzle) = row.puzzle {
            summary.census.add(puzzle, row.facts);
            summary.rules |= puzzle.layout.rule_kinds();
        }
        self.rows.push(stored);
        self.details.push(details);
    }
}

impl Rows for StoredChunk {
    fn summary(&self) -> &ChunkSummary {
        &self.summary
    }

    fn row(&self, index: usize) -> Row<'_> {
        self.rows[index].row()
    }

    fn part(&self, index: usize) -> Part<'_> {
        self.rows[index].part()
    }

    fn problems(&self, index: usize, detail: Detail) -> Vec<Problem> {
        let details = &self.details[index];
        let mut problems = if detail == Detail::Full { &details.in_full } else { &details.problems }.clone();
        // The grid to draw is not stored with a problem, because the row has it.
        for problem in &mut problems {
            let is_unverified =
                matches!(problem.kind, ProblemKind::Reading(_)) && problem.severity == Severity::Error;
            if is_unverified
                || problem.kind == ProblemKind::WrongSolution
                || matches!(problem.kind, ProblemKind::Verdict(verdict) if verdict != Verdict::Malformed)
            {
                problem.grid =
                    self.row(index).puzzle.map(|puzzle| ProblemGrid::new(puzzle, self.alphabet(index), None));
            }
        }
        problems
    }

    fn message(&self, index: usize) -> Cow<'_, str> {
        self.rows[index].message.as_str().into()
    }

    fn lone_puzzle(&self, index: usize) -> LonePuzzle {
        let second_solution = self.details[index].second_solution.as_deref().and_then(grid::from_line);
        LonePuzzle {
            second_solution,
            alphabet: self.alphabet(index),
            ..LonePuzzle::from_row(&self.row(index))
        }
    }
}
