//! What can be said only at the end of a file, once its puzzles are counted.

use crate::assemble::{Assembler, Purpose};
use crate::note::{Note, Warning, WarningKind};
use crate::text::Plan;

const NO_PUZZLE: &str = "The file is empty, or holds no puzzle. Write one row a line or one puzzle a line; in JSON or XML, give each grid as one string.";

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
        let nothing = (out.target().purpose == Purpose::Puzzles).then(|| Note::at_line(1, NO_PUZZLE));
        let fault = out.nearest_miss.take().or(nothing).filter(|_| entries == 0 && stop.is_none());
        let batch = out.batch();
        stop.into_iter().for_each(|note| batch.push_stop(note));
        fault.into_iter().for_each(|note| batch.push_fault(note));
        batch.file_warnings.extend(self.warning.into_iter().chain(count.map(|declared| {
            let message = format!(
                "The file says it has {declared} puzzles, but it has {entries}. It may be cut short: copy it again, or correct the count."
            );
            WarningKind::CountMismatch.at(Note::at_line(1, message))
        })));
    }
}
