//! Time limits. Nothing can stop a running search from outside, so it asks.

use std::time::{Duration, Instant};

/// A worker's view of time.
pub trait Clock {
    /// The time worked so far, or `None` once the job is out of time or
    /// cancelled. It may block while other jobs take a turn; that is not work.
    fn tick(&self) -> Option<Duration>;
}

/// Wall time, for work that shares the machine with nothing.
#[derive(Debug)]
pub struct Unpaced(Instant);

impl Default for Unpaced {
    fn default() -> Self {
        Self(Instant::now())
    }
}

impl Clock for Unpaced {
    fn tick(&self) -> Option<Duration> {
        Some(self.0.elapsed())
    }
}

#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub clock: &'a dyn Clock,
    pub per_puzzle: Option<Duration>,
}

impl<'a> Budget<'a> {
    /// Starts one puzzle's time; `None` if the job has none left.
    pub fn start(self) -> Option<Timer<'a>> {
        Some(Timer { budget: self, started: self.clock.tick()? })
    }

    pub(super) fn allows(self, spent: Duration) -> bool {
        self.per_puzzle.is_none_or(|limit| spent < limit)
    }
}

#[derive(Clone, Copy)]
pub struct Timer<'a> {
    budget: Budget<'a>,
    started: Duration,
}

impl Timer<'_> {
    pub fn expired(&self) -> bool {
        let now = self.budget.clock.tick();
        now.is_none_or(|now| !self.budget.allows(now.saturating_sub(self.started)))
    }
}
