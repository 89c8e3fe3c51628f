//! What makes two puzzles the same: a 96-bit hash of the puzzle, or of its canonical form.
//!
//! Among 200 million puzzles, the odds of one false match are under 1 in a trillion.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU32;

use sudokud_core::canonical;
use sudokud_core::grid::PuzzleRef;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

/// Which puzzles count as the same. The numbers are part of the hash in stored reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DuplicateMode {
    None = 0,
    /// The same size, givens and regions.
    Exact = 1,
    /// The same but for relabelling and the symmetries of the grid.
    Equivalent = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fingerprint {
    /// It is never 0, because 0 marks a free slot in the table.
    pub(super) tag: NonZeroU32,
    pub(super) rest: u64,
}

/// Makes the fingerprints of one run. Its seed is random, so that no file can be built to collide.
#[derive(Clone, Copy, Debug)]
pub struct Fingerprinter {
    seed: u64,
    mode: DuplicateMode,
}

impl Fingerprinter {
    pub fn new(mode: DuplicateMode) -> Self {
        Self { seed: RandomState::new().hash_one(0), mode }
    }

    /// `None` if duplicates are not looked for.
    #[inline(always)]
    pub fn of_puzzle(&self, puzzle: PuzzleRef) -> Option<Fingerprint> {
        match self.mode {
            DuplicateMode::None => None,
            DuplicateMode::Equivalent if puzzle.layout.is_classic() => {
                Some(self.of_bytes(canonical::classic(puzzle.givens).as_flattened(), 0))
            }
            DuplicateMode::Equivalent => {
                Some(self.of_bytes(&canonical::general(puzzle), puzzle.size() as u64))
            }
            DuplicateMode::Exact if puzzle.layout.is_standard() => Some(self.of_bytes(puzzle.givens, 0)),
            DuplicateMode::Exact => Some(self.of_bytes(puzzle.givens, xxh3_64(puzzle.layout.regions()))),
        }
    }

    /// The same bytes with another `salt` have another fingerprint.
    #[inline]
    pub fn of_bytes(&self, bytes: &[u8], salt: u64) -> Fingerprint {
        let hash = xxh3_128_with_seed(bytes, self.seed ^ salt);
        Fingerprint {
            tag: NonZeroU32::new((hash >> 96) as u32).unwrap_or(NonZeroU32::MIN),
            rest: hash as u64,
        }
    }
}
