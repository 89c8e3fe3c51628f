//! Decides which lane works on which puzzle, and what each lane does next.
//!
//! When no puzzle is waiting, a hard one may spread over idle lanes. Those lanes race, so a shared
//! search is only trusted if it covers its whole tree. If it finds two solutions or gives up, the
//! puzzle starts over in one lane. The reported solutions therefore never depend on a race.

use std::time::Duration;

use fearless_simd::Simd;

use super::board::{LaneBoard, LaneStatus};
use super::set::{LaneSet, MAX_LANES};
use super::stacks::LaneStacks;
use super::state::{Guess, LaneState, StateBytes, bit_of};
use crate::grid::PuzzleRef;
use crate::solve::answers::{Acceptance, Answers, SearchEnd, Skipped};
use crate::solve::budget::Budget;

/// The hardest known puzzles take a few thousand guesses. Past this many, the search is stuck in a
/// large subtree with no solution, and clause learning does better.
const MAX_GUESSES: u32 = 30_000;

/// Whether a search hands subtrees to idle lanes. It only ever moves down this list.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Sharing {
    /// It has met no dead end, so it may well have many solutions.
    #[default]
    NotYet,
    /// It may share, but has not yet.
    Willing,
    Shared,
    /// It is starting over after a shared search.
    Never,
}

/// One puzzle in progress.
#[derive(Clone, Copy, Default)]
struct PuzzleSearch {
    puzzle: usize,
    lanes: u16,
    guesses: u32,
    sharing: Sharing,
    started: Duration,
}

pub struct LaneScheduler<'a, S: Simd> {
    simd: S,
    puzzles: &'a [PuzzleRef<'a>],
    answers: &'a mut Answers,
    /// The puzzles that no lane has taken yet.
    waiting: std::slice::Iter<'a, usize>,
    /// Puzzles that must start over in one lane.
    restarts: Vec<usize>,
    busy: LaneSet,
    idle: Vec<usize>,
    /// For each busy lane, an index into `searches`.
    search_of: [u16; MAX_LANES],
    searches: [PuzzleSearch; MAX_LANES],
    /// Unused entries of `searches`.
    free_searches: Vec<u16>,
    untried: LaneStacks,
    now: Duration,
}

impl<'a, S: Simd> LaneScheduler<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        puzzles: &'a [PuzzleRef<'a>],
        indexes: &'a [usize],
        answers: &'a mut Answers,
        now: Duration,
    ) -> Self {
        Self {
            simd,
            puzzles,
            answers,
            waiting: indexes.iter(),
            restarts: Vec::new(),
            busy: LaneSet::default(),
            idle: (0..LaneBoard::<S>::LANES).rev().collect(),
            search_of: [0; _],
            searches: [PuzzleSearch::default(); _],
            free_searches: (0..LaneBoard::<S>::LANES as u16).collect(),
            untried: LaneStacks::new(),
            now,
        }
    }

    pub fn is_done(&self) -> bool {
        self.idle.len() == LaneBoard::<S>::LANES
    }

    #[inline(always)]
    fn search(&mut self, lane: usize) -> &mut PuzzleSearch {
        &mut self.searches[usize::from(self.search_of[lane]) % MAX_LANES]
    }

    #[inline(always)]
    pub fn fill_idle_lanes(&mut self, board: &mut LaneBoard<S>) {
        while let (Some(&lane), Some(&search)) = (self.idle.last(), self.free_searches.last()) {
            let (puzzle, sharing) = if let Some(puzzle) = self.restarts.pop() {
                (puzzle, Sharing::Never)
            } else if let Some(&puzzle) = self.waiting.next() {
                (puzzle, Sharing::NotYet)
            } else {
                return self.share(board);
            };
            let PuzzleRef { givens, layout } = self.puzzles[puzzle];
            self.idle.pop();
            self.free_searches.pop();
            self.busy.insert(lane);
            self.search_of[lane] = search;
            *self.search(lane) =
                PuzzleSearch { puzzle, lanes: 1, sharing, started: self.now, ..PuzzleSearch::default() };
            board
                .write(lane, &LaneState::of(self.simd, givens.try_into().expect("a family has 9x9 puzzles")));
            board.set_layout(lane, layout);
            if let Some(Skipped { cell, digit }) = self.answers.candidate_to_skip(puzzle) {
                let bit = bit_of(cell, usize::from(digit) - 1);
                *board.lane(lane).byte(bit / 8) &= !(1 << (bit % 8));
            }
        }
    }

    /// Gives idle lanes the oldest untried states of busy ones. Those have the largest subtrees.
    #[inline(always)]
    fn share(&mut self, board: &mut LaneBoard<S>) {
        for giver in self.busy.intersection(&self.busy) {
            let Some(&taker) = self.idle.last() else { return };
            let search = self.search(giver);
            if matches!(search.sharing, Sharing::Willing | Sharing::Shared)
                && let Some(state) = self.untried.take_oldest(giver)
            {
                board.write(taker, state);
                self.idle.pop();
                self.busy.insert(taker);
                self.search_of[taker] = self.search_of[giver];
                let search = self.search(giver);
                search.lanes += 1;
                search.sharing = Sharing::Shared;
                let puzzle = search.puzzle;
                board.set_layout(taker, self.puzzles[puzzle].layout);
            }
        }
    }

    /// Moves on every lane that needs a decision. Lanes with the same need are handled together,
    /// which helps the CPU to predict its branches.
    #[inline(always)]
    pub fn serve(&mut self, board: &mut LaneBoard<S>, status: &LaneStatus) {
        for lane in status.dead.intersection(&self.busy) {
            let search = self.search(lane);
            search.sharing = search.sharing.max(Sharing::Willing);
            self.back_up(lane, board);
        }
        // A search that stops frees all its lanes, so a lane may have become idle since the loop began.
        for lane in status.stuck.intersection(&self.busy) {
            if self.busy.has(lane) {
                self.guess(lane, board);
            }
        }
        for lane in status.full.intersection(&self.busy) {
            if self.busy.has(lane) {
                self.offer(lane, board);
            }
        }
    }

    #[inline(always)]
    fn guess(&mut self, lane: usize, board: &mut LaneBoard<S>) {
        let other_half = self.untried.push(lane);
        board.read(lane, other_half);
        Guess::make(&mut board.lane(lane)).rule_out(other_half);
        let search = self.search(lane);
        search.guesses += 1;
        if search.guesses > MAX_GUESSES {
            self.stop(lane, SearchEnd::TooManyGuesses);
        }
    }

    /// A full grid may hold a clash that no sweep has found yet. The rule check rejects it.
    #[inline(always)]
    fn offer(&mut self, lane: usize, board: &mut LaneBoard<S>) {
        let mut state = LaneState([0; _]);
        board.read(lane, &mut state);
        let grid = state.grid(self.simd);
        let puzzle = self.search(lane).puzzle;
        match self.answers.offer(puzzle, self.puzzles[puzzle], &grid[..81]) {
            Acceptance::Second => self.stop(lane, SearchEnd::Decided),
            Acceptance::First | Acceptance::Repeated | Acceptance::Rejected => self.back_up(lane, board),
        }
    }

    #[inline(always)]
    fn back_up(&mut self, lane: usize, board: &mut LaneBoard<S>) {
        if let Some(state) = self.untried.pop(lane) {
            return board.write(lane, state);
        }
        let PuzzleSearch { puzzle, lanes, .. } = *self.search(lane);
        if lanes == 1 {
            self.answers.end(puzzle, SearchEnd::Decided);
        }
        self.release(lane);
    }

    /// Ends a lane's search before it has seen its whole tree.
    #[inline(always)]
    fn stop(&mut self, lane: usize, end: SearchEnd) {
        let PuzzleSearch { puzzle, lanes, sharing, .. } = *self.search(lane);
        if sharing == Sharing::Shared && end != SearchEnd::OutOfTime {
            self.answers.forget(puzzle);
            self.restarts.push(puzzle);
        } else {
            self.answers.end(puzzle, end);
        }
        self.untried.clear(lane);
        self.release(lane);
        if lanes > 1 {
            for other in self.busy.intersection(&self.busy) {
                if self.search_of[other] == self.search_of[lane] {
                    self.untried.clear(other);
                    self.release(other);
                }
            }
        }
    }

    #[inline(always)]
    fn release(&mut self, lane: usize) {
        self.busy.remove(lane);
        self.idle.push(lane);
        let search = self.search(lane);
        search.lanes -= 1;
        if search.lanes == 0 {
            self.free_searches.push(self.search_of[lane]);
        }
    }

    /// Stops the searches that are out of time. False if the whole job is.
    pub fn check_time(&mut self, budget: Budget) -> bool {
        let Some(now) = budget.clock.tick() else { return false };
        self.now = now;
        for lane in self.busy.intersection(&self.busy) {
            if self.busy.has(lane) && !budget.allows(now.saturating_sub(self.search(lane).started)) {
                self.stop(lane, SearchEnd::OutOfTime);
            }
        }
        true
    }
}
