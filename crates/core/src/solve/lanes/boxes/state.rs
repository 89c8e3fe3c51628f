//! A classic puzzle's state, in 64 bytes.
//!
//! A triad is the three cells of a row or a column that are in one box. The state says which digits each triad may
//! have. A digit may go in a cell if both of the cell's triads may have it, and no other digit is bound to that
//! cell. This takes two thirds of the bits of a list of candidates, so that the board fits in a 32 KB cache.
//!
//! ```text
//! bytes 0..27    a byte for each row of each box, with a bit for each of the digits 1 to 8
//! byte  27       the triad to guess at
//! bytes 28..32   a bit for each of those rows, for the digit 9
//! bytes 32..64   the same for the columns, but byte 59 has the digit to guess
//! ```

use fearless_simd::{Simd, prelude::*, u8x16};

use crate::solve::lanes::rules::{LaneState, StateBits};
use crate::solve::lanes::transpose::SIDE;

pub const BLOCKS: usize = 4;
pub const CHOSEN_TRIAD: usize = 27;
pub const CHOSEN_DIGIT: usize = 59;

pub type BoxState = LaneState<BLOCKS>;

#[derive(Clone, Copy)]
pub enum Direction {
    Rows,
    Columns,
}

impl Direction {
    #[inline(always)]
    pub const fn third(self, in_box: usize) -> Third {
        Third { direction: self, in_box }
    }
}

/// The three rows or the three columns of a box.
#[derive(Clone, Copy)]
pub struct Third {
    pub direction: Direction,
    pub in_box: usize,
}

impl Third {
    /// A triad's number is that of its byte.
    #[inline(always)]
    pub const fn triad(self, line: usize) -> usize {
        32 * self.direction as usize + 3 * self.in_box + line
    }
}

/// One direction's half of the states of all lanes. Each vector is one bit of a [`BoxState`].
struct HalfBits<'a, S: Simd> {
    /// By box, line and digit.
    up_to_eight: &'a mut [[[S::u8s; 8]; 3]; 9],
    chosen: &'a mut [S::u8s; 8],
    nines: &'a mut [[S::u8s; 3]; 9],
}

impl<'a, S: Simd> HalfBits<'a, S> {
    #[inline(always)]
    fn new(bits: &'a mut [[S::u8s; SIDE]]) -> Self {
        let (up_to_eight, rest) = bits.as_flattened_mut().split_at_mut(8 * 27);
        let (chosen, nines) = rest.split_first_chunk_mut().expect("a half has 32 bytes");
        let up_to_eight =
            up_to_eight.as_chunks_mut().0.as_chunks_mut().0.first_chunk_mut().expect("it has 9 boxes");
        Self {
            up_to_eight,
            chosen,
            nines: nines.as_chunks_mut().0.first_chunk_mut().expect("it has 9 boxes"),
        }
    }
}

/// The states of all lanes, by direction.
pub struct TriadBits<'a, S: Simd>([HalfBits<'a, S>; 2]);

impl<'a, S: Simd> TriadBits<'a, S> {
    #[inline(always)]
    pub fn new(bits: &'a mut StateBits<S, BLOCKS>) -> Self {
        let (rows, columns) = bits.split_at_mut(BLOCKS / 2);
        Self([HalfBits::new(rows), HalfBits::new(columns)])
    }

    /// The lines of a third in which a digit may go.
    #[inline(always)]
    pub fn lines(&self, Third { direction, in_box }: Third, digit: usize) -> [S::u8s; 3] {
        let half = &self.0[direction as usize];
        let [a, b, c] = &half.up_to_eight[in_box];
        if digit < 8 { [a[digit], b[digit], c[digit]] } else { half.nines[in_box] }
    }

    #[inline(always)]
    pub fn set_lines(&mut self, Third { direction, in_box }: Third, digit: usize, lines: [S::u8s; 3]) {
        let half = &mut self.0[direction as usize];
        let [a, b, c] = &mut half.up_to_eight[in_box];
        if digit < 8 { [a[digit], b[digit], c[digit]] = lines } else { half.nines[in_box] = lines }
    }

    /// The digits that one line of a third may have.
    #[inline(always)]
    pub fn digits(&self, Third { direction, in_box }: Third, line: usize) -> [S::u8s; 9] {
        let half = &self.0[direction as usize];
        let [a, b, c, d, e, f, g, h] = half.up_to_eight[in_box][line];
        [a, b, c, d, e, f, g, h, half.nines[in_box][line]]
    }

    #[inline(always)]
    pub fn set_guess(&mut self, triad: [S::u8s; 8], digit: [S::u8s; 8]) {
        (*self.0[0].chosen, *self.0[1].chosen) = (triad, digit);
    }
}

/// Runs a block for each digit. A state stores its 9s apart from the other digits. Giving them their
/// own copy of the block, outside the loop, removes the branch between the two at compile time.
macro_rules! each_digit {
    (|$digit:ident| $body:block) => {
        for $digit in 0..8 $body
        let $digit = 8;
        $body
    };
}
pub(super) use each_digit;

/// Here digits count from 0.
#[inline(always)]
pub const fn bit_of(triad: usize, digit: usize) -> usize {
    if digit < 8 { 8 * triad + digit } else { 8 * (triad / 32 * 32 + 28) + triad % 32 }
}

/// The triads of a cell's row and column.
#[inline(always)]
pub const fn triads_of(cell: usize) -> [usize; 2] {
    let in_box = cell / 27 * 3 + cell % 9 / 3;
    [Direction::Rows.third(in_box).triad(cell / 9 % 3), Direction::Columns.third(in_box).triad(cell % 3)]
}

/// The bits of each triad, of the other two triads of its third, and of each digit.
struct StateMasks {
    triad: [BoxState; 64],
    others: [BoxState; 64],
    digit: [BoxState; 16],
}

static MASKS: StateMasks = {
    let empty = BoxState::EMPTY;
    let (mut masks, mut at) = (StateMasks { triad: [empty; _], others: [empty; _], digit: [empty; _] }, 0);
    while at < 9 * 54 {
        let (first, line, digit) = (at / 243 * 32 + at % 243 / 27 * 3, at / 9 % 3, at % 9);
        let (byte, bit) = (bit_of(first + line, digit) / 8, 1 << (bit_of(first + line, digit) % 8));
        masks.triad[first + line].bytes_mut()[byte] |= bit;
        masks.others[first + (line + 1) % 3].bytes_mut()[byte] |= bit;
        masks.others[first + (line + 2) % 3].bytes_mut()[byte] |= bit;
        masks.digit[digit].bytes_mut()[byte] |= bit;
        at += 1;
    }
    masks
};

/// Binds a digit to a triad. `outside` becomes the state in which the digit is in another line of that box.
/// The tables are padded, so that `%` can spare a bounds check.
#[inline(always)]
pub fn split<S: Simd>(simd: S, state: &mut BoxState, outside: &mut BoxState, triad: usize, digit: usize) {
    for block in 0..BLOCKS {
        let before = u8x16::from_slice(simd, &state.0[block]);
        let digit = u8x16::from_slice(simd, &MASKS.digit[digit % 16].0[block]);
        let in_triad = u8x16::from_slice(simd, &MASKS.triad[triad % 64].0[block]);
        let in_others = u8x16::from_slice(simd, &MASKS.others[triad % 64].0[block]);
        (before & !(digit & in_triad)).store_slice(&mut outside.0[block]);
        (before & !(digit & in_others)).store_slice(&mut state.0[block]);
    }
}
