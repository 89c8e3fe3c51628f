//! Builds the network of a layout from its units and its rules.

use std::collections::HashMap;

use super::network::{Constraint, Network, PairTable, Summand};
use crate::grid::{self, ExtraRule, Layout, MAX_SIZE, Relation, RuleKind, RulePart};
use crate::solve::houses::hidden_windows;
use crate::solve::shapes::CellSet;

/// The network of a layout's rows, columns and regions alone. Most puzzles have those of the one before.
#[derive(Default)]
pub struct UnitsNetwork<'a, const W: usize> {
    layout: Option<&'a Layout>,
    network: Network<W>,
}

impl<'a, const W: usize> UnitsNetwork<'a, W> {
    fn of(&mut self, layout: &'a Layout) -> &Network<W> {
        let size = layout.size();
        let is_same = |old: &Layout| (old.size(), old.regions()) == (size, layout.regions());
        if !self.layout.replace(layout).is_some_and(is_same) {
            let network = &mut self.network;
            *network = Network::default();
            network.digits = layout.digits();
            let all = network.all_digits();
            network.start.extend((0..size * size).map(|cell| if layout.is_hole(cell) { 1 } else { all }));
            network.peers.resize(size * size, CellSet::NONE);
            NetworkBuilder::new(network, layout).add_units();
        }
        &self.network
    }
}

/// Replaces what `network` held, and keeps its buffers.
pub fn lower<'a, const W: usize>(
    layout: &'a Layout,
    units: &mut UnitsNetwork<'a, W>,
    network: &mut Network<W>,
) {
    let units = units.of(layout);
    network.digits = units.digits;
    network.start.clone_from(&units.start);
    network.peers.clone_from(&units.peers);
    network.constraints.clear();
    network.cells.clone_from(&units.cells);
    network.terms.clear();
    network.tables.clear();
    let mut builder = NetworkBuilder::new(network, layout);
    let rules = layout.extra_rules();
    let mut whole_rules = Vec::new();
    for rule in rules {
        grid::each_part(layout, rule, &mut |part| match part {
            RulePart::Distinct(cells) => builder.add_distinct(cells),
            RulePart::Pair(a, b, relation) => builder.add_pair(a, b, relation),
            RulePart::Digits(cell, digits) => builder.network.start[cell] &= digits,
            RulePart::Whole(cells) if rule.kind == RuleKind::Killer && cells.len() <= MAX_SIZE => {
                let cells = builder.network.store(cells.iter().copied());
                builder.network.constraints.push(Constraint::Cage { cells, sum: rule.number() as i32 })
            }
            RulePart::Whole(_) => whole_rules.push(rule),
        });
    }
    // With the houses after the cages, there is often nothing left to sort.
    builder.network.constraints.extend_from_slice(&units.constraints);
    hidden_windows(layout).iter().for_each(|cells| builder.add_distinct(cells));
    builder.join_twins();
    whole_rules.into_iter().for_each(|rule| builder.add_whole(rule));
}

struct NetworkBuilder<'a, const W: usize> {
    network: &'a mut Network<W>,
    layout: &'a Layout,
    tables: HashMap<Relation, u32>,
    /// Pairs of cells that must be equal.
    twins: Vec<[usize; 2]>,
    summands: Vec<Summand>,
}

impl<'a, const W: usize> NetworkBuilder<'a, W> {
    fn new(network: &'a mut Network<W>, layout: &'a Layout) -> Self {
        Self { network, layout, tables: HashMap::new(), twins: Vec::new(), summands: Vec::new() }
    }

    fn add_units(&mut self) {
        let (size, regions) = (self.layout.size(), self.layout.regions());
        if self.layout.is_samurai() {
            return;
        }
        let (mut by_region, mut lens) = ([[0; MAX_SIZE]; MAX_SIZE], [0; MAX_SIZE]);
        for (cell, region) in regions.iter().map(|&region| usize::from(region)).enumerate() {
            by_region[region][lens[region]] = cell;
            lens[region] += 1;
        }
        by_region[..regions.len() / size].iter().for_each(|cells| self.add_distinct(&cells[..size]));
        for [first, step] in (0..size).flat_map(|line| [[line * size, 1], [line, size]]) {
            self.add_distinct(&std::array::from_fn::<_, MAX_SIZE, _>(|at| first + at * step)[..size]);
        }
    }

    fn add_distinct(&mut self, cells: &[usize]) {
        let (network, mut set) = (&mut *self.network, CellSet::NONE);
        for &cell in cells {
            // A cell cannot differ from itself.
            network.start[cell] &=
                if !(set & CellSet::of(cell)).is_empty() || cells.len() > network.digits { 0 } else { !0 };
            set |= CellSet::of(cell);
        }
        for &cell in cells {
            network.peers[cell] |= set & !CellSet::of(cell);
        }
        if cells.len() == network.digits {
            let cells = network.store(cells.iter().copied());
            network.constraints.push(Constraint::House { cells });
        }
    }

    fn add_pair(&mut self, a: usize, b: usize, relation: Relation) {
        let digits = 1..=self.network.digits as u32;
        let set_of = |holds: &dyn Fn(u32) -> bool| {
            digits.clone().filter(|&it| holds(it)).fold(0, |set, it| set | 1 << it)
        };
        let when_equal = set_of(&|digit| relation.holds(digit, digit));
        if a == b {
            return self.network.start[a] &= when_equal;
        } else if when_equal == 0 {
            self.network.peers[a].insert(b);
            self.network.peers[b].insert(a);
        }
        match relation {
            Relation::Differ => return,
            Relation::Equal => self.twins.push([a, b]),
            // As a cage it counts towards the implied sums.
            Relation::Sum(sum) if self.network.peers[a].has(b) => {
                let cells = self.network.store([a, b]);
                return self.network.constraints.push(Constraint::Cage { cells, sum: sum as i32 });
            }
            _ => {}
        }
        let tables = &mut self.network.tables;
        let table = *self.tables.entry(relation).or_insert_with(|| {
            let mut partners = [[0; MAX_SIZE + 1]; 2];
            for digit in digits.clone() {
                partners[0][digit as usize] = set_of(&|other| relation.holds(digit, other));
                partners[1][digit as usize] = set_of(&|other| relation.holds(other, digit));
            }
            tables.push(PairTable { partners });
            tables.len() as u32 - 1
        });
        self.network.constraints.push(Constraint::Pair { cells: [a as u16, b as u16], table });
    }

    /// A cell differs from all that its twins differ from.
    fn join_twins(&mut self) {
        if self.twins.is_empty() {
            return;
        }
        let (peers, start) = (&mut self.network.peers, &mut self.network.start);
        let mut class: Vec<usize> = (0..peers.len()).collect();
        for &[a, b] in &self.twins {
            let (kept, merged) = (class[a], class[b]);
            class.iter_mut().filter(|class| **class == merged).for_each(|class| *class = kept);
        }
        let mut members = vec![CellSet::<W>::NONE; peers.len()];
        class.iter().enumerate().for_each(|(cell, &class)| members[class].insert(cell));
        let mut class_peers = vec![CellSet::NONE; peers.len()];
        for (cell, own) in peers.iter().enumerate() {
            own.each(|peer| class_peers[class[cell]] |= members[class[peer]]);
        }
        for (cell, own) in peers.iter_mut().enumerate() {
            *own = class_peers[class[cell]];
            start[cell] &= if own.has(cell) { 0 } else { !0 };
            own.remove(cell);
        }
    }

    /// Adds that the cells of `one` add up to the same as those of `other`.
    fn add_equal_sums(&mut self, one: &[usize], other: &[usize]) {
        self.summands.extend(one.iter().map(|&cell| Summand { cell, factor: 1 }));
        self.summands.extend(other.iter().map(|&cell| Summand { cell, factor: -1 }));
        self.network.add_sum(&mut self.summands, 0);
    }

    fn add_whole(&mut self, rule: &ExtraRule) {
        let line: Vec<usize> = rule.cells.iter().map(|cell| cell.index(self.layout.size())).collect();
        let (len, number) = (line.len(), rule.number());
        let (cells, sum) = (self.network.store(line.iter().copied()), number as i32);
        let mut add = |constraint| self.network.constraints.push(constraint);
        match rule.kind {
            RuleKind::Renban if len <= MAX_SIZE => add(Constraint::Renban { cells }),
            RuleKind::Between => add(Constraint::Between { cells, gap: None }),
            RuleKind::Lockout => add(Constraint::Between { cells, gap: Some(number) }),
            RuleKind::XSum => add(Constraint::XSum { cells, sum }),
            RuleKind::Sandwich => add(Constraint::Sandwich { cells, sum }),
            RuleKind::Skyscraper => add(Constraint::Skyscraper { cells, visible: number as usize }),
            RuleKind::Quadruple => {
                for alike in rule.numbers.chunk_by(u16::eq) {
                    add(Constraint::Contains { cells, digit: alike[0] as u8, times: alike.len() as u8 });
                }
                if rule.numbers.len() >= len {
                    let digits = rule.numbers.iter().fold(0, |set, digit| set | 1 << digit);
                    line.iter().for_each(|&cell| self.network.start[cell] &= digits);
                }
            }
            RuleKind::LittleKiller => {
                self.summands.extend(line.iter().map(|&cell| Summand { cell, factor: 1 }));
                self.network.add_sum(&mut self.summands, sum);
            }
            RuleKind::Arrow => {
                let (bulb, shaft) = line.split_at(number as usize);
                let places = bulb.iter().rev().zip([-1, -10, -100]);
                self.summands.extend(places.map(|(&cell, factor)| Summand { cell, factor }));
                self.add_equal_sums(shaft, &[]);
            }
            RuleKind::DoubleArrow => self.add_equal_sums(&line[1..len - 1], &[line[0], line[len - 1]]),
            RuleKind::RegionSum => {
                self.add_all_equal(&grid::region_visits(self.layout, &line).collect::<Vec<_>>())
            }
            RuleKind::Zipper => {
                let pairs: Vec<_> = (0..len / 2).map(|at| [line[at], line[len - 1 - at]]).collect();
                let middle = (len % 2 == 1).then(|| &line[len / 2..=len / 2]);
                self.add_all_equal(
                    &middle.into_iter().chain(pairs.iter().map(|pair| &pair[..])).collect::<Vec<_>>(),
                );
            }
            // It has more cells than there are digits, which its other part has dealt with.
            _ => {}
        }
    }

    /// Each stretch is compared with a few others, and always with the shortest, which bounds the sum best.
    fn add_all_equal(&mut self, stretches: &[&[usize]]) {
        let mut stretches = stretches.to_vec();
        stretches.sort_by_key(|stretch| stretch.len());
        let compared = if stretches.first().is_some_and(|first| first.len() == 1) { 1 } else { 4 };
        for (index, stretch) in stretches.iter().enumerate() {
            stretches[..index.min(compared)].iter().for_each(|earlier| self.add_equal_sums(stretch, earlier));
        }
    }
}
