//! The cages and sums that are the same in every lane. An extra house counts as a cage of nine cells.

use fearless_simd::{Simd, prelude::*};

use super::cages::{Overlap, WideCage};
use super::sums::ImpliedSum;
use super::words::{FILLER, Words};
use crate::grid::Layout;
use crate::solve::houses::extra_houses;
use crate::solve::variant::digit_sets::sets_of;
use crate::solve::variant::implied::add_implied_constraints;
use crate::solve::variant::lower::{UnitsNetwork, lower};
use crate::solve::variant::network::{Constraint, Network};

/// A house tells little about a cage that has more cells than this outside it.
const MAX_OUTSIDE: usize = 2;

/// Some cells that differ.
struct PlainCage {
    cells: Vec<u16>,
    sum: Option<i32>,
}

/// They are listed with no vectors, so that this code is compiled only once.
#[derive(Default)]
pub struct SharedRules {
    cages: Vec<PlainCage>,
    pub sums: Vec<ImpliedSum>,
}

impl SharedRules {
    /// Those of the rules for the whole grid.
    pub fn of_houses(layout: &Layout) -> Self {
        let cage = |cells: Vec<usize>| PlainCage {
            cells: cells.iter().map(|&it| it as u16).collect(),
            sum: Some(45),
        };
        Self { cages: extra_houses(layout).into_iter().map(cage).collect(), sums: Vec::new() }
    }

    /// All that one puzzle has, and all that those imply.
    pub fn of_puzzle(layout: &Layout) -> Self {
        let (mut shared, mut network) = (Self::of_houses(layout), Network::<2>::default());
        lower(layout, &mut UnitsNetwork::default(), &mut network);
        add_implied_constraints(layout, &mut network);
        for constraint in &network.constraints {
            match *constraint {
                Constraint::Cage { cells, sum } => {
                    shared.cages.push(PlainCage { cells: network.cells_in(cells).into(), sum: Some(sum) })
                }
                Constraint::Sum { terms, total } => {
                    let side = |factor: i32| {
                        let terms =
                            network.terms[terms.range()].iter().filter(move |term| term.factor == factor);
                        terms.flat_map(|term| network.cells_in(term.cells)).copied()
                    };
                    // A total that is out of reach stays so.
                    let (cells, total) = (side(1).chain(side(-1)).collect(), total.clamp(-999, 999) as i16);
                    shared.sums.push(ImpliedSum { cells, added: side(1).count(), total });
                }
                _ => {}
            }
        }
        for killer in layout.killers().iter().filter(|killer| killer.numbers.is_empty()) {
            shared.cages.push(PlainCage {
                cells: killer.cells.iter().map(|it| it.index(9) as u16).collect(),
                sum: (killer.cells.len() == 9).then_some(45),
            });
        }
        shared
    }

    pub fn cages<S: Simd>(&self, simd: S) -> Vec<WideCage<S>> {
        let widen = |PlainCage { cells, sum }: &PlainCage| {
            let mut cage = WideCage::with_no_sum(simd, cells);
            if let Some(sum) = *sum {
                let sets = sets_of(cells.len(), sum).iter().filter(|&&set| set != 0);
                cage.sets.extend(sets.map(|set| Words::splat(simd, set | FILLER)));
                (cage.has_no_sum, cage.overlaps) = (Words::splat(simd, 0), overlaps_of(cells));
            }
            cage
        };
        self.cages.iter().map(widen).collect()
    }
}

fn overlaps_of(cage: &[u16]) -> Vec<Overlap> {
    let houses_of: [fn(u16) -> u16; 3] =
        [|cell| cell / 9, |cell| cell % 9, |cell| cell / 27 * 3 + cell % 9 / 3];
    let mut overlaps = Vec::new();
    for house_of in houses_of {
        for house in 0..9 {
            let inside = cage.iter().filter(|&&cell| house_of(cell) == house).count();
            if inside > 1 && (cage.len() - inside <= MAX_OUTSIDE || cage.len() == 9) {
                overlaps.push(Overlap {
                    only_in_cage: cage.iter().copied().filter(|&cell| house_of(cell) != house).collect(),
                    only_in_house: (0..81)
                        .filter(|cell| house_of(*cell) == house && !cage.contains(cell))
                        .collect(),
                });
            }
        }
    }
    overlaps
}
