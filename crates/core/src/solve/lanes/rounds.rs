//! The main loop of the lanes, and the point where the instruction set is chosen.

use fearless_simd::{Level, Simd};

use super::board::LaneBoard;
use super::boxes::BoxRules;
use super::family::LaneFamily;
use super::regions::RegionRules;
use super::rules::LaneRules;
use super::scheduler::LaneScheduler;
use crate::grid::PuzzleRef;
use crate::solve::answers::Answers;
use crate::solve::budget::Budget;
use crate::solve::houses::extra_houses;
use crate::solve::kernels::with_kernel;

/// Reading the clock costs time too, so it is done only once in this many rounds.
const ROUNDS_PER_TICK: u32 = 16;

/// Searches some of the puzzles, which are all of one family.
pub fn solve_family(
    level: Level,
    family: LaneFamily,
    puzzles: &[PuzzleRef],
    indexes: &[usize],
    budget: Budget,
    answers: &mut Answers,
) {
    let Some(&first) = indexes.first() else { return };
    if family == LaneFamily::Boxes {
        with_kernel!(level, simd => run(simd, BoxRules::new(simd), puzzles, indexes, budget, answers));
    } else {
        let houses = extra_houses(puzzles[first].layout);
        with_kernel!(level, simd => run(simd, RegionRules::new(simd, &houses), puzzles, indexes, budget, answers));
    }
}

#[inline(always)]
fn run<S: Simd, const BLOCKS: usize>(
    simd: S,
    rules: impl LaneRules<S, BLOCKS>,
    puzzles: &[PuzzleRef],
    indexes: &[usize],
    budget: Budget,
    answers: &mut Answers,
) {
    let Some(now) = budget.clock.tick() else { return };
    let mut board = LaneBoard::new(simd);
    let mut scheduler = LaneScheduler::new(simd, rules, puzzles, indexes, answers, now);
    for round in 1.. {
        scheduler.fill_idle_lanes(&mut board);
        if scheduler.is_done() {
            break;
        }
        // `vectorize` makes each half a function of its own, which then has all the registers to itself.
        let status = simd.vectorize(
            #[inline(always)]
            || board.propagate(&mut scheduler.rules),
        );
        simd.vectorize(
            #[inline(always)]
            || scheduler.serve(&mut board, &status),
        );
        if round % ROUNDS_PER_TICK == 0 && !scheduler.check_time(budget) {
            break;
        }
    }
}
