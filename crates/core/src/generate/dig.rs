//! Takes clues away from solutions, in random order, wherever no second solution comes of it.
//!
//! A clue that is needed now is needed with fewer clues too, so one pass leaves a minimal puzzle.

use fearless_simd::Level;

use super::glance::{ClueBits, ClueNeed, UnitBits};
use super::orbits::Orbits;
use crate::grid::{Layout, PuzzleRef};
use crate::random::Rng;
use crate::solve::{self, Answer, Answers, Budget, KnownSolution};

/// How one puzzle is to be dug.
pub struct DigPlan<'a> {
    pub orbits: &'a Orbits,
    /// No orbit is taken that would leave fewer clues.
    pub fewest_clues: usize,
    pub rng: Rng,
}

/// One puzzle in the making. The cells of an orbit are taken one at a time, and all are put back if one is needed.
struct Digger<'a> {
    givens: &'a mut [u8],
    solution: &'a [u8],
    orbits: &'a Orbits,
    /// The first cells of the orbits that are still to be tried, in order.
    untried: &'a [u16],
    /// The first cell of the orbit that is being tried, and the cell that was last taken.
    first: usize,
    cell: usize,
    /// How many more clues may go.
    may_take: usize,
    /// It is kept up only if the layout has [`UnitBits`].
    clues: ClueBits,
}

/// The givens for each of `solutions`, one after the other. `None` if time ran out.
pub fn dig(
    level: Level,
    layout: &Layout,
    solutions: &[u8],
    plans: &mut [DigPlan],
    budget: Budget,
) -> Option<Vec<u8>> {
    let (len, units) = (layout.size().pow(2), UnitBits::new(layout));
    let cells = (0..len).filter(|&cell| !layout.is_hole(cell)).count();
    let (mut givens, mut orders) = (solutions.to_vec(), vec![0; solutions.len()]);
    let mut diggers = Vec::with_capacity(plans.len());
    let grids = givens.chunks_mut(len).zip(solutions.chunks(len));
    for (((givens, solution), order), plan) in grids.zip(orders.chunks_mut(len)).zip(plans) {
        let (orbits, untried) = (plan.orbits, &mut order[..plan.orbits.firsts.len()]);
        untried.copy_from_slice(&orbits.firsts);
        plan.rng.shuffle(untried);
        let clues = if units.is_some() { ClueBits::of(solution) } else { ClueBits::default() };
        let may_take = cells.saturating_sub(plan.fewest_clues);
        let mut digger = Digger { givens, solution, orbits, untried, first: 0, cell: 0, may_take, clues };
        if digger.take_up_to_a_doubt(units.as_ref(), false) {
            diggers.push(digger);
        }
    }
    let (mut diggers, mut answers): (Vec<_>, _) = (diggers.iter_mut().collect(), Answers::default());
    while !diggers.is_empty() {
        let trials: Vec<_> = diggers.iter().map(|it| PuzzleRef { givens: it.givens, layout }).collect();
        let known: Vec<_> =
            diggers.iter().map(|it| KnownSolution { grid: it.solution, differing_cell: it.cell }).collect();
        solve::solve_all_from(level, &trials, &known, budget, &mut answers);
        let (mut index, mut is_in_time) = (0, true);
        diggers.retain_mut(|digger| {
            let answer = answers.get(index);
            index += 1;
            is_in_time &= !matches!(answer, Answer::Timeout);
            let is_spare = matches!(answer, Answer::Unique(_));
            if !is_spare {
                digger.put_back(units.is_some());
            }
            digger.take_up_to_a_doubt(units.as_ref(), is_spare)
        });
        is_in_time.then_some(())?;
    }
    Some(givens)
}

impl Digger<'_> {
    /// Takes clues until one needs a search. False if none is left to try.
    #[inline]
    fn take_up_to_a_doubt(&mut self, units: Option<&UnitBits>, mut is_in_orbit: bool) -> bool {
        loop {
            self.cell = self.orbits.next[self.cell].into();
            if !is_in_orbit || self.cell == self.first {
                let Some(first) = self.start_orbit() else { return false };
                (self.first, self.cell, is_in_orbit) = (first, first, true);
            }
            let digit = std::mem::take(&mut self.givens[self.cell]);
            let Some(units) = units else { return true };
            self.clues.toggle(self.cell);
            match units.need_of(&self.clues, self.cell, digit) {
                ClueNeed::Spare => {}
                ClueNeed::Needed => {
                    self.put_back(true);
                    is_in_orbit = false;
                }
                ClueNeed::Unknown => return true,
            }
        }
    }

    #[inline]
    fn start_orbit(&mut self) -> Option<usize> {
        loop {
            let first = usize::from(*self.untried.split_off_first()?);
            if let Some(left) = self.may_take.checked_sub(self.orbits.sizes[first].into()) {
                self.may_take = left;
                return Some(first);
            }
        }
    }

    #[inline]
    fn put_back(&mut self, has_bits: bool) {
        self.may_take += usize::from(self.orbits.sizes[self.first]);
        let mut cell = self.first;
        loop {
            self.givens[cell] = self.solution[cell];
            if has_bits {
                self.clues.toggle(cell);
            }
            if cell == self.cell {
                return;
            }
            cell = self.orbits.next[cell].into();
        }
    }
}
