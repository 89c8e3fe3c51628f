//! Remembers where each puzzle was first seen. It must be shown the puzzles in input order.

use std::num::NonZeroU64;

use super::paged::PagedArray;
use super::table::{PuzzleId, TABLES};

/// Where a puzzle is: a file's number in the run, and a line. They are packed into eight bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place(NonZeroU64);

const LINE_BITS: u32 = 38;

impl Place {
    #[inline]
    pub fn new(file: usize, line: u64) -> Self {
        // Adding 1 keeps the value from being 0, so that an `Option<Place>` is no larger.
        Self(NonZeroU64::MIN.saturating_add((file as u64) << LINE_BITS | line.min((1 << LINE_BITS) - 1)))
    }

    pub fn file(self) -> usize {
        ((self.0.get() - 1) >> LINE_BITS) as usize
    }

    pub fn line(self) -> u64 {
        (self.0.get() - 1) & ((1 << LINE_BITS) - 1)
    }
}

pub struct FirstPlaces([PagedArray<Option<Place>>; TABLES]);

impl Default for FirstPlaces {
    fn default() -> Self {
        Self(std::array::from_fn(|_| PagedArray::default()))
    }
}

impl FirstPlaces {
    /// Records that a puzzle is at `place`. Returns its earlier place, if it has one.
    #[inline]
    pub fn record(&mut self, id: PuzzleId, place: Place) -> Option<Place> {
        let first = self.0[usize::from(id.table) % TABLES].at(id.number);
        let earlier = *first;
        *first = earlier.or(Some(place));
        earlier
    }
}
