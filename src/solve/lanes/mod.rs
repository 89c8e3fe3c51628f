//! Classic 9x9 puzzles in bulk: 256 depth-first searches side by side.
//!
//! A round propagates in all lanes at once, then serves them one by one: a lane
//! backs up, guesses, or takes the next puzzle. None waits for another.

mod convert;
mod guess;
mod sweep;

use std::time::Duration;

use fearless_simd::{Level, Simd, dispatch};

use self::sweep::{Board, Findings, LANES, State};
use super::{Answers, Budget, Ending, Offer};
use crate::grid::Puzzle;

const SWEEPS_PER_ROUND: usize = 3;
/// The hardest known puzzles take a few thousand guesses. Past this many, the
/// search is lost in a barren subtree, and clause learning does better.
const MAX_GUESSES: u32 = 30_000;
/// A search shares its subtrees with idle lanes after this many dead ends.
const SHARE_AFTER: u32 = 4;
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
    let mut crew = Crew {
        simd,
        puzzles,
        answers,
        next: 0,
        again: Vec::new(),
        lanes: std::array::from_fn(|_| Lane::default()),
        searches: [Search::default(); LANES],
        idle: (0..LANES).rev().collect(),
        spare: (0..LANES).collect(),
        now,
    };
    for round in 1.. {
        crew.fill_idle_lanes(&mut board);
        if crew.idle.len() == LANES {
            break;
        }
        let findings = board.propagate(SWEEPS_PER_ROUND);
        for lane in 0..LANES {
            crew.serve(lane, &mut board, &findings);
        }
        if round % ROUNDS_PER_TICK == 0 && !crew.check_time(budget) {
            break;
        }
    }
}

#[derive(Default)]
struct Lane {
    /// An index into [`Crew::searches`]; `None` while idle.
    search: Option<usize>,
    /// The halves not yet tried, oldest first.
    untried: Vec<State>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Sharing {
    #[default]
    NotYet,
    Shared,
    Never,
}

/// One puzzle in progress.
#[derive(Clone, Copy, Default)]
struct Search {
    puzzle: usize,
    lanes: u32,
    guesses: u32,
    dead_ends: u32,
    sharing: Sharing,
    /// Its answer is in, or it was given up; its lanes have only to leave.
    over: bool,
    started: Duration,
}

struct Crew<'a, S: Simd> {
    simd: S,
    puzzles: &'a [Puzzle<'a>],
    answers: &'a mut Answers,
    next: usize,
    /// Puzzles to start over in one lane. Lanes that share a search race, and
    /// which two of many solutions are reported must not hang on a race.
    again: Vec<usize>,
    lanes: [Lane; LANES],
    searches: [Search; LANES],
    idle: Vec<usize>,
    /// Unused entries of `searches`.
    spare: Vec<usize>,
    now: Duration,
}

impl<S: Simd> Crew<'_, S> {
    #[inline(always)]
    fn fill_idle_lanes(&mut self, board: &mut Board<S>) {
        while let (Some(&lane), Some(&search)) = (self.idle.last(), self.spare.last()) {
            let (puzzle, sharing) = if let Some(puzzle) = self.again.pop() {
                (puzzle, Sharing::Never)
            } else if self.next < self.puzzles.len() {
                self.next += 1;
                (self.next - 1, Sharing::NotYet)
            } else {
                return self.share(board);
            };
            if self.puzzles[puzzle].layout.is_classic() {
                self.idle.pop();
                self.spare.pop();
                self.searches[search] =
                    Search { puzzle, lanes: 1, sharing, started: self.now, ..Search::default() };
                self.lanes[lane].search = Some(search);
                board.write(lane, &convert::state_of(self.simd, self.puzzles[puzzle].givens));
            }
        }
    }

    /// Hands the oldest, and so largest, untried halves to idle lanes.
    #[inline(always)]
    fn share(&mut self, board: &mut Board<S>) {
        for giver in 0..LANES {
            let Some(index) = self.lanes[giver].search else { continue };
            let search = &mut self.searches[index];
            let willing = search.dead_ends >= SHARE_AFTER && search.sharing != Sharing::Never;
            if willing && !search.over && !self.lanes[giver].untried.is_empty() {
                let Some(taker) = self.idle.pop() else { return };
                board.write(taker, &self.lanes[giver].untried.remove(0));
                self.lanes[taker].search = Some(index);
                search.lanes += 1;
                search.sharing = Sharing::Shared;
            }
        }
    }

    #[inline(always)]
    fn serve(&mut self, lane: usize, board: &mut Board<S>, findings: &Findings<S>) {
        let Some(index) = self.lanes[lane].search else { return };
        let search = &mut self.searches[index];
        if search.over {
            return self.leave(lane, index);
        }
        if findings.dead.get(lane) {
            search.dead_ends += 1;
            return self.back_up(lane, index, board);
        }
        let open = findings.open.get(lane);
        if open && findings.moving.get(lane) {
            return;
        }
        let mut state = board.read(lane);
        if open && let Some(first) = guess::split(&mut state) {
            board.write(lane, &first);
            self.lanes[lane].untried.push(state);
            search.guesses += 1;
            if search.guesses > MAX_GUESSES {
                self.stop(index, Ending::Stubborn);
            }
            return;
        }
        // A full grid may hold a clash that no sweep has met yet; the offer's rule check decides.
        let grid = convert::grid_of(self.simd, &state);
        match self.answers.offer(search.puzzle, self.puzzles[search.puzzle], &grid[..81]) {
            Offer::Second => {
                self.stop(index, Ending::Decided);
                self.leave(lane, index);
            }
            Offer::First | Offer::Refused => self.back_up(lane, index, board),
        }
    }

    #[inline(always)]
    fn back_up(&mut self, lane: usize, index: usize, board: &mut Board<S>) {
        if let Some(state) = self.lanes[lane].untried.pop() {
            return board.write(lane, &state);
        }
        if self.searches[index].lanes == 1 {
            self.answers.end(self.searches[index].puzzle, Ending::Decided);
        }
        self.leave(lane, index);
    }

    /// Ends a search before it has seen its whole tree.
    #[inline(always)]
    fn stop(&mut self, index: usize, ending: Ending) {
        let search = &mut self.searches[index];
        search.over = true;
        if search.sharing == Sharing::Shared && ending != Ending::OutOfTime {
            self.answers.forget(search.puzzle);
            self.again.push(search.puzzle);
        } else {
            self.answers.end(search.puzzle, ending);
        }
    }

    #[inline(always)]
    fn leave(&mut self, lane: usize, index: usize) {
        self.lanes[lane].search = None;
        self.lanes[lane].untried.clear();
        self.idle.push(lane);
        self.searches[index].lanes -= 1;
        if self.searches[index].lanes == 0 {
            self.spare.push(index);
        }
    }

    /// Stops the searches that are out of time. False if the whole job is.
    fn check_time(&mut self, budget: Budget) -> bool {
        let Some(now) = budget.clock.tick() else { return false };
        self.now = now;
        for index in 0..LANES {
            let search = &self.searches[index];
            if search.lanes > 0 && !search.over && !budget.allows(now.saturating_sub(search.started)) {
                self.stop(index, Ending::OutOfTime);
            }
        }
        true
    }
}
