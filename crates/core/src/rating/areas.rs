//! The houses whose sums a killer's solver adds up, and what is left of those once their cages are taken off.

use std::collections::BTreeSet;

use super::cage::{Blanks, Cage, CellList};
use crate::grid::Layout;

/// No more rows or columns than this are added up together.
const MOST_LINES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AreaKind {
    OneHouse,
    /// Some lines side by side, or two regions that touch.
    SeveralHouses,
}

/// A cage that lies partly in an area.
struct Crossing {
    sum: i32,
    inside: CellList,
    outside: CellList,
}

/// Some houses that have no cell in common, so that their sum is known.
pub struct Area {
    pub units: Vec<usize>,
    /// That sum, less the cages that lie wholly inside.
    sum: i32,
    crossings: Vec<Crossing>,
    uncaged: CellList,
}

/// The blanks of the cages that cross an area's edge, with what they add up to.
pub struct Leftovers {
    pub inside: Blanks,
    /// How many cages those are in.
    pub cages: usize,
    /// `None` if some blank inside has no cage.
    pub outside: Option<Blanks>,
}

impl Area {
    /// `houses` has the cells of each of the board's units.
    pub fn all(kind: AreaKind, layout: &Layout, houses: &[&[usize]], cages: &[Cage]) -> Vec<Self> {
        // Cages that overlap cannot be added up, so all of those are left out.
        let mut cage_counts = vec![0; layout.size().pow(2)];
        cages.iter().flat_map(|cage| &cage.cells).for_each(|&cell| cage_counts[cell] += 1);
        let mut cage_of = vec![None; cage_counts.len()];
        for (index, cage) in cages.iter().enumerate() {
            if cage.cells.iter().all(|&cell| cage_counts[cell] == 1) {
                cage.cells.iter().for_each(|&cell| cage_of[cell] = Some(index));
            }
        }
        let unit_lists = match kind {
            AreaKind::OneHouse => (0..houses.len()).map(|unit| vec![unit]).collect(),
            AreaKind::SeveralHouses => neighbouring_units(layout),
        };
        unit_lists.into_iter().map(|units| Self::new(units, houses, cages, &cage_of)).collect()
    }

    fn new(units: Vec<usize>, houses: &[&[usize]], cages: &[Cage], cage_of: &[Option<usize>]) -> Self {
        let cells = || units.iter().flat_map(|&unit| houses[unit]).copied();
        let is_inside = |cell: &usize| units.iter().any(|&unit| houses[unit].contains(cell));
        let mut touching: Vec<_> = cells().filter_map(|cell| cage_of[cell]).collect();
        touching.sort_unstable();
        touching.dedup();
        let size = houses[0].len();
        let mut sum = (units.len() * size * (size + 1) / 2) as i32;
        let mut crossings = Vec::new();
        for cage in touching.into_iter().map(|index| &cages[index]) {
            let (inside, outside): (CellList, CellList) = cage.cells.iter().copied().partition(is_inside);
            match outside.is_empty() {
                true => sum -= cage.sum,
                false => crossings.push(Crossing { sum: cage.sum, inside, outside }),
            }
        }
        Self { sum, crossings, uncaged: cells().filter(|&cell| cage_of[cell].is_none()).collect(), units }
    }

    /// `digits` has 0 for a blank.
    pub fn leftovers(&self, digits: &[u8]) -> Leftovers {
        let uncaged = Blanks::among(&self.uncaged, digits);
        let is_all_caged = uncaged.cells.is_empty();
        let mut inside = Blanks { cells: uncaged.cells, sum: self.sum - uncaged.sum };
        let (mut outside, mut cages) = (Blanks::default(), 0);
        for crossing in &self.crossings {
            let [inner, outer] =
                [&crossing.inside, &crossing.outside].map(|cells| Blanks::among(cells, digits));
            let sum_of_blanks = crossing.sum - inner.sum - outer.sum;
            inside.sum -= inner.sum;
            if outer.cells.is_empty() {
                inside.sum -= sum_of_blanks;
            } else if !inner.cells.is_empty() {
                inside.cells.extend(inner.cells);
                outside.cells.extend(outer.cells);
                outside.sum += sum_of_blanks;
                cages += 1;
            }
        }
        outside.sum -= inside.sum;
        Leftovers { inside, cages, outside: is_all_caged.then_some(outside) }
    }
}

fn neighbouring_units(layout: &Layout) -> Vec<Vec<usize>> {
    let (size, regions) = (layout.size(), layout.regions());
    let mut lists = Vec::new();
    for len in 2..=MOST_LINES.min(size - 1) {
        let starts = (0..=size - len).flat_map(|start| [start, size + start]);
        lists.extend(starts.map(|start| (start..start + len).collect()));
    }
    let right_and_below = |cell: usize| [(cell % size + 1 < size).then_some(cell + 1), Some(cell + size)];
    let mut pairs = BTreeSet::new();
    for (cell, own) in regions.iter().enumerate() {
        let others = right_and_below(cell).into_iter().filter_map(|other| regions.get(other?));
        pairs.extend(others.filter(|&other| other != own).map(|other| [own.min(other), own.max(other)]));
    }
    lists.extend(pairs.into_iter().map(|pair| pair.map(|&region| 2 * size + usize::from(region)).into()));
    lists
}
