//! The links between the candidates of a board, which chains are made of.
//!
//! A group is some candidates of which exactly one is true: a cell's, or a digit's in a unit. A candidate rules
//! out the rest of each of its groups. In a group of two they are partners, and ruling one out forces the other.

use std::ops::Range;

use super::board::{Board, count, with_count};
use super::extra_links::ExtraLinks;
use crate::grid::bits;

#[derive(Clone, Copy)]
pub struct LinkedCandidate {
    pub cell: u16,
    pub digit: u16,
    /// The group of its cell, and those of its row, its column and its region.
    pub groups: [u16; 4],
    /// For each of those, its partner, or else the number after the last candidate.
    pub partners: [u16; 4],
}

pub struct Links {
    /// In the order of their cells, and then of their digits.
    pub candidates: Vec<LinkedCandidate>,
    /// By cell, and once more: the number of its first candidate.
    pub firsts: Vec<u16>,
    /// The candidates that have a partner. A chain goes on only through those.
    pub partnered: Vec<u16>,
    /// Which of a candidate's four groups are in use.
    pub kinds: Range<usize>,
    pub extra: ExtraLinks,
}

impl Links {
    /// Links the candidates of some digits. Without `in_cells`, no link joins two digits.
    pub fn new(board: &Board, digits: u32, in_cells: bool) -> Self {
        let (size, cells) = (board.size, board.candidates.len());
        let own = |cell: usize| board.candidates[cell] & digits;
        let (mut firsts, mut none) = (vec![0; cells + 1], 0);
        for (next, &own) in firsts[1..].iter_mut().zip(&board.candidates) {
            none += count(own & digits) as u16;
            *next = none;
        }
        let number = |cell: usize, digit: usize| firsts[cell] + count(own(cell) & ((1 << digit) - 1)) as u16;

        // One loop serves all cells, since a CPU could not predict where the digits of each end.
        let mut cell_at = vec![0; usize::from(none) + 1];
        (0..).zip(&firsts[..cells]).for_each(|(cell, &first)| cell_at[usize::from(first)] = cell);
        let (mut cell, mut left) = (0, 0u32);
        let candidate = |(index, &next): (u16, &u16)| {
            cell = cell.max(usize::from(next));
            left = std::hint::select_unpredictable(left == 0, own(cell), left);
            let (digit, is_pair) = (left.trailing_zeros() as usize, in_cells & (count(own(cell)) == 2));
            left &= left - 1;
            let [row, column, region] = board.unit_indexes(cell).map(|unit| cells + unit * size + digit);
            let partner =
                std::hint::select_unpredictable(is_pair, 2 * firsts[cell] + 1, index + none) - index;
            LinkedCandidate {
                cell: cell as u16,
                digit: digit as u16,
                groups: [cell, row, column, region].map(|group| group as u16),
                partners: [partner, none, none, none],
            }
        };
        let mut candidates: Vec<_> = (0..none).zip(&cell_at).map(candidate).collect();

        for kind in 1..=board.plain_units / size {
            for unit in (kind - 1) * size..kind * size {
                for digit in bits(with_count(board.places_in(unit), 2, 2) & digits) {
                    let places = board.places(unit, digit);
                    let [one, other] = [places.trailing_zeros(), places.ilog2()]
                        .map(|position| number(board.units[unit].cells[position as usize], digit));
                    candidates[usize::from(one)].partners[kind] = other;
                    candidates[usize::from(other)].partners[kind] = one;
                }
            }
        }

        let extra = ExtraLinks::new(board, digits, in_cells, |cell, digit| number(cell, digit).into());
        let (mut partnered, mut len) = (cell_at, 0);
        for (index, candidate) in (0..).zip(&candidates) {
            partnered[len] = index;
            let has_extra = extra.partners.binary_search_by_key(&index.into(), |pair| pair[0]).is_ok();
            len += usize::from((candidate.partners != [none; 4]) | has_extra);
        }
        partnered.truncate(len);
        let kinds = usize::from(!in_cells)..1 + board.plain_units / size;
        Self { candidates, firsts, partnered, kinds, extra }
    }

    /// Whether each of the two rules out the other directly.
    pub fn share_a_group(&self, one: usize, other: usize) -> bool {
        let [first, second] = [one, other].map(|candidate| self.candidates[candidate].groups);
        one != other && self.kinds.clone().any(|kind| first[kind] == second[kind])
            || self.extra.rivals.binary_search(&[one.min(other), one.max(other)]).is_ok()
    }

    pub fn partners_of(&self, candidate: usize) -> impl Iterator<Item = usize> {
        let extra = self.extra.partners.iter().filter(move |pair| pair[0] == candidate).map(|pair| pair[1]);
        self.candidates[candidate]
            .partners
            .into_iter()
            .map(usize::from)
            .filter(|&it| it < self.candidates.len())
            .chain(extra)
    }
}
