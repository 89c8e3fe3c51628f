//! The vectors that hold the candidates, and how one lane is read from them and written to them.

use fearless_simd::{Simd, prelude::*, u16x16};

pub const LANES: usize = 16;
/// A set of digits has bit `d` for the digit `d`.
pub const ALL_DIGITS: u16 = 0x3fe;

/// One word for each lane.
pub type Words<S> = u16x16<S>;

/// One lane's candidates by cell, padded with empty cells to fill whole vectors.
pub type LaneCandidates = [u16; 96];

/// All ones in the lanes that are 0, and 0 in the others.
#[inline(always)]
pub fn where_empty<S: Simd>(words: Words<S>) -> Words<S> {
    let zero = Words::splat(words.token(), 0);
    words.simd_eq(0).select(!zero, zero)
}

#[inline(always)]
pub fn without_lowest<S: Simd>(digits: Words<S>) -> Words<S> {
    digits & (digits - 1)
}

/// Which digits some cells have.
pub struct Presence<S: Simd> {
    /// Alone in a cell.
    pub placed: Words<S>,
    pub once: Words<S>,
    pub twice: Words<S>,
}

/// Takes each digit that is alone in a cell from the other cells.
#[inline(always)]
pub fn apply_naked_singles<S: Simd, const LEN: usize>(cells: &mut [Words<S>; LEN]) -> Presence<S> {
    let zero = Words::splat(cells[0].token(), 0);
    let (mut is_single, mut found) = ([zero; LEN], Presence { placed: zero, once: zero, twice: zero });
    for at in 0..LEN {
        is_single[at] = where_empty(without_lowest(cells[at]));
        found.placed |= cells[at] & is_single[at];
    }
    for at in 0..LEN {
        cells[at] &= !found.placed | is_single[at];
        found.twice |= found.once & cells[at];
        found.once |= cells[at];
    }
    found
}

/// It stands in for a cell where a cage has too few. It has no digit, and is no single.
pub const FILLER: u16 = 0xc000;
/// The index of a vector that always holds [`FILLER`].
pub const FILLER_AT: u16 = 511;

/// The 81 cells, and then room for copies of them. The length lets `%` spare the bounds checks.
pub struct CellWords<S: Simd>(pub [Words<S>; 512]);

impl<S: Simd> CellWords<S> {
    #[inline(always)]
    pub fn at(&mut self, index: u16) -> &mut Words<S> {
        &mut self.0[usize::from(index) % 512]
    }

    #[inline(always)]
    pub fn word(&mut self, index: u16, lane: usize) -> &mut u16 {
        &mut self.at(index).as_mut_slice()[lane % LANES]
    }

    #[inline(always)]
    pub fn read(&mut self, lane: usize) -> LaneCandidates {
        let mut candidates = [0; _];
        for cell in 0..81 {
            candidates[usize::from(cell)] = *self.word(cell, lane);
        }
        candidates
    }

    #[inline(always)]
    pub fn write(&mut self, lane: usize, candidates: &LaneCandidates) {
        for cell in 0..81 {
            *self.word(cell, lane) = candidates[usize::from(cell)];
        }
    }
}

/// Counts the rules that each lane has met, up to its first contradiction.
pub struct Survival<S: Simd> {
    /// All ones or 0.
    pub alive: Words<S>,
    pub rules_met: Words<S>,
}

impl<S: Simd> Survival<S> {
    /// `faults` is 0 in the lanes that meet the next rule.
    #[inline(always)]
    pub fn record(&mut self, faults: Words<S>) {
        self.alive &= where_empty(faults);
        self.rules_met -= self.alive;
    }
}
