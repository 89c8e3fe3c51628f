//! The links between the candidates of a board, which chains are made of.
//!
//! A group is some candidates of which exactly one is true: a cell's, or a digit's in a unit. A candidate rules
//! out the rest of each of its groups. In a group of two they are partners, and ruling one out forces the other.
//!
//! The loops here go over the candidates, and not over the groups, whose sizes a CPU could not predict.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::board::Board;
use super::extra_links::ExtraLinks;
use crate::grid::bits;
use crate::solve::CellSet;

#[derive(Clone, Copy)]
pub struct LinkedCandidate {
    pub cell: usize,
    pub digit: usize,
    /// The group of its cell, and those of its row, its column and its region.
    groups: [u16; 4],
    /// For each of those, its partner, or else a number past the last candidate.
    partners: [u16; 4],
}

/// A part of a set of candidates. Most 9x9 boards need only one.
type Block = CellSet<4>;
const BLOCK_LEN: usize = 256;

/// A set of candidates for each candidate, and an empty one after the last.
#[derive(Clone)]
pub struct RuledOut {
    rows: usize,
    /// The first block of each row, then the second of each, and so on.
    blocks: Vec<Block>,
}

impl RuledOut {
    #[inline(always)]
    pub fn has(&self, by: usize, candidate: usize) -> bool {
        self.blocks[candidate / BLOCK_LEN * self.rows + by].has(candidate)
    }

    pub fn differs_for(&self, other: &Self, by: usize) -> bool {
        (by..self.blocks.len()).step_by(self.rows).any(|at| self.blocks[at] != other.blocks[at])
    }

    pub fn has_any_by_itself(&self) -> bool {
        let in_block = |(block, rows): (usize, &[Block])| {
            let own = rows[..self.rows - 1].iter().skip(block * BLOCK_LEN).take(BLOCK_LEN);
            own.enumerate().fold(false, |any, (bit, row)| any | row.has(bit))
        };
        self.blocks.chunks(self.rows).enumerate().any(in_block)
    }
}

/// What is in the sets of at least one of a group's candidates, and what in those of two.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct GroupSets {
    once: Block,
    twice: Block,
}

pub struct Links {
    pub candidates: Vec<LinkedCandidate>,
    /// Which of a candidate's four groups are in use.
    kinds: Range<usize>,
    extra: ExtraLinks,
    /// These two are only room to work in.
    by_candidate: Vec<Block>,
    by_group: Vec<GroupSets>,
}

impl Links {
    /// Links the candidates of some digits. Without `in_cells`, no link joins two digits.
    pub fn new(board: &Board, digits: u32, in_cells: bool) -> Self {
        let (size, cells) = (board.size, board.candidates.len());
        let kinds = usize::from(!in_cells)..1 + board.plain_units / size;
        let mut candidates = Vec::with_capacity(BLOCK_LEN);
        // The groups are numbered as they come, so that a few digits need only a few.
        let (mut numbers, mut count) = (vec![u16::MAX; 4 * cells], 0);
        // For each group, how many candidates it has, and the sum of their indexes.
        let mut totals = vec![[0u16; 2]; 4 * cells];
        for (cell, &own) in board.candidates.iter().enumerate() {
            let [row, column, region] = board.unit_indexes(cell).map(|unit| cells + unit * size);
            for digit in bits(own & digits) {
                let mut groups = [0; 4];
                for kind in kinds.clone() {
                    let number = &mut numbers[[cell, row + digit, column + digit, region + digit][kind]];
                    *number = (*number).min(count);
                    count += u16::from(*number == count);
                    let [len, sum] = &mut totals[usize::from(*number)];
                    (groups[kind], *len, *sum) =
                        (*number, *len + 1, sum.wrapping_add(candidates.len() as u16));
                }
                candidates.push(LinkedCandidate { cell, digit, groups, partners: [0; 4] });
            }
        }
        let none = candidates.len() as u16;
        for (index, candidate) in (0..).zip(&mut candidates) {
            candidate.partners = std::array::from_fn(|kind| {
                let [len, sum] = totals[usize::from(candidate.groups[kind])];
                std::hint::select_unpredictable(
                    (len == 2) & kinds.contains(&kind),
                    sum.wrapping_sub(index),
                    none,
                )
            });
        }
        let (by_candidate, by_group) =
            (vec![Block::NONE; candidates.len()], vec![GroupSets::default(); count.into()]);
        Self { candidates, kinds, extra: ExtraLinks::new(board, digits, in_cells), by_candidate, by_group }
    }

    /// What each candidate rules out directly.
    pub fn ruled_out_directly(&mut self) -> RuledOut {
        let rows = self.candidates.len() + 1;
        let mut blocks = vec![Block::NONE; rows * rows.div_ceil(BLOCK_LEN)];
        for (block, rows) in blocks.chunks_mut(rows).enumerate() {
            self.by_candidate.fill(Block::NONE);
            let own = self.by_candidate.iter_mut().skip(block * BLOCK_LEN).take(BLOCK_LEN);
            own.enumerate().for_each(|(bit, set)| set.insert(bit));
            self.share_in_groups(rows, false);
        }
        RuledOut { rows, blocks }
    }

    /// Adds one link to every chain, and says whether that has ruled out more. A candidate forces the partners of
    /// those that it rules out, and so rules out all that they do.
    pub fn extend(&mut self, ruled_out: &mut RuledOut) -> bool {
        let blocks = ruled_out.blocks.chunks_mut(ruled_out.rows);
        blocks.fold(false, |has_grown, rows| has_grown | self.share_in_groups(rows, true))
    }

    /// Adds to each candidate's row the sets of the others in its groups. Those are the rows of their partners if
    /// `of_partners`, and else what `by_candidate` holds. Says whether any row has grown.
    fn share_in_groups(&mut self, rows: &mut [Block], of_partners: bool) -> bool {
        let Self { candidates, kinds, extra, by_candidate, by_group } = self;
        // A block is one vector where the CPU has wide ones, and a fixed range has no loop.
        dispatch!(Level::new(), _ => {
            for (set, candidate) in by_candidate.iter_mut().zip(&*candidates).take_while(|_| of_partners) {
                *set = candidate.partners.iter().fold(Block::NONE, |all, &it| all | rows[usize::from(it)]);
            }
            for &[candidate, partner] in extra.partners.iter().take_while(|_| of_partners) {
                by_candidate[candidate] |= rows[partner];
            }
            let mut growth = Block::NONE;
            for &[one, other] in &extra.rivals {
                growth |= by_candidate[other] & !rows[one] | by_candidate[one] & !rows[other];
                rows[one] |= by_candidate[other];
                rows[other] |= by_candidate[one];
            }
            !growth.is_empty() | match *kinds {
                Range { start: 0, end: 4 } => share(candidates, 0..4, by_candidate, by_group, rows),
                _ => share(candidates, kinds.clone(), by_candidate, by_group, rows),
            }
        })
    }

    /// For each candidate, whether it rules out all of some group. A chain holds both ways, so a candidate's row
    /// is also the set of those that rule it out.
    pub fn empties_a_group(&self, ruled_out: &RuledOut) -> Vec<bool> {
        let in_block = |rows: &[Block]| {
            let mut by_group = vec![!Block::NONE; self.by_group.len()];
            for (candidate, &row) in self.candidates.iter().zip(rows) {
                candidate.groups[self.kinds.clone()]
                    .iter()
                    .for_each(|&group| by_group[usize::from(group)] &= row);
            }
            let of_group = |group: &Vec<usize>| group.iter().fold(!Block::NONE, |all, &it| all & rows[it]);
            by_group
                .into_iter()
                .chain(self.extra.groups.iter().map(of_group))
                .fold(Block::NONE, |any, set| any | set)
        };
        let blocks: Vec<_> = ruled_out.blocks.chunks(ruled_out.rows).map(in_block).collect();
        (0..self.candidates.len()).map(|index| blocks[index / BLOCK_LEN].has(index)).collect()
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

#[inline(always)]
fn share(
    candidates: &[LinkedCandidate],
    kinds: Range<usize>,
    sets: &[Block],
    by_group: &mut [GroupSets],
    rows: &mut [Block],
) -> bool {
    by_group.fill(GroupSets::default());
    for (candidate, &set) in candidates.iter().zip(sets) {
        for &group in &candidate.groups[kinds.clone()] {
            let GroupSets { once, twice } = &mut by_group[usize::from(group)];
            *twice |= *once & set;
            *once |= set;
        }
    }
    let mut growth = Block::NONE;
    for ((candidate, &own), row) in candidates.iter().zip(sets).zip(rows) {
        let (mut once, mut twice) = (Block::NONE, Block::NONE);
        for &group in &candidate.groups[kinds.clone()] {
            once |= by_group[usize::from(group)].once;
            twice |= by_group[usize::from(group)].twice;
        }
        let of_others = twice | once & !own;
        growth |= of_others & !*row;
        *row |= of_others;
    }
    !growth.is_empty()
}
