//! Takes in how a job ended, and decides what happens to it next.

use std::cmp::Reverse;
use std::io;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::state::{Attempt, JobEvent, JobStep, MAX_BACK_OFF, Scheduler, WorkingJob};
use crate::daemon::crash_guard::Suspicion;
use crate::daemon::handle::OutboxChange;
use crate::daemon::index::{InboxPath, JobState, StampedFile};
use crate::daemon::mode::RunMode;
use crate::daemon::status::{self, RecentFailure};
use crate::daemon::summary::{Grade, JobSummary};
use crate::daemon::task::{NewReport, TaskEnd};
use crate::daemon::watcher::FileChange;
use crate::store::NotOurs;

const RECENT_FAILURES: usize = 10;
/// A file that has been open and unchanged for this long is named by `status`.
const LONG_OPEN: Duration = Duration::from_secs(1);

impl Scheduler {
    pub fn finish(&mut self, event: JobEvent) {
        match event {
            JobEvent::Step(key, step) => self.finish_step(key, step),
            JobEvent::Rechecked(files, summaries) => self.finish_recheck(&files, summaries),
        }
    }

    fn finish_step(&mut self, key: Arc<InboxPath>, step: JobStep) {
        let working = self.working.remove(&key);
        self.publishing.remove(&key);
        let is_ahead = self.ahead.contains_key(&key);
        let took = working
            .as_ref()
            .map_or(Duration::ZERO, |it| self.clock.now().saturating_duration_since(it.started));
        // If something has changed meanwhile, the job is already set to run again.
        let is_current = self.index.get(&key).is_some_and(|entry| entry.state == JobState::Running);
        if !matches!(step, JobStep::Worked(TaskEnd::BeingWritten(_) | TaskEnd::Outdated | TaskEnd::Stopped)) {
            self.open_fault.remove(&key);
        }
        match step {
            JobStep::Archived(result, files) => self.archived(&key, result, &files),
            JobStep::Published(Ok(()), report) => {
                let NewReport { summary, hook, .. } = *report;
                summary.log(&key.to_text());
                self.history.add(&summary);
                let (failed, has_multiple) = (summary.grade.is_failure(), summary.counts.multiple > 0);
                self.announce(OutboxChange::Published {
                    input: key.path(),
                    failed,
                    has_multiple,
                    at: SystemTime::now(),
                });
                hook.into_iter().for_each(|hook| self.hooks.start(hook, &self.settings));
                if is_current {
                    self.complete_with(&key, summary);
                }
            }
            JobStep::Published(Err(error), report) => {
                if is_current {
                    self.back_off(&key, error, report.summary.took);
                }
                report.abandon();
            }
            JobStep::Worked(TaskEnd::Staged(_, report)) if !is_current => report.abandon(),
            _ if !is_current => {}
            JobStep::Worked(TaskEnd::Staged(staged, mut report)) => {
                self.publishing.insert(key.clone());
                let (publisher, results) =
                    (if is_ahead { &self.quick_publisher } else { &self.publisher }, self.results.clone());
                return publisher.publish(staged, move |result| {
                    let finish = |folder| report.receipt?.finish(folder, &key.name);
                    report.summary.receipt = result.as_ref().ok().and_then(finish);
                    drop(results.send(JobEvent::Step(key, JobStep::Published(result.map(drop), report))))
                });
            }
            JobStep::Worked(TaskEnd::Current(summary)) => self.complete_with(&key, *summary),
            JobStep::Worked(TaskEnd::BeingWritten(file)) => self.wait_for_writer(&key, &file),
            JobStep::Cleared(Ok(())) => {
                self.announce(OutboxChange::Removed { input: key.path() });
                self.complete(&key, Grade::MapInUse, None)
            }
            JobStep::Worked(TaskEnd::TooEarly(until)) => self.wait(&key, until),
            JobStep::Worked(TaskEnd::Suspected(Suspicion { deaths, waits_until })) => {
                let (input, wait) =
                    (key.to_text(), waits_until.saturating_duration_since(self.clock.now()).as_secs() + 1);
                let message = format!(
                    "the daemon has died {deaths} times while it ran {input}, so that waits for {wait} s"
                );
                self.crash_fault.add(&key, message);
                self.wait(&key, waits_until);
            }
            JobStep::Worked(TaskEnd::Stopped) if let Some(WorkingJob { job, arrived, .. }) = working => {
                self.index.update(&key, |entry| entry.state = JobState::Queued);
                self.ahead.remove(&key);
                // A job that grows would otherwise be refused again at its very next step.
                let memory = job.memory_needed() + job.refused_memory().map_or(0, |needed| needed / 8);
                self.put_back.insert(Attempt { used: job.used(), memory, arrived, key });
                return;
            }
            JobStep::Worked(TaskEnd::Outdated | TaskEnd::Stopped) => {
                let settle = self.settings.for_folder(key.folder()).settle;
                self.wait(&key, self.clock.now() + settle.max(Duration::from_millis(20)));
                self.files_of(&key)
                    .iter()
                    .for_each(|file| _ = self.observe(&file.key.path(), FileChange::Other));
            }
            JobStep::Worked(TaskEnd::CannotWrite(error)) | JobStep::Cleared(Err(error)) => {
                self.back_off(&key, error, took)
            }
        }
        self.ahead.remove(&key);
        if self.index.get(&key).is_some_and(|entry| entry.state == JobState::Queued) {
            self.enqueue(vec![key]);
        }
    }

    /// Whatever has happened to a file meanwhile has changed its state, and then its summary does not count.
    fn finish_recheck(&mut self, files: &[StampedFile], summaries: Vec<Option<JobSummary>>) {
        self.running_rechecks -= 1;
        let mut summaries = summaries.into_iter();
        for file in files {
            let summary = summaries.next().flatten();
            match (self.index.change_state(file, JobState::Rechecking, JobState::Queued), summary) {
                (true, Some(summary)) => self.complete_with(&file.key, summary),
                (true, None) => self.reschedule(&file.key),
                (false, _) => {}
            }
        }
    }

    fn announce(&self, change: OutboxChange) {
        self.follower.as_ref().map(|follower| follower.send(change));
    }

    fn wait_for_writer(&mut self, key: &Arc<InboxPath>, file: &InboxPath) {
        let (now, name) = (self.clock.now(), file.to_text());
        let message = format!(
            "{name} is still open for writing, or is a database with a live journal, and is not checked until it is closed; if no program has it, save or touch it again, or open and close a database once with sqlite3"
        );
        if self.mode == RunMode::Once {
            tracing::warn!(input = key.to_text(), "{}", crate::spell::printable(&message));
            return self.complete(key, Grade::Failed, Some(message));
        }
        let unchanged_for = self.index.get(file).map_or(Duration::ZERO, |entry| now - entry.unchanged_since);
        if unchanged_for >= LONG_OPEN {
            self.open_fault.add(key, message);
        }
        self.wait(key, now + (unchanged_for / 10).clamp(Duration::from_millis(100), LONG_OPEN));
    }

    fn back_off(&mut self, key: &Arc<InboxPath>, error: io::Error, took: Duration) {
        let message = format!("Its reports cannot be written: {error}.");
        if self.mode == RunMode::Once {
            tracing::error!(input = key.to_text(), "cannot write to the outbox: {error}");
            return self.complete(key, Grade::Failed, Some(message));
        }
        let input = key.to_text();
        let fault = if NotOurs::is(&error) { &mut self.name_fault } else { &mut self.write_fault };
        fault.add(key, format!("cannot write to the outbox: {error}; will keep trying for {input}"));
        let mut failures = 0;
        self.index.update(key, |entry| {
            (failures, entry.failed_writes) = (entry.failed_writes, entry.failed_writes.saturating_add(1))
        });
        // A long job waits at least as long as it ran, so that retries cannot take up a whole worker.
        let pause = (Duration::from_millis(250) * (1 << failures.min(8))).min(MAX_BACK_OFF).max(took);
        self.wait(key, self.clock.now() + pause);
    }

    fn complete_with(&mut self, key: &Arc<InboxPath>, summary: JobSummary) {
        if summary.grade == Grade::Unreadable {
            // The tries of a long job must not take up a whole worker.
            let pause = self.settings.scan_interval.max(4 * summary.took);
            self.timers.push(Reverse((self.clock.now() + pause, key.clone())));
        }
        self.complete(key, summary.grade, summary.first_problem);
        self.index.update(key, |entry| entry.receipt = summary.receipt);
        self.has_new_receipts |= summary.receipt.is_some();
    }

    fn complete(&mut self, key: &Arc<InboxPath>, grade: Grade, problem: Option<String>) {
        let now = self.clock.now();
        self.crash_fault.remove(key);
        self.name_fault.remove(key);
        if self.write_fault.remove(key) {
            tracing::info!("can write to the outbox again");
        }
        self.index.update(key, |entry| {
            (entry.state, entry.done_at, entry.may_retry, entry.failed_writes) =
                (JobState::Done(grade), now, false, 0)
        });
        let input = key.to_text();
        let is_known =
            |failure: &RecentFailure| failure.input == input && Some(&failure.message) == problem.as_ref();
        if !self.recent_failures.iter().any(is_known) {
            self.recent_failures.retain(|failure| failure.input != input);
            if grade.is_failure() {
                self.recent_failures.push_front(RecentFailure {
                    input,
                    at: status::now(),
                    message: problem.unwrap_or_default(),
                });
                self.recent_failures.truncate(RECENT_FAILURES);
            }
        }
        if grade == Grade::Clean {
            self.consider_archiving(key.clone());
        }
    }
}
