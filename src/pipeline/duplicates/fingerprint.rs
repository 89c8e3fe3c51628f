//! What makes two puzzles the same: a 96-bit hash of the puzzle, or of its canonical form.
//!
//! Among 200 million puzzles, the odds of one false match are under 1 in a trillion.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU32;
use std::sync::LazyLock;

use smallvec::SmallVec;
use sudokud_core::canonical::{self, VariantForm};
use sudokud_core::grid::{self, Layout, PuzzleRef, RuleSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

/// Which puzzles count as the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DuplicateMode {
    None,
    /// The same size, givens, regions and extra rules.
    Exact,
    /// The same but for relabelling and the symmetries of the grid.
    Equivalent,
    /// The same, or they have one solution each and those are equivalent.
    Solution,
}

impl DuplicateMode {
    pub fn uses_forms(self) -> bool {
        matches!(self, Self::Equivalent | Self::Solution)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(Rust, packed(4))]
pub struct Fingerprint {
    /// It is never 0, so that an `Option` of it is no larger.
    pub(super) tag: NonZeroU32,
    pub(super) rest: u64,
}

impl Fingerprint {
    /// A part of it that is enough to tell two puzzles apart, once they are known to be alike.
    pub fn tag(self) -> u32 {
        self.tag.get()
    }

    /// Sorted fingerprints have these in rising order, and evenly spread.
    pub fn top_bits(self, bits: u32) -> usize {
        (u64::from(self.tag()) >> (32 - bits)) as usize
    }
}

/// Its seed is random, so that no file can be built to collide. All runs of a process share it, so that a
/// catalogue can serve them all.
#[derive(Clone, Copy, Debug)]
pub struct Fingerprinter {
    seed: u64,
}

/// It is the same for the same regions and rules, within one process.
#[inline(always)]
fn layout_hash(layout: &Layout) -> u64 {
    if layout.is_classic() {
        return 0;
    }
    let regions = if layout.is_standard() { 0 } else { xxh3_64(layout.regions()) };
    regions ^ layout.rules().map_or(0, RuleSet::hash)
}

/// That of a classic puzzle needs no allocation.
pub type FormCells = SmallVec<[u8; 96]>;

/// The canonical form of a puzzle.
struct CanonicalForm {
    /// Its givens, followed by its regions unless it is classic.
    cells: FormCells,
    /// It stands for the size and the extra rules.
    salt: u64,
}

#[inline(always)]
fn form_of(puzzle: PuzzleRef) -> CanonicalForm {
    let size = puzzle.size() as u64;
    match puzzle.layout.rules() {
        Some(rules) => {
            let VariantForm { cells, rules } = canonical::of_variant(puzzle, rules);
            CanonicalForm { cells: cells.into(), salt: size ^ RuleSet::new(rules).hash() }
        }
        None if puzzle.layout.is_classic() => CanonicalForm {
            cells: FormCells::from_slice(canonical::classic(puzzle.givens).as_flattened()),
            salt: 0,
        },
        None => CanonicalForm { cells: canonical::general(puzzle).into(), salt: size },
    }
}

/// How a puzzle is known where disguises count.
pub struct FormedPuzzle {
    pub fingerprint: Fingerprint,
    pub form: FormCells,
}

impl Fingerprinter {
    pub fn new() -> Self {
        static SEED: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(0));
        Self { seed: *SEED }
    }

    #[inline(always)]
    pub fn exact(&self, puzzle: PuzzleRef) -> Fingerprint {
        let salt = layout_hash(puzzle.layout);
        let Ok(givens) = <&[u8; 81]>::try_from(puzzle.givens) else {
            return self.of_bytes(puzzle.givens, salt);
        };
        // This leaves less to hash. No other size has this length.
        self.of_bytes(&grid::pack_nibbles(givens), salt)
    }

    /// `solution` is the puzzle's only one, if it has just one.
    #[inline(always)]
    pub fn by_form(&self, mode: DuplicateMode, puzzle: PuzzleRef, solution: Option<&[u8]>) -> FormedPuzzle {
        let form = form_of(puzzle);
        let solved = solution
            .filter(|_| mode == DuplicateMode::Solution)
            .map(|givens| form_of(PuzzleRef { givens, ..puzzle }));
        let CanonicalForm { cells, salt } = solved.as_ref().unwrap_or(&form);
        FormedPuzzle { fingerprint: self.of_bytes(cells, *salt), form: form.cells }
    }

    /// The same bytes with another `salt` have another fingerprint.
    #[inline(always)]
    pub fn of_bytes(&self, bytes: &[u8], salt: u64) -> Fingerprint {
        let hash = xxh3_128_with_seed(bytes, self.seed ^ salt);
        Fingerprint {
            tag: NonZeroU32::new((hash >> 96) as u32).unwrap_or(NonZeroU32::MIN),
            rest: hash as u64,
        }
    }
}
