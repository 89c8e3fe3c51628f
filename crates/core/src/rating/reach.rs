//! What the chains from each candidate rule out, as those grow by one link at a time.
//!
//! The sets of candidates are cut into blocks, which do not depend on each other. Most 9x9 boards need only one.
//! The loops go over the candidates, and not over the groups, whose sizes a CPU could not predict.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::board::Board;
use super::links::{LinkedCandidate, Links};
use crate::grid::MAX_SIZE;
use crate::solve::CellSet;

/// It is one vector where the CPU has wide ones.
pub type Block = CellSet<4>;
const BLOCK_LEN: usize = 256;

/// What one candidate rules out.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct RuledOut {
    directly: Block,
    if_true: Block,
    /// It then forces its partners, and so rules out all that they do.
    if_false: Block,
}

/// What at least one of a group's candidates rules out if it is false, and what two do.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct GroupSets {
    once: Block,
    twice: Block,
}

/// The part of every set that is in one block.
pub struct Reach {
    /// The number of the block's first candidate.
    pub first: usize,
    /// There is an empty one after the last.
    by_candidate: Vec<RuledOut>,
    by_group: Vec<GroupSets>,
    /// The candidates that rule themselves out.
    pub by_itself: Block,
}

impl Reach {
    /// Only the chains from the `starts` are followed. They must include all that have a partner.
    pub fn all(board: &Board, links: &Links, starts: &[u16]) -> Vec<Self> {
        let firsts = (0..links.candidates.len()).step_by(BLOCK_LEN);
        firsts.map(|first| dispatch!(Level::new(), _ => Self::new(board, links, starts, first))).collect()
    }

    #[inline(always)]
    fn new(board: &Board, links: &Links, starts: &[u16], first: usize) -> Self {
        let before =
            |cell: usize| BEFORE[usize::from(links.firsts[cell]).saturating_sub(first).min(BLOCK_LEN)];
        let in_cell = |cell: usize| before(cell + 1) & !before(cell);
        let (mut of_digit, mut in_unit) = ([Block::NONE; MAX_SIZE], [Block::NONE; 3 * MAX_SIZE]);
        for (candidate, ends) in links.candidates[first..].iter().zip(BEFORE.windows(2)) {
            of_digit[usize::from(candidate.digit)] |= ends[1] & !ends[0];
        }
        for cell in 0..board.candidates.len() {
            let own = in_cell(cell);
            for unit in board.unit_indexes(cell) {
                in_unit[unit] |= own;
            }
        }
        let mut by_candidate = vec![RuledOut::default(); links.candidates.len() + 1];
        for start in starts.iter().map(|&start| usize::from(start)) {
            let (cell, digit) = (links.candidates[start].cell.into(), links.candidates[start].digit);
            let [row, column, region] = board.unit_indexes(cell);
            let (alike, own_cell) = (of_digit[usize::from(digit)], in_cell(cell));
            let in_units = (in_unit[row] | in_unit[column] | in_unit[region]) & alike & !own_cell;
            let directly = if links.kinds.contains(&0) { in_units | own_cell & !alike } else { in_units };
            by_candidate[start] = RuledOut { directly, if_true: directly, if_false: Block::NONE };
        }
        for [by, rival] in links.extra.rivals.iter().flat_map(|&[one, other]| [[one, other], [other, one]]) {
            if (first..first + BLOCK_LEN).contains(&rival) {
                by_candidate[by].directly.insert(rival);
                by_candidate[by].if_true.insert(rival);
            }
        }
        let by_group = vec![GroupSets::default(); 4 * board.candidates.len()];
        Self { first, by_candidate, by_group, by_itself: Block::NONE }
    }

    /// Adds one link to every chain, and says whether that has ruled out more.
    pub fn extend(&mut self, links: &Links, starts: &[u16]) -> bool {
        // A fixed range has no loop.
        dispatch!(Level::new(), _ => match links.kinds {
            Range { start: 0, end: 4 } => self.extend_in(0..4, links, starts),
            Range { start: 1, end: 4 } => self.extend_in(1..4, links, starts),
            _ => self.extend_in(links.kinds.clone(), links, starts),
        })
    }

    #[inline(always)]
    fn extend_in(&mut self, kinds: Range<usize>, links: &Links, starts: &[u16]) -> bool {
        let (sets, by_group) = (&mut self.by_candidate[..], &mut self.by_group[..]);
        let (mut growth, mut by_itself, mut extra) = (Block::NONE, self.by_itself, &links.extra.partners[..]);
        for index in links.partnered.iter().map(|&index| usize::from(index)) {
            let LinkedCandidate { groups, partners, .. } = &links.candidates[index];
            let mut forced = partners[kinds.clone()]
                .iter()
                .fold(Block::NONE, |all, &it| all | sets[usize::from(it)].if_true);
            while let [[own, partner], later @ ..] = extra
                && *own == index
            {
                (forced, extra) = (forced | sets[*partner].if_true, later);
            }
            let new = forced & !std::mem::replace(&mut sets[index].if_false, forced);
            growth |= new;
            // What this one rules out whether it is true or false cannot be true.
            by_itself |= new & sets[index].directly;
            for &group in &groups[kinds.clone()] {
                let GroupSets { once, twice } = &mut by_group[usize::from(group)];
                *twice |= *once & new;
                *once |= new;
            }
        }
        self.by_itself = by_itself;
        for index in starts.iter().map(|&index| usize::from(index)) {
            let (mut once, mut twice) = (Block::NONE, Block::NONE);
            for &group in &links.candidates[index].groups[kinds.clone()] {
                once |= by_group[usize::from(group)].once;
                twice |= by_group[usize::from(group)].twice;
            }
            let own = &mut sets[index];
            own.if_true |= twice | once & !own.if_false;
        }
        for &[one, other] in &links.extra.rivals {
            sets[one].if_true |= sets[other].if_false;
            sets[other].if_true |= sets[one].if_false;
        }
        !growth.is_empty()
    }

    /// Those of its candidates that rule out all of some group. A chain holds both ways, so what a candidate rules out is
    /// also what rules it out. Every candidate must be a start.
    pub fn emptying_a_group(&self, links: &Links) -> Block {
        dispatch!(Level::new(), _ => {
            let mut spared = vec![Block::NONE; self.by_group.len()];
            for (candidate, sets) in links.candidates.iter().zip(&self.by_candidate) {
                candidate.groups.iter().for_each(|&group| spared[usize::from(group)] |= !sets.if_true);
            }
            let groups = links.candidates.iter().flat_map(|candidate| candidate.groups);
            let of_extra =
                |group: &Vec<usize>| group.iter().fold(!Block::NONE, |all, &it| all & self.by_candidate[it].if_true);
            groups.fold(Block::NONE, |any, group| any | !spared[usize::from(group)])
                | links.extra.groups.iter().map(of_extra).fold(Block::NONE, |any, set| any | set)
        })
    }

    /// `candidate` must be one of this block.
    pub fn is_ruled_out(&self, candidate: usize, by: usize) -> bool {
        self.by_candidate[by].if_true.has(candidate)
    }

    /// Whether a chain lets a candidate rule out more of this block than it does directly.
    pub fn has_grown_for(&self, by: usize) -> bool {
        self.by_candidate[by].if_true != self.by_candidate[by].directly
    }
}

/// By number: the candidates of a block that come before it.
static BEFORE: [Block; BLOCK_LEN + 1] = {
    let (mut sets, mut end) = ([Block::NONE; _], 0);
    while end <= BLOCK_LEN {
        sets[end] = Block::first(end);
        end += 1;
    }
    sets
};
