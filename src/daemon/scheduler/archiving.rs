//! Decides when the inputs of a job that passed are moved to the archive.

use std::cmp::Reverse;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::state::{Attempt, JobStep, MAX_BACK_OFF, Scheduler};
use crate::config::AfterSuccess;
use crate::daemon::archive::{self, ArchiveEnd};
use crate::daemon::index::{FileRole, InboxPath, StampedFile};
use crate::daemon::mode::RunMode;
use crate::daemon::watcher::FileChange;

impl Scheduler {
    pub(super) fn consider_archiving(&mut self, key: Arc<InboxPath>) {
        let settings = self.settings.shared_for_folder(key.folder());
        if settings.after != AfterSuccess::Archive {
            return;
        }
        let now = self.clock.now();
        let files = self.files_of(&key);
        let unchanged_for = match self.mode {
            RunMode::Watch => self.last_change(&files).map(|changed| now.saturating_duration_since(changed)),
            // This run has only just seen the files, so it goes by their own times.
            RunMode::Once => files.iter().map(|file| file.stamp.age()).min(),
        };
        let left = settings.archive_after.saturating_sub(unchanged_for.unwrap_or_default());
        let has_map = files.len() > 1;
        let puzzles = || self.index.group(&key, FileRole::Puzzle);
        // Puzzles that share a map go one at a time. Otherwise each would leave the map for the other.
        let is_busy = self.paused
            || self.working.values().filter(|working| working.len.is_none()).count()
                > 2 * settings.workers + 4
            || self.is_active(&key)
            || has_map && puzzles().any(|(other, _)| self.is_active(other));
        let attempt = Attempt { memory: 0, ..Attempt::first(key.clone(), now) };
        let place = (!is_busy && left.is_zero()).then(|| self.place_for(&attempt)).flatten();
        let job = match (place, self.mode) {
            (Some(job), _) => job,
            (None, RunMode::Once) if !left.is_zero() => return,
            (None, RunMode::Once) => return self.wait(&key, now + Duration::from_millis(10)),
            (None, RunMode::Watch) => {
                return self.timers.push(Reverse((now + left.max(Duration::from_millis(50)), key)));
            }
        };
        // The map stays while another puzzle uses it.
        let (maps_stay, writers) = (puzzles().nth(1).is_some(), self.writers.clone());
        self.launch(&attempt, job, None, move |job| {
            JobStep::Archived(archive::archive(&settings, &files, maps_stay, &writers, job), files)
        });
    }

    pub(super) fn archived(
        &mut self,
        key: &Arc<InboxPath>,
        result: io::Result<ArchiveEnd>,
        files: &[StampedFile],
    ) {
        let input = key.to_text();
        if !matches!(result, Ok(ArchiveEnd::Moved | ArchiveEnd::Changed)) {
            self.timers.push(Reverse((self.clock.now() + MAX_BACK_OFF, key.clone())));
        }
        match result {
            Err(error) => {
                let message =
                    format!("cannot move inputs to the archive: {error}; will keep trying for {input}");
                self.archive_fault.add(key, message);
            }
            Ok(ArchiveEnd::Moved) => {
                tracing::debug!(input, "archived");
                if self.archive_fault.remove(key) {
                    tracing::info!("can move inputs to the archive again");
                }
            }
            Ok(ArchiveEnd::Changed) => _ = self.observe(&key.path(), FileChange::Written),
            Ok(ArchiveEnd::UnknownFolder) => {}
        }
        files.iter().for_each(|file| _ = self.observe(&file.key.path(), FileChange::Other));
    }
}
