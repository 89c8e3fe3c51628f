//! Time limits.
//!
//! A running search cannot be stopped from outside, so every long loop must ask its clock now and
//! then whether to go on.

use std::cell::Cell;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// The time as a search sees it. A search asks every few milliseconds at most, so a clock can also cancel it.
///
/// ```
/// use std::sync::atomic::{AtomicBool, Ordering};
/// use std::time::Duration;
/// use sudokud_core::{Clock, Puzzle, Solver, TimedOut};
///
/// struct Cancel(AtomicBool);
///
/// impl Clock for Cancel {
///     fn tick(&self) -> Option<Duration> {
///         (!self.0.load(Ordering::Relaxed)).then_some(Duration::ZERO)
///     }
/// }
///
/// let solver = Solver::with_clock(Cancel(AtomicBool::new(true)));
/// assert_eq!(solver.count(&Puzzle::empty(9)?, u64::MAX), Err(TimedOut));
/// # Ok::<(), sudokud_core::PuzzleError>(())
/// ```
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

impl<C: Clock + ?Sized> Clock for &C {
    fn tick(&self) -> Option<Duration> {
        (**self).tick()
    }

    fn hold_memory(&self, bytes: u64) -> bool {
        (**self).hold_memory(bytes)
    }
}

/// Real time, up to a deadline if it has one. It is the clock of [`Solver::new`](crate::Solver::new).
#[derive(Clone, Copy, Debug, Default)]
pub struct WallClock {
    pub(crate) deadline: Option<Instant>,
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
        self.tick().is_none()
    }

    /// For several searches that share the time of one puzzle.
    pub fn shared(&self) -> Budget<'_> {
        Budget { clock: self, per_puzzle: None }
    }
}

impl Clock for Timer<'_> {
    fn tick(&self) -> Option<Duration> {
        self.budget.clock.tick().filter(|now| self.budget.allows(now.saturating_sub(self.started)))
    }

    fn hold_memory(&self, bytes: u64) -> bool {
        self.budget.clock.hold_memory(bytes)
    }
}
