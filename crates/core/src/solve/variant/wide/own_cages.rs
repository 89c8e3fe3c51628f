//! The cages of lanes that have different puzzles.
//!
//! Each lane's cells are copied so that its largest cage lies beside the largest of every other lane, and so on down.
//! The cages are applied to the copies, which are then copied back.

use fearless_simd::{Simd, prelude::*};

use super::cages::{WideCage, apply_cages};
use super::words::{CellWords, FILLER, LANES, Survival, Words};
use crate::grid::ExtraRule;
use crate::solve::variant::digit_sets::sets_of;

pub struct OwnCages<S: Simd> {
    /// From the largest down. Each has room for the most cells and sets that any lane has had there.
    pub cages: Vec<WideCage<S>>,
    /// By lane and cell: where its copy is. A cell in no cage is its own copy.
    copies: [[u16; 81]; LANES],
}

fn no_copies() -> [u16; 81] {
    std::array::from_fn(|cell| cell as u16)
}

impl<S: Simd> OwnCages<S> {
    pub fn new() -> Self {
        Self { cages: Vec::new(), copies: [no_copies(); _] }
    }

    /// No two of the `killers` may share a cell. Those of one cell are left out.
    #[inline(always)]
    pub fn set(&mut self, simd: S, lane: usize, killers: &[ExtraRule], grid: &mut CellWords<S>) {
        let lane = lane % LANES;
        // By size: how many cages are larger, and so where the next one of that size goes.
        let mut ranks = [0; 10];
        killers.iter().for_each(|killer| ranks[killer.cells.len() - 1] += 1);
        (1..9).rev().for_each(|size| ranks[size] += ranks[size + 1]);
        while self.cages.len() < ranks[1] {
            let first = 81 + 9 * self.cages.len() as u16;
            let cells: [u16; 9] = std::array::from_fn(|at| first + at as u16);
            self.cages.push(WideCage { len: 0, ..WideCage::with_no_sum(simd, &cells) });
        }
        for cage in &mut self.cages {
            cage.has_no_sum.as_mut_slice()[lane] = !0;
            cage.cells[..cage.len].iter().for_each(|&copy| *grid.word(copy, lane) = FILLER);
        }
        self.copies[lane] = no_copies();
        for killer in killers.iter().filter(|killer| killer.cells.len() > 1) {
            let (len, has_sum) = (killer.cells.len(), !killer.numbers.is_empty());
            let (cage, sets) = (&mut self.cages[ranks[len]], sets_of(len, killer.number() as i32));
            ranks[len] += 1;
            cage.len = cage.len.max(len);
            cage.has_no_sum.as_mut_slice()[lane] = if has_sum { 0 } else { !0 };
            cage.sets.resize(
                cage.sets.len().max(sets.iter().filter(|&&set| set != 0).count()),
                Words::splat(simd, 0),
            );
            for (words, &set) in cage.sets.iter_mut().zip(sets) {
                words.as_mut_slice()[lane] = if set == 0 { 0 } else { set | FILLER };
            }
            for (cell, &copy) in killer.cells.iter().zip(&cage.cells) {
                self.copies[lane][cell.index(9)] = copy;
            }
        }
    }

    /// `busy` has a bit for each lane that has a puzzle.
    #[inline(always)]
    pub fn apply(&self, simd: S, busy: u32, grid: &mut CellWords<S>, survival: &mut Survival<S>) {
        if self.cages.is_empty() {
            return;
        }
        for lane in crate::grid::bits(busy) {
            for (cell, &copy) in (0..81).zip(&self.copies[lane % LANES]) {
                *grid.word(copy, lane) = *grid.word(cell, lane);
            }
        }
        apply_cages(simd, &self.cages, grid, survival);
        for lane in crate::grid::bits(busy) {
            for (cell, &copy) in (0..81).zip(&self.copies[lane % LANES]) {
                *grid.word(cell, lane) = *grid.word(copy, lane);
            }
        }
    }
}
