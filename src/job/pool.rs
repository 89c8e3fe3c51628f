//! The bounded pool: tokio's blocking threads, of which only so many hold a turn.
//!
//! tokio cannot interrupt a blocking task, so a long one gives up its turn
//! every few milliseconds if anyone waits. That is how a single puzzle gets in
//! while a collection holds every worker.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::JoinHandle;

const SLICE: Duration = Duration::from_millis(4);

#[derive(Clone, Debug)]
pub struct Pool(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    workers: usize,
    runtime: Handle,
    /// First come, first served.
    turns: Arc<Semaphore>,
    waiting: AtomicUsize,
    /// Bounds the threads that all runs together add to their own.
    helpers: Arc<Semaphore>,
}

impl Pool {
    pub fn new(workers: usize, runtime: Handle) -> Self {
        let semaphore = || Arc::new(Semaphore::new(workers));
        Self(Arc::new(Shared {
            workers,
            runtime,
            turns: semaphore(),
            waiting: AtomicUsize::new(0),
            helpers: semaphore(),
        }))
    }

    pub fn workers(&self) -> usize {
        self.0.workers
    }

    /// Runs `work` once it has a turn.
    pub fn spawn<T: Send + 'static>(&self, work: impl FnOnce(&Turn) -> T + Send + 'static) -> JoinHandle<T> {
        let pool = self.clone();
        self.0.runtime.spawn_blocking(move || {
            let permit = RefCell::new(pool.wait());
            work(&Turn { pool, permit, since: Cell::new(Instant::now()) })
        })
    }

    /// Like [`Pool::spawn`], if the pool has room for another helper.
    pub(super) fn recruit(&self, work: impl FnOnce(&Turn) + Send + 'static) -> bool {
        let place = self.0.helpers.clone().try_acquire_owned();
        let spawn = |place| {
            self.spawn(move |turn| {
                work(turn);
                drop(place);
            })
        };
        place.map(spawn).is_ok()
    }

    /// The semaphore is never closed, so there always is a permit.
    fn wait(&self) -> Option<OwnedSemaphorePermit> {
        self.0.waiting.fetch_add(1, Relaxed);
        let permit = self.0.runtime.block_on(self.0.turns.clone().acquire_owned());
        self.0.waiting.fetch_sub(1, Relaxed);
        permit.ok()
    }
}

/// The right to use one of the pool's cores.
pub struct Turn {
    pool: Pool,
    permit: RefCell<Option<OwnedSemaphorePermit>>,
    since: Cell<Instant>,
}

impl Turn {
    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    pub(super) fn is_over(&self, now: Instant) -> bool {
        self.pool.0.waiting.load(Relaxed) > 0 && now.saturating_duration_since(self.since.get()) >= SLICE
    }

    /// Lets others work during `wait`, then queues for a new turn. What `wait`
    /// locks it must also unlock, or the holders of the turns might need it.
    pub fn step_aside(&self, wait: impl FnOnce()) {
        self.permit.take();
        wait();
        self.permit.replace(self.pool.wait());
        self.since.set(Instant::now());
    }

    /// Steps aside if this turn has lasted long enough and someone waits.
    pub fn give_way(&self) {
        if self.is_over(Instant::now()) {
            self.step_aside(|| {});
        }
    }
}
