//! The constraints on lines that are no plain sums: between and lockout lines, and the clues outside the grid.
//!
//! Each tries the ways in which the line could go, and keeps the candidates that some way uses.

use super::digit_sets::{Filling, TABLE_DIGITS, filling_by_table, highest, lowest, span};
use super::position::{Narrowed, VariantPosition, require};
use super::sums::Extremes;
use crate::grid::{MAX_SIZE, bits};

/// The candidates of a row or a column.
type LineDigits = [u32; MAX_SIZE];

fn digits_of<const W: usize>(position: &VariantPosition<W>, cells: &[u16]) -> LineDigits {
    std::array::from_fn(|at| cells.get(at).map_or(0, |&cell| position.get(cell)))
}

fn keep_all<const W: usize>(position: &mut VariantPosition<W>, cells: &[u16], used: &[u32]) -> Narrowed {
    cells.iter().zip(used).try_for_each(|(&cell, &digits)| position.keep(cell, digits))
}

pub fn between<const W: usize>(
    position: &mut VariantPosition<W>,
    cells: &[u16],
    gap: Option<u32>,
) -> Narrowed {
    let [first, ref inner @ .., last] = *cells else { return Ok(()) };
    let (mut ends, mut inside) = ([0; 2], 0);
    for one in bits(position.get(first)) {
        for other in bits(position.get(last)) {
            let (low, high) = (one.min(other) as i32, one.max(other) as i32);
            let allowed = if gap.is_some() { !span(low, high) } else { span(low + 1, high - 1) };
            let is_apart = (high - low) as u32 >= gap.unwrap_or(0);
            if is_apart && inner.iter().all(|&cell| position.get(cell) & allowed != 0) {
                ends = [ends[0] | 1 << one, ends[1] | 1 << other];
                inside |= allowed;
            }
        }
    }
    keep_all(position, &[first, last], &ends)?;
    inner.iter().try_for_each(|&cell| position.keep(cell, inside))
}

/// How cells with these candidates can add up to `sum`, with no digit but those in `usable`.
fn filling(cells: &[u32], usable: u32, sum: i32, digits: usize) -> Option<Filling> {
    let usable = || cells.iter().map(|own| own & usable);
    if digits <= TABLE_DIGITS && !cells.is_empty() {
        return filling_by_table(usable(), sum);
    }
    usable().all(|own| own != 0).then_some(())?;
    let mut extremes = Extremes::default();
    usable().for_each(|own| extremes.add(own));
    (extremes.least..=extremes.most).contains(&sum).then_some(())?;
    let in_reach = extremes.digits_within(sum - extremes.least, extremes.most - sum, digits as i32);
    Some(Filling { allowed: usable().fold(0, |all, own| all | own) & in_reach, required: 0 })
}

/// Adds one way to `used`, unless it leaves some cell with no candidate.
fn add_way(used: &mut LineDigits, line: &[u32], allowed_at: impl Fn(usize) -> u32) {
    if line.iter().enumerate().all(|(at, own)| own & allowed_at(at) != 0) {
        used[..line.len()].iter_mut().enumerate().for_each(|(at, used)| *used |= allowed_at(at));
    }
}

pub fn x_sum<const W: usize>(position: &mut VariantPosition<W>, cells: &[u16], sum: i32) -> Narrowed {
    let (line, mut used) = (&digits_of(position, cells)[..cells.len()], [0; MAX_SIZE]);
    for count in bits(line[0]) {
        if let Some(inside) = filling(&line[1..count], !(1 << count), sum - count as i32, line.len()) {
            add_way(&mut used, line, |at| match at {
                0 => 1 << count,
                _ if at < count => inside.allowed,
                _ => !(inside.required | 1 << count),
            });
        }
    }
    keep_all(position, cells, &used)
}

pub fn sandwich<const W: usize>(position: &mut VariantPosition<W>, cells: &[u16], sum: i32) -> Narrowed {
    let (line, mut used) = (&digits_of(position, cells)[..cells.len()], [0; MAX_SIZE]);
    let crusts = 2 | 1 << line.len();
    let places = || (0..line.len()).filter(|&at| line[at] & crusts != 0);
    for (start, end) in
        places().flat_map(|start| places().filter(move |&end| end > start).map(move |end| (start, end)))
    {
        if (line[start] | line[end]) & crusts == crusts
            && let Some(inside) = filling(&line[start + 1..end], !crusts, sum, line.len())
        {
            add_way(&mut used, line, |at| match at {
                _ if at == start || at == end => crusts,
                _ if (start..end).contains(&at) => inside.allowed,
                _ => !(inside.required | crusts),
            });
        }
    }
    if line.len() == 1 { require(sum == 0) } else { keep_all(position, cells, &used) }
}

/// For each cell and each count of what is visible up to it, this tracks what the highest digit so far may be.
pub fn skyscraper<const W: usize>(
    position: &mut VariantPosition<W>,
    cells: &[u16],
    visible: usize,
) -> Narrowed {
    let (line, len) = (digits_of(position, cells), cells.len());
    require((1..=len).contains(&visible))?;
    let above = |digits: u32| if digits == 0 { 0 } else { !1 << lowest(digits) };
    let below = |digits: u32| (1 << highest(digits)) - 1;
    // The first entry is for before the first cell, where the highest is 0.
    let mut reached = [[0u32; MAX_SIZE + 1]; MAX_SIZE + 1];
    reached[0][0] = 1;
    for at in 0..len {
        for count in 1..=visible.min(at + 1) {
            reached[at + 1][count] =
                line[at] & above(reached[at][count - 1]) | reached[at][count] & above(line[at]);
        }
    }
    // Going back keeps only what leads to the right count, with the highest digit seen.
    let (mut leading, mut used) = ([0u32; MAX_SIZE + 1], [0; MAX_SIZE]);
    leading[visible] = reached[len][visible] & 1 << len;
    for at in (0..len).rev() {
        let mut earlier = [0; MAX_SIZE + 1];
        for count in 1..=visible {
            let as_new_highest = leading[count] & line[at] & above(reached[at][count - 1]);
            let as_hidden_by = leading[count] & reached[at][count] & above(line[at]);
            used[at] |= as_new_highest | below(as_hidden_by);
            earlier[count - 1] |= reached[at][count - 1] & below(as_new_highest);
            earlier[count] |= as_hidden_by;
        }
        leading = earlier;
    }
    keep_all(position, cells, &used)
}
