//! The houses whose sums a killer's solver adds up, and what is left of those once their cages are taken off.

use std::collections::BTreeSet;

use super::board::Board;
use super::variant::{Blanks, CellList, Variant};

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
    pub fn all(board: &Board, variant: &Variant, kind: AreaKind) -> Vec<Self> {
        // Cages that overlap cannot be added up, so all of those are left out.
        let mut cage_counts = vec![0; variant.digits.len()];
        variant.cages.iter().flat_map(|cage| &cage.cells).for_each(|&cell| cage_counts[cell] += 1);
        let mut cage_of = vec![None; variant.digits.len()];
        for (index, cage) in variant.cages.iter().enumerate() {
            if cage.cells.iter().all(|&cell| cage_counts[cell] == 1) {
                cage.cells.iter().for_each(|&cell| cage_of[cell] = Some(index));
            }
        }
        let unit_lists = match kind {
            AreaKind::OneHouse => (0..board.units.len()).map(|unit| vec![unit]).collect(),
            AreaKind::SeveralHouses => neighbouring_units(board),
        };
        unit_lists.into_iter().map(|units| Self::new(units, board, variant, &cage_of)).collect()
    }

    fn new(units: Vec<usize>, board: &Board, variant: &Variant, cage_of: &[Option<usize>]) -> Self {
        let cells = || units.iter().flat_map(|&unit| &board.units[unit].cells).copied();
        let is_inside = |cell: &usize| units.iter().any(|&unit| board.is_in(*cell, unit));
        let mut cages: Vec<_> = cells().filter_map(|cell| cage_of[cell]).collect();
        cages.sort_unstable();
        cages.dedup();
        let mut sum = (units.len() * board.size * (board.size + 1) / 2) as i32;
        let mut crossings = Vec::new();
        for cage in cages.into_iter().map(|index| &variant.cages[index]) {
            let (inside, outside): (CellList, CellList) = cage.cells.iter().copied().partition(is_inside);
            match outside.is_empty() {
                true => sum -= cage.sum,
                false => crossings.push(Crossing { sum: cage.sum, inside, outside }),
            }
        }
        Self { sum, crossings, uncaged: cells().filter(|&cell| cage_of[cell].is_none()).collect(), units }
    }

    pub fn leftovers(&self, variant: &Variant) -> Leftovers {
        let uncaged = variant.split(&self.uncaged);
        let is_all_caged = uncaged.cells.is_empty();
        let mut inside = Blanks { cells: uncaged.cells, sum: self.sum - uncaged.sum };
        let (mut outside, mut cages) = (Blanks::default(), 0);
        for crossing in &self.crossings {
            let [inner, outer] = [&crossing.inside, &crossing.outside].map(|cells| variant.split(cells));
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

fn neighbouring_units(board: &Board) -> Vec<Vec<usize>> {
    let (size, regions) = (board.size, board.layout.regions());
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
