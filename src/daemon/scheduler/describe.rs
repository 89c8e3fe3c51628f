//! Tells `status` and the web server what the scheduler is doing. Nothing here changes it.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::faults::LastingFault;
use super::state::{Scheduler, WorkingJob};
use crate::daemon::handle::{KnownJob, UnfinishedJob};
use crate::daemon::index::{FileRole, InboxPath, IndexEntry, JobState};
use crate::daemon::status::{RunningJob, StatusSnapshot};

impl Scheduler {
    pub fn known_job(&self, path: &Path) -> KnownJob {
        let Some(key) = InboxPath::of(path).and_then(|key| self.index.shared(&key)) else {
            return KnownJob::Unknown;
        };
        match self.index.get(&key).map(|entry| entry.state) {
            Some(JobState::Done(_)) => KnownJob::Finished(self.files_of(&key)),
            _ => KnownJob::Unfinished,
        }
    }

    /// A map that has a puzzle is left out, since it will get no report.
    pub fn unfinished_jobs(&self) -> Vec<UnfinishedJob> {
        let entries = self.index.iter().filter(|(_, entry)| !matches!(entry.state, JobState::Done(_)));
        let is_job = |key: &InboxPath| {
            key.role == FileRole::Puzzle || self.index.group(key, FileRole::Puzzle).next().is_none()
        };
        let job = |(key, entry): (&Arc<InboxPath>, &IndexEntry)| UnfinishedJob {
            input: key.clone(),
            rechecks_file_of: entry.may_retry.then(|| entry.stamp.changed_at()),
        };
        entries.take(self.index.unfinished()).filter(|(key, _)| is_job(key)).map(job).collect()
    }

    /// Whether it cannot write, archive, or use a catalogue.
    pub fn has_fault(&self) -> bool {
        self.write_fault.warning().is_some()
            || self.archive_fault.warning().is_some()
            || self.catalogues.has_fault()
    }

    pub fn describe(&self, snapshot: &mut StatusSnapshot) {
        let describe = |(key, working): (&Arc<InboxPath>, &WorkingJob)| {
            let (progress, len) = (working.job.progress(), working.len?);
            Some(RunningJob {
                input: key.to_text(),
                puzzles: progress.puzzles.load(Relaxed),
                percent: (progress.done_of(len) * 100 / len.max(1)) as u8,
                book: progress.book(),
                seconds: self.clock.now().saturating_duration_since(working.started).as_secs(),
            })
        };
        snapshot.running = self.working.iter().filter_map(describe).collect();
        snapshot.running.sort_by(|a, b| a.input.cmp(&b.input));
        snapshot.workers = self.settings.workers;
        snapshot.queued = self.index.unfinished().saturating_sub(snapshot.running.len());
        snapshot.next = self.ready.some().chain(&self.put_back).take(10).map(|it| it.key.to_text()).collect();
        snapshot.done = self.index.len() - self.index.unfinished();
        snapshot.failed = self.index.failed();
        snapshot.recent_failures = self.recent_failures.iter().cloned().collect();
        let faults =
            [&self.write_fault, &self.archive_fault, &self.crash_fault, &self.name_fault, &self.open_fault];
        snapshot.warnings.extend(
            faults
                .into_iter()
                .filter_map(LastingFault::warning)
                .chain(self.hooks.warnings())
                .chain(self.catalogues.warnings()),
        );
    }
}
