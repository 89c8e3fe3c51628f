//! Takes in how a job ended, and decides what happens to it next.

use std::cmp::Reverse;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::state::{ActiveJob, JobEvent, JobStep, LARGE, MAX_BACK_OFF, Phase, Scheduler, WaitingJob};
use crate::daemon::index::{InboxPath, JobState};
use crate::daemon::mode::RunMode;
use crate::daemon::status::{self, RecentFailure};
use crate::daemon::summary::Grade;
use crate::daemon::task::TaskEnd;
use crate::daemon::watcher::FileChange;

const RECENT_FAILURES: usize = 10;

impl Scheduler {
    pub fn finish(&mut self, JobEvent { key, step }: JobEvent) {
        let Some(job) = self.active.remove(&key) else { return };
        if job.phase != Phase::Publishing {
            self.working -= 1;
            self.working_large -= usize::from(job.len >= LARGE);
        }
        let state = self.index.get(&key).map(|entry| entry.state);
        if let JobStep::Published(Ok(()), summary) = &step {
            self.write_fault.note(None);
            summary.log(&key.to_text());
            self.history.add(key.path(), summary);
        }
        match step {
            JobStep::Archived(result, files) => self.archived(&key, result, &files),
            // Something changed meanwhile, and the job is already set to run again.
            _ if state != Some(JobState::Running) => {}
            JobStep::Worked(TaskEnd::Staged(staged, summary)) => {
                self.active.insert(key.clone(), ActiveJob { phase: Phase::Publishing, ..job });
                let results = self.results.clone();
                return self.publisher.publish(staged, move |result| {
                    drop(results.send(JobEvent { key, step: JobStep::Published(result, summary) }))
                });
            }
            JobStep::Worked(TaskEnd::Current(summary)) | JobStep::Published(Ok(()), summary) => {
                self.complete(&key, summary.grade, summary.first_problem)
            }
            JobStep::Cleared(Ok(())) => self.complete(&key, Grade::MapInUse, None),
            JobStep::Worked(TaskEnd::TooEarly(until)) => self.wait(&key, until),
            JobStep::Worked(TaskEnd::MustRunAlone) => {
                self.index.update(&key, |entry| entry.state = JobState::Queued);
                return self.waiting_to_run_alone.push_back(WaitingJob { key, since: Instant::now() });
            }
            JobStep::Worked(TaskEnd::Outdated) => {
                self.wait(&key, Instant::now() + self.settings.settle.max(Duration::from_millis(20)));
                self.files_of(&key)
                    .iter()
                    .for_each(|file| _ = self.observe(&file.key.path(), FileChange::Other));
            }
            JobStep::Worked(TaskEnd::CannotWrite(error))
            | JobStep::Published(Err(error), _)
            | JobStep::Cleared(Err(error)) => self.back_off(&key, error, job.started),
        }
        if self.index.get(&key).is_some_and(|entry| entry.state == JobState::Queued) {
            self.enqueue(key);
        }
    }

    fn back_off(&mut self, key: &Arc<InboxPath>, error: io::Error, started: Instant) {
        let message = format!("Its reports cannot be written: {error}.");
        if self.mode == RunMode::Once {
            tracing::error!(input = key.to_text(), "cannot write to the outbox: {error}");
            return self.complete(key, Grade::Failed, Some(message));
        }
        self.write_fault.note(Some(error));
        let mut failures = 0;
        self.index.update(key, |entry| {
            (failures, entry.failed_writes) = (entry.failed_writes, entry.failed_writes.saturating_add(1))
        });
        // A long job waits at least as long as it ran, so that retries cannot take up a whole worker.
        let pause =
            (Duration::from_millis(250) * (1 << failures.min(8))).min(MAX_BACK_OFF).max(started.elapsed());
        self.wait(key, Instant::now() + pause);
    }

    fn complete(&mut self, key: &Arc<InboxPath>, grade: Grade, problem: Option<String>) {
        let now = Instant::now();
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
        match grade {
            Grade::Unreadable => self.timers.push(Reverse((now + self.settings.scan_interval, key.clone()))),
            Grade::Clean => self.consider_archiving(key.clone()),
            _ => {}
        }
    }
}
