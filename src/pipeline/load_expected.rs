//! Reads the puzzles of `--expect` through the pipeline. One that cannot be read could not be missed, so it is an error.

use std::io;
use std::sync::Arc;

use sudokud_read::{GradeReader, ReadOptions};

use super::duplicates::DuplicateMode;
use super::expected::{ExpectedPuzzles, LISTED_PUZZLE_BYTES, ListedPuzzle, list_rows};
use super::options::{Goal, PipelineOptions};
use super::rows::{Detail, Rows};
use super::run::{RunError, run};
use super::sink::{Draft, Duplicate, Sink};
use crate::input::Input;
use crate::outcome::{Problem, Severity};
use crate::pool::{JobMemory, PoolJob};

/// Captions are searched for no more of the bank's grades than this.
const MOST_GRADES: usize = 30;

#[derive(Debug, thiserror::Error)]
pub enum ExpectedError {
    #[error("The expected puzzles cannot be used. {0}")]
    Unreadable(String),
    #[error("The expected puzzles cannot be loaded. {0}")]
    Run(#[from] RunError),
}

struct ExpectedLister {
    puzzles: Vec<ListedPuzzle>,
    memory: JobMemory,
    error: Option<Problem>,
}

impl Sink for ExpectedLister {
    fn start_file(&mut self) {}

    fn file_problem(&mut self, problem: &Problem) {
        if problem.severity == Severity::Error {
            self.error.get_or_insert_with(|| problem.clone());
        }
    }

    fn add_rows(
        &mut self,
        file: &str,
        rows: &impl Rows,
        _: Option<&Draft>,
        _: &[Duplicate],
    ) -> io::Result<()> {
        let unread =
            rows.summary().rows_with_problems.iter().find(|&&index| rows.row(index).puzzle.is_none());
        self.error = self.error.take().or_else(|| rows.problems(*unread?, Detail::Brief).into_iter().next());
        self.puzzles.extend(list_rows(0, file, rows));
        self.memory.set(self.puzzles.len() as u64 * LISTED_PUZZLE_BYTES);
        Ok(())
    }
}

/// Returns `options` with those puzzles in them. `name` is the path that the user gave for the `inputs`.
pub fn load_expected(
    job: &PoolJob,
    name: String,
    inputs: Vec<Input>,
    mut options: PipelineOptions,
) -> Result<PipelineOptions, ExpectedError> {
    let own_options = PipelineOptions {
        goal: Goal::Validate,
        read: ReadOptions { format: None, ..options.read.clone() },
        duplicates: DuplicateMode::None,
        ..options.for_reading_only()
    };
    let (_, ExpectedLister { puzzles, error, .. }) = run(
        job,
        inputs,
        own_options,
        ExpectedLister { puzzles: Vec::new(), memory: job.memory(), error: None },
    )?;
    if let Some(problem) = error {
        return Err(ExpectedError::Unreadable(format!("{}: {}", problem.place, problem.message)));
    } else if puzzles.is_empty() {
        return Err(ExpectedError::Unreadable(format!("{name} has no puzzle.")));
    }
    let mut grades: GradeReader = options.read.grades.as_deref().cloned().unwrap_or_default();
    for grade in puzzles.iter().map(|it| it.grade.as_str()).filter(|grade| !grade.is_empty()) {
        if grades.known.len() < MOST_GRADES && !grades.known.iter().any(|known| known == grade) {
            grades.known.push(grade.into());
        }
    }
    options.read.grades = Some(grades.into());
    Ok(PipelineOptions { expected: Some(Arc::new(ExpectedPuzzles { name, puzzles })), ..options })
}
