//! What the threads of all jobs share, and the handing over of workers between them.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::Thread;
use std::time::Duration;

use tokio::runtime::Handle;

use super::memory::MemoryAccount;
use super::turns::{JobId, Turns};
use crate::sync::lock;

#[derive(Clone, Debug)]
pub struct Pool {
    pub(super) runtime: Handle,
    state: Arc<Mutex<PoolState>>,
}

#[derive(Debug)]
pub(super) struct PoolState {
    pub workers: usize,
    /// How many threads have a worker.
    busy: usize,
    /// A job has one thread of its own, and may add helpers. There are no more of those than workers.
    pub helpers: usize,
    /// Nor are there more threads than workers in calls that cannot yield.
    #[cfg_attr(not(feature = "photo"), expect(dead_code))]
    pub long_calls: usize,
    pub turns: Turns<Waiter>,
    pub memory: MemoryAccount,
}

#[derive(Debug)]
pub(super) enum Waiter {
    Thread(Arc<WaitingThread>),
    /// It gets a thread only with its worker. So a burst of short jobs runs on a few threads, whose caches stay warm.
    New(NewWork),
}

/// Work that has not begun. When it is done, it gives the next work for its worker, if that is new too.
pub(super) struct NewWork(pub Box<dyn FnOnce() -> Option<NewWork> + Send>);

impl fmt::Debug for NewWork {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("NewWork")
    }
}

#[derive(Debug)]
pub(super) struct WaitingThread {
    thread: Thread,
    has_worker: AtomicBool,
}

impl PoolState {
    /// Gives the new work that has got a worker. It must be started once the state is unlocked.
    #[must_use]
    fn assign_workers(&mut self) -> Vec<NewWork> {
        let mut started = Vec::new();
        while self.busy < self.workers
            && let Some(waiter) = self.turns.take_next()
        {
            self.busy += 1;
            match waiter {
                Waiter::Thread(waiter) => {
                    waiter.has_worker.store(true, Release);
                    waiter.thread.unpark();
                }
                Waiter::New(work) => started.push(work),
            }
        }
        started
    }
}

impl Pool {
    /// `max_memory` is in bytes. `None` means no limit.
    pub fn new(workers: usize, max_memory: Option<u64>, runtime: Handle) -> Self {
        let memory = MemoryAccount::new(max_memory);
        let state = PoolState { workers, busy: 0, helpers: 0, long_calls: 0, turns: Turns::new(), memory };
        Self { runtime, state: Arc::new(Mutex::new(state)) }
    }

    pub(super) fn state(&self) -> MutexGuard<'_, PoolState> {
        lock(&self.state)
    }

    pub fn workers(&self) -> usize {
        self.state().workers
    }

    /// The most memory that one job can ever hold.
    pub fn largest_job(&self) -> u64 {
        self.state().memory.largest_job()
    }

    pub fn resize(&self, workers: usize, max_memory: Option<u64>) {
        let mut state = self.state();
        state.workers = workers;
        state.memory.set_limit(max_memory);
        self.hand_out_workers(state);
    }

    fn hand_out_workers(&self, mut state: MutexGuard<'_, PoolState>) {
        let started = state.assign_workers();
        drop(state);
        started.into_iter().for_each(|work| self.start_thread(work));
    }

    fn start_thread(&self, work: NewWork) {
        self.runtime.spawn_blocking(move || {
            let mut next = Some(work);
            while let Some(work) = next {
                next = (work.0)();
            }
        });
    }

    pub(super) fn queue(&self, job: JobId, work: NewWork) {
        let mut state = self.state();
        state.turns.add_waiter(job, Waiter::New(work));
        self.hand_out_workers(state);
    }

    /// Like [`Self::release`], for a thread that has no more to do. It must run the work that this gives.
    #[must_use]
    pub(super) fn release_for_next(&self, job: JobId, held: Duration) -> Option<NewWork> {
        let mut state = self.state();
        state.turns.charge(job, held);
        state.busy -= 1;
        let mut started = state.assign_workers();
        drop(state);
        let own = started.pop();
        started.into_iter().for_each(|work| self.start_thread(work));
        own
    }

    /// Frees the worker that this thread has had for `held`.
    pub(super) fn release(&self, job: JobId, held: Duration) {
        self.release_for_next(job, held).into_iter().for_each(|work| self.start_thread(work));
    }

    /// Waits for a worker. If the thread has had one for `held`, it competes for that one too.
    pub(super) fn acquire(&self, job: JobId, held: Option<Duration>) {
        let mut state = self.state();
        if let Some(held) = held {
            state.turns.charge(job, held);
            state.busy -= 1;
        }
        if state.busy < state.workers && !state.turns.has_waiters() {
            return state.busy += 1;
        }
        let waiter = Arc::new(WaitingThread { thread: std::thread::current(), has_worker: false.into() });
        state.turns.add_waiter(job, Waiter::Thread(waiter.clone()));
        self.hand_out_workers(state);
        while !waiter.has_worker.load(Acquire) {
            std::thread::park();
        }
    }
}
