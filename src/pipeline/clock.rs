//! Measures a file's time against its budget.
//!
//! The time runs while at least one worker is on the file. Time spent waiting for a worker does not
//! count, and two workers do not use the budget twice as fast.

use std::cell::Cell;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use sudokud_core::solve::Clock;

use super::pool::WorkerPermit;
use super::progress::Progress;
use crate::sync::lock;

/// The time that one file has used. All workers on the file share it.
#[derive(Debug, Default)]
pub struct FileClock(Mutex<ClockState>);

#[derive(Debug, Default)]
struct ClockState {
    workers: usize,
    spent: Duration,
    /// When `spent` was last brought up to date. `None` while the clock is stopped.
    since: Option<Instant>,
}

impl FileClock {
    /// Adds or removes a worker, and returns the time spent so far.
    fn change_workers(&self, by: isize) -> Duration {
        let now = Instant::now();
        let state = &mut *lock(&self.0);
        state.spent += state.since.map_or(Duration::ZERO, |since| now.saturating_duration_since(since));
        state.workers = state.workers.saturating_add_signed(by);
        state.since = (state.workers > 0).then_some(now);
        state.spent
    }
}

/// The clock that the solvers see while one worker is on one chunk. Each tick may also yield the
/// worker to another job.
pub struct ChunkClock<'a> {
    permit: &'a WorkerPermit,
    file: &'a FileClock,
    limit: Option<Duration>,
    progress: &'a Progress,
    /// It moves forward by the length of each pause, so that pauses do not count.
    started: Cell<Instant>,
    deadline: Cell<Option<Instant>>,
}

impl<'a> ChunkClock<'a> {
    /// `limit` is the budget of the whole file.
    pub fn start(
        permit: &'a WorkerPermit,
        file: &'a FileClock,
        limit: Option<Duration>,
        progress: &'a Progress,
    ) -> Self {
        let clock = Self {
            permit,
            file,
            limit,
            progress,
            started: Cell::new(Instant::now()),
            deadline: Cell::new(None),
        };
        clock.resume();
        clock
    }

    fn resume(&self) {
        let spent = self.file.change_workers(1);
        let deadline = self.limit.and_then(|limit| Instant::now().checked_add(limit.saturating_sub(spent)));
        self.deadline.set(deadline);
    }

    pub fn worked(&self) -> Duration {
        self.started.get().elapsed()
    }
}

impl Clock for ChunkClock<'_> {
    fn tick(&self) -> Option<Duration> {
        let mut now = Instant::now();
        if self.permit.should_yield(now) {
            self.file.change_workers(-1);
            self.permit.release_during(|| {});
            self.resume();
            let paused = now.elapsed();
            self.started.set(self.started.get() + paused);
            now += paused;
        }
        let must_stop =
            self.progress.is_cancelled() || self.deadline.get().is_some_and(|deadline| now >= deadline);
        (!must_stop).then(|| now.saturating_duration_since(self.started.get()))
    }
}

impl Drop for ChunkClock<'_> {
    fn drop(&mut self) {
        self.file.change_workers(-1);
    }
}
