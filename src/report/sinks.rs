//! The reports that need every row, and so are fed as the run goes.

use std::io::{self, Write};

use super::csv::Results;
use crate::job::{Origin, Row, Sink};

pub struct Sinks<W> {
    pub results: Option<Results<W>>,
}

impl<W> Default for Sinks<W> {
    fn default() -> Self {
        Self { results: None }
    }
}

impl<W: Write + Send + 'static> Sink for Sinks<W> {
    fn is_active(&self) -> bool {
        self.results.is_some()
    }

    fn start_file(&mut self, name: &str) {
        if let Some(results) = &mut self.results {
            results.start_file(name);
        }
    }

    #[inline]
    fn row(&mut self, row: &Row, duplicate_of: Option<Origin>, message: &str) -> io::Result<()> {
        self.results.as_mut().map_or(Ok(()), |results| results.row(row, duplicate_of, message))
    }
}
