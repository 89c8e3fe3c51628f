//! Starts one job on the pool.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::state::{Attempt, JobEvent, JobStep, Scheduler, WorkingJob};
use crate::config::Settings;
use crate::daemon::clean_request::CleanRequest;
use crate::daemon::index::{FileRole, InboxPath, JobState, StampedFile};
use crate::daemon::mode::RunMode;
use crate::daemon::task::{Task, TaskEnd};
use crate::pool::{JobRequest, PoolJob};
use crate::store::{Folder, outbox};

impl Scheduler {
    /// A job's input, and then its maps.
    pub(super) fn files_of(&self, key: &Arc<InboxPath>) -> Vec<StampedFile> {
        let maps = self.index.group(key, FileRole::Map).filter(|_| key.role == FileRole::Puzzle);
        let files = self.index.get(key).map(|entry| (key, entry)).into_iter().chain(maps);
        files.map(|(key, entry)| StampedFile { key: key.clone(), stamp: entry.stamp }).collect()
    }

    /// When any of these files was last seen to change.
    pub(super) fn last_change(&self, files: &[StampedFile]) -> Option<Instant> {
        files.iter().filter_map(|file| self.index.get(&file.key)).map(|entry| entry.unchanged_since).max()
    }

    /// A queue may hold a job that has changed since. One whose last run has not ended yet is queued again
    /// when that does.
    pub(super) fn is_startable(&self, key: &InboxPath) -> bool {
        self.index.get(key).is_some_and(|entry| entry.state == JobState::Queued) && !self.is_active(key)
    }

    /// A place in the pool, unless there is not the memory for it.
    pub(super) fn place_for(&self, attempt: &Attempt) -> Option<PoolJob> {
        let Attempt { key, arrived, used, memory } = attempt;
        let memory = self.pool.largest_job().min(*memory);
        PoolJob::new(&self.pool, &JobRequest { folder: key.folder(), arrived: *arrived, used: *used, memory })
    }

    /// Starts a job, or sets it aside until its catalogue is loaded. Returns false if there is not the memory for it.
    pub(super) fn start(&mut self, attempt: &Attempt) -> bool {
        let key = &attempt.key;
        let (Some(entry), Some(job)) = (self.index.get(key), self.place_for(attempt)) else { return false };
        let settings = self.settings.shared_for_folder(key.folder());
        let input = StampedFile { key: key.clone(), stamp: entry.stamp };
        if key.role == FileRole::Map && self.index.group(key, FileRole::Puzzle).next().is_some() {
            self.launch(attempt, job, None, move |_| JobStep::Cleared(remove_reports(&settings, &input.key)));
        } else {
            let has_catalogue = !settings.against.is_empty();
            let catalogue =
                has_catalogue.then(|| self.catalogues.for_job(&settings, attempt.arrived)).flatten();
            if has_catalogue && catalogue.is_none() {
                self.awaiting_catalogue.push(attempt.clone());
                return true;
            }
            let files = self.files_of(key);
            let unchanged_since = self.last_change(&files).unwrap_or(entry.unchanged_since);
            let task = Task {
                maps: files.into_iter().skip(1).collect(),
                grace_ends: unchanged_since
                    + if self.mode == RunMode::Once { Duration::ZERO } else { settings.grace },
                catalogue,
                arrived: attempt.arrived,
                changed: unchanged_since,
                was_renamed: entry.is_complete,
                writers: self.writers.clone(),
                may_retry: entry.may_retry,
                may_wait: self.mode == RunMode::Watch,
                crash_guard: self.crash_guard.clone(),
                clock: self.clock.clone(),
                settings,
                input,
            };
            self.launch(attempt, job, Some(task.input.stamp.len), move |job| JobStep::Worked(task.run(job)));
        }
        self.index.update(key, |entry| entry.state = JobState::Running);
        true
    }

    /// `None` if the input's catalogue cannot be used now.
    pub fn clean_request(&self, input: &Path) -> Option<CleanRequest> {
        let (folder, arrived) = (input.parent()?, self.clock.now());
        let settings = self.settings.shared_for_folder(folder);
        let catalogue = match settings.against.is_empty() {
            true => None,
            false => Some(self.catalogues.for_job(&settings, arrived)?.result.clone().ok()?),
        };
        let job = PoolJob::new(&self.pool, &JobRequest { folder, arrived, used: Duration::ZERO, memory: 0 })?;
        Some(CleanRequest { job, settings, catalogue })
    }

    /// Runs `work` on the pool. `len` is the size of the file that it checks, if it checks one.
    pub(super) fn launch(
        &mut self,
        attempt: &Attempt,
        job: PoolJob,
        len: Option<u64>,
        work: impl FnOnce(&PoolJob) -> JobStep + Send + 'static,
    ) {
        let (key, results) = (attempt.key.clone(), self.results.clone());
        job.spawn(move |job| {
            let panicked = |_| {
                JobStep::Worked(TaskEnd::CannotWrite(io::Error::other(
                    "the daemon failed while it made the reports",
                )))
            };
            let step = catch_unwind(AssertUnwindSafe(|| work(job))).unwrap_or_else(panicked);
            let _ = results.send(JobEvent::Step(key, step));
        });
        let (arrived, started) = (attempt.arrived, self.clock.now());
        self.working
            .insert(attempt.key.clone(), WorkingJob { job, len, arrived, started, is_making_room: false });
    }
}

/// Removes the reports of a map that had no puzzle, and now has one.
fn remove_reports(settings: &Settings, key: &InboxPath) -> io::Result<()> {
    Folder::open(&settings.outbox, key.folder())
        .map_or(Ok(()), |folder| outbox::remove_reports(&folder, &key.name))
}
