//! Decides when each job runs. It does no waiting itself: the service calls it
//! with what has happened, and asks when to call again.
//!
//! ```text
//!             settle               a free slot            reports in place
//!   Waiting ----------> Queued ---------------> Running -----------------> Done
//!      ^                                           |                         |
//!      +------- changed, too early, disk full -----+---- changed, reload ----+
//! ```

mod dispatch;
mod observe;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use tokio::sync::mpsc;

pub use self::dispatch::Finished;
use super::Mode;
use super::index::{Grade, Index, Key, Role, State};
use super::publisher::Publisher;
use super::status::{Failure, RunningJob, Snapshot};
use super::suspects::Suspects;
use super::window::History;
use crate::config::Settings;
use crate::job::{Pool, Progress};

/// A job that has left the queue and is not yet done.
struct Flight {
    progress: Arc<Progress>,
    len: u64,
    started: Instant,
    phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Working,
    WorkingAlone,
    Publishing,
    Archiving,
}

pub struct Scheduler {
    pub settings: Arc<Settings>,
    mode: Mode,
    pool: Pool,
    publisher: Publisher,
    pub suspects: Arc<Suspects>,
    results: mpsc::UnboundedSender<Finished>,
    pub index: Index,
    /// When to look at a file again. An entry here may be out of date.
    timers: BinaryHeap<Reverse<(Instant, Arc<Key>)>>,
    /// Ready jobs, by [`dispatch::Lane`]. An entry here may be out of date too.
    queues: [VecDeque<Arc<Key>>; 3],
    /// Suspects, and since when the first has waited.
    solitary: VecDeque<(Instant, Arc<Key>)>,
    flights: HashMap<Arc<Key>, Flight>,
    /// How many flights need a thread, and how many of those are large files.
    working: usize,
    working_large: usize,
    /// While a folder is away, or the daemon is stopping, nothing starts.
    pub paused: bool,
    /// Before this, files were found by the first scan and not newly dropped.
    backlog_until: Instant,
    recent_failures: VecDeque<Failure>,
    pub history: History,
    write_fault: Option<String>,
    archive_fault: Option<String>,
}

impl Scheduler {
    pub fn new(settings: Arc<Settings>, mode: Mode, results: mpsc::UnboundedSender<Finished>) -> Self {
        Self {
            pool: Pool::new(settings.workers, tokio::runtime::Handle::current()),
            suspects: Arc::new(Suspects::load(&settings.outbox)),
            settings,
            mode,
            publisher: Publisher::start(),
            results,
            index: Index::default(),
            timers: BinaryHeap::new(),
            queues: Default::default(),
            solitary: VecDeque::new(),
            flights: HashMap::new(),
            working: 0,
            working_large: 0,
            paused: false,
            backlog_until: Instant::now(),
            recent_failures: VecDeque::new(),
            history: History::default(),
            write_fault: None,
            archive_fault: None,
        }
    }

    pub fn next_timer(&self) -> Option<Instant> {
        self.timers.peek().map(|Reverse((at, _))| *at)
    }

    pub fn has_flights(&self) -> bool {
        !self.flights.is_empty()
    }

    pub fn is_idle(&self) -> bool {
        self.flights.is_empty() && self.index.unfinished() == 0
    }

    pub fn cancel_all(&self) {
        self.flights.values().for_each(|flight| flight.progress.cancelled.store(true, Relaxed));
    }

    /// Takes new settings. Running jobs go on unless their results would differ.
    pub fn reload(&mut self, settings: Settings) {
        if settings.workers != self.settings.workers {
            self.pool = Pool::new(settings.workers, tokio::runtime::Handle::current());
        }
        let differs = settings.fingerprint() != self.settings.fingerprint();
        self.settings = Arc::new(settings);
        self.recheck_all(differs);
    }

    /// Has every job compare its report with its files again.
    pub fn recheck_all(&mut self, running_too: bool) {
        self.backlog_until = Instant::now();
        let keys = self.index.iter().filter(|(_, entry)| running_too || entry.state != State::Running);
        for key in keys.map(|(key, _)| key.clone()).collect::<Vec<_>>() {
            self.index.update(&key, |entry| entry.may_retry = true);
            self.reschedule(&key);
        }
    }

    fn wait(&mut self, key: &Arc<Key>, until: Instant) {
        // A file that is being written moves its time at every event; its one timer follows when it fires.
        let has_timer =
            matches!(self.index.get(key).map(|entry| entry.state), Some(State::Waiting(at)) if at <= until);
        self.index.update(key, |entry| entry.state = State::Waiting(until));
        if !has_timer {
            self.timers.push(Reverse((until, key.clone())));
        }
    }

    /// Stops the job if it is running, and has it run once all its files have settled.
    fn reschedule(&mut self, key: &Arc<Key>) {
        if let Some(flight) = self.flights.get(key) {
            flight.progress.cancelled.store(true, Relaxed);
        }
        let settle = if self.mode == Mode::Once { std::time::Duration::ZERO } else { self.settings.settle };
        let files =
            self.index.get(key).into_iter().chain(self.index.group(key, Role::Map).map(|(_, entry)| entry));
        if let Some(ready) = files
            .map(|entry| if entry.is_whole { entry.still_since } else { entry.still_since + settle })
            .max()
        {
            self.wait(key, ready);
        }
    }

    /// Acts on the timers that are due, and starts what can start.
    pub fn advance(&mut self) {
        let now = Instant::now();
        while self.next_timer().is_some_and(|at| at <= now) {
            let Some(Reverse((_, key))) = self.timers.pop() else { break };
            match self.index.get(&key).map(|entry| entry.state) {
                Some(State::Waiting(at)) if at > now => self.timers.push(Reverse((at, key))),
                Some(State::Waiting(_)) => self.enqueue(key),
                Some(State::Done(Grade::Unreadable)) if self.mode == Mode::Watch => self.enqueue(key),
                Some(State::Done(Grade::Clean)) => self.consider_archiving(key),
                _ => {}
            }
        }
        if !self.paused {
            self.dispatch();
        }
    }

    /// Logs a lasting fault once, and once more when it ends.
    fn note_fault(fault: &mut Option<String>, what: &str, error: Option<io::Error>) {
        match (error, fault.is_some()) {
            (Some(error), false) => {
                tracing::error!("{}", fault.insert(format!("cannot {what}: {error}; will keep trying")))
            }
            (None, true) => {
                *fault = None;
                tracing::info!("can {what} again");
            }
            _ => {}
        }
    }

    pub fn describe(&self, snapshot: &mut Snapshot) {
        let working = self
            .flights
            .iter()
            .filter(|(_, flight)| matches!(flight.phase, Phase::Working | Phase::WorkingAlone));
        snapshot.running = working
            .map(|(key, flight)| RunningJob {
                input: key.display(),
                puzzles: flight.progress.puzzles.load(Relaxed),
                percent: (flight.progress.bytes.load(Relaxed) * 100 / flight.len.max(1)).min(100) as u8,
                seconds: flight.started.elapsed().as_secs(),
            })
            .collect();
        snapshot.running.sort_by(|a, b| a.input.cmp(&b.input));
        snapshot.workers = self.settings.workers;
        snapshot.queued = self.index.unfinished().saturating_sub(snapshot.running.len());
        snapshot.next = self.queues.iter().flatten().take(10).map(|key| key.display()).collect();
        snapshot.done = self.index.len() - self.index.unfinished();
        snapshot.failed = self.index.failed();
        snapshot.recent_failures = self.recent_failures.iter().cloned().collect();
        snapshot.warnings.extend(self.write_fault.iter().chain(&self.archive_fault).cloned());
    }
}
