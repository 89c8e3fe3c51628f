//! The constraints on sums. They run when no single is waiting, so an open cell has no digit of a settled peer.

use super::digit_sets::{TABLE_DIGITS, complements, filling_by_table, highest, is_single, lowest, span};
use super::houses;
use super::network::{Network, Term};
use super::position::{Narrowed, VariantPosition, require};
use crate::grid::{MAX_SIZE, bits};

/// The open cells among some that must differ.
struct OpenGroup {
    cells: [u16; 32],
    len: usize,
    /// What the other cells add up to.
    settled: i32,
}

impl OpenGroup {
    #[inline(always)]
    fn of<const W: usize>(position: &VariantPosition<W>, cells: &[u16]) -> Self {
        let mut group = Self { cells: [0; 32], len: 0, settled: 0 };
        for &cell in cells {
            let digits = position.get(cell);
            group.cells[group.len % 32] = cell;
            group.len += usize::from(!is_single(digits));
            group.settled += if is_single(digits) { lowest(digits) } else { 0 };
        }
        group
    }

    #[inline(always)]
    fn cells(&self) -> &[u16] {
        &self.cells[..self.len.min(MAX_SIZE)]
    }
}

/// The lowest and the highest digits that some differing cells can have, and their sums.
#[derive(Clone, Copy, Default)]
pub struct Extremes {
    low_digits: u32,
    /// Bit `31 - d` stands for the digit `d` here.
    high_digits: u32,
    pub least: i32,
    pub most: i32,
}

impl Extremes {
    /// Takes in one more cell. It gets the first digit from its own lowest on that no other has.
    #[inline(always)]
    pub fn add(&mut self, digits: u32) {
        // An addition carries past the digits that are taken. If it carries out, the sums cross, as they should.
        let low = self.low_digits.wrapping_add(digits & digits.wrapping_neg()) & !self.low_digits;
        let high = self.high_digits.wrapping_add(1 << (31 - highest(digits))) & !self.high_digits;
        (self.low_digits, self.high_digits) = (self.low_digits | low, self.high_digits | high);
        (self.least, self.most) = (self.least + lowest(low), self.most + 31 - lowest(high));
    }

    /// The digits that can be used if the sum may be `above` its least, and `below` its most.
    #[inline(always)]
    pub fn digits_within(self, above: i32, below: i32, digits: i32) -> u32 {
        let widened = |set: u32, room: i32| (0..room).fold(set, |set, _| set | set << 1);
        let from_below = if above < digits - 1 { widened(self.low_digits, above) } else { !0 };
        from_below & if below < digits - 1 { widened(self.high_digits, below).reverse_bits() } else { !0 }
    }
}

#[inline(always)]
pub fn cage<const W: usize>(
    position: &mut VariantPosition<W>,
    network: &Network<W>,
    cells: &[u16],
    sum: i32,
) -> Narrowed {
    if let [a, b] = *cells {
        return cage_of_two(position, network, [a, b], sum);
    }
    let open = OpenGroup::of(position, cells);
    let rest = sum - open.settled;
    match *open.cells() {
        [] => require(rest == 0),
        [cell] => position.keep(cell, span(rest, rest)),
        [a, b] => cage_of_two(position, network, [a, b], rest),
        _ if network.digits <= TABLE_DIGITS => {
            let filling = filling_by_table(open.cells().iter().map(|&cell| position.get(cell)), rest);
            houses::fill(position, network, open.cells(), filling)?;
            within_bounds(position, open.cells(), rest)
        }
        _ => {
            let mut extremes = Extremes::default();
            open.cells().iter().for_each(|&cell| extremes.add(position.get(cell)));
            require((extremes.least..=extremes.most).contains(&rest))?;
            let allowed =
                extremes.digits_within(rest - extremes.least, extremes.most - rest, network.digits as i32);
            open.cells().iter().try_for_each(|&cell| position.keep(cell, allowed))?;
            within_bounds(position, open.cells(), rest)
        }
    }
}

#[inline(always)]
fn cage_of_two<const W: usize>(
    position: &mut VariantPosition<W>,
    network: &Network<W>,
    [a, b]: [u16; 2],
    sum: i32,
) -> Narrowed {
    let half = u32::from(sum % 2 == 0).unbounded_shl(sum as u32 / 2);
    position.keep(a, complements(position.get(b).into(), sum) & !half)?;
    position.keep(b, complements(position.get(a).into(), sum))?;
    let digits = position.get(a);
    // Two cells with the same two candidates need both.
    if (digits == position.get(b)) & is_single(digits & (digits - 1)) {
        let seeing = network.peers[usize::from(a)] & network.peers[usize::from(b)];
        for digit in bits(digits) {
            position.remove(digit, seeing)?;
        }
    }
    Ok(())
}

/// No cell may be so high or so low that the others cannot make up for it.
#[inline(always)]
fn within_bounds<const W: usize>(position: &mut VariantPosition<W>, cells: &[u16], sum: i32) -> Narrowed {
    let (mut above, mut below) = (sum, -sum);
    for &cell in cells {
        above -= lowest(position.get(cell));
        below += highest(position.get(cell));
    }
    if above.min(below) < 8 {
        for &cell in cells {
            let digits = position.get(cell);
            position.keep(cell, span(highest(digits) - below, lowest(digits) + above))?;
        }
    }
    Ok(())
}

/// How far a sum may be above its least value, and below its greatest.
#[derive(Clone, Copy)]
struct Room {
    above: i32,
    below: i32,
}

impl Room {
    #[inline(always)]
    fn take(&mut self, factor: i32, least: i32, most: i32) {
        self.above -= factor * if factor > 0 { least } else { most };
        self.below += factor * if factor > 0 { most } else { least };
    }

    /// The same for the cells of a term.
    #[inline(always)]
    fn for_factor(self, factor: i32) -> Self {
        match factor {
            1 => self,
            -1 => Self { above: self.below, below: self.above },
            2.. => Self { above: self.above / factor, below: self.below / factor },
            _ => Self { above: self.below / -factor, below: self.above / -factor },
        }
    }
}

#[derive(Clone, Copy, Default)]
struct OpenSummand {
    cell: u16,
    term: usize,
}

#[inline(always)]
pub fn sum<const W: usize>(
    position: &mut VariantPosition<W>,
    network: &Network<W>,
    terms: &[Term],
    total: i32,
) -> Narrowed {
    let mut rest = total;
    // The second takes into account that the cells of a term differ.
    let [mut by_cell, mut by_term] = [Room { above: 0, below: 0 }; 2];
    let (mut open, mut count) = ([OpenSummand::default(); 4], 0);
    for (term, &Term { cells, factor }) in terms.iter().enumerate() {
        let mut extremes = Extremes::default();
        for &cell in network.cells_in(cells) {
            let digits = position.get(cell);
            open[count.min(3)] = OpenSummand { cell, term };
            count += usize::from(!is_single(digits));
            rest -= if is_single(digits) { factor * lowest(digits) } else { 0 };
            by_cell.take(factor, lowest(digits), highest(digits));
            extremes.add(digits);
        }
        by_term.take(factor, extremes.least, extremes.most);
    }
    for room in [&mut by_cell, &mut by_term] {
        *room = Room { above: room.above + total, below: room.below - total };
    }
    require(by_term.above.min(by_term.below) >= 0)?;
    let factor = |summand: &OpenSummand| terms[summand.term].factor;
    match &open[..count.min(4)] {
        [] => return Ok(()),
        [first, .., last] if first.term == last.term && count < 4 && factor(first).abs() == 1 => {
            let cells = open.map(|summand| summand.cell);
            return cage_apart(position, network, &cells[..count], rest * factor(first));
        }
        few @ ([_, _] | [_, _, _]) if few.iter().all(|it| factor(it).abs() == 1) && network.digits <= 16 => {
            return exactly(position, network, few, terms, rest);
        }
        _ => {}
    }
    let digits = network.digits as i32;
    for &Term { cells, factor } in terms {
        let (cell_room, term_room) = (by_cell.for_factor(factor), by_term.for_factor(factor));
        if term_room.above.min(term_room.below) >= digits - 1 {
            continue;
        }
        let (cells, mut extremes) = (network.cells_in(cells), Extremes::default());
        cells.iter().for_each(|&cell| extremes.add(position.get(cell)));
        let allowed = extremes.digits_within(term_room.above, term_room.below, digits);
        for &cell in cells {
            let own = position.get(cell);
            position
                .keep(cell, allowed & span(highest(own) - cell_room.below, lowest(own) + cell_room.above))?;
        }
    }
    Ok(())
}

/// [`cage`], as a function of its own for the rarer callers.
#[inline(never)]
fn cage_apart<const W: usize>(
    position: &mut VariantPosition<W>,
    network: &Network<W>,
    cells: &[u16],
    sum: i32,
) -> Narrowed {
    cage(position, network, cells, sum)
}

/// Keeps just the candidates that are part of some way to make `total`, for two or three cells.
#[inline(always)]
fn exactly<const W: usize>(
    position: &mut VariantPosition<W>,
    network: &Network<W>,
    summands: &[OpenSummand],
    terms: &[Term],
    mut total: i32,
) -> Narrowed {
    // Taking away a digit is adding its mirror image, to a larger total. A missing third cell adds 0.
    let mirror = network.digits as i32 + 1;
    let is_negative = |summand: &OpenSummand| terms[summand.term].factor < 0;
    let as_added =
        |summand, digits: u32| if is_negative(summand) { complements(digits.into(), mirror) } else { digits };
    let mut sets = [1; 3];
    for (set, summand) in sets.iter_mut().zip(summands) {
        *set = as_added(summand, position.get(summand.cell));
        total += if is_negative(summand) { mirror } else { 0 };
    }
    for (index, summand) in summands.iter().enumerate() {
        let (one, other) = ((index + 1) % 3, (index + 2) % 3);
        let must_differ = one.max(other) < summands.len() && summands[one].term == summands[other].term;
        let partners = |digit: usize| u64::from(sets[other] & !(u32::from(must_differ) << digit));
        let sums = bits(sets[one]).fold(0, |sums, digit| sums | partners(digit) << digit);
        sets[index] &= complements(sums, total);
        position.keep(summand.cell, as_added(summand, sets[index]))?;
    }
    Ok(())
}
