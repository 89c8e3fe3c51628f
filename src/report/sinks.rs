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

    fn draft(rows: &impl Rows, draft: &mut Draft) {
        csv::draft(rows, |_, _| None, draft);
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
        if let Some(draft) = draft {
            return results.add(file, draft, repeats);
        }
        let mut draft = Draft::default();
        let details = |index, is_notable| Some(self.shard.as_mut()?.details(rows, index, is_notable));
        csv::draft(rows, details, &mut draft);
        results.add(file, &draft, repeats)
    }
}
