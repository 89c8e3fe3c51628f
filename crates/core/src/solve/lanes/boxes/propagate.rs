//! Applies the rules box by box, in every lane at once. One pass over the nine boxes is a sweep.
//!
//! A sweep only ever removes what the rules forbid, but it need not notice every contradiction.
//! Singles in rows and columns need no rule of their own: locked candidates turn them into singles in a box.

use fearless_simd::{Simd, prelude::*};

use super::state::{Direction, TriadBits, each_digit};
use crate::solve::lanes::arithmetic::majority;

/// The box to visit, then the other two of its band, then the other two of its stack. No box shares a line with
/// the one before, so that the CPU can start on it before that one is stored.
pub const BOX_VISITS: [[u8; 5]; 9] = [
    [0, 1, 2, 3, 6],
    [4, 3, 5, 1, 7],
    [8, 6, 7, 2, 5],
    [1, 0, 2, 4, 7],
    [5, 3, 4, 2, 8],
    [6, 7, 8, 0, 3],
    [2, 0, 1, 5, 8],
    [3, 4, 5, 0, 6],
    [7, 6, 8, 1, 4],
];
/// A lane is stuck if this many of a round's last visits settle no cell. To guess a little too soon costs less
/// than to wait for a round that finds nothing.
const QUIET_VISITS: usize = 5;

/// Each field has one bit for each lane.
pub struct Swept<S: Simd> {
    pub dead: S::u8s,
    /// A cell was settled just now, so another sweep may settle more.
    pub progressed: S::u8s,
}

/// For each of the quiet visits, by cell: it had several digits in the sweep before.
pub type UnsettledCells<S> = [[<S as Simd>::u8s; 9]; QUIET_VISITS];

/// The three sweeps of a round. Full triads find little after the first, and naked singles little in it.
#[inline(always)]
pub fn sweep<S: Simd>(simd: S, bits: &mut TriadBits<S>, unsettled: &mut UnsettledCells<S>) -> Swept<S> {
    let zero = S::u8s::splat(simd, 0);
    for boxes in &BOX_VISITS {
        let mut visit = BoxVisit::start(simd, bits, boxes);
        visit.close_full_triads(Direction::Rows);
        visit.close_full_triads(Direction::Columns);
        visit.find_spread();
        visit.apply_hidden_singles();
    }
    let mut swept = Swept { dead: zero, progressed: zero };
    for _ in 0..2 {
        swept.progressed = zero;
        for (left, boxes) in (0..9).rev().zip(&BOX_VISITS) {
            let now = BoxVisit::start(simd, bits, boxes).apply_all_singles(&mut swept.dead);
            if let Some(before) = unsettled.get_mut(left) {
                for cell in 0..9 {
                    swept.progressed |= before[cell] ^ now[cell];
                }
                *before = now;
            }
        }
    }
    // A digit that has no place in one box soon has none in any, so it is enough to look at the last.
    for digit in 0..9 {
        let [top, middle, bottom] = bits.lines(Direction::Rows.third(BOX_VISITS[8][0].into()), digit);
        swept.dead |= !(top | middle | bottom);
    }
    swept
}

struct BoxVisit<'a, 'b, S: Simd> {
    simd: S,
    bits: &'a mut TriadBits<'b, S>,
    here: usize,
    /// By digit: it has several places in the box.
    spread: [S::u8s; 9],
}

impl<'a, 'b, S: Simd> BoxVisit<'a, 'b, S> {
    /// Applies locked candidates: a digit keeps to the lines that the neighbouring boxes leave for it.
    #[inline(always)]
    fn start(simd: S, bits: &'a mut TriadBits<'b, S>, boxes: &[u8; 5]) -> Self {
        let at = |index: usize| usize::from(boxes[index]).min(8);
        let mut spread = [S::u8s::splat(simd, 0); 9];
        each_digit!(|digit| {
            spread[digit] = keep_open_lines(bits, Direction::Rows, [at(0), at(1), at(2)], digit)
                | keep_open_lines(bits, Direction::Columns, [at(0), at(3), at(4)], digit);
        });
        Self { simd, bits, here: at(0), spread }
    }

    #[inline(always)]
    fn zero(&self) -> S::u8s {
        S::u8s::splat(self.simd, 0)
    }

    #[inline(always)]
    fn lines(&self, direction: Direction, digit: usize) -> [S::u8s; 3] {
        self.bits.lines(direction.third(self.here), digit)
    }

    /// A triad to which three digits are bound has no room for another.
    #[inline(always)]
    fn close_full_triads(&mut self, direction: Direction) {
        // More than three is a contradiction anyway. So three is told by being odd and more than one.
        let (mut odd, mut several, mut unbound) = ([self.zero(); 3], [self.zero(); 3], [self.zero(); 9]);
        each_digit!(|digit| {
            let lines = self.lines(direction, digit);
            unbound[digit] = majority::<S>(lines);
            for line in 0..3 {
                let bound = lines[line] & !unbound[digit];
                several[line] |= odd[line] & bound;
                odd[line] ^= bound;
            }
        });
        each_digit!(|digit| {
            let mut lines = self.lines(direction, digit);
            for line in 0..3 {
                lines[line] &= !(odd[line] & several[line] & unbound[digit]);
            }
            self.bits.set_lines(direction.third(self.here), digit, lines);
        });
    }

    #[inline(always)]
    fn find_spread(&mut self) {
        each_digit!(|digit| {
            self.spread[digit] = majority::<S>(self.lines(Direction::Rows, digit))
                | majority::<S>(self.lines(Direction::Columns, digit));
        });
    }

    /// By digit: both triads of the cell may have it.
    #[inline(always)]
    fn digits_at(&self, row: usize, column: usize) -> [S::u8s; 9] {
        let rows = self.bits.digits(Direction::Rows.third(self.here), row);
        let mut digits = self.bits.digits(Direction::Columns.third(self.here), column);
        for digit in 0..9 {
            digits[digit] &= rows[digit];
        }
        digits
    }

    /// One of a cell's digits has no other place.
    #[inline(always)]
    fn is_taken(&self, digits: &[S::u8s; 9]) -> S::u8s {
        let mut taken = self.zero();
        for digit in 0..9 {
            taken |= digits[digit] & !self.spread[digit];
        }
        taken
    }

    /// By cell: the digit may go there.
    #[inline(always)]
    fn places(&self, digit: usize, taken: &[S::u8s; 9]) -> [S::u8s; 9] {
        let (rows, columns) = (self.lines(Direction::Rows, digit), self.lines(Direction::Columns, digit));
        let mut cells = [self.zero(); 9];
        for cell in 0..9 {
            cells[cell] = rows[cell / 3] & columns[cell % 3] & !(taken[cell] & self.spread[digit]);
        }
        cells
    }

    /// Keeps a digit in the triads that have one of these cells.
    #[inline(always)]
    fn keep(&mut self, digit: usize, [a, b, c, d, e, f, g, h, i]: [S::u8s; 9]) {
        self.bits.set_lines(Direction::Rows.third(self.here), digit, [a | b | c, d | e | f, g | h | i]);
        self.bits.set_lines(Direction::Columns.third(self.here), digit, [a | d | g, b | e | h, c | f | i]);
    }

    /// A digit with one place left in the box takes that cell from the others.
    #[inline(always)]
    fn apply_hidden_singles(&mut self) {
        let mut taken = [self.zero(); 9];
        for row in 0..3 {
            for column in 0..3 {
                taken[3 * row + column] = self.is_taken(&self.digits_at(row, column));
            }
        }
        each_digit!(|digit| {
            self.keep(digit, self.places(digit, &taken));
        });
    }

    /// Hidden singles, and naked ones: a digit that is alone in a cell leaves the rest of the box.
    /// Returns the cells that have several digits.
    #[inline(always)]
    fn apply_all_singles(&mut self, dead: &mut S::u8s) -> [S::u8s; 9] {
        let (mut taken, mut unsettled) = ([self.zero(); 9], [self.zero(); 9]);
        // A sound box has as many unsettled cells as unplaced digits. To compare only whether they are odd is cheap.
        let mut is_odd = self.zero();
        for row in 0..3 {
            for column in 0..3 {
                let (cell, digits) = (3 * row + column, self.digits_at(row, column));
                let (mut one, mut several) = (digits[0], self.zero());
                for &[a, b] in digits[1..].as_chunks().0 {
                    several |= majority::<S>([one, a, b]);
                    one |= a | b;
                }
                taken[cell] = self.is_taken(&digits);
                unsettled[cell] = several & !taken[cell];
                is_odd ^= unsettled[cell];
                *dead |= !one;
            }
        }
        each_digit!(|digit| {
            let (mut cells, mut placed) = (self.places(digit, &taken), self.zero());
            for cell in 0..9 {
                placed |= cells[cell] & !unsettled[cell];
            }
            for cell in 0..9 {
                cells[cell] &= !(placed & unsettled[cell]);
            }
            self.keep(digit, cells);
            is_odd ^= !placed;
        });
        *dead |= is_odd;
        unsettled
    }
}

/// A line of the first box stays open if the other two boxes of its band or stack can take one each of the other
/// two lines. Returns whether several stay open.
#[inline(always)]
fn keep_open_lines<S: Simd>(
    bits: &mut TriadBits<S>,
    direction: Direction,
    boxes: [usize; 3],
    digit: usize,
) -> S::u8s {
    let own = bits.lines(direction.third(boxes[0]), digit);
    let (a, b) = (bits.lines(direction.third(boxes[1]), digit), bits.lines(direction.third(boxes[2]), digit));
    let open = [
        own[0] & (a[1] & b[2] | a[2] & b[1]),
        own[1] & (a[0] & b[2] | a[2] & b[0]),
        own[2] & (a[0] & b[1] | a[1] & b[0]),
    ];
    bits.set_lines(direction.third(boxes[0]), digit, open);
    majority::<S>(open)
}
