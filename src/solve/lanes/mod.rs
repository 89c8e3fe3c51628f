//! Classic 9x9 puzzles in bulk: hundreds of depth-first searches side by side.
//!
//! A round propagates in all lanes of the [`board`] at once. Then the [`crew`]
//! serves them: a lane backs up, guesses, or takes the next puzzle. None waits
//! for another.
//!
//! All hot code is `#[inline(always)]`: only code that is inlined into the
//! dispatch point gets that point's instruction set.

#![expect(clippy::needless_range_loop, reason = "one index walks several arrays")]

mod board;
mod crew;
mod guess;
mod set;
mod stacks;
mod state;
mod sweep;
mod transpose;

use fearless_simd::{Level, Simd, dispatch};

use self::board::Board;
use self::crew::Crew;
use super::{Answers, Budget};
use crate::grid::Puzzle;

const ROUNDS_PER_TICK: u32 = 16;

/// The vector instructions in use on this CPU.
pub fn instruction_set() -> &'static str {
    let level = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let names = [
        level.as_avx512().map(|_| "AVX-512"),
        level.as_avx2().map(|_| "AVX2"),
        level.as_sse4_2().map(|_| "SSE4.2"),
        level.as_sse2().map(|_| "SSE2"),
    ];
    #[cfg(target_arch = "aarch64")]
    let names = [level.as_neon().map(|_| "NEON")];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
    let names = [level.is_fallback().then_some("portable")];
    names.into_iter().flatten().next().unwrap_or("portable")
}

/// Searches the classic puzzles among `puzzles`, and leaves the rest alone.
pub(super) fn solve_classics(level: Level, puzzles: &[Puzzle], budget: Budget, answers: &mut Answers) {
    if puzzles.iter().any(|puzzle| puzzle.layout.is_classic()) {
        dispatch!(level, simd => run(simd, puzzles, budget, answers));
    }
}

#[inline(always)]
fn run<S: Simd>(simd: S, puzzles: &[Puzzle], budget: Budget, answers: &mut Answers) {
    let Some(now) = budget.clock.tick() else { return };
    let mut board = Board::new(simd);
    let mut crew = Crew::new(simd, puzzles, answers, now);
    for round in 1.. {
        crew.fill_idle_lanes(&mut board);
        if crew.is_done() {
            break;
        }
        // Each half is a function of its own, and so has all the registers.
        let findings = simd.vectorize(
            #[inline(always)]
            || board.propagate(),
        );
        simd.vectorize(
            #[inline(always)]
            || crew.serve(&mut board, &findings),
        );
        if round % ROUNDS_PER_TICK == 0 && !crew.check_time(budget) {
            break;
        }
    }
}
