//! The scheduler's state, and the basic ways to put a job off or to run it again.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::mpsc;

use super::faults::LastingFault;
use super::queue::FolderQueue;
use crate::config::Settings;
use crate::daemon::archive::ArchiveEnd;
use crate::daemon::catalogues::Catalogues;
use crate::daemon::clock::SchedulerClock;
use crate::daemon::crash_guard::CrashGuard;
use crate::daemon::handle::{History, OutboxChange};
use crate::daemon::hooks::HookRunner;
use crate::daemon::index::{FileRole, InboxPath, Index, JobState, StampedFile};
use crate::daemon::mode::RunMode;
use crate::daemon::receipts::Receipts;
use crate::daemon::status::RecentFailure;
use crate::daemon::summary::JobSummary;
use crate::daemon::task::{NewReport, TaskEnd};
use crate::daemon::writers::Writers;
use crate::pool::{Pool, PoolJob};
use crate::store::Publisher;

/// The longest pause before a failed write is tried again.
pub const MAX_BACK_OFF: Duration = Duration::from_secs(8);
/// The reports of a burst wait so long for others, since a sync of many costs little more than a sync of one.
const GATHERING_TIME: Duration = Duration::from_millis(20);
/// About the memory that a job takes for its thread and its first chunk.
const FIRST_MEMORY: u64 = 2 << 20;

/// A job that is to be started. They sort by what they have used.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Attempt {
    /// The time and the memory that its earlier attempts took.
    pub(super) used: Duration,
    pub(super) memory: u64,
    /// When it became ready.
    pub(super) arrived: Instant,
    pub(super) key: Arc<InboxPath>,
}

impl Attempt {
    pub(super) fn first(key: Arc<InboxPath>, arrived: Instant) -> Self {
        Self { used: Duration::ZERO, memory: FIRST_MEMORY, arrived, key }
    }
}

/// A job in the pool.
pub struct WorkingJob {
    pub(super) job: PoolJob,
    /// The size of its file. `None` if it only moves or removes files.
    pub(super) len: Option<u64>,
    pub(super) arrived: Instant,
    pub(super) started: Instant,
    /// It has been told to stop, and will be put back.
    pub(super) is_making_room: bool,
}

pub struct Scheduler {
    pub settings: Arc<Settings>,
    pub(super) mode: RunMode,
    pub(super) clock: SchedulerClock,
    pub(super) pool: Pool,
    pub(super) publisher: Publisher,
    /// For the jobs that are `ahead`.
    pub(super) quick_publisher: Publisher,
    pub crash_guard: Arc<CrashGuard>,
    pub hooks: HookRunner,
    pub writers: Arc<Writers>,
    pub(super) results: mpsc::UnboundedSender<JobEvent>,
    pub index: Index,
    /// When to look at a file again. An entry here, or in the next two, may be out of date.
    pub(super) timers: BinaryHeap<Reverse<(Instant, Arc<InboxPath>)>>,
    pub(super) ready: FolderQueue<Attempt>,
    /// Jobs that were stopped for want of room.
    pub(super) put_back: BTreeSet<Attempt>,
    /// The files of each are in one folder.
    pub(super) rechecks: VecDeque<Vec<StampedFile>>,
    pub(super) running_rechecks: usize,
    pub(super) old_receipts: Arc<Receipts>,
    /// Some in the index have not been saved.
    pub(super) has_new_receipts: bool,
    pub(super) catalogues: Catalogues,
    pub(super) awaiting_catalogue: Vec<Attempt>,
    pub(super) next_dispatch: Option<Instant>,
    pub(super) working: HashMap<Arc<InboxPath>, WorkingJob>,
    pub(super) publishing: HashSet<Arc<InboxPath>>,
    /// Lone files that have just gone ahead of the queues, and when.
    pub(super) ahead: HashMap<Arc<InboxPath>, Instant>,
    /// While a folder is gone, or the daemon is stopping, nothing starts.
    pub paused: bool,
    pub(super) recent_failures: VecDeque<RecentFailure>,
    pub history: History,
    pub follower: Option<mpsc::UnboundedSender<OutboxChange>>,
    pub(super) write_fault: LastingFault,
    pub(super) archive_fault: LastingFault,
    /// The jobs that wait because the process has often died while they ran.
    pub(super) crash_fault: LastingFault,
    /// The jobs that wait for a writer to close a file.
    pub(super) open_fault: LastingFault,
    /// The jobs with a report whose name is taken by a file that is not ours.
    pub(super) name_fault: LastingFault,
}

/// A message from another thread, that a job has finished a step.
pub enum JobEvent {
    Step(Arc<InboxPath>, JobStep),
    /// A file that has no summary needs a job of its own.
    Rechecked(Vec<StampedFile>, Vec<Option<JobSummary>>),
}

pub enum JobStep {
    Worked(TaskEnd),
    Published(io::Result<()>, Box<NewReport>),
    /// The reports of a map that now has a puzzle were removed.
    Cleared(io::Result<()>),
    Archived(io::Result<ArchiveEnd>, Vec<StampedFile>),
}

impl Scheduler {
    pub fn new(
        settings: Arc<Settings>,
        mode: RunMode,
        clock: SchedulerClock,
        writers: Arc<Writers>,
        results: mpsc::UnboundedSender<JobEvent>,
    ) -> Self {
        let mut catalogues = Catalogues::default();
        catalogues.configure(&settings, clock.now());
        let mut hooks = HookRunner::default();
        hooks.resume(&settings);
        Self {
            pool: Pool::new(
                settings.workers,
                settings.max_memory.for_daemon(),
                tokio::runtime::Handle::current(),
            ),
            crash_guard: Arc::new(CrashGuard::load(&settings.outbox, clock.now())),
            old_receipts: Arc::new(Receipts::load(&settings.outbox)),
            has_new_receipts: false,
            settings,
            mode,
            clock,
            publisher: Publisher::start(GATHERING_TIME),
            quick_publisher: Publisher::start(Duration::ZERO),
            hooks,
            writers,
            results,
            index: Index::default(),
            timers: BinaryHeap::new(),
            ready: FolderQueue::default(),
            put_back: BTreeSet::new(),
            rechecks: VecDeque::new(),
            running_rechecks: 0,
            catalogues,
            awaiting_catalogue: Vec::new(),
            next_dispatch: None,
            working: HashMap::new(),
            publishing: HashSet::new(),
            ahead: HashMap::new(),
            paused: false,
            recent_failures: VecDeque::new(),
            history: History::default(),
            follower: None,
            write_fault: LastingFault::default(),
            archive_fault: LastingFault::default(),
            crash_fault: LastingFault::default(),
            open_fault: LastingFault::default(),
            name_fault: LastingFault::default(),
        }
    }

    pub fn next_timer(&self) -> Option<Instant> {
        self.timers.peek().map(|Reverse((at, _))| *at).into_iter().chain(self.next_dispatch).min()
    }

    pub(super) fn is_active(&self, key: &InboxPath) -> bool {
        self.working.contains_key(key) || self.publishing.contains(key)
    }

    pub fn has_active_jobs(&self) -> bool {
        !self.working.is_empty() || !self.publishing.is_empty()
    }

    pub fn is_idle(&self) -> bool {
        !self.has_active_jobs() && self.index.unfinished() == 0 && self.hooks.is_idle()
    }

    pub(super) fn cancel(&self, key: &InboxPath) {
        self.working.get(key).inspect(|working| working.job.progress().cancel());
    }

    pub fn cancel_all(&self) {
        self.working.keys().for_each(|key| self.cancel(key));
    }

    /// Takes new settings. Running jobs go on unless their results would differ.
    pub fn reload(&mut self, settings: Settings) {
        let old = std::mem::replace(&mut self.settings, Arc::new(settings));
        self.catalogues.configure(&self.settings, self.clock.now());
        self.resize_pool();
        // They are all queued again below.
        self.awaiting_catalogue.clear();
        self.hooks.reload(&self.settings);
        let signature =
            |settings: &Settings, key: &InboxPath| settings.for_folder(key.folder()).report_signature();
        let differ = self.working.keys().chain(&self.publishing);
        let differ: Vec<_> =
            differ.filter(|key| signature(&old, key) != signature(&self.settings, key)).cloned().collect();
        differ.iter().for_each(|key| self.reschedule(key));
        self.recheck_all();
    }

    /// The catalogues take their part of the memory first.
    pub(super) fn resize_pool(&self) {
        let memory =
            self.settings.max_memory.for_daemon().map(|limit| limit.saturating_sub(self.catalogues.bytes()));
        self.pool.resize(self.settings.workers, memory);
    }

    /// Has every job that is not running compare its report with its files again.
    pub fn recheck_all(&mut self) {
        let keys = self.index.iter().filter(|(_, entry)| entry.state != JobState::Running);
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
        self.cancel(key);
        let settle = if self.mode == RunMode::Once {
            Duration::ZERO
        } else {
            self.settings.for_folder(key.folder()).settle
        };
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
