//! Starts jobs, and takes in how they ended.

use std::cmp::Reverse;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Flight, Phase, Scheduler};
use crate::config::After;
use crate::daemon::events::Change;
use crate::daemon::index::{Grade, Key, Role, State};
use crate::daemon::status::{self, Failure};
use crate::daemon::task::{self, Ending, Seen, Summary, Task};
use crate::daemon::{Mode, archive, logging};
use crate::job::{Progress, Turn};

/// Files over this size may run for long, so they get only some of the slots.
const LARGE: u64 = 16 << 10;
/// Bounds the staged reports that wait for a sync.
const MAX_FLIGHTS: usize = 1024;
/// A suspect waits this long for a quiet moment, and then makes one.
const SOLITARY_PATIENCE: Duration = Duration::from_secs(30);
const MAX_BACK_OFF: Duration = Duration::from_secs(8);
const RECENT_FAILURES: usize = 10;

/// The queues, in the order in which they are served.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Dropped,
    Large,
    /// Found at start or rechecked after a reload: most are already done.
    Backlog,
}

pub struct Finished {
    key: Arc<Key>,
    step: Step,
}

enum Step {
    Worked(Ending),
    Published(io::Result<()>, Summary),
    Cleared(io::Result<()>),
    Archived(io::Result<()>, Vec<Seen>),
}

impl Scheduler {
    pub(super) fn enqueue(&mut self, key: Arc<Key>) {
        let Some(entry) = self.index.get(&key) else { return };
        let lane = match entry.stamp.len {
            LARGE.. => Lane::Large,
            _ if entry.still_since <= self.backlog_until => Lane::Backlog,
            _ => Lane::Dropped,
        };
        self.index.update(&key, |entry| entry.state = State::Queued);
        self.queues[lane as usize].push_back(key);
    }

    pub(super) fn dispatch(&mut self) {
        let workers = self.settings.workers;
        let is_overdue = |(since, _): &(Instant, Arc<Key>)| since.elapsed() > SOLITARY_PATIENCE;
        if self.working == 1 && self.flights.values().any(|flight| flight.phase == Phase::WorkingAlone) {
            return;
        }
        // A few more jobs than workers keep the pool busy between this loop's turns.
        while self.working < 3 * workers + 8
            && self.flights.len() < MAX_FLIGHTS
            && !self.solitary.front().is_some_and(is_overdue)
        {
            let has_room = |lane: &Lane| *lane != Lane::Large || self.working_large < workers.max(2);
            let lanes: Vec<_> =
                [Lane::Dropped, Lane::Large, Lane::Backlog].into_iter().filter(has_room).collect();
            let Some(key) = lanes.into_iter().find_map(|lane| self.queues[lane as usize].pop_front()) else {
                break;
            };
            self.start(key, Phase::Working);
        }
        while self.working == 0
            && let Some((_, key)) = self.solitary.pop_front()
        {
            self.start(key, Phase::WorkingAlone);
        }
    }

    fn files_of(&self, key: &Arc<Key>) -> Vec<(Seen, Instant)> {
        let maps = self.index.group(key, Role::Map).filter(|_| key.role == Role::Puzzle);
        let files = self.index.get(key).map(|entry| (key, entry)).into_iter().chain(maps);
        files.map(|(key, entry)| (Seen { key: key.clone(), stamp: entry.stamp }, entry.still_since)).collect()
    }

    fn start(&mut self, key: Arc<Key>, phase: Phase) {
        // If its last run is still winding down, the end of that queues it again.
        let Some(entry) = self
            .index
            .get(&key)
            .filter(|entry| entry.state == State::Queued && !self.flights.contains_key(&key))
        else {
            return;
        };
        let (settings, progress) = (self.settings.clone(), Arc::<Progress>::default());
        let input = Seen { key: key.clone(), stamp: entry.stamp };
        if key.role == Role::Map && self.index.group(&key, Role::Puzzle).next().is_some() {
            self.launch(&key, 0, progress, phase, move |_| {
                Step::Cleared(task::clear_reports(&settings, &input.key))
            });
        } else {
            let files = self.files_of(&key);
            let still_since = files.iter().map(|(_, since)| *since).max().unwrap_or(entry.still_since);
            let task = Task {
                maps: files.into_iter().skip(1).map(|(seen, _)| seen).collect(),
                grace_ends: still_since
                    + if self.mode == Mode::Once { Duration::ZERO } else { settings.grace },
                may_retry: entry.may_retry,
                is_alone: phase == Phase::WorkingAlone,
                suspects: self.suspects.clone(),
                progress: progress.clone(),
                settings,
                input,
            };
            self.launch(&key, task.input.stamp.len, progress, phase, move |turn| {
                Step::Worked(task.run(turn))
            });
        }
        self.index.update(&key, |entry| entry.state = State::Running);
    }

    fn launch(
        &mut self,
        key: &Arc<Key>,
        len: u64,
        progress: Arc<Progress>,
        phase: Phase,
        work: impl FnOnce(&Turn) -> Step + Send + 'static,
    ) {
        self.flights.insert(key.clone(), Flight { progress, len, started: Instant::now(), phase });
        self.working += 1;
        self.working_large += usize::from(len >= LARGE);
        let (key, results) = (key.clone(), self.results.clone());
        self.pool.spawn(move |turn| {
            let panicked = |_| {
                Step::Worked(Ending::CannotWrite(io::Error::other(
                    "the daemon failed while it made the reports",
                )))
            };
            let step = catch_unwind(AssertUnwindSafe(|| work(turn))).unwrap_or_else(panicked);
            let _ = results.send(Finished { key, step });
        });
    }

    pub fn finish(&mut self, Finished { key, step }: Finished) {
        let Some(flight) = self.flights.remove(&key) else { return };
        if flight.phase != Phase::Publishing {
            self.working -= 1;
            self.working_large -= usize::from(flight.len >= LARGE);
        }
        let state = self.index.get(&key).map(|entry| entry.state);
        if let Step::Published(Ok(()), summary) = &step {
            Self::note_fault(&mut self.write_fault, "write to the outbox", None);
            logging::job(&key.display(), summary);
            self.history.add(key.path(), summary);
        }
        match step {
            Step::Archived(result, files) => self.archived(&key, result, &files),
            // Something changed meanwhile, and the job is already set to run again.
            _ if state != Some(State::Running) => {}
            Step::Worked(Ending::Staged(staged, summary)) => {
                self.flights.insert(key.clone(), Flight { phase: Phase::Publishing, ..flight });
                let results = self.results.clone();
                return self.publisher.publish(staged, move |result| {
                    drop(results.send(Finished { key, step: Step::Published(result, summary) }))
                });
            }
            Step::Worked(Ending::Current(summary)) | Step::Published(Ok(()), summary) => {
                self.complete(&key, summary.grade, summary.first_problem)
            }
            Step::Cleared(Ok(())) => self.complete(&key, Grade::MapInUse, None),
            Step::Worked(Ending::TooEarly(until)) => self.wait(&key, until),
            Step::Worked(Ending::MustRunAlone) => {
                self.index.update(&key, |entry| entry.state = State::Queued);
                return self.solitary.push_back((Instant::now(), key));
            }
            Step::Worked(Ending::Outdated) => {
                self.wait(&key, Instant::now() + self.settings.settle.max(Duration::from_millis(20)));
                self.files_of(&key)
                    .iter()
                    .for_each(|(seen, _)| _ = self.observe(&seen.key.path(), Change::Other));
            }
            Step::Worked(Ending::CannotWrite(error))
            | Step::Published(Err(error), _)
            | Step::Cleared(Err(error)) => self.back_off(&key, error, flight.started),
        }
        if self.index.get(&key).is_some_and(|entry| entry.state == State::Queued) {
            self.enqueue(key);
        }
    }

    fn back_off(&mut self, key: &Arc<Key>, error: io::Error, started: Instant) {
        let message = format!("Its reports cannot be written: {error}.");
        if self.mode == Mode::Once {
            tracing::error!(input = key.display(), "cannot write to the outbox: {error}");
            return self.complete(key, Grade::Failed, Some(message));
        }
        Self::note_fault(&mut self.write_fault, "write to the outbox", Some(error));
        let mut failures = 0;
        self.index.update(key, |entry| {
            (failures, entry.failed_writes) = (entry.failed_writes, entry.failed_writes.saturating_add(1))
        });
        // A long job that fails at its end rests as long as it ran.
        let pause =
            (Duration::from_millis(250) * (1 << failures.min(8))).min(MAX_BACK_OFF).max(started.elapsed());
        self.wait(key, Instant::now() + pause);
    }

    fn complete(&mut self, key: &Arc<Key>, grade: Grade, problem: Option<String>) {
        let now = Instant::now();
        self.index.update(key, |entry| {
            (entry.state, entry.done_at, entry.may_retry, entry.failed_writes) =
                (State::Done(grade), now, false, 0)
        });
        let input = key.display();
        let is_known =
            |failure: &Failure| failure.input == input && Some(&failure.message) == problem.as_ref();
        if !self.recent_failures.iter().any(is_known) {
            self.recent_failures.retain(|failure| failure.input != input);
            if matches!(grade, Grade::Failed | Grade::Unreadable) {
                self.recent_failures.push_front(Failure {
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

    pub(super) fn consider_archiving(&mut self, key: Arc<Key>) {
        if self.settings.after != After::Archive {
            return;
        }
        let now = Instant::now();
        let mut files = self.files_of(&key);
        // A run that does not wait has only the system's word for how long a file has been still.
        let still = files
            .iter()
            .map(|(seen, since)| if self.mode == Mode::Once { seen.stamp.age() } else { since.elapsed() })
            .min();
        let left = self.settings.archive_after.saturating_sub(still.unwrap_or_default());
        let has_map = files.len() > 1;
        let puzzles = || self.index.group(&key, Role::Puzzle);
        // Two puzzles that leave together would each leave their map to the other.
        let is_busy = self.paused
            || self.working > 2 * self.settings.workers + 4
            || self.flights.contains_key(&key)
            || has_map && puzzles().any(|(other, _)| self.flights.contains_key(other));
        match self.mode {
            Mode::Once if !left.is_zero() => return,
            Mode::Once if is_busy => return self.wait(&key, now + Duration::from_millis(10)),
            _ if is_busy || !left.is_zero() => {
                return self.timers.push(Reverse((now + left.max(Duration::from_millis(50)), key)));
            }
            _ => {}
        }
        files.truncate(if puzzles().nth(1).is_some() { 1 } else { 2 });
        let files: Vec<Seen> = files.into_iter().map(|(seen, _)| seen).collect();
        let settings = self.settings.clone();
        self.launch(&key, 0, Arc::default(), Phase::Archiving, move |turn| {
            let mut result = Ok(());
            turn.step_aside(|| result = archive::archive(&settings, &files));
            Step::Archived(result, files)
        });
    }

    fn archived(&mut self, key: &Arc<Key>, result: io::Result<()>, files: &[Seen]) {
        if result.is_err() {
            self.timers.push(Reverse((Instant::now() + MAX_BACK_OFF, key.clone())));
        } else {
            tracing::debug!(input = key.display(), "archived");
        }
        Self::note_fault(&mut self.archive_fault, "move inputs to the archive", result.err());
        files.iter().for_each(|file| _ = self.observe(&file.key.path(), Change::Other));
    }
}
