//! What makes two puzzles the same: a 96-bit fingerprint.

use std::hash::{BuildHasher, RandomState};
use std::num::{NonZeroU32, NonZeroU64};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::canonical;
use crate::grid::Puzzle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duplicates {
    None,
    /// The same size, givens and regions.
    Exact,
    /// The same but for relabelling and the symmetries of the grid.
    Equivalent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    /// Never 0, which marks a free slot in the [`super::Register`].
    pub(super) tag: NonZeroU32,
    pub(super) rest: u64,
}

/// Makes the keys of one run. Its seed is random, so that no file can be built to collide.
#[derive(Clone, Copy, Debug)]
pub struct Keyer {
    seed: u64,
    mode: Duplicates,
}

impl Keyer {
    pub fn new(mode: Duplicates) -> Self {
        Self { seed: RandomState::new().hash_one(0), mode }
    }

    #[inline(always)]
    pub fn key(&self, puzzle: Puzzle) -> Option<Key> {
        match self.mode {
            Duplicates::None => None,
            Duplicates::Equivalent if puzzle.layout.is_classic() => {
                Some(self.hash(canonical::classic(puzzle.givens).as_flattened(), 0))
            }
            Duplicates::Equivalent => Some(self.hash(&canonical::general(puzzle), puzzle.size() as u64)),
            Duplicates::Exact if puzzle.layout.is_standard() => Some(self.hash(puzzle.givens, 0)),
            Duplicates::Exact => Some(self.hash(puzzle.givens, xxh3_64(puzzle.layout.regions()))),
        }
    }

    #[inline]
    pub fn hash(&self, bytes: &[u8], salt: u64) -> Key {
        let hash = xxh3_128_with_seed(bytes, self.seed ^ salt);
        Key { tag: NonZeroU32::new((hash >> 96) as u32).unwrap_or(NonZeroU32::MIN), rest: hash as u64 }
    }
}

/// Where a puzzle stands: a file's number in the run, and a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place(NonZeroU64);

const LINE_BITS: u32 = 38;

impl Place {
    #[inline]
    pub fn new(file: usize, line: u64) -> Self {
        // One is added, so that an absent place takes no more room.
        Self(NonZeroU64::MIN.saturating_add((file as u64) << LINE_BITS | line.min((1 << LINE_BITS) - 1)))
    }

    pub fn file(self) -> usize {
        ((self.0.get() - 1) >> LINE_BITS) as usize
    }

    pub fn line(self) -> u64 {
        (self.0.get() - 1) & ((1 << LINE_BITS) - 1)
    }
}
