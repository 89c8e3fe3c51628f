//! The reports that need every row, and so are fed as the run goes.

use std::io::{self, Write};

use super::csv::{self, Results};
use crate::job::{Draft, Problem, Repeat, Rows, Sink};
use crate::results::{Baseline, ShardLog};

pub struct Sinks<W> {
    pub results: Option<Results<W>>,
    pub baseline: Option<Baseline>,
    pub shard: Option<ShardLog>,
}

impl<W> Default for Sinks<W> {
    fn default() -> Self {
        Self { results: None, baseline: None, shard: None }
    }
}

impl<W: Write + Send + 'static> Sink for Sinks<W> {
    /// A shard's details depend on the rows before, so it drafts in order.
    fn wants_drafts(&self) -> bool {
        self.results.is_some() && self.shard.is_none()
    }

    fn draft(file: &str, rows: &impl Rows, draft: &mut Draft) {
        csv::draft(file, rows, 0, None, draft);
    }

    fn start_file(&mut self) {
        self.shard.iter_mut().for_each(ShardLog::start_file);
    }

    fn file_problem(&mut self, problem: &Problem) {
        self.shard.iter_mut().for_each(|shard| shard.file_problem(problem));
    }

    fn add_rows<'a>(
        &mut self,
        file: &str,
        rows: &impl Rows,
        draft: Option<&Draft>,
        repeats: impl Iterator<Item = Repeat<'a>> + Clone,
    ) -> io::Result<()> {
        if let Some(baseline) = &mut self.baseline {
            baseline.add_rows(file, rows, repeats.clone().map(|repeat| repeat.index));
        }
        let Some(results) = &mut self.results else { return Ok(()) };
        let mut repeats = repeats.peekable();
        draft.map_or(Ok(()), |draft| results.add(draft, &mut repeats))?;
        let mut details =
            self.shard.as_mut().map(|shard| |index, is_notable| shard.details(rows, index, is_notable));
        let (mut start, mut rest) = (draft.map_or(0, Draft::end), Draft::default());
        while start < rows.digest().lines.len() {
            csv::draft(file, rows, start, details.as_mut().map(|details| details as _), &mut rest);
            results.add(&rest, &mut repeats)?;
            start = rest.end();
        }
        Ok(())
    }
}
