//! Hands the records of a format to the pairing, and says what can be said only at the end of a file.

use std::sync::Arc;

use sudokud_faults::{FileFault, ReadingDoubt};

use crate::batch::Batch;
use crate::formats::Plan;
use crate::note::{Note, WarningKind};
use crate::pair::{Pairer, Pass};
use crate::record::{RecordKind, Records};
use crate::setup::{FileSetup, Purpose};

pub struct Parser {
    records: Records,
    pub pairer: Pairer,
    /// The entries of all earlier batches.
    pub entries: u64,
}

impl Parser {
    pub fn new(setup: &Arc<FileSetup>, pass: Pass, root: RecordKind) -> Self {
        Self {
            records: Records::new(setup.clone()),
            pairer: Pairer::new(setup.clone(), pass, root),
            entries: 0,
        }
    }

    pub fn setup(&self) -> &Arc<FileSetup> {
        &self.records.setup
    }

    pub fn may_go_on(&mut self) -> bool {
        self.records.may_go_on()
    }

    pub fn batch(&mut self) -> &mut Batch {
        self.pairer.batch()
    }

    /// Pairs the records that `format` writes.
    #[inline]
    pub fn read<T>(&mut self, format: impl FnOnce(&mut Records) -> T) -> T {
        let result = format(&mut self.records);
        self.records.drain(|part, range, texts| self.pairer.take(part, range, texts));
        result
    }

    pub fn take_batch(&mut self) -> Batch {
        let mut batch = std::mem::take(self.batch());
        batch.entries_before = self.entries;
        self.entries += batch.len() as u64;
        batch
    }

    /// `stop` says why the reading ended early. A file with no puzzle gets a fault, so that it cannot pass.
    pub fn end_file(&mut self, plan: Option<&Plan>, stop: Option<Note>) {
        let found = self.entries + self.batch().len() as u64;
        let stated =
            plan.and_then(|plan| plan.declared_count).filter(|&stated| stated != found && stop.is_none());
        let nothing =
            (self.setup().purpose == Purpose::Puzzles).then(|| Note::at_line(1, FileFault::NoPuzzle));
        let fault = self.pairer.nearest_miss.take().or(nothing).filter(|_| found == 0 && stop.is_none());
        let batch = self.batch();
        batch.states_count = plan.is_some_and(|plan| plan.declared_count.is_some());
        stop.into_iter().for_each(|note| batch.push_stop(note));
        fault.into_iter().for_each(|note| batch.push_fault(note));
        let wrong_count = |stated| {
            WarningKind::CountMismatch.at(Note::at_line(1, ReadingDoubt::WrongCount { stated, found }))
        };
        batch
            .file_warnings
            .extend(plan.and_then(|plan| plan.warning.clone()).into_iter().chain(stated.map(wrong_count)));
    }
}
