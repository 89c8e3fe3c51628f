//! The end of the pipeline, for reports that need every row and so cannot wait for the outcome.

use std::fs::File;
use std::io;
use std::sync::Arc;

use super::claims::ClaimFindings;
use super::rows::Rows;
use crate::outcome::{Original, Problem};

/// Sees every row of a run, in input order.
pub trait Sink: Send + 'static {
    /// Whether the workers should call [`Sink::draft`].
    fn wants_drafts(&self) -> bool {
        false
    }
    /// Formats rows ahead of time. It runs on the workers, side by side and in any order.
    fn draft(_file: &str, _rows: &impl Rows, _draft: &mut Draft) {}
    fn start_file(&mut self);
    /// Takes a problem of the current file as a whole.
    fn file_problem(&mut self, problem: &Problem);
    /// Takes the warnings about the current file's rows that only its end has shown.
    fn add_claims(&mut self, _found: &ClaimFindings) {}
    fn add_rows(
        &mut self,
        file: &str,
        rows: &impl Rows,
        draft: Option<&Draft>,
        duplicates: &[Duplicate],
    ) -> io::Result<()>;
    /// Where the last draft is still to be written, if the sink has only kept room for it.
    fn take_space(&mut self) -> Option<DraftSpace> {
        None
    }
    /// The indexes, in order, of those rows that were last added whose faults a baseline has too.
    fn old_faults(&self) -> &[usize] {
        &[]
    }
}

/// Two sinks of one run. Only the first has drafts and a baseline.
pub struct SinkPair<First, Second>(pub First, pub Second);

impl<First: Sink, Second: Sink> Sink for SinkPair<First, Second> {
    fn wants_drafts(&self) -> bool {
        self.0.wants_drafts()
    }

    fn draft(file: &str, rows: &impl Rows, draft: &mut Draft) {
        First::draft(file, rows, draft)
    }

    fn start_file(&mut self) {
        self.0.start_file();
        self.1.start_file();
    }

    fn file_problem(&mut self, problem: &Problem) {
        self.0.file_problem(problem);
        self.1.file_problem(problem);
    }

    fn add_rows(
        &mut self,
        file: &str,
        rows: &impl Rows,
        draft: Option<&Draft>,
        duplicates: &[Duplicate],
    ) -> io::Result<()> {
        self.0.add_rows(file, rows, draft, duplicates)?;
        self.1.add_rows(file, rows, None, duplicates)
    }

    fn add_claims(&mut self, found: &ClaimFindings) {
        self.0.add_claims(found);
    }

    fn take_space(&mut self) -> Option<DraftSpace> {
        self.0.take_space()
    }

    fn old_faults(&self) -> &[usize] {
        self.0.old_faults()
    }
}

/// The place in a file that is kept for a draft. A worker fills it while the tally goes on.
pub struct DraftSpace {
    pub file: Arc<File>,
    pub offset: u64,
}

/// A row that repeats an earlier one.
#[derive(Clone, Copy, Debug)]
pub struct Duplicate<'a> {
    /// The row's index in its chunk.
    pub index: usize,
    pub original: Original<'a>,
}

/// Some rows of a chunk as text. It has a gap in each row for the place of its first occurrence,
/// which is known only after all earlier rows have been seen.
#[derive(Debug, Default)]
pub struct Draft {
    /// The index of its first row.
    pub start: usize,
    pub text: Vec<u8>,
    /// For each row, the offset of its gap in `text`.
    pub gaps: Vec<usize>,
}

impl Draft {
    /// The index of the first row after it.
    pub fn end(&self) -> usize {
        self.start + self.gaps.len()
    }
}
