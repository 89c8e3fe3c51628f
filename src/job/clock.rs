//! A job's time. It runs while at least one worker is on the job, so time
//! spent queued does not count.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::Turn;
use crate::solve::Clock;
use crate::sync::lock;

#[derive(Debug, Default)]
pub struct JobClock(Mutex<Ledger>);

#[derive(Debug, Default)]
struct Ledger {
    workers: usize,
    spent: Duration,
    since: Option<Instant>,
}

impl JobClock {
    /// Adds or removes a worker, and returns the time spent so far.
    fn change(&self, by: isize) -> Duration {
        let now = Instant::now();
        let ledger = &mut *lock(&self.0);
        ledger.spent += ledger.since.map_or(Duration::ZERO, |since| now.saturating_duration_since(since));
        ledger.workers = ledger.workers.saturating_add_signed(by);
        ledger.since = (ledger.workers > 0).then_some(now);
        ledger.spent
    }
}

/// One worker's stretch on one chunk.
pub struct Shift<'a> {
    turn: &'a Turn,
    job: &'a JobClock,
    limit: Option<Duration>,
    cancelled: &'a AtomicBool,
    /// Moves forward by the length of each pause.
    started: Cell<Instant>,
    deadline: Cell<Option<Instant>>,
}

impl<'a> Shift<'a> {
    pub fn start(
        turn: &'a Turn,
        job: &'a JobClock,
        limit: Option<Duration>,
        cancelled: &'a AtomicBool,
    ) -> Self {
        let shift = Self {
            turn,
            job,
            limit,
            cancelled,
            started: Cell::new(Instant::now()),
            deadline: Cell::new(None),
        };
        shift.resume();
        shift
    }

    fn resume(&self) {
        let spent = self.job.change(1);
        self.deadline
            .set(self.limit.and_then(|limit| Instant::now().checked_add(limit.saturating_sub(spent))));
    }

    pub fn worked(&self) -> Duration {
        self.started.get().elapsed()
    }
}

impl Clock for Shift<'_> {
    fn tick(&self) -> Option<Duration> {
        let mut now = Instant::now();
        if self.turn.is_over(now) {
            self.job.change(-1);
            self.turn.step_aside(|| {});
            self.resume();
            let paused = now.elapsed();
            self.started.set(self.started.get() + paused);
            now += paused;
        }
        let over =
            self.cancelled.load(Relaxed) || self.deadline.get().is_some_and(|deadline| now >= deadline);
        (!over).then(|| now.saturating_duration_since(self.started.get()))
    }
}

impl Drop for Shift<'_> {
    fn drop(&mut self) {
        self.job.change(-1);
    }
}
