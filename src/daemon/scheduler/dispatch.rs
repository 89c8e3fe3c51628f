//! Queues jobs, and starts them on the pool.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::state::{ActiveJob, JobEvent, JobStep, LARGE, Phase, QueueKind, Scheduler, WaitingJob};
use crate::config::Settings;
use crate::daemon::index::{FileRole, InboxPath, JobState, StampedFile};
use crate::daemon::mode::RunMode;
use crate::daemon::task::{Task, TaskEnd};
use crate::pipeline::{Progress, WorkerPermit};
use crate::store::{Folder, outbox};

/// This bounds the staged reports that wait for a sync.
const MAX_ACTIVE: usize = 1024;
/// A job that must run alone waits this long for the others to finish. After that, no other starts.
const MAX_WAIT_TO_RUN_ALONE: Duration = Duration::from_secs(30);

impl Scheduler {
    pub(super) fn enqueue(&mut self, key: Arc<InboxPath>) {
        let Some(entry) = self.index.get(&key) else { return };
        let queue = match entry.stamp.len {
            LARGE.. => QueueKind::Large,
            _ if entry.unchanged_since <= self.backlog_until => QueueKind::Backlog,
            _ => QueueKind::Dropped,
        };
        self.index.update(&key, |entry| entry.state = JobState::Queued);
        self.queues[queue as usize].push_back(key);
    }

    pub(super) fn dispatch(&mut self) {
        let workers = self.settings.workers;
        let is_overdue = |job: &WaitingJob| job.since.elapsed() > MAX_WAIT_TO_RUN_ALONE;
        if self.working == 1 && self.active.values().any(|job| job.phase == Phase::WorkingAlone) {
            return;
        }
        // More jobs are started than there are workers, so that the pool stays busy until the next call.
        while self.working < 3 * workers + 8
            && self.active.len() < MAX_ACTIVE
            && !self.waiting_to_run_alone.front().is_some_and(is_overdue)
        {
            let has_room =
                |queue: &QueueKind| *queue != QueueKind::Large || self.working_large < workers.max(2);
            let queues: Vec<_> = [QueueKind::Dropped, QueueKind::Large, QueueKind::Backlog]
                .into_iter()
                .filter(has_room)
                .collect();
            let Some(key) = queues.into_iter().find_map(|queue| self.queues[queue as usize].pop_front())
            else {
                break;
            };
            self.start(key, Phase::Working);
        }
        while self.working == 0
            && let Some(WaitingJob { key, .. }) = self.waiting_to_run_alone.pop_front()
        {
            self.start(key, Phase::WorkingAlone);
        }
    }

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

    fn start(&mut self, key: Arc<InboxPath>, phase: Phase) {
        // If its last run has not ended yet, it is queued again when that does.
        let Some(entry) = self
            .index
            .get(&key)
            .filter(|entry| entry.state == JobState::Queued && !self.active.contains_key(&key))
        else {
            return;
        };
        let (settings, progress) = (self.settings.clone(), Arc::<Progress>::default());
        let input = StampedFile { key: key.clone(), stamp: entry.stamp };
        if key.role == FileRole::Map && self.index.group(&key, FileRole::Puzzle).next().is_some() {
            self.launch(&key, 0, progress, phase, move |_| {
                JobStep::Cleared(remove_reports(&settings, &input.key))
            });
        } else {
            let files = self.files_of(&key);
            let unchanged_since = self.last_change(&files).unwrap_or(entry.unchanged_since);
            let task = Task {
                maps: files.into_iter().skip(1).collect(),
                grace_ends: unchanged_since
                    + if self.mode == RunMode::Once { Duration::ZERO } else { settings.grace },
                may_retry: entry.may_retry,
                is_alone: phase == Phase::WorkingAlone,
                crash_guard: self.crash_guard.clone(),
                progress: progress.clone(),
                settings,
                input,
            };
            self.launch(&key, task.input.stamp.len, progress, phase, move |permit| {
                JobStep::Worked(task.run(permit))
            });
        }
        self.index.update(&key, |entry| entry.state = JobState::Running);
    }

    /// Runs `work` on the pool. `len` is the size of the file that it reads.
    pub(super) fn launch(
        &mut self,
        key: &Arc<InboxPath>,
        len: u64,
        progress: Arc<Progress>,
        phase: Phase,
        work: impl FnOnce(&WorkerPermit) -> JobStep + Send + 'static,
    ) {
        self.active.insert(key.clone(), ActiveJob { progress, len, started: Instant::now(), phase });
        self.working += 1;
        self.working_large += usize::from(len >= LARGE);
        let (key, results) = (key.clone(), self.results.clone());
        self.pool.spawn(move |permit| {
            let panicked = |_| {
                JobStep::Worked(TaskEnd::CannotWrite(io::Error::other(
                    "the daemon failed while it made the reports",
                )))
            };
            let step = catch_unwind(AssertUnwindSafe(|| work(permit))).unwrap_or_else(panicked);
            let _ = results.send(JobEvent { key, step });
        });
    }
}

/// Removes the reports of a map that had no puzzle, and now has one.
fn remove_reports(settings: &Settings, key: &InboxPath) -> io::Result<()> {
    Folder::open(&settings.outbox, key.folder())
        .map_or(Ok(()), |folder| outbox::remove_reports(&folder, &key.name))
}
