//! Has the reports that a scan finds compared with their files, many in one job.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::state::{Attempt, JobEvent, Scheduler};
use crate::daemon::current::Recheck;
use crate::daemon::index::{FileRole, IndexEntry, JobState, StampedFile};
use crate::daemon::receipts::Receipts;
use crate::daemon::scan::ScannedFile;
use crate::daemon::summary::Grade;

/// A job takes a few milliseconds for so many files, of up to this size.
const FILES_PER_JOB: usize = 128;
const MAX_BYTES: u64 = 64 << 10;

impl Scheduler {
    /// Whether a file that is new to the index is likely to be finished, and is soon compared with its report.
    pub(super) fn may_recheck(&self, ScannedFile { key, stamp, has_report }: &ScannedFile) -> bool {
        *has_report
            && key.role == FileRole::Puzzle
            && stamp.len <= MAX_BYTES
            && !self.is_active(key)
            && self.index.group(key, FileRole::Map).next().is_none()
    }

    pub(super) fn add_recheck(&mut self, ScannedFile { key, stamp, .. }: ScannedFile) {
        let file = StampedFile { key: Arc::new(key), stamp };
        let entry = IndexEntry { state: JobState::Rechecking, ..IndexEntry::new(stamp, self.clock.now()) };
        self.index.insert(file.key.clone(), entry);
        match self.rechecks.back_mut() {
            Some(files) if files.len() < FILES_PER_JOB && files[0].key.folder() == file.key.folder() => {
                files.push(file)
            }
            _ => self.rechecks.push_back(vec![file]),
        }
    }

    /// The old ones stay until all have been looked at.
    pub fn save_receipts(&mut self) {
        if self.rechecks.is_empty()
            && self.running_rechecks == 0
            && std::mem::take(&mut self.has_new_receipts)
        {
            let done = self.index.iter().filter(|(_, entry)| entry.state == JobState::Done(Grade::Clean));
            if let Err(error) =
                Receipts::save(&self.settings.outbox, done.filter_map(|(_, entry)| entry.receipt))
            {
                tracing::debug!(%error, "cannot save the receipts");
            }
        }
    }

    /// Returns whether some must wait.
    pub(super) fn start_rechecks(&mut self) -> bool {
        // One more than the workers keeps them all busy.
        while self.running_rechecks <= self.settings.workers
            && let Some(key) = self.rechecks.front().map(|files| files[0].key.clone())
            && let Some(job) = self.place_for(&Attempt::first(key.clone(), self.clock.now()))
            && let Some(files) = self.rechecks.pop_front()
        {
            let found = self.index.get(&key).map_or(self.clock.now(), |entry| entry.unchanged_since);
            let settings = self.settings.shared_for_folder(key.folder());
            let (writers, receipts) = (self.writers.clone(), self.old_receipts.clone());
            let (recheck, results) =
                (Recheck { files, settings, writers, receipts, found }, self.results.clone());
            self.running_rechecks += 1;
            job.spawn(move |job| {
                let summaries =
                    catch_unwind(AssertUnwindSafe(|| recheck.run(job))).ok().flatten().unwrap_or_default();
                let _ = results.send(JobEvent::Rechecked(recheck.files, summaries));
            });
        }
        !self.rechecks.is_empty()
    }
}
