//! Chains. Supposing a candidate to be true rules others out, which forces others in turn. If that
//! leads to a contradiction, the candidate is false.
//!
//! All candidates are followed at once, one link in each pass. So the first pass that finds a
//! contradiction has found the shortest chains.

use std::collections::VecDeque;

use super::board::Board;
use super::deductions::Deductions;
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

#[derive(Clone, Copy)]
struct Candidate {
    cell: usize,
    digit: usize,
}

/// Candidates of which exactly one is true: a cell's, or a digit's in a unit.
struct Group {
    members: Vec<usize>,
    unit: Option<usize>,
}

/// One candidate forces another, by ruling out the only alternative to it.
#[derive(Clone, Copy)]
struct Implication {
    forced: usize,
    ruled_out: usize,
}

struct LinkGraph<'a> {
    board: &'a Board<'a>,
    nodes: Vec<Candidate>,
    groups: Vec<Group>,
    /// Words in one row of a matrix of nodes.
    width: usize,
    /// What each node rules out directly.
    excludes: Vec<u64>,
    /// What each node forces.
    forces: Vec<Vec<Implication>>,
}

impl<'a> LinkGraph<'a> {
    fn new(board: &'a Board, kind: ChainKind) -> Self {
        let size = board.size;
        let nodes: Vec<_> = (0..size * size)
            .flat_map(|cell| bits(board.candidates[cell]).map(move |digit| Candidate { cell, digit }))
            .collect();
        let mut index = vec![0; size.pow(3)];
        nodes.iter().enumerate().for_each(|(at, node)| index[node.cell * size + node.digit] = at);
        let mut groups = Vec::new();
        for cell in
            (0..size * size).filter(|&cell| kind != ChainKind::OneDigit && board.candidates[cell] != 0)
        {
            groups.push(Group {
                members: bits(board.candidates[cell]).map(|digit| index[cell * size + digit]).collect(),
                unit: None,
            });
        }
        for unit in 0..board.units.len() {
            for digit in (0..size).filter(|&digit| board.places(unit, digit) != 0) {
                groups.push(Group {
                    members: board.cells_for(unit, digit).map(|cell| index[cell * size + digit]).collect(),
                    unit: Some(unit),
                });
            }
        }
        let width = nodes.len() / 64 + 1;
        let mut excludes = vec![0; nodes.len() * width];
        let mut partners = vec![Vec::new(); nodes.len()];
        for Group { members, .. } in &groups {
            for &one in members {
                members
                    .iter()
                    .filter(|&&other| other != one)
                    .for_each(|other| excludes[one * width + other / 64] |= 1 << (other % 64));
            }
            if let [one, other] = members[..]
                && !partners[one].contains(&other)
            {
                partners[one].push(other);
                partners[other].push(one);
            }
        }
        let forced_by = |node: usize| {
            let excluded = members(&excludes[node * width..][..width]);
            excluded
                .flat_map(|via| {
                    partners[via].iter().map(move |&forced| Implication { forced, ruled_out: via })
                })
                .filter(|implication| implication.forced != node)
                .collect()
        };
        let forces = (0..nodes.len()).map(forced_by).collect();
        Self { board, nodes, groups, width, excludes, forces }
    }

    fn has(&self, matrix: &[u64], node: usize, other: usize) -> bool {
        matrix[node * self.width + other / 64] >> (other % 64) & 1 == 1
    }

    /// The shortest chain from `start` being true to `end` being false, in words.
    fn describe_chain(&self, start: usize, end: usize) -> String {
        let fact = |node: usize, verb: &str| {
            format!(
                "{} {verb} {}",
                self.board.cell_name(self.nodes[node].cell),
                self.board.digit_name(self.nodes[node].digit)
            )
        };
        let mut causes = vec![None; self.nodes.len()];
        let mut queue = VecDeque::from([start]);
        let mut last = start;
        while let Some(node) = queue.pop_front() {
            last = node;
            if self.has(&self.excludes, node, end) {
                break;
            }
            for &Implication { forced, ruled_out: via } in
                self.forces[node].iter().filter(|it| it.forced != start)
            {
                if causes[forced].is_none() {
                    causes[forced] = Some((node, via));
                    queue.push_back(forced);
                }
            }
        }
        let mut facts = vec![fact(end, "is not")];
        while let Some((earlier, via)) = causes[last] {
            facts.extend([fact(last, "is"), fact(via, "is not")]);
            last = earlier;
        }
        facts.reverse();
        facts.join(", so ")
    }

    fn reason(&self, node: usize, emptied: Option<&Group>) -> String {
        let board = self.board;
        let suppose = format!(
            "Suppose {} is {}.",
            board.cell_name(self.nodes[node].cell),
            board.digit_name(self.nodes[node].digit)
        );
        let Some(group) = emptied else {
            return format!("{suppose} Then {}: a contradiction.", self.describe_chain(node, node));
        };
        let Candidate { cell, digit } = self.nodes[group.members[0]];
        let chains: Vec<_> = group.members.iter().map(|&member| self.describe_chain(node, member)).collect();
        let left = match group.unit {
            Some(unit) => format!("no place for {} in {}", board.digit_name(digit), board.unit_name(unit)),
            None => format!("no digit for {}", board.cell_name(cell)),
        };
        format!("{suppose} Then {}. That leaves {left}.", chains.join(". Also "))
    }
}

fn members(row: &[u64]) -> impl Iterator<Item = usize> {
    let halves = row.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
    halves.enumerate().flat_map(|(index, half)| bits(half).map(move |bit| index * 32 + bit))
}

pub fn find(board: &Board, found: &mut Deductions, kind: ChainKind) {
    let graph = LinkGraph::new(board, kind);
    let width = graph.width;
    let mut ruled_out = graph.excludes.clone();
    for links in 1u8..=u8::MAX {
        let before = ruled_out.clone();
        for (row, forces) in ruled_out.chunks_mut(width).zip(&graph.forces) {
            for &Implication { forced, .. } in forces {
                row.iter_mut().zip(&before[forced * width..]).for_each(|(word, more)| *word |= more);
            }
        }
        if ruled_out == before || found.timer.expired() {
            return;
        }
        for (node, &Candidate { cell, digit }) in graph.nodes.iter().enumerate() {
            let is_emptied =
                |group: &&Group| group.members.iter().all(|&member| graph.has(&ruled_out, node, member));
            let has_grown = || ruled_out[node * width..][..width] != before[node * width..][..width];
            let emptied = if kind == ChainKind::Forcing && has_grown() {
                graph.groups.iter().find(is_emptied)
            } else {
                None
            };
            if emptied.is_some() || graph.has(&ruled_out, node, node) {
                found.remove(board, [cell], 1 << digit, || graph.reason(node, emptied));
            }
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
