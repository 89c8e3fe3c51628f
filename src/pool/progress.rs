//! What a run shares with those who watch it: how far it has got, and a way to stop it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

#[derive(Debug, Default)]
pub struct Progress {
    /// The bytes read so far, as stored and before any unpacking.
    pub bytes: AtomicU64,
    pub puzzles: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    /// Asks the run to stop soon, with no outcome.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}
