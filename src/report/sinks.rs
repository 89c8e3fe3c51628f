//! The reports that need every row, and so are fed as the run goes.

use std::io::{self, Write};

use super::csv::Results;
use crate::job::{Origin, Problem, Row, Rows, Sink};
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
    fn is_active(&self) -> bool {
        self.results.is_some() || self.baseline.is_some()
    }

    fn start_file(&mut self, name: &str) {
        self.results.iter_mut().for_each(|results| results.start_file(name));
        self.baseline.iter_mut().for_each(|baseline| baseline.start_file(name));
        self.shard.iter_mut().for_each(ShardLog::start_file);
    }

    fn file_problem(&mut self, problem: &Problem) {
        self.shard.iter_mut().for_each(|shard| shard.file_problem(problem));
    }

    #[inline]
    fn look_at(&mut self, rows: &dyn Rows, index: usize, is_notable: bool) {
        self.shard.iter_mut().for_each(|shard| shard.look_at(rows, index, is_notable));
    }

    #[inline]
    fn row(&mut self, row: &Row, duplicate_of: Option<Origin>, message: &str) -> io::Result<()> {
        self.baseline.iter_mut().for_each(|baseline| baseline.row(row, duplicate_of.is_some(), message));
        let details = self.shard.as_ref().map_or("", ShardLog::details);
        self.results.as_mut().map_or(Ok(()), |results| results.row(row, duplicate_of, message, details))
    }
}
