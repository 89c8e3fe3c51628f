//! Reads a catalogue through the pipeline.
//!
//! What is missing from a catalogue would let a copy pass. So a file that cannot be read, has no puzzle, or
//! ends in a damaged one, as a cut file does, is an error. Other damaged entries get a note in every report.

use std::io;

use sudokud_read::ReadOptions;

use super::duplicates::{DuplicateMode, Place};
use super::matching::{Catalogue, CatalogueEntry, Places};
use super::options::{Goal, PipelineOptions};
use super::rows::{Detail, Rows};
use super::run::{RunError, run};
use super::sink::{Draft, Duplicate, Sink};
use crate::input::Input;
use crate::outcome::{Problem, Severity, Verdict};
use crate::pool::{JobMemory, PoolJob};
use crate::spell::counted;

#[derive(Debug, thiserror::Error)]
pub enum CatalogueError {
    #[error("The catalogue cannot be used. {0}")]
    Unreadable(String),
    #[error("The catalogue cannot be loaded. {0}")]
    Run(#[from] RunError),
}

struct CatalogueBuilder {
    places: Places,
    entries: Vec<CatalogueEntry>,
    name_bytes: u64,
    memory: JobMemory,
    /// The entries that cannot be compared with, and the place of the first.
    unused: u64,
    first_unused: Option<String>,
    /// What is wrong with the last entry of the current file.
    last_fault: Option<Problem>,
    error: Option<Problem>,
}

impl Sink for CatalogueBuilder {
    fn start_file(&mut self) {
        self.error = self.error.take().or(self.last_fault.take());
    }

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
        duplicates: &[Duplicate],
    ) -> io::Result<()> {
        let (summary, mut duplicates) = (rows.summary(), duplicates.iter().peekable());
        let chunk = self.places.add(file, rows);
        for index in 0..summary.lines.len() {
            let place = Place::new(chunk, index as u64);
            let is_first = duplicates.next_if(|duplicate| duplicate.index == index).is_none();
            let fingerprint = summary.fingerprints[index].filter(|_| is_first);
            self.entries.extend(fingerprint.map(|fingerprint| CatalogueEntry { fingerprint, place }));
        }
        self.name_bytes += summary.names.bytes();
        self.memory.set(size_of_val(&self.entries[..]) as u64);

        let fault = |index: usize| rows.problems(index, Detail::Brief).into_iter().next();
        for &index in &summary.rows_with_problems {
            if summary.fingerprints[index].is_none() || rows.row(index).verdict == Verdict::Timeout {
                self.unused += 1;
                self.first_unused =
                    self.first_unused.take().or_else(|| Some(fault(index)?.place.to_string()));
            }
        }
        if let Some(last) = summary.lines.len().checked_sub(1) {
            self.last_fault = rows.row(last).puzzle.is_none().then(|| fault(last)).flatten();
        }
        Ok(())
    }
}

/// `options` are those of the runs that will use it.
pub fn load_catalogue(
    job: &PoolJob,
    inputs: Vec<Input>,
    options: &PipelineOptions,
) -> Result<Catalogue, CatalogueError> {
    let mode = options.catalogue_matches;
    if mode == DuplicateMode::None {
        let message = "With duplicates set to none, no puzzle could match it. Choose another kind, or leave out against.";
        return Err(CatalogueError::Unreadable(message.into()));
    }
    let options = PipelineOptions {
        goal: if mode == DuplicateMode::Solution { Goal::Check } else { Goal::Validate },
        read: ReadOptions {
            format: None,
            size: None,
            grades: None,
            found_fields: Default::default(),
            ..options.read.clone()
        },
        duplicates: mode,
        ..options.for_reading_only()
    };
    let builder = CatalogueBuilder {
        places: Places::default(),
        entries: Vec::new(),
        name_bytes: 0,
        memory: job.memory(),
        unused: 0,
        first_unused: None,
        last_fault: None,
        error: None,
    };
    let (_, built) = run(job, inputs, options, builder)?;
    if let Some(problem) = built.error.or(built.last_fault) {
        return Err(CatalogueError::Unreadable(format!("{}: {}", problem.place, problem.message)));
    }
    let note = built.first_unused.map(|first| {
        format!(
            "The catalogue has {} that nothing could be compared with, the first at {first}.",
            counted(built.unused, "damaged puzzle")
        )
    });
    Ok(Catalogue::new(mode, built.places, built.entries, built.name_bytes, note))
}
