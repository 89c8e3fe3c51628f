//! The scheduler's state, and the basic ways to put a job off or to run it again.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::mpsc;

use crate::config::Settings;
use crate::daemon::crash_guard::CrashGuard;
use crate::daemon::handle::History;
use crate::daemon::index::{FileRole, InboxPath, Index, JobState, StampedFile};
use crate::daemon::mode::RunMode;
use crate::daemon::status::RecentFailure;
use crate::daemon::summary::JobSummary;
use crate::daemon::task::TaskEnd;
use crate::pipeline::{Pool, Progress};
use crate::store::Publisher;

/// A file of this size may run for long, so only a few such jobs run at once.
pub const LARGE: u64 = 16 << 10;
/// The longest pause before a failed write is tried again.
pub const MAX_BACK_OFF: Duration = Duration::from_secs(8);

/// A job that has left the queue and is not yet done.
pub struct ActiveJob {
    pub(super) progress: Arc<Progress>,
    pub(super) len: u64,
    pub(super) started: Instant,
    pub(super) phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Working,
    WorkingAlone,
    Publishing,
    Archiving,
}

pub struct Scheduler {
    pub settings: Arc<Settings>,
    pub(super) mode: RunMode,
    pub(super) pool: Pool,
    pub(super) publisher: Publisher,
    pub crash_guard: Arc<CrashGuard>,
    pub(super) results: mpsc::UnboundedSender<JobEvent>,
    pub index: Index,
    /// When to look at a file again. An entry here may be out of date.
    pub(super) timers: BinaryHeap<Reverse<(Instant, Arc<InboxPath>)>>,
    /// Ready jobs, by [`QueueKind`]. An entry here may be out of date too.
    pub(super) queues: [VecDeque<Arc<InboxPath>>; 3],
    /// Jobs that were running when the process died.
    pub(super) waiting_to_run_alone: VecDeque<WaitingJob>,
    pub(super) active: HashMap<Arc<InboxPath>, ActiveJob>,
    /// How many active jobs need a thread, and how many of those are large files.
    pub(super) working: usize,
    pub(super) working_large: usize,
    /// While a folder is gone, or the daemon is stopping, nothing starts.
    pub paused: bool,
    /// A file that was last seen to change before this time belongs to the backlog.
    pub(super) backlog_until: Instant,
    pub(super) recent_failures: VecDeque<RecentFailure>,
    pub history: History,
    pub(super) write_fault: LastingFault,
    pub(super) archive_fault: LastingFault,
}

pub struct WaitingJob {
    pub(super) key: Arc<InboxPath>,
    pub(super) since: Instant,
}

/// The queues, in the order in which they are served.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum QueueKind {
    /// Small files that have just come.
    Dropped,
    Large,
    /// Files that were there at the start, or are checked again after a reload. Most have their reports.
    Backlog,
}

/// A message from another thread, that a job has finished a step.
pub struct JobEvent {
    pub(super) key: Arc<InboxPath>,
    pub(super) step: JobStep,
}

pub enum JobStep {
    Worked(TaskEnd),
    Published(io::Result<()>, JobSummary),
    /// The reports of a map that now has a puzzle were removed.
    Cleared(io::Result<()>),
    Archived(io::Result<()>, Vec<StampedFile>),
}

/// A fault that lasts, such as a full disk. It is logged once, and once more when it ends.
pub struct LastingFault {
    /// What cannot be done, such as "write to the outbox".
    action: &'static str,
    pub(super) message: Option<String>,
}

impl LastingFault {
    pub(super) fn note(&mut self, error: Option<io::Error>) {
        match (error, &self.message) {
            (Some(error), None) => {
                tracing::error!(
                    "{}",
                    self.message.insert(format!("cannot {}: {error}; will keep trying", self.action))
                );
            }
            (None, Some(_)) => {
                self.message = None;
                tracing::info!("can {} again", self.action);
            }
            _ => {}
        }
    }
}

impl Scheduler {
    pub fn new(settings: Arc<Settings>, mode: RunMode, results: mpsc::UnboundedSender<JobEvent>) -> Self {
        Self {
            pool: Pool::new(settings.workers, tokio::runtime::Handle::current()),
            crash_guard: Arc::new(CrashGuard::load(&settings.outbox)),
            settings,
            mode,
            publisher: Publisher::start(),
            results,
            index: Index::default(),
            timers: BinaryHeap::new(),
            queues: Default::default(),
            waiting_to_run_alone: VecDeque::new(),
            active: HashMap::new(),
            working: 0,
            working_large: 0,
            paused: false,
            backlog_until: Instant::now(),
            recent_failures: VecDeque::new(),
            history: History::default(),
            write_fault: LastingFault { action: "write to the outbox", message: None },
            archive_fault: LastingFault { action: "move inputs to the archive", message: None },
        }
    }

    pub fn next_timer(&self) -> Option<Instant> {
        self.timers.peek().map(|Reverse((at, _))| *at)
    }

    pub fn has_active_jobs(&self) -> bool {
        !self.active.is_empty()
    }

    pub fn is_idle(&self) -> bool {
        self.active.is_empty() && self.index.unfinished() == 0
    }

    pub fn cancel_all(&self) {
        self.active.values().for_each(|job| job.progress.cancel());
    }

    /// Takes new settings. Running jobs go on unless their results would differ.
    pub fn reload(&mut self, settings: Settings) {
        if settings.workers != self.settings.workers {
            self.pool = Pool::new(settings.workers, tokio::runtime::Handle::current());
        }
        let differs = settings.report_signature() != self.settings.report_signature();
        self.settings = Arc::new(settings);
        self.recheck_all(differs);
    }

    /// Has every job compare its report with its files again.
    pub fn recheck_all(&mut self, running_too: bool) {
        self.backlog_until = Instant::now();
        let keys = self.index.iter().filter(|(_, entry)| running_too || entry.state != JobState::Running);
        for key in keys.map(|(key, _)| key.clone()).collect::<Vec<_>>() {
            self.index.update(&key, |entry| entry.may_retry = true);
            self.reschedule(&key);
        }
    }

    pub(super) fn wait(&mut self, key: &Arc<InboxPath>, until: Instant) {
        // A file that is being written is put off at every event. It needs only one timer for that, because a
        // timer that fires too early sets itself again.
        let has_timer = matches!(self.index.get(key).map(|entry| entry.state), Some(JobState::Waiting(at)) if at <= until);
        self.index.update(key, |entry| entry.state = JobState::Waiting(until));
        if !has_timer {
            self.timers.push(Reverse((until, key.clone())));
        }
    }

    /// Stops the job if it is running, and has it run once all its files have settled.
    pub(super) fn reschedule(&mut self, key: &Arc<InboxPath>) {
        if let Some(job) = self.active.get(key) {
            job.progress.cancel();
        }
        let settle = if self.mode == RunMode::Once { Duration::ZERO } else { self.settings.settle };
        let files = self
            .index
            .get(key)
            .into_iter()
            .chain(self.index.group(key, FileRole::Map).map(|(_, entry)| entry));
        if let Some(ready) = files
            .map(
                |entry| {
                    if entry.is_complete { entry.unchanged_since } else { entry.unchanged_since + settle }
                },
            )
            .max()
        {
            self.wait(key, ready);
        }
    }
}
