//! Chains. Supposing a candidate to be true rules others out, which forces others in turn. If that
//! leads to a contradiction, the candidate is false.
//!
//! All candidates are followed at once, one link in each pass. So the first pass that finds a
//! contradiction has found the shortest chains.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::board::Board;
use super::deductions::Deductions;
use super::links::{LinkedCandidate, Links};
use super::reach::{Block, Reach};
use crate::grid::bits;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChainKind {
    /// All links are about one digit.
    OneDigit,
    /// The chain comes back to rule out its own start.
    Alternating,
    /// Several chains together leave a cell no digit, or a digit no place.
    Forcing,
}

/// Puts into words why a candidate is false. Candidates go by their indexes in `links`.
struct ChainWords<'a> {
    board: &'a Board<'a>,
    links: &'a Links,
}

/// A cell or a unit that would be left with none of these candidates.
struct EmptiedGroup {
    members: Vec<usize>,
    unit: Option<usize>,
}

impl ChainWords<'_> {
    fn fact(&self, candidate: usize, verb: &str) -> String {
        let LinkedCandidate { cell, digit, .. } = self.links.candidates[candidate];
        format!("{} {verb} {}", self.board.cell_name(cell.into()), self.board.digit_name(digit.into()))
    }

    /// The shortest chain from `start` being true to `end` being false.
    fn chain(&self, start: usize, end: usize) -> String {
        let count = self.links.candidates.len();
        let mut causes = vec![None; count];
        let mut queue = VecDeque::from([start]);
        let mut last = start;
        while let Some(supposed) = queue.pop_front() {
            last = supposed;
            if self.links.share_a_group(supposed, end) {
                break;
            }
            for via in (0..count).filter(|&via| self.links.share_a_group(supposed, via)) {
                for forced in self.links.partners_of(via).filter(|forced| ![start, supposed].contains(forced))
                {
                    if causes[forced].is_none() {
                        causes[forced] = Some((supposed, via));
                        queue.push_back(forced);
                    }
                }
            }
        }
        let mut facts = vec![self.fact(end, "is not")];
        while let Some((earlier, via)) = causes[last] {
            facts.extend([self.fact(last, "is"), self.fact(via, "is not")]);
            last = earlier;
        }
        facts.reverse();
        facts.join(", so ")
    }

    /// The first cell, or else the first digit of a unit, whose candidates are all ruled out.
    fn emptied(&self, is_ruled_out: impl Fn(usize) -> bool) -> Option<EmptiedGroup> {
        let (board, all) = (self.board, &self.links.candidates);
        let index = |cell, digit| all.partition_point(|it| (it.cell.into(), it.digit.into()) < (cell, digit));
        let of_cell = |cell| EmptiedGroup {
            members: bits(board.candidates[cell]).map(|digit| index(cell, digit)).collect(),
            unit: None,
        };
        let of_unit = |at| {
            let (unit, digit) = (at / board.size, at % board.size);
            EmptiedGroup {
                members: board.cells_for(unit, digit).map(|cell| index(cell, digit)).collect(),
                unit: Some(unit),
            }
        };
        let mut groups =
            (0..board.candidates.len()).map(of_cell).chain((0..board.units.len() * board.size).map(of_unit));
        groups.find(|group| !group.members.is_empty() && group.members.iter().all(|&it| is_ruled_out(it)))
    }

    fn reason(&self, candidate: usize, emptied: Option<EmptiedGroup>) -> String {
        let (board, suppose) = (self.board, format!("Suppose {}.", self.fact(candidate, "is")));
        let Some(EmptiedGroup { members, unit }) = emptied else {
            return format!("{suppose} Then {}: a contradiction.", self.chain(candidate, candidate));
        };
        let first = self.links.candidates[members[0]];
        let (cell, digit) = (first.cell.into(), first.digit.into());
        let chains: Vec<_> = members.iter().map(|&member| self.chain(candidate, member)).collect();
        let left = match unit {
            Some(unit) => format!("no place for {} in {}", board.digit_name(digit), board.unit_name(unit)),
            None => format!("no digit for {}", board.cell_name(cell)),
        };
        format!("{suppose} Then {}. That leaves {left}.", chains.join(". Also "))
    }
}

pub fn find(board: &Board, found: &mut Deductions, kind: ChainKind) {
    let graph = &match kind {
        ChainKind::OneDigit => Links::new(board, board.digits_in_scope(), false),
        ChainKind::Alternating | ChainKind::Forcing => Links::new(board, u32::MAX, true),
    };
    let is_forcing = kind == ChainKind::Forcing;
    let starts: Cow<[u16]> =
        if is_forcing { (0..graph.candidates.len() as u16).collect() } else { graph.partnered[..].into() };
    let (mut blocks, words) = (Reach::all(board, graph, &starts), ChainWords { board, links: graph });
    for links in 1u8..=u8::MAX {
        let has_grown = blocks.iter_mut().fold(false, |any, block| any | block.extend(graph, &starts));
        // On a small board, a pass takes little longer than a look at the clock.
        if !has_grown || board.size > 9 && found.timer.expired() {
            return;
        }
        for block in &blocks {
            let emptying = if is_forcing { block.emptying_a_group(graph) } else { Block::NONE };
            (block.by_itself | emptying).each(|bit| {
                let index = block.first + bit;
                // To empty a group directly is no chain.
                let empties = emptying.has(bit) && blocks.iter().any(|block| block.has_grown_for(index));
                if empties || block.by_itself.has(bit) {
                    let LinkedCandidate { cell, digit, .. } = graph.candidates[index];
                    let emptied = || words.emptied(|member| empties && block.is_ruled_out(index, member));
                    found.remove(board, [cell.into()], 1 << digit, || words.reason(index, emptied()));
                }
            });
        }
        if !found.is_empty() {
            // Each kind's longest chain stays below the next kind's shortest.
            found.extra_difficulty = match kind {
                ChainKind::OneDigit => (links.saturating_sub(2)).min(3) * 2,
                ChainKind::Alternating => (links.saturating_sub(2)).min(5) * 2,
                ChainKind::Forcing => (links - 1).min(5) * 2,
            };
            return;
        }
    }
}
