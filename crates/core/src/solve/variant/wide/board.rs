//! The candidates of all lanes, with all their rules.

use fearless_simd::{Simd, prelude::*};

use super::boxes::{self, ALL_PLACED, cell_of};
use super::cages::{WideCage, apply_cages};
use super::own_cages::OwnCages;
use super::shared_rules::SharedRules;
use super::sums::ImpliedSum;
use super::words::{CellWords, FILLER, LANES, LaneCandidates, Survival, Words};
use crate::solve::lanes::{BOX_VISITS, LaneStatus};

static VISITED_CELLS: [[u16; 9]; 9] = {
    let (mut cells, mut at) = ([[0; 9]; 9], 0);
    while at < 81 {
        cells[at / 9][at % 9] = cell_of(BOX_VISITS[at / 9][0] as usize, at % 9) as u16;
        at += 1;
    }
    cells
};

pub struct WideBoard<S: Simd> {
    simd: S,
    pub grid: Box<CellWords<S>>,
    pub own_cages: OwnCages<S>,
    cages: Vec<WideCage<S>>,
    sums: Vec<ImpliedSum>,
    /// What the last sweep of the boxes gave.
    progress: Words<S>,
    rules_met: Words<S>,
}

impl<S: Simd> WideBoard<S> {
    pub fn new(simd: S, rules: SharedRules) -> Self {
        let (zero, grid) = (Words::splat(simd, 0), Box::new(CellWords([Words::splat(simd, FILLER); _])));
        let (own_cages, cages) = (OwnCages::new(), rules.cages(simd));
        Self { simd, grid, own_cages, cages, sums: rules.sums, progress: zero, rules_met: zero }
    }

    #[inline(always)]
    pub fn write(&mut self, lane: usize, candidates: &LaneCandidates) {
        self.grid.write(lane, candidates);
        // No sweep gives this, so the lane is not taken for stuck after its first.
        self.progress.as_mut_slice()[lane % LANES] = !0;
    }

    /// Applies each rule once. `busy` and the sets that are returned have a bit for each lane.
    #[inline(always)]
    pub fn propagate(&mut self, busy: u32) -> LaneStatus<u32> {
        let (simd, grid) = (self.simd, &mut *self.grid);
        let mut survival = Survival { alive: Words::splat(simd, !0), rules_met: Words::splat(simd, 0) };
        self.own_cages.apply(simd, busy, grid, &mut survival);
        apply_cages(simd, &self.cages, grid, &mut survival);
        for sum in &self.sums {
            sum.apply(simd, grid, &mut survival);
        }
        let progress = boxes::sweep(simd, grid, &mut survival);
        let dead = survival.alive.simd_eq(0).to_bitmask() as u32 & busy;
        let full = progress.simd_eq(ALL_PLACED).to_bitmask() as u32 & busy & !dead;
        let stuck = progress.simd_eq(self.progress).to_bitmask() as u32 & busy & !dead & !full;
        (self.progress, self.rules_met) = (progress, survival.rules_met);
        LaneStatus { dead, full, stuck }
    }

    /// The cells of each rule that all lanes have, in the order in which the rules are applied.
    #[inline(always)]
    pub fn cells_of_rule(&self, rule: usize) -> Option<&[u16]> {
        let (first_sum, first_box) = (self.cages.len(), self.cages.len() + self.sums.len());
        match () {
            () if rule < first_sum => Some(&self.cages[rule].cells[..self.cages[rule].len]),
            () if rule < first_box => Some(&self.sums[rule - first_sum].cells),
            () => VISITED_CELLS.get(rule - first_box).map(|cells| &cells[..]),
        }
    }

    /// The cells of the rule that a dead lane broke. It is empty for a cage of the lane's own.
    #[inline(always)]
    pub fn cells_at_fault(&self, lane: usize) -> &[u16] {
        let rule =
            usize::from(self.rules_met.as_slice()[lane % LANES]).checked_sub(self.own_cages.cages.len());
        rule.and_then(|rule| self.cells_of_rule(rule)).unwrap_or_default()
    }
}
