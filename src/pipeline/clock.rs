//! Measures a file's time against its budget, and lets other jobs in while the file is read and solved.
//!
//! The time runs while at least one worker is on the file. Time spent waiting for a worker does not
//! count, and two workers do not use the budget twice as fast.

use std::cell::{Cell, RefCell};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use sudokud_core::Clock;
use sudokud_read::{Supervision, Supervisor};

use crate::pool::{JobMemory, PoolJob};
use crate::sync::lock;

/// Reading goes on for this long after the budget, so that the rest of a short file is listed as `timeout`.
const LISTING_TIME: Duration = Duration::from_millis(50);

/// The time that one file has used, and the memory that its reader holds. All workers on the file share it.
#[derive(Debug)]
pub struct FileClock {
    pub job: PoolJob,
    state: Mutex<ClockState>,
    /// The budget of the file, if it has several puzzles.
    limit: Option<Duration>,
    has_stopped_reading: AtomicBool,
    memory: Mutex<JobMemory>,
}

#[derive(Debug, Default)]
struct ClockState {
    workers: usize,
    spent: Duration,
    /// When `spent` was last brought up to date. `None` while the clock is stopped.
    since: Option<Instant>,
}

/// The file's time runs for as long as one of these exists.
pub struct OnTheClock<'a>(&'a FileClock);

impl Drop for OnTheClock<'_> {
    fn drop(&mut self) {
        self.0.change_workers(-1);
    }
}

impl FileClock {
    /// `spent` is the time that has gone into the file already.
    pub fn new(job: &PoolJob, limit: Option<Duration>, spent: Duration) -> Self {
        Self {
            job: job.clone(),
            state: Mutex::new(ClockState { spent, ..ClockState::default() }),
            limit,
            has_stopped_reading: AtomicBool::new(false),
            memory: Mutex::new(job.memory()),
        }
    }

    /// Every other method is for a thread that has one of these.
    pub fn start_work(&self) -> OnTheClock<'_> {
        self.change_workers(1);
        OnTheClock(self)
    }

    /// Adds or removes a worker, and returns the time spent so far.
    fn change_workers(&self, by: isize) -> Duration {
        let now = Instant::now();
        let state = &mut *lock(&self.state);
        state.spent += state.since.map_or(Duration::ZERO, |since| now.saturating_duration_since(since));
        state.workers = state.workers.saturating_add_signed(by);
        state.since = (state.workers > 0).then_some(now);
        state.spent
    }

    /// Takes this thread off the clock during `wait`.
    fn pause(&self, wait: impl FnOnce()) {
        self.change_workers(-1);
        wait();
        self.change_workers(1);
    }

    /// Whether a reader has been told to stop. What it gave after that is not to be used.
    pub fn has_stopped_reading(&self) -> bool {
        self.has_stopped_reading.load(Relaxed)
    }

    /// Checks the budget at once, and not only at the end of a slice.
    pub fn may_read_on(&self) -> bool {
        let is_late = self.limit.is_some_and(|limit| self.change_workers(0) >= limit + LISTING_TIME);
        if is_late || self.job.progress().is_cancelled() {
            self.has_stopped_reading.store(true, Relaxed);
        }
        !self.has_stopped_reading()
    }
}

impl Supervisor for FileClock {
    fn may_go_on(&self) -> bool {
        if !self.job.is_slice_over(Instant::now()) {
            return !self.has_stopped_reading();
        }
        self.pause(|| self.job.yield_if_due());
        self.may_read_on()
    }

    fn idle(&self, wait: &mut dyn FnMut()) {
        self.pause(|| self.job.release_during(wait));
    }

    fn held(&self) -> u64 {
        lock(&self.memory).bytes()
    }

    fn set_held(&self, bytes: u64) -> bool {
        let fits = lock(&self.memory).set(bytes);
        self.has_stopped_reading.fetch_or(!fits, Relaxed);
        fits
    }
}

/// For work on files after a run. It has no budget, but takes turns and announces its memory as a reader does.
pub fn supervision_of(job: &PoolJob) -> Supervision {
    Supervision(Some(Arc::new(FileClock::new(job, None, Duration::ZERO))))
}

/// The clock that the solvers see while one worker is on one chunk. Each tick may also yield the
/// worker to another job.
pub struct ChunkClock<'a> {
    file: &'a FileClock,
    limit: Option<Duration>,
    /// It moves forward by the length of each pause, so that pauses do not count.
    started: Cell<Instant>,
    deadline: Cell<Option<Instant>>,
    search_memory: RefCell<JobMemory>,
}

impl<'a> ChunkClock<'a> {
    /// `limit` is the budget of the whole file.
    pub fn start(file: &'a FileClock, limit: Option<Duration>) -> Self {
        let (started, search_memory) = (Cell::new(Instant::now()), RefCell::new(file.job.memory()));
        let clock = Self { file, limit, started, deadline: Cell::new(None), search_memory };
        clock.set_deadline();
        clock
    }

    fn set_deadline(&self) {
        let spent = self.file.change_workers(0);
        let deadline = self.limit.and_then(|limit| Instant::now().checked_add(limit.saturating_sub(spent)));
        self.deadline.set(deadline);
    }

    /// Takes this thread off the clock during `wait`.
    pub fn pause(&self, wait: impl FnOnce()) {
        let paused = Instant::now();
        self.file.pause(wait);
        self.set_deadline();
        self.started.set(self.started.get() + paused.elapsed());
    }

    /// Waits with no worker, and off the clock.
    pub fn sleep(&self, time: Duration) {
        self.pause(|| self.file.job.release_during(|| std::thread::sleep(time)));
    }

    pub fn worked(&self) -> Duration {
        self.started.get().elapsed()
    }
}

impl Clock for ChunkClock<'_> {
    fn tick(&self) -> Option<Duration> {
        let (job, mut now) = (&self.file.job, Instant::now());
        if job.is_slice_over(now) {
            self.pause(|| job.yield_if_due());
            now = Instant::now();
        }
        let must_stop =
            job.progress().is_cancelled() || self.deadline.get().is_some_and(|deadline| now >= deadline);
        (!must_stop).then(|| now.saturating_duration_since(self.started.get()))
    }

    fn hold_memory(&self, bytes: u64) -> bool {
        self.search_memory.borrow_mut().set_for_search(bytes, |time| self.sleep(time))
    }
}

/// A clock that runs out after some time, if the one that it is made from has not.
pub struct LimitedClock<'a> {
    outer: &'a dyn Clock,
    until: Cell<Duration>,
    /// If it has this, a lack of memory ends only the work on this clock, and not the job.
    own_memory: Option<RefCell<JobMemory>>,
}

impl<'a> LimitedClock<'a> {
    /// `None` if the outer clock has run out.
    pub fn new(outer: &'a dyn Clock, limit: Option<Duration>) -> Option<Self> {
        let until = outer.tick()?.saturating_add(limit.unwrap_or(Duration::MAX));
        Some(Self { outer, until: until.into(), own_memory: None })
    }

    pub fn with_own_memory(self, memory: JobMemory) -> Self {
        Self { own_memory: Some(memory.into()), ..self }
    }
}

impl Clock for LimitedClock<'_> {
    fn tick(&self) -> Option<Duration> {
        self.outer.tick().filter(|&now| now < self.until.get())
    }

    fn hold_memory(&self, bytes: u64) -> bool {
        let Some(memory) = &self.own_memory else { return self.outer.hold_memory(bytes) };
        let fits = memory.borrow_mut().try_set(bytes);
        if !fits {
            self.until.set(Duration::ZERO);
        }
        fits
    }
}
