//! The links that extra rules add between candidates, besides those of cells, rows, columns and regions.

use super::board::Board;
use crate::grid::bits;

/// Candidates go by their numbers: in the order of their cells, and then of their digits.
#[derive(Default)]
pub struct ExtraLinks {
    /// Pairs of which each rules out the other. The lower comes first, and they are in order.
    pub rivals: Vec<[usize; 2]>,
    /// The places of each digit in each extra house.
    pub groups: Vec<Vec<usize>>,
    /// The groups of two, both ways round, in order.
    pub partners: Vec<[usize; 2]>,
}

impl ExtraLinks {
    /// Among the candidates of some digits, which have a `number` by cell and digit. Without `joins_digits`, no link is between two digits.
    pub fn new(
        board: &Board,
        digits: u32,
        joins_digits: bool,
        number: impl Fn(usize, usize) -> usize,
    ) -> Self {
        let Some(variant) = &board.variant else { return Self::default() };
        let own = |cell: usize| board.candidates[cell] & digits;

        let mut rivals = Vec::new();
        for (cell, peers) in variant.peers.iter().enumerate() {
            for &peer in peers.iter().filter(|&&peer| peer > cell) {
                rivals.extend(
                    bits(own(cell) & own(peer)).map(|digit| [number(cell, digit), number(peer, digit)]),
                );
            }
        }
        // The last two blanks of a cage rule out each other's digits that do not make its sum.
        for rest in variant.cages.iter().filter(|_| joins_digits).map(|cage| variant.rest_of(cage)) {
            let [one, other] = rest.cells[..] else { continue };
            for first in bits(own(one)) {
                let misfits = bits(own(other)).filter(|second| (first + second + 2) as i32 != rest.sum);
                rivals.extend(misfits.map(|second| [number(one, first), number(other, second)]));
            }
        }
        rivals.sort_unstable();

        let mut groups: Vec<Vec<usize>> = Vec::new();
        for unit in board.plain_units..board.units.len() {
            let open =
                (0..board.size).filter(|&digit| digits >> digit & 1 == 1 && board.places(unit, digit) != 0);
            groups.extend(
                open.map(|digit| board.cells_for(unit, digit).map(|cell| number(cell, digit)).collect()),
            );
        }
        let pairs = groups.iter().filter(|group| group.len() == 2);
        let mut partners: Vec<_> = pairs.flat_map(|pair| [[pair[0], pair[1]], [pair[1], pair[0]]]).collect();
        partners.sort_by_key(|pair| pair[0]);
        Self { rivals, groups, partners }
    }
}
