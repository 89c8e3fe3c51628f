//! The clean copy of a collection: what `export` makes of it, as one file that needs no other.

use std::fs::File;
use std::io;

use sudokud_read::ReadOptions;

use crate::config::Settings;
use crate::export::{
    BankFormat, ExportError, ExportFilter, ExportOptions, ExportWriter, Extension, Route, Sorted, Sorter,
};
use crate::input::Input;
use crate::outcome::Outcome;
use crate::pipeline::{self, PipelineOptions};
use crate::pool::PoolJob;

const LONGEST_EXTENSION: usize = 12;

/// What must be kept of a job for after its run.
pub struct CleanPlan {
    input: Input,
    read: ReadOptions,
    route: Route,
}

pub struct CleanFile<Output> {
    pub output: Output,
    pub extension: String,
    /// What differs from the input, apart from the records that are left out.
    pub remarks: Vec<String>,
}

/// How many puzzles the clean copy has. `None` if there is none, since the input is no collection, was not all
/// judged, or has no good puzzle.
pub fn good_puzzles(sorted: &Sorted, outcome: &Outcome) -> Option<u64> {
    let is_whole = outcome.files.first().is_some_and(|file| sorted.is_whole(0, file));
    Some(sorted.kept()).filter(|&kept| kept > 0 && outcome.counts.puzzles > 1 && is_whole)
}

impl CleanPlan {
    pub fn new(input: &Input, options: &PipelineOptions) -> Self {
        // With a map or cages beside it, a file is not whole by itself, so those are written into the copy.
        let own_format = Extension::of(&input.file.name).bank_format().filter(|&it| it != BankFormat::Book);
        let route = if input.maps.is_empty() {
            Route::Back
        } else {
            Route::Into(own_format.unwrap_or(BankFormat::Csv))
        };
        Self { input: input.for_rereading(), read: options.read.clone(), route }
    }

    pub fn sorter(&self, settings: &Settings, only_counts: bool) -> Sorter {
        let filter = ExportFilter { strict: settings.strict, ..ExportFilter::default() };
        let options =
            ExportOptions { filter, only_counts, spool: settings.outbox.clone(), ..ExportOptions::default() };
        Sorter::new(options, self.route)
    }

    pub fn write<Output: AsRef<File>>(
        self,
        sorted: &Sorted,
        outcome: &Outcome,
        job: &PoolJob,
        create: impl Fn() -> io::Result<Output>,
    ) -> Result<CleanFile<Output>, ExportError> {
        let own = Extension::of(&self.input.file.name);
        let read = ReadOptions { supervision: pipeline::supervision_of(job), ..self.read };
        let copy = ExportWriter { sorted, inputs: &[self.input], read }.write_own_copy(0, |_| create())?;
        let is_usable = (1..=LONGEST_EXTENSION).contains(&own.plain.len())
            && own.plain.bytes().all(|it| it.is_ascii_alphanumeric());
        let plain = match (self.route, outcome.files[0].format) {
            (Route::Into(BankFormat::Csv), _) => "csv".into(),
            _ if is_usable => own.plain,
            (Route::Back, Some(format)) if !format.is_text() => format.to_string(),
            _ => "txt".into(),
        };
        let extension = copy.converted_to.map_or(if own.is_gzip { plain + ".gz" } else { plain }, Into::into);
        let counts = copy.ledger.counts;
        let lost: Vec<_> = counts.not_carried.into_keys().collect();
        let lost = (!lost.is_empty()).then(|| format!("It lacks these fields: {}.", lost.join(", ")));
        Ok(CleanFile {
            output: copy.output,
            extension,
            remarks: counts.remarks.into_iter().chain(lost).collect(),
        })
    }
}
