//! Time limits.
//!
//! A running search cannot be stopped from outside, so every long loop must ask its clock now and
//! then whether to go on.

use std::cell::Cell;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// The time as a search sees it.
pub trait Clock {
    /// The time worked since some fixed start, or `None` if all work must stop. The call may block
    /// to let other work run, and that wait does not count as time worked.
    fn tick(&self) -> Option<Duration>;

    /// Says how many bytes of memory the search is about to hold, in place of any earlier number.
    /// Once it has returned false, so that the search must stop, [`Self::tick`] says so too.
    fn hold_memory(&self, _bytes: u64) -> bool {
        true
    }
}

/// Real time, for work that need not share its thread.
#[derive(Clone, Copy, Debug)]
pub struct WallClock {
    pub deadline: Option<Instant>,
}

impl Clock for WallClock {
    fn tick(&self) -> Option<Duration> {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        let (start, now) = (*START, Instant::now());
        self.deadline.is_none_or(|deadline| now < deadline).then(|| now - start)
    }
}

/// A clock that also runs out after some ticks, which is at the same point of a search on any machine.
pub struct TickLimit<'a> {
    clock: &'a dyn Clock,
    left: Cell<u32>,
}

impl<'a> TickLimit<'a> {
    pub fn new(clock: &'a dyn Clock, ticks: u32) -> Self {
        Self { clock, left: Cell::new(ticks) }
    }
}

impl Clock for TickLimit<'_> {
    fn tick(&self) -> Option<Duration> {
        self.left.set(self.left.get().checked_sub(1)?);
        self.clock.tick()
    }

    fn hold_memory(&self, bytes: u64) -> bool {
        self.clock.hold_memory(bytes)
    }
}

/// The limits of a batch: the clock ends all of it, and `per_puzzle` ends one puzzle.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub clock: &'a dyn Clock,
    pub per_puzzle: Option<Duration>,
}

impl<'a> Budget<'a> {
    pub const UNLIMITED: Self = Self { clock: &WallClock { deadline: None }, per_puzzle: None };

    /// Starts to time one puzzle. `None` if the batch has no time left.
    pub fn start(self) -> Option<Timer<'a>> {
        Some(Timer { budget: self, started: self.clock.tick()? })
    }

    pub(super) fn allows(self, spent: Duration) -> bool {
        self.per_puzzle.is_none_or(|limit| spent < limit)
    }
}

/// Times one puzzle.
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
