//! The constraints on which digits some cells have, whatever their order.

use super::digit_sets::{Filling, is_single};
use super::network::{Network, PairTable};
use super::position::{Contradiction, Narrowed, VariantPosition, require};
use crate::grid::bits;

#[inline(always)]
pub fn pair<const W: usize>(
    position: &mut VariantPosition<W>,
    [a, b]: [u16; 2],
    table: &PairTable,
) -> Narrowed {
    let partners =
        |side: usize, digits: u32| bits(digits).fold(0, |all, digit| all | table.partners[side][digit]);
    position.keep(b, partners(0, position.get(a)))?;
    position.keep(a, partners(1, position.get(b)))
}

/// Each of the `required` digits is in one of the cells. One that has a single place takes it.
#[inline(always)]
pub fn place_hidden<const W: usize>(
    position: &mut VariantPosition<W>,
    cells: &[u16],
    required: u32,
) -> Narrowed {
    let (mut once, mut twice, mut settled) = (0, 0, 0);
    for &cell in cells {
        let digits = position.get(cell);
        twice |= once & digits;
        once |= digits;
        settled |= if is_single(digits) { digits } else { 0 };
    }
    require(required & !once == 0)?;
    let hidden = required & !twice & !settled;
    if hidden != 0 {
        for &cell in cells {
            let own = position.get(cell) & hidden;
            if own != 0 {
                require(is_single(own))?;
                position.keep(cell, own)?;
            }
        }
    }
    Ok(())
}

#[inline(always)]
pub fn digits_with_two_places<const W: usize>(position: &VariantPosition<W>, cells: &[u16]) -> u32 {
    let [_, twice, thrice] = count_places(position, cells);
    twice & !thrice
}

/// The digits with more than 0 places among the cells, those with more than 1, and so on.
#[inline(always)]
fn count_places<const W: usize, const COUNTS: usize>(
    position: &VariantPosition<W>,
    cells: &[u16],
) -> [u32; COUNTS] {
    let mut more_than = [0; COUNTS];
    for &cell in cells {
        let digits = position.get(cell);
        for count in (1..COUNTS).rev() {
            more_than[count] |= more_than[count - 1] & digits;
        }
        more_than[0] |= digits;
    }
    more_than
}

#[inline(always)]
pub fn intersections<const W: usize>(
    position: &mut VariantPosition<W>,
    network: &Network<W>,
    cells: &[u16],
) -> Narrowed {
    // Few cells see more than three cells of a house that they are not in.
    let more_than: [_; 4] = count_places(position, cells);
    for digit in bits(more_than[1] & !more_than[3]) {
        position.claim(network, cells, digit)?;
    }
    Ok(())
}

#[inline(always)]
pub fn fill<const W: usize>(
    position: &mut VariantPosition<W>,
    network: &Network<W>,
    cells: &[u16],
    filling: Option<Filling>,
) -> Narrowed {
    let Filling { allowed, required } = filling.ok_or(Contradiction)?;
    cells.iter().try_for_each(|&cell| position.keep(cell, allowed))?;
    if required != 0 {
        place_hidden(position, cells, required)?;
        for digit in bits(required) {
            position.claim(network, cells, digit)?;
        }
    }
    Ok(())
}

pub fn renban<const W: usize>(
    position: &mut VariantPosition<W>,
    network: &Network<W>,
    cells: &[u16],
) -> Narrowed {
    let available = cells.iter().fold(0, |all, &cell| all | position.get(cell));
    let runs =
        (1..=(network.digits + 1).saturating_sub(cells.len())).map(|least| ((1 << cells.len()) - 1) << least);
    let fitting =
        runs.filter(|run| run & !available == 0 && cells.iter().all(|&cell| position.get(cell) & run != 0));
    let join = |all: Filling, it: Filling| Filling {
        allowed: all.allowed | it.allowed,
        required: all.required & it.required,
    };
    let filling = fitting.map(|run| Filling { allowed: run, required: run }).reduce(join);
    fill(position, network, cells, filling)
}

pub fn contains<const W: usize>(
    position: &mut VariantPosition<W>,
    network: &Network<W>,
    cells: &[u16],
    digit: usize,
    times: usize,
) -> Narrowed {
    let places = cells.iter().filter(|&&cell| position.get(cell) >> digit & 1 == 1).count();
    require(places >= times)?;
    if places > times {
        return position.claim(network, cells, digit);
    }
    cells.iter().try_for_each(|&cell| match position.get(cell) & 1 << digit {
        0 => Ok(()),
        only => position.keep(cell, only),
    })
}
