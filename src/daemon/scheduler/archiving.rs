//! Decides when the inputs of a job that passed are moved to the archive.

use std::cmp::Reverse;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::state::{JobStep, MAX_BACK_OFF, Phase, Scheduler};
use crate::config::AfterSuccess;
use crate::daemon::archive;
use crate::daemon::index::{FileRole, InboxPath, StampedFile};
use crate::daemon::mode::RunMode;
use crate::daemon::watcher::FileChange;

impl Scheduler {
    pub(super) fn consider_archiving(&mut self, key: Arc<InboxPath>) {
        if self.settings.after != AfterSuccess::Archive {
            return;
        }
        let now = Instant::now();
        let mut files = self.files_of(&key);
        let unchanged_for = match self.mode {
            RunMode::Watch => self.last_change(&files).map(|changed| changed.elapsed()),
            // This run has only just seen the files, so it goes by their own times.
            RunMode::Once => files.iter().map(|file| file.stamp.age()).min(),
        };
        let left = self.settings.archive_after.saturating_sub(unchanged_for.unwrap_or_default());
        let has_map = files.len() > 1;
        let puzzles = || self.index.group(&key, FileRole::Puzzle);
        // Puzzles that share a map go one at a time. Otherwise each would leave the map for the other.
        let is_busy = self.paused
            || self.working > 2 * self.settings.workers + 4
            || self.active.contains_key(&key)
            || has_map && puzzles().any(|(other, _)| self.active.contains_key(other));
        match self.mode {
            RunMode::Once if !left.is_zero() => return,
            RunMode::Once if is_busy => return self.wait(&key, now + Duration::from_millis(10)),
            _ if is_busy || !left.is_zero() => {
                return self.timers.push(Reverse((now + left.max(Duration::from_millis(50)), key)));
            }
            _ => {}
        }
        // The map stays while another puzzle uses it.
        files.truncate(if puzzles().nth(1).is_some() { 1 } else { 2 });
        let settings = self.settings.clone();
        self.launch(&key, 0, Arc::default(), Phase::Archiving, move |permit| {
            let result = permit.release_during(|| archive::archive(&settings, &files));
            JobStep::Archived(result, files)
        });
    }

    pub(super) fn archived(&mut self, key: &Arc<InboxPath>, result: io::Result<()>, files: &[StampedFile]) {
        if result.is_err() {
            self.timers.push(Reverse((Instant::now() + MAX_BACK_OFF, key.clone())));
        } else {
            tracing::debug!(input = key.to_text(), "archived");
        }
        self.archive_fault.note(result.err());
        files.iter().for_each(|file| _ = self.observe(&file.key.path(), FileChange::Other));
    }
}
