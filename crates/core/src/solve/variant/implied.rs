//! Adds constraints that the rules imply: the intersections of houses, and the sums that solvers by hand call
//! innies and outies.
//!
//! Some whole rows, columns or regions have a known sum. Taking away the cages that lie in them leaves the sum
//! of a few cells. The rules imply that, but no single constraint would see it.

use super::network::{Constraint, Network, Summand};
use crate::grid::{Layout, SAMURAI_CORNERS};
use crate::solve::shapes::CellSet;

/// A sum of more cells than this seldom removes a candidate.
pub const MAX_CELLS: u32 = 6;

#[derive(Clone, Copy)]
struct KnownSum<const W: usize> {
    cells: CellSet<W>,
    sum: i32,
}

/// The cells of `plus`, less those of `minus`, add up to `total`.
#[derive(Clone, Copy, PartialEq)]
struct Equation<const W: usize> {
    plus: CellSet<W>,
    minus: CellSet<W>,
    total: i32,
}

pub fn add_implied_constraints<const W: usize>(layout: &Layout, network: &mut Network<W>) {
    for index in 0..network.constraints.len() {
        if let Constraint::House { cells } = network.constraints[index] {
            network.constraints.push(Constraint::Intersections { cells });
        }
    }
    add_implied_sums(layout, network);
}

fn add_implied_sums<const W: usize>(layout: &Layout, network: &mut Network<W>) {
    let cages = separate_cages(network);
    if cages.is_empty() {
        return;
    }
    let mut found: Vec<Equation<W>> = Vec::new();
    for area in areas(layout) {
        let innies = Equation { plus: area.cells, minus: CellSet::NONE, total: area.sum };
        let [mut innies, mut outies, mut shortest] = [innies; 3];
        for cage in cages.iter().filter(|cage| !(cage.cells & area.cells).is_empty()) {
            let outside = cage.cells & !area.cells;
            let take_away = |it: &mut Equation<W>| {
                *it = Equation {
                    plus: it.plus & !cage.cells,
                    minus: it.minus | outside,
                    total: it.total - cage.sum,
                }
            };
            take_away(&mut outies);
            if outside.is_empty() {
                take_away(&mut innies);
            }
            if 2 * outside.len() < cage.cells.len() {
                take_away(&mut shortest);
            }
        }
        for equation in [innies, outies, shortest] {
            let opposite = Equation { plus: equation.minus, minus: equation.plus, total: -equation.total };
            let len = (equation.plus | equation.minus).len();
            let is_useful =
                len <= MAX_CELLS && equation.plus != area.cells && (len > 0 || equation.total != 0);
            if is_useful && !found.contains(&equation) && !found.contains(&opposite) {
                found.push(equation);
            }
        }
    }
    let mut summands = Vec::new();
    for Equation { plus, minus, total } in found {
        plus.each(|cell| summands.push(Summand { cell, factor: 1 }));
        minus.each(|cell| summands.push(Summand { cell, factor: -1 }));
        network.add_sum(&mut summands, total);
    }
}

/// Cages that share no cell.
fn separate_cages<const W: usize>(network: &Network<W>) -> Vec<KnownSum<W>> {
    let (mut cages, mut taken) = (Vec::new(), CellSet::NONE);
    for constraint in &network.constraints {
        let Constraint::Cage { cells: run, sum } = *constraint else { continue };
        let mut cells = CellSet::NONE;
        network.cells_in(run).iter().for_each(|&cell| cells.insert(cell.into()));
        if (cells & taken).is_empty() {
            taken |= cells;
            cages.push(KnownSum { cells, sum });
        }
    }
    cages
}

/// Rows and columns in a run, and regions alone or with their neighbours.
fn areas<const W: usize>(layout: &Layout) -> Vec<KnownSum<W>> {
    let (size, digits) = (layout.size(), layout.digits());
    let house_sum = (digits * (digits + 1) / 2) as i32;
    let mut areas = Vec::new();
    for corner in if layout.is_samurai() { &SAMURAI_CORNERS[..] } else { &[0] } {
        for [between, along] in [[size, 1], [1, size]] {
            let line = |line: usize| {
                let mut cells = CellSet::NONE;
                (0..digits).for_each(|at| cells.insert(corner + line * between + at * along));
                cells
            };
            let lines: Vec<_> = (0..digits).map(line).collect();
            for first in 0..digits {
                let mut area = KnownSum { cells: CellSet::NONE, sum: 0 };
                for &line in &lines[first..] {
                    area = KnownSum { cells: area.cells | line, sum: area.sum + house_sum };
                    areas.push(area);
                }
            }
        }
    }
    let mut regions =
        vec![CellSet::NONE; layout.regions().iter().max().map_or(0, |&last| usize::from(last) + 1)];
    let cells = layout.regions().iter().enumerate().filter(|&(cell, _)| !layout.is_hole(cell));
    cells.for_each(|(cell, &region)| regions[usize::from(region)].insert(cell));
    regions.retain(|region| !region.is_empty());
    for (index, &region) in regions.iter().enumerate() {
        areas.push(KnownSum { cells: region, sum: house_sum });
        areas.extend(
            regions[..index].iter().map(|&other| KnownSum { cells: region | other, sum: 2 * house_sum }),
        );
    }
    areas
}
