//! One job's part of the pool: its threads, their turns, and its memory.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::progress::Progress;
use super::shared::{NewWork, Pool};
use super::turns::JobId;
use crate::sync::lock;

/// How long a thread keeps its worker before it competes for it again.
const SLICE: Duration = Duration::from_millis(4);
/// How often a thread looks again at something that cannot wake it.
pub(super) const POLL: Duration = Duration::from_millis(2);

thread_local! {
    /// When this thread got its worker.
    static SLICE_START: Cell<Instant> = Cell::new(Instant::now());
}

pub struct JobRequest<'a> {
    /// Relative to the inbox.
    pub folder: &'a Path,
    pub arrived: Instant,
    /// The time that its earlier attempts took.
    pub used: Duration,
    /// The memory to set aside for it from the start.
    pub memory: u64,
}

/// A job is in the pool until the last copy of this is dropped.
#[derive(Clone, Debug)]
pub struct PoolJob(Arc<JobInPool>);

#[derive(Debug)]
struct JobInPool {
    pool: Pool,
    id: JobId,
    progress: Progress,
    memory: Mutex<JobAccount>,
}

#[derive(Debug, Default)]
struct JobAccount {
    /// What was set aside at the start.
    least: u64,
    in_use: u64,
    most_used: u64,
    /// How many of its [`JobMemory`] are for a search, and will be free when that ends.
    searches: usize,
    /// What it needed in all, when it was refused.
    refused: Option<u64>,
}

impl Drop for JobInPool {
    fn drop(&mut self) {
        let mut state = self.pool.state();
        state.turns.remove_job(self.id);
        state.memory.change(lock(&self.memory).least, 0);
    }
}

/// Gets the worker back when it is dropped, even in a panic.
struct LentWorker<'a>(&'a PoolJob);

impl Drop for LentWorker<'_> {
    fn drop(&mut self) {
        self.0.acquire_worker(None);
    }
}

impl PoolJob {
    /// `None` if there is not enough memory for it now.
    pub fn new(pool: &Pool, request: &JobRequest) -> Option<Self> {
        let mut state = pool.state();
        state.memory.change(0, request.memory).then_some(())?;
        let id = state.turns.add_job(request.folder, request.arrived, request.used);
        let memory = Mutex::new(JobAccount { least: request.memory, ..JobAccount::default() });
        Some(Self(Arc::new(JobInPool { pool: pool.clone(), id, progress: Progress::default(), memory })))
    }

    pub fn pool(&self) -> &Pool {
        &self.0.pool
    }

    pub fn progress(&self) -> &Progress {
        &self.0.progress
    }

    /// The time that its threads have had workers, in this attempt and in earlier ones.
    pub fn used(&self) -> Duration {
        self.pool().state().turns.used_by(self.0.id)
    }

    /// Runs `work` on another thread, once there is a worker for it.
    pub fn spawn(&self, work: impl FnOnce(&Self) + Send + 'static) {
        let job = self.clone();
        let run = move || {
            SLICE_START.set(Instant::now());
            // The panic has been printed, and the worker must not be lost with it.
            let _ = catch_unwind(AssertUnwindSafe(|| work(&job)));
            job.pool().release_for_next(job.0.id, SLICE_START.get().elapsed())
        };
        self.pool().queue(self.0.id, NewWork(Box::new(run)));
    }

    /// Like [`Self::spawn`], if the pool can spare a helper and the `memory` for it. Returns whether it could.
    pub fn spawn_helper(&self, memory: u64, work: impl FnOnce(&Self) + Send + 'static) -> bool {
        let mut state = self.pool().state();
        let has_room = state.helpers < state.workers && state.memory.take_spare(memory);
        state.helpers += usize::from(has_room);
        drop(state);
        if has_room {
            self.spawn(move |job| {
                work(job);
                let mut state = job.pool().state();
                state.helpers -= 1;
                state.memory.change(memory, 0);
            });
        }
        has_room
    }

    fn acquire_worker(&self, held: Option<Duration>) {
        self.pool().acquire(self.0.id, held);
        SLICE_START.set(Instant::now());
    }

    fn release_worker(&self) {
        self.pool().release(self.0.id, SLICE_START.get().elapsed());
    }

    /// Lets others work during `wait`, and then queues for a worker again.
    ///
    /// A thread that has a worker must wait for nothing that a thread with none may hold. So all waiting
    /// for another thread goes through here.
    pub fn release_during<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.release_worker();
        let _lent = LentWorker(self);
        wait()
    }

    pub fn is_slice_over(&self, now: Instant) -> bool {
        now.saturating_duration_since(SLICE_START.get()) >= SLICE
    }

    /// Once the slice is used up, it waits for the job's next turn.
    pub fn yield_if_due(&self) {
        if self.is_slice_over(Instant::now()) {
            self.acquire_worker(Some(SLICE_START.get().elapsed()));
        }
    }

    /// An entry in the job's account, for one buffer. It starts at 0.
    pub fn memory(&self) -> JobMemory {
        JobMemory { job: self.clone(), bytes: 0, is_search: false }
    }

    /// The memory that it needed in all, if it was stopped for want of that.
    pub fn refused_memory(&self) -> Option<u64> {
        lock(&self.0.memory).refused
    }

    /// The most memory that it has held or asked for.
    pub fn memory_needed(&self) -> u64 {
        let account = lock(&self.0.memory);
        account.refused.unwrap_or(0).max(account.most_used).max(account.least)
    }
}

/// Memory that a job holds until this is dropped.
#[derive(Debug)]
pub struct JobMemory {
    job: PoolJob,
    bytes: u64,
    is_search: bool,
}

impl JobMemory {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Changes the amount. If there is not that much, it stops the job and returns false.
    pub fn set(&mut self, bytes: u64) -> bool {
        let fits = self.try_set(bytes);
        if !fits {
            let mut account = lock(&self.job.0.memory);
            account.refused = Some((account.in_use - self.bytes).saturating_add(bytes));
            self.job.progress().cancel();
        }
        fits
    }

    /// Like [`Self::set`], for a search. One that has not begun waits for the job's other searches to end.
    pub fn set_for_search(&mut self, bytes: u64, idle: impl Fn(Duration)) -> bool {
        while !self.is_search
            && !self.try_set(bytes)
            && lock(&self.job.0.memory).searches > 0
            && !self.job.progress().is_cancelled()
        {
            idle(POLL);
        }
        let fits = self.set(bytes);
        self.mark_as_search(self.bytes > 0);
        fits
    }

    fn mark_as_search(&mut self, is_search: bool) {
        let mut account = lock(&self.job.0.memory);
        account.searches = account.searches + usize::from(is_search) - usize::from(self.is_search);
        self.is_search = is_search;
    }

    /// Like [`Self::set`], but the job goes on either way.
    pub fn try_set(&mut self, bytes: u64) -> bool {
        let mut account = lock(&self.job.0.memory);
        let in_use = (account.in_use - self.bytes).saturating_add(bytes);
        let (before, after) = (account.in_use.max(account.least), in_use.max(account.least));
        let fits = before == after || self.job.pool().state().memory.change(before, after);
        if fits {
            (account.in_use, account.most_used, self.bytes) = (in_use, account.most_used.max(in_use), bytes);
        }
        fits
    }
}

impl Drop for JobMemory {
    fn drop(&mut self) {
        self.try_set(0);
        self.mark_as_search(false);
    }
}
