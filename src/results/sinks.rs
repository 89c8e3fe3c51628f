//! The reports that need every row, joined into one sink for the pipeline.

use std::io;

use super::baseline::Baseline;
use super::shard::ShardRecorder;
use super::writer::{self, ResultsOutput, ResultsWriter};
use crate::outcome::Problem;
use crate::pipeline::{ClaimFindings, Draft, DraftSpace, Duplicate, Rows, Sink};

pub struct Sinks<W> {
    pub results: Option<ResultsWriter<W>>,
    pub baseline: Option<Baseline>,
    pub shard: Option<ShardRecorder>,
    pub space: Option<DraftSpace>,
}

impl<W> Default for Sinks<W> {
    fn default() -> Self {
        Self { results: None, baseline: None, shard: None, space: None }
    }
}

impl<W: ResultsOutput + Send + 'static> Sink for Sinks<W> {
    /// A shard's details depend on the rows before them, so its rows are formatted in order.
    fn wants_drafts(&self) -> bool {
        self.results.is_some() && self.shard.is_none()
    }

    fn draft(file: &str, rows: &impl Rows, draft: &mut Draft) {
        writer::draft(file, rows, 0, None, draft);
    }

    fn start_file(&mut self) {
        self.baseline.iter_mut().for_each(Baseline::start_file);
        self.shard.iter_mut().for_each(ShardRecorder::start_file);
    }

    fn file_problem(&mut self, problem: &Problem) {
        self.shard.iter_mut().for_each(|shard| shard.file_problem(problem));
    }

    fn add_claims(&mut self, found: &ClaimFindings) {
        self.baseline.iter_mut().for_each(|baseline| baseline.add_claims(found));
    }

    fn take_space(&mut self) -> Option<DraftSpace> {
        self.space.take()
    }

    fn old_faults(&self) -> &[usize] {
        self.baseline.as_ref().map_or(&[], |baseline| &baseline.old_faults)
    }

    fn add_rows(
        &mut self,
        file: &str,
        rows: &impl Rows,
        draft: Option<&Draft>,
        duplicates: &[Duplicate],
    ) -> io::Result<()> {
        if let Some(baseline) = &mut self.baseline {
            baseline.add_rows(file, rows, duplicates);
        }
        let Some(results) = &mut self.results else { return Ok(()) };
        if let Some(draft) = draft {
            self.space = results.keep_room(draft, duplicates)?;
            if self.space.is_none() {
                results.add(draft, duplicates)?;
            }
        }
        // Whatever the workers have not formatted is formatted here.
        let mut details = self.shard.as_mut().map(|shard| |row| shard.details(rows, row));
        let (mut start, mut rest) = (draft.map_or(0, Draft::end), Draft::default());
        while start < rows.summary().lines.len() {
            writer::draft(file, rows, start, details.as_mut().map(|details| details as _), &mut rest);
            results.add(&rest, duplicates)?;
            start = rest.end();
        }
        Ok(())
    }
}
