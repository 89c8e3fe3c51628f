//! Propagation for 256 classic searches at once, one bit each.
//!
//! The board is 27 blocks, one for each digit and band, and has two forms:
//!
//! ```text
//!    by lane, for guessing                 by cell, for propagation
//!
//!    32 vectors of 8 words                 32 vectors of 256 bits
//!    +--------+--------+-- --+             +-------------------------+
//!    | lane 0 | lane 1 | ... |  transpose  | cell 0 of every lane    |
//!    | lane 8 | lane 9 | ... |  <------->  | cell 1 of every lane    |
//!    |  ...   |        |     |             |  ...   (27 cells, 5 idle)
//!    +--------+--------+-- --+             +-------------------------+
//!    a word: the cells of the band         a bit: may the digit go in
//!    where the digit may go                this cell, in this lane?
//! ```
//!
//! By cell, every rule is a handful of ANDs and ORs with no shuffle, count or
//! branch, so one source serves SSE2, AVX2, AVX-512 and NEON.
//!
//! Everything here is `#[inline(always)]` and free of closures: only code that
//! is inlined into the dispatch point gets that point's instruction set.

#![expect(clippy::needless_range_loop, reason = "one index walks several arrays")]

use fearless_simd::{Simd, prelude::*, u32x8};

pub const LANES: usize = 256;
/// Words in one lane's state: `3 * digit + band`.
pub const WORDS: usize = 27;
/// Two more than needed, so that blocks do not compete for the same cache sets.
const BLOCK: usize = 34;

/// One lane's candidates.
pub type State = [u32; WORDS];

/// A fact about each lane, in the by-cell form.
#[derive(Clone, Copy)]
pub struct Flags<S: Simd>(u32x8<S>);

impl<S: Simd> Flags<S> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> bool {
        self.0[lane % 8] >> (lane / 8) & 1 == 1
    }
}

pub struct Findings<S: Simd> {
    /// A contradiction showed.
    pub dead: Flags<S>,
    /// Some cell still has several candidates.
    pub open: Flags<S>,
    /// The last sweep settled a cell, so another may well do more.
    pub moving: Flags<S>,
}

/// Where a digit may go in a box: in which of its rows, and of its columns.
#[derive(Clone, Copy)]
struct Triads<S: Simd> {
    rows: [u32x8<S>; 3],
    columns: [u32x8<S>; 3],
}

#[repr(align(64))]
pub struct Board<S: Simd> {
    blocks: [[u32x8<S>; BLOCK]; WORDS],
    /// By box, then digit.
    triads: [[Triads<S>; 9]; 9],
    /// By box, then cell: the cell had several candidates at the last visit.
    unsettled: [[u32x8<S>; 9]; 9],
    zero: u32x8<S>,
}

/// Each box shares a band or a stack with the one before, so news travels on.
const TOUR: [usize; 9] = [0, 1, 2, 5, 3, 4, 7, 8, 6];

impl<S: Simd> Board<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = u32x8::splat(simd, 0);
        Self {
            blocks: [[zero; BLOCK]; WORDS],
            triads: [[Triads { rows: [zero; 3], columns: [zero; 3] }; 9]; 9],
            unsettled: [[zero; 9]; 9],
            zero,
        }
    }

    #[inline(always)]
    pub fn read(&self, lane: usize) -> State {
        let mut state = [0; WORDS];
        for word in 0..WORDS {
            state[word] = self.blocks[word][lane / 8 % 32][lane % 8];
        }
        state
    }

    #[inline(always)]
    pub fn write(&mut self, lane: usize, state: &State) {
        for word in 0..WORDS {
            self.blocks[word][lane / 8 % 32][lane % 8] = state[word];
        }
    }

    /// Runs `sweeps` sweeps on every lane. The board is by lane before and after.
    #[inline(always)]
    pub fn propagate(&mut self, sweeps: usize) -> Findings<S> {
        for word in 0..WORDS {
            transpose(&mut self.blocks[word]);
            self.note_triads(word);
        }
        let (mut dead, mut open, mut moving) = (self.zero, self.zero, self.zero);
        for _ in 0..sweeps {
            (open, moving) = (self.zero, self.zero);
            for place in TOUR {
                let found = self.visit(place / 3, place % 3);
                dead |= found.dead.0;
                open |= found.open.0;
                moving |= found.moving.0;
            }
        }
        for block in &mut self.blocks {
            transpose(block);
        }
        Findings { dead: Flags(dead), open: Flags(open), moving: Flags(moving) }
    }

    #[inline(always)]
    fn note_triads(&mut self, word: usize) {
        let (digit, band) = (word / 3, word % 3);
        for stack in 0..3 {
            let mut cells = [self.zero; 9];
            for cell in 0..9 {
                cells[cell] = self.blocks[word][bit_of(stack, cell)];
            }
            self.triads[3 * band + stack][digit] = triads_of(&cells);
        }
    }

    /// Applies every rule to one box. Singles in rows and columns need no rule
    /// of their own: locked candidates turn them into singles in a box.
    #[inline(always)]
    fn visit(&mut self, band: usize, stack: usize) -> Findings<S> {
        assert!(band < 3 && stack < 3);
        let here = 3 * band + stack;
        let beside = [3 * band + (stack + 1) % 3, 3 * band + (stack + 2) % 3];
        let above = [(here + 3) % 9, (here + 6) % 9];
        let zero = self.zero;

        // Locked candidates. Then a digit with one place left claims that cell.
        let mut claimed = [zero; 9];
        let mut spread = [zero; 9];
        for digit in 0..9 {
            let rows = room(&self.triads[beside[0]][digit].rows, &self.triads[beside[1]][digit].rows);
            let columns = room(&self.triads[above[0]][digit].columns, &self.triads[above[1]][digit].columns);
            let block = &mut self.blocks[3 * digit + band];
            let mut cells = [zero; 9];
            for cell in 0..9 {
                cells[cell] = block[bit_of(stack, cell)] & rows[cell / 3] & columns[cell % 3];
                block[bit_of(stack, cell)] = cells[cell];
            }
            let triads = triads_of(&cells);
            spread[digit] = two_of(&triads.rows) | two_of(&triads.columns);
            for cell in 0..9 {
                claimed[cell] |= cells[cell] & !spread[digit];
            }
        }

        // Other digits leave a claimed cell. Then count what each cell has left.
        let (mut dead, mut open, mut moving) = (zero, zero, zero);
        let mut filled = !zero;
        for cell in 0..9 {
            let (mut one, mut several) = (zero, zero);
            for digit in 0..9 {
                let candidate = &mut self.blocks[3 * digit + band][bit_of(stack, cell)];
                *candidate &= !(claimed[cell] & spread[digit]);
                several |= one & *candidate;
                one |= *candidate;
            }
            filled &= one;
            dead |= several & claimed[cell];
            open |= several;
            moving |= several ^ self.unsettled[here][cell];
            self.unsettled[here][cell] = several;
        }

        // A digit that is alone in a cell leaves the rest of the box.
        for digit in 0..9 {
            let block = &mut self.blocks[3 * digit + band];
            let mut cells = [zero; 9];
            let mut placed = zero;
            for cell in 0..9 {
                cells[cell] = block[bit_of(stack, cell)];
                let alone = cells[cell] & !self.unsettled[here][cell];
                dead |= placed & alone;
                placed |= alone;
            }
            for cell in 0..9 {
                cells[cell] &= !(placed & self.unsettled[here][cell]);
                block[bit_of(stack, cell)] = cells[cell];
            }
            self.triads[here][digit] = triads_of(&cells);
        }
        Findings { dead: Flags(dead | !filled), open: Flags(open), moving: Flags(moving) }
    }
}

/// The place in its band of a box's cell.
#[inline(always)]
const fn bit_of(stack: usize, cell: usize) -> usize {
    cell / 3 * 9 + stack * 3 + cell % 3
}

#[inline(always)]
fn triads_of<S: Simd>(c: &[u32x8<S>; 9]) -> Triads<S> {
    Triads {
        rows: [c[0] | c[1] | c[2], c[3] | c[4] | c[5], c[6] | c[7] | c[8]],
        columns: [c[0] | c[3] | c[6], c[1] | c[4] | c[7], c[2] | c[5] | c[8]],
    }
}

/// The lines open to a digit in a box: those that leave the other two boxes
/// along these lines one line each.
#[inline(always)]
fn room<S: Simd>(a: &[u32x8<S>; 3], b: &[u32x8<S>; 3]) -> [u32x8<S>; 3] {
    [a[1] & b[2] | a[2] & b[1], a[0] & b[2] | a[2] & b[0], a[0] & b[1] | a[1] & b[0]]
}

#[inline(always)]
fn two_of<S: Simd>(v: &[u32x8<S>; 3]) -> u32x8<S> {
    v[0] & v[1] | v[2] & (v[0] | v[1])
}

/// Transposes eight 32x32 bit matrices side by side, in two passes that each
/// fit in the registers.
#[inline(always)]
fn transpose<S: Simd>(block: &mut [u32x8<S>; BLOCK]) {
    for first in 0..8 {
        let mut rows = [block[first], block[first + 8], block[first + 16], block[first + 24]];
        exchange::<S, 4, 2, 16>(&mut rows, 0x0000_ffff);
        exchange::<S, 4, 1, 8>(&mut rows, 0x00ff_00ff);
        [block[first], block[first + 8], block[first + 16], block[first + 24]] = rows;
    }
    for group in block.as_chunks_mut::<8>().0 {
        let mut rows = *group;
        exchange::<S, 8, 4, 4>(&mut rows, 0x0f0f_0f0f);
        exchange::<S, 8, 2, 2>(&mut rows, 0x3333_3333);
        exchange::<S, 8, 1, 1>(&mut rows, 0x5555_5555);
        *group = rows;
    }
}

/// Trades the high `SHIFT` bits of each row for the low ones of the row `GAP` on.
#[inline(always)]
fn exchange<S: Simd, const N: usize, const GAP: usize, const SHIFT: u32>(rows: &mut [u32x8<S>; N], low: u32) {
    for row in 0..N {
        if row & GAP == 0 {
            let traded = (rows[row] >> SHIFT ^ rows[row + GAP]) & low;
            rows[row] ^= traded << SHIFT;
            rows[row + GAP] ^= traded;
        }
    }
}
