//! Gives mending and the search for a cause their share of the time, so that they can never change a verdict.

use std::time::Duration;

use sudokud_core::grid::PuzzleRef;
use sudokud_core::solve::{self, Budget};
use sudokud_core::{Answer, Grid, Repairs, Solver};

use super::cause;
use crate::outcome::Verdict;
use crate::outcome::messages::LikelyCause;
use crate::pipeline::clock::{ChunkClock, FileClock, LimitedClock};
use crate::pipeline::file::FileContext;
use crate::pipeline::options::PipelineOptions;

/// Mending may take one part in so many of each budget.
const SHARE: u32 = 10;
const MOST_FOR_ONE_PUZZLE: Duration = Duration::from_secs(2);

pub struct Mender<'a> {
    clock: &'a ChunkClock<'a>,
    file: &'a FileClock,
    per_puzzle: Duration,
}

impl Mender<'_> {
    /// A lone puzzle has its verdict, so it is mended within what is left of its budget. In a collection,
    /// other puzzles still need that time, so the mending runs on `own_clock`.
    pub fn lend(
        clock: &ChunkClock,
        own_clock: &FileClock,
        is_lone: bool,
        options: &PipelineOptions,
        work: impl FnOnce(&Mender),
    ) {
        let per_puzzle =
            options.puzzle_budget.map_or(MOST_FOR_ONE_PUZZLE, |it| MOST_FOR_ONE_PUZZLE.min(it / SHARE));
        if is_lone {
            return work(&Mender { clock, file: own_clock, per_puzzle });
        }
        clock.pause(|| {
            let _on_the_clock = own_clock.start_work();
            let clock = &ChunkClock::start(own_clock, options.collection_budget.map(|it| it / SHARE));
            work(&Mender { clock, file: own_clock, per_puzzle });
        });
    }

    /// `None` if the puzzle has no fault that a change of its givens could mend.
    pub fn repairs(&self, puzzle: PuzzleRef, answer: Answer, stated: Option<&[u8]>) -> Option<Repairs> {
        matches!(answer, Answer::Invalid | Answer::Unsolvable | Answer::Multiple { .. }).then_some(())?;
        let Some(clock) = self.clock_for_one_puzzle() else {
            return Some(Repairs { is_cut_short: true, ..Repairs::default() });
        };
        let stated = stated.and_then(|digits| Grid::from_digits(digits).ok());
        Some(Solver::with_clock(clock).mend(&puzzle.into(), stated.as_ref()))
    }

    pub fn cause(
        &self,
        puzzle: PuzzleRef,
        verdict: Verdict,
        file: &FileContext,
        options: &PipelineOptions,
    ) -> Option<LikelyCause> {
        cause::find(puzzle, verdict, file, options, &|puzzle| {
            let clock = self.clock_for_one_puzzle()?;
            Some(solve::solve_one(puzzle, Budget { clock: &clock, per_puzzle: None }))
        })
    }

    /// `None` if the share is used up.
    fn clock_for_one_puzzle(&self) -> Option<LimitedClock<'_>> {
        Some(LimitedClock::new(self.clock, Some(self.per_puzzle))?.with_own_memory(self.file.job.memory()))
    }
}
