//! What can be said only at the end of a file, once its puzzles are counted.

use sudokud_faults::{FileFault, ReadingDoubt};

use crate::assemble::Assembler;
use crate::note::{Note, Warning, WarningKind};
use crate::setup::Purpose;
use crate::text::Plan;

#[derive(Debug, Default)]
pub struct Ending {
    /// The entries of all earlier batches.
    pub entries: u64,
    /// Why the reading ended early, if it did.
    pub stop: Option<Note>,
    declared_count: Option<u64>,
    warning: Option<Warning>,
}

impl Ending {
    pub fn of(plan: &Plan) -> Self {
        Self { entries: 0, stop: None, declared_count: plan.declared_count, warning: plan.warning.clone() }
    }

    /// A file with no puzzle gets a fault, so that it cannot pass.
    pub fn write(self, stop: Option<Note>, out: &mut Assembler) {
        let stop = stop.or(self.stop);
        let entries = self.entries + out.batch().len() as u64;
        let count = self.declared_count.filter(|&declared| declared != entries && stop.is_none());
        let nothing =
            (out.setup().purpose == Purpose::Puzzles).then(|| Note::at_line(1, FileFault::NoPuzzle));
        let fault = out.nearest_miss.take().or(nothing).filter(|_| entries == 0 && stop.is_none());
        let batch = out.batch();
        stop.into_iter().for_each(|note| batch.push_stop(note));
        fault.into_iter().for_each(|note| batch.push_fault(note));
        batch.file_warnings.extend(self.warning.into_iter().chain(count.map(|declared| {
            let doubt = ReadingDoubt::WrongCount { stated: declared, found: entries };
            WarningKind::CountMismatch.at(Note::at_line(1, doubt))
        })));
    }
}
