//! What a run shares with those who watch it: how far it has got, and a way to stop it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BookProgress {
    /// The one that has been reached, from 1.
    pub page: u64,
    pub pages: u64,
}

#[derive(Debug, Default)]
pub struct Progress {
    /// The bytes read so far, as stored and before any unpacking.
    pub bytes: AtomicU64,
    /// About how much text the checked puzzles took. A small file is read whole long before it is checked.
    pub checked_bytes: AtomicU64,
    pub puzzles: AtomicU64,
    /// The pages of the books that have been opened, and how many of those have been read.
    pub pages: AtomicU64,
    pub pages_read: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    /// About how many of the run's `total` bytes are done with.
    pub fn done_of(&self, total: u64) -> u64 {
        let read = self.bytes.load(Relaxed).min(total);
        match self.book() {
            Some(BookProgress { page, pages }) => read * (page - 1) / pages,
            None => read.min(self.checked_bytes.load(Relaxed)),
        }
    }

    /// `None` unless a book is being read.
    pub fn book(&self) -> Option<BookProgress> {
        let (read, pages) = (self.pages_read.load(Relaxed), self.pages.load(Relaxed));
        (read < pages).then_some(BookProgress { page: read + 1, pages })
    }

    /// Asks the run to stop soon, with no outcome.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}
