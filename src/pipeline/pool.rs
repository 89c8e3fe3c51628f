//! The bounded pool. Work runs on tokio's blocking threads, but only while it holds one of a fixed
//! number of permits.
//!
//! tokio cannot interrupt a blocking task. So long work must yield its permit every few milliseconds
//! if others are waiting. That is how a single puzzle gets in while a collection uses every worker.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// How long work may keep its permit while others wait.
const SLICE: Duration = Duration::from_millis(4);

#[derive(Clone, Debug)]
pub struct Pool(Arc<PoolState>);

#[derive(Debug)]
struct PoolState {
    workers: usize,
    runtime: Handle,
    /// They are given out in the order in which they are asked for.
    permits: Arc<Semaphore>,
    waiting: AtomicUsize,
    /// A run has one thread of its own, and may add helpers. This bounds the helpers of all runs together.
    helpers: Arc<Semaphore>,
}

impl Pool {
    pub fn new(workers: usize, runtime: Handle) -> Self {
        let semaphore = || Arc::new(Semaphore::new(workers));
        Self(Arc::new(PoolState {
            workers,
            runtime,
            permits: semaphore(),
            waiting: AtomicUsize::new(0),
            helpers: semaphore(),
        }))
    }

    pub fn workers(&self) -> usize {
        self.0.workers
    }

    /// Runs `work` once it has a permit.
    pub fn spawn(&self, work: impl FnOnce(&WorkerPermit) + Send + 'static) {
        self.spawn_boxed(Box::new(work));
    }

    /// tokio's task code is compiled once for each type of closure, so all are given the same type.
    fn spawn_boxed(&self, work: Box<dyn FnOnce(&WorkerPermit) + Send>) {
        let pool = self.clone();
        self.0.runtime.spawn_blocking(move || {
            let permit = RefCell::new(pool.wait());
            work(&WorkerPermit { pool, permit, since: Cell::new(Instant::now()) });
        });
    }

    /// Like [`Pool::spawn`], if the pool has room for another helper. Returns whether it had.
    pub(super) fn spawn_helper(&self, work: impl FnOnce(&WorkerPermit) + Send + 'static) -> bool {
        let place = self.0.helpers.clone().try_acquire_owned();
        let spawn = |place| {
            self.spawn(move |permit| {
                work(permit);
                drop(place);
            })
        };
        place.map(spawn).is_ok()
    }

    /// Waits for a permit. The semaphore is never closed, so the result is never `None`.
    fn wait(&self) -> Option<OwnedSemaphorePermit> {
        self.0.waiting.fetch_add(1, Relaxed);
        let permit = self.0.runtime.block_on(self.0.permits.clone().acquire_owned());
        self.0.waiting.fetch_sub(1, Relaxed);
        permit.ok()
    }
}

/// The right to use one of the pool's cores.
pub struct WorkerPermit {
    pool: Pool,
    permit: RefCell<Option<OwnedSemaphorePermit>>,
    since: Cell<Instant>,
}

impl WorkerPermit {
    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    pub(super) fn should_yield(&self, now: Instant) -> bool {
        self.pool.0.waiting.load(Relaxed) > 0 && now.saturating_duration_since(self.since.get()) >= SLICE
    }

    /// Lets others work during `wait`, and then queues for the permit again. The caller must hold no
    /// lock while it queues, because whoever has the permits may need that lock.
    pub fn release_during<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.permit.take();
        let result = wait();
        self.permit.replace(self.pool.wait());
        self.since.set(Instant::now());
        result
    }

    /// Goes to the back of the queue if the slice is used up and someone is waiting.
    pub fn yield_if_due(&self) {
        if self.should_yield(Instant::now()) {
            self.release_during(|| {});
        }
    }
}
