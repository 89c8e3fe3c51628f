//! Propagation: applies the rules box by box, in every lane at once.
//!
//! One pass over the nine boxes is a sweep. A sweep only ever removes candidates that the rules forbid,
//! but it may leave a full grid with a clash that the next sweep would find. So a full grid is only
//! offered, and the rule check decides.

use fearless_simd::{Simd, prelude::*};

use super::guess::majority;
use super::state::{CandidateBits, bit_of};

/// Sweeps in one round.
const SWEEPS: usize = 3;
/// Each box shares a band or a stack with the one before, so it sees at once what that one found.
const BOX_ORDER: [usize; 9] = [0, 1, 2, 5, 3, 4, 7, 8, 6];

/// Runs a block for each digit. A state stores its 9s apart from the other digits. Giving them their
/// own copy of the block, outside the loop, removes the branch in [`bit_of`] at compile time.
macro_rules! each_digit {
    (|$digit:ident| $body:block) => {
        for $digit in 0..8 $body
        let $digit = 8;
        $body
    };
}

/// Each field has one bit for each lane.
pub struct SweepResult<S: Simd> {
    /// The candidates contradict each other.
    pub dead: S::u8s,
    /// Some cell still has several candidates.
    pub open: S::u8s,
    /// The last sweep settled a cell, so another sweep may settle more.
    pub progressed: S::u8s,
}

/// In which of a box's rows and columns a digit may go. A triad is three cells of a line in one box.
#[derive(Clone, Copy)]
struct Triads<S: Simd> {
    rows: [S::u8s; 3],
    columns: [S::u8s; 3],
}

pub struct Propagator<S: Simd> {
    /// By box, then digit.
    triads: [[Triads<S>; 9]; 9],
    /// By box, then cell: the cell had several candidates at the last visit.
    unsettled: [[S::u8s; 9]; 9],
    simd: S,
}

impl<S: Simd> Propagator<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = S::u8s::splat(simd, 0);
        Self {
            triads: [[Triads { rows: [zero; 3], columns: [zero; 3] }; 9]; 9],
            unsettled: [[zero; 9]; 9],
            simd,
        }
    }

    #[inline(always)]
    pub fn run(&mut self, bits: &mut CandidateBits<S>) -> SweepResult<S> {
        for here in 0..9 {
            each_digit!(|digit| {
                self.triads[here][digit] = triads_of(&load::<S>(bits, here, digit));
            });
        }
        let zero = S::u8s::splat(self.simd, 0);
        let mut result = SweepResult { dead: zero, open: zero, progressed: zero };
        for left in (0..SWEEPS).rev() {
            (result.open, result.progressed) = (zero, zero);
            for here in BOX_ORDER {
                self.visit(bits, here, left == 0, &mut result);
            }
        }
        result
    }

    /// Applies every rule to one box. Singles in rows and columns need no rule
    /// of their own: locked candidates turn them into singles in a box.
    #[inline(always)]
    fn visit(
        &mut self,
        bits: &mut CandidateBits<S>,
        here: usize,
        is_last: bool,
        result: &mut SweepResult<S>,
    ) {
        assert!(here < 9);
        let (band, stack) = (here / 3, here % 3);
        let beside = [3 * band + (stack + 1) % 3, 3 * band + (stack + 2) % 3];
        let above = [(here + 3) % 9, (here + 6) % 9];
        let zero = S::u8s::splat(self.simd, 0);

        // Locked candidates: a digit keeps to the lines that the neighbouring boxes leave for it.
        let mut spread = [zero; 9];
        each_digit!(|digit| {
            let rows =
                open_lines::<S>(&self.triads[beside[0]][digit].rows, &self.triads[beside[1]][digit].rows);
            let columns =
                open_lines::<S>(&self.triads[above[0]][digit].columns, &self.triads[above[1]][digit].columns);
            let mut cells = load::<S>(bits, here, digit);
            for cell in 0..9 {
                cells[cell] &= rows[cell / 3] & columns[cell % 3];
                bits[bit_in_box(here, cell, digit)] = cells[cell];
            }
            spread[digit] = is_spread::<S>(&triads_of(&cells));
        });

        // A digit with one place left in the box takes that cell, and other digits are removed from it.
        for cell in 0..9 {
            let mut claimed = zero;
            for digit in 0..9 {
                claimed |= bits[bit_in_box(here, cell, digit)] & !spread[digit];
            }
            let (mut one, mut several) = (zero, zero);
            for digit in 0..9 {
                let candidate = &mut bits[bit_in_box(here, cell, digit)];
                *candidate &= !(claimed & spread[digit]);
                several |= one & *candidate;
                one |= *candidate;
            }
            result.dead |= !one | several & claimed;
            result.open |= several;
            result.progressed |= several ^ self.unsettled[here][cell];
            self.unsettled[here][cell] = several;
        }

        // A digit that is alone in a cell is removed from the rest of the box.
        let unsettled = self.unsettled[here];
        each_digit!(|digit| {
            let mut cells = load::<S>(bits, here, digit);
            let mut placed = zero;
            for cell in 0..9 {
                placed |= cells[cell] & !unsettled[cell];
            }
            for cell in 0..9 {
                cells[cell] &= !(placed & unsettled[cell]);
                bits[bit_in_box(here, cell, digit)] = cells[cell];
            }
            let triads = triads_of(&cells);
            self.triads[here][digit] = triads;
            // A digit that is alone in two cells of a box stays so, so the last sweep is enough to find it.
            if is_last {
                result.dead |= placed & is_spread(&triads);
            }
        });
    }
}

/// The bit of a candidate in one of a box's cells.
#[inline(always)]
const fn bit_in_box(in_box: usize, cell: usize, digit: usize) -> usize {
    bit_of(in_box / 3 * 27 + in_box % 3 * 3 + cell / 3 * 9 + cell % 3, digit)
}

#[inline(always)]
fn load<S: Simd>(bits: &CandidateBits<S>, in_box: usize, digit: usize) -> [S::u8s; 9] {
    let mut cells = [bits[0]; 9];
    for cell in 0..9 {
        cells[cell] = bits[bit_in_box(in_box, cell, digit)];
    }
    cells
}

#[inline(always)]
fn triads_of<S: Simd>(c: &[S::u8s; 9]) -> Triads<S> {
    Triads {
        rows: [c[0] | c[1] | c[2], c[3] | c[4] | c[5], c[6] | c[7] | c[8]],
        columns: [c[0] | c[3] | c[6], c[1] | c[4] | c[7], c[2] | c[5] | c[8]],
    }
}

/// The lines of a box in which a digit may go, given its lines in the other two boxes of the band
/// or stack. A line is open if those two boxes can take one each of the other two lines.
#[inline(always)]
fn open_lines<S: Simd>(a: &[S::u8s; 3], b: &[S::u8s; 3]) -> [S::u8s; 3] {
    [a[1] & b[2] | a[2] & b[1], a[0] & b[2] | a[2] & b[0], a[0] & b[1] | a[1] & b[0]]
}

/// Whether the digit has several places in the box.
#[inline(always)]
fn is_spread<S: Simd>(triads: &Triads<S>) -> S::u8s {
    let (rows, columns) = (&triads.rows, &triads.columns);
    majority::<S>(rows[0], rows[1], rows[2]) | majority::<S>(columns[0], columns[1], columns[2])
}
