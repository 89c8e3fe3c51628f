//! Propagation: the rules, applied box by box in every lane at once.

use fearless_simd::{Simd, prelude::*};

use super::board::Bits;
use super::state::bit_of;

const SWEEPS: usize = 3;
/// Each box shares a band or a stack with the one before, so news travels on.
const TOUR: [usize; 9] = [0, 1, 2, 5, 3, 4, 7, 8, 6];

/// Runs a block for each digit. A state keeps its 9s apart, so they get a copy of
/// the block outside the loop, and no candidate's place takes a test at run time.
macro_rules! each_digit {
    (|$digit:ident| $body:block) => {
        for $digit in 0..8 $body
        let $digit = 8;
        $body
    };
}

/// Facts about each lane.
pub struct Swept<S: Simd> {
    /// A contradiction showed.
    pub dead: S::u8s,
    /// Some cell still has several candidates.
    pub open: S::u8s,
    /// The last sweep settled a cell, so another may well do more.
    pub moving: S::u8s,
}

/// Where a digit may go in a box: in which of its rows, and of its columns.
#[derive(Clone, Copy)]
struct Triads<S: Simd> {
    rows: [S::u8s; 3],
    columns: [S::u8s; 3],
}

pub struct Sweeper<S: Simd> {
    /// By box, then digit.
    triads: [[Triads<S>; 9]; 9],
    /// By box, then cell: the cell had several candidates at the last visit.
    unsettled: [[S::u8s; 9]; 9],
    simd: S,
}

impl<S: Simd> Sweeper<S> {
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
    pub fn run(&mut self, bits: &mut Bits<S>) -> Swept<S> {
        for here in 0..9 {
            each_digit!(|digit| {
                self.triads[here][digit] = triads_of(&load::<S>(bits, here, digit));
            });
        }
        let zero = S::u8s::splat(self.simd, 0);
        let mut swept = Swept { dead: zero, open: zero, moving: zero };
        for left in (0..SWEEPS).rev() {
            (swept.open, swept.moving) = (zero, zero);
            for here in TOUR {
                self.visit(bits, here, left == 0, &mut swept);
            }
        }
        swept
    }

    /// Applies every rule to one box. Singles in rows and columns need no rule
    /// of their own: locked candidates turn them into singles in a box.
    #[inline(always)]
    fn visit(&mut self, bits: &mut Bits<S>, here: usize, is_last: bool, swept: &mut Swept<S>) {
        assert!(here < 9);
        let (band, stack) = (here / 3, here % 3);
        let beside = [3 * band + (stack + 1) % 3, 3 * band + (stack + 2) % 3];
        let above = [(here + 3) % 9, (here + 6) % 9];
        let zero = S::u8s::splat(self.simd, 0);

        // Locked candidates.
        let mut spread = [zero; 9];
        each_digit!(|digit| {
            let rows = room::<S>(&self.triads[beside[0]][digit].rows, &self.triads[beside[1]][digit].rows);
            let columns =
                room::<S>(&self.triads[above[0]][digit].columns, &self.triads[above[1]][digit].columns);
            let mut cells = load::<S>(bits, here, digit);
            for cell in 0..9 {
                cells[cell] &= rows[cell / 3] & columns[cell % 3];
                bits[place(here, cell, digit)] = cells[cell];
            }
            spread[digit] = is_spread::<S>(&triads_of(&cells));
        });

        // A digit with one place left claims that cell, and the others leave it.
        for cell in 0..9 {
            let mut claimed = zero;
            for digit in 0..9 {
                claimed |= bits[place(here, cell, digit)] & !spread[digit];
            }
            let (mut one, mut several) = (zero, zero);
            for digit in 0..9 {
                let candidate = &mut bits[place(here, cell, digit)];
                *candidate &= !(claimed & spread[digit]);
                several |= one & *candidate;
                one |= *candidate;
            }
            swept.dead |= !one | several & claimed;
            swept.open |= several;
            swept.moving |= several ^ self.unsettled[here][cell];
            self.unsettled[here][cell] = several;
        }

        // A digit that is alone in a cell leaves the rest of the box.
        let unsettled = self.unsettled[here];
        each_digit!(|digit| {
            let mut cells = load::<S>(bits, here, digit);
            let mut placed = zero;
            for cell in 0..9 {
                placed |= cells[cell] & !unsettled[cell];
            }
            for cell in 0..9 {
                cells[cell] &= !(placed & unsettled[cell]);
                bits[place(here, cell, digit)] = cells[cell];
            }
            let triads = triads_of(&cells);
            self.triads[here][digit] = triads;
            // The digit is alone in two cells. That does not go away, so one look a round will do.
            if is_last {
                swept.dead |= placed & is_spread(&triads);
            }
        });
    }
}

/// The bit of a candidate in one of a box's cells.
#[inline(always)]
const fn place(in_box: usize, cell: usize, digit: usize) -> usize {
    bit_of(in_box / 3 * 27 + in_box % 3 * 3 + cell / 3 * 9 + cell % 3, digit)
}

#[inline(always)]
fn load<S: Simd>(bits: &Bits<S>, in_box: usize, digit: usize) -> [S::u8s; 9] {
    let mut cells = [bits[0]; 9];
    for cell in 0..9 {
        cells[cell] = bits[place(in_box, cell, digit)];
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

/// The lines open to a digit in a box: those that leave the other two boxes
/// along these lines one line each.
#[inline(always)]
fn room<S: Simd>(a: &[S::u8s; 3], b: &[S::u8s; 3]) -> [S::u8s; 3] {
    [a[1] & b[2] | a[2] & b[1], a[0] & b[2] | a[2] & b[0], a[0] & b[1] | a[1] & b[0]]
}

#[inline(always)]
fn two_of<S: Simd>(v: &[S::u8s; 3]) -> S::u8s {
    v[0] & v[1] | v[2] & (v[0] | v[1])
}

/// Whether the digit has several places in the box.
#[inline(always)]
fn is_spread<S: Simd>(triads: &Triads<S>) -> S::u8s {
    two_of::<S>(&triads.rows) | two_of::<S>(&triads.columns)
}
