//! Decides which lane works on which puzzle, and what each lane does next.
//!
//! When no puzzle is waiting, a hard one may spread over idle lanes. Those lanes race, so a shared
//! search is only trusted if it covers its whole tree. If it finds two solutions or gives up, the
//! puzzle starts over in one lane. The reported solutions therefore never depend on a race.

use std::time::Duration;

use fearless_simd::Simd;

use super::board::LaneBoard;
use super::rules::{LaneRules, LaneStatus, PaddedGrid};
use super::set::{LaneSet, MAX_LANES};
use super::stacks::LaneStacks;
use crate::grid::PuzzleRef;
use crate::solve::answers::{Acceptance, Answers, SearchEnd};
use crate::solve::budget::Budget;

/// The hardest known puzzles take a few thousand guesses. Past this many, the search is stuck in a
/// large subtree with no solution, and another kind of search does better.
const MAX_GUESSES: u16 = 30_000;
/// A search gets deeper than this in a grid with very many solutions, and hardly ever in a proper puzzle.
const LOOSE_DEPTH: u16 = 14;
/// Such a grid is solved in fewer guesses, unless an early one was wrong in a way that the lanes' rules cannot see.
const MAX_LOOSE_GUESSES: u16 = 100;

/// Whether a search has handed subtrees to idle lanes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Sharing {
    #[default]
    NotYet,
    Shared,
    /// It is starting over after a shared search.
    Never,
}

/// One puzzle in progress.
#[derive(Clone, Copy, Default)]
struct PuzzleSearch {
    puzzle: usize,
    lanes: u16,
    sharing: Sharing,
    started: Duration,
}

pub struct LaneScheduler<'a, S: Simd, R, const BLOCKS: usize> {
    simd: S,
    pub rules: R,
    puzzles: &'a [PuzzleRef<'a>],
    answers: &'a mut Answers,
    /// The puzzles that no lane has taken yet.
    waiting: std::slice::Iter<'a, usize>,
    /// Puzzles that must start over in one lane.
    restarts: Vec<usize>,
    busy: LaneSet,
    /// The lanes that have met a dead end. Any other may well have many solutions, and so does not share.
    may_share: LaneSet,
    idle: Vec<usize>,
    /// For each busy lane, an index into `searches`.
    search_of: [u16; MAX_LANES],
    searches: [PuzzleSearch; MAX_LANES],
    /// For each of `searches`. Every guess counts here, and apart from the rest it takes little of the cache.
    guesses: [u16; MAX_LANES],
    /// Unused entries of `searches`.
    free_searches: Vec<u16>,
    untried: LaneStacks<BLOCKS>,
    full_grids: Vec<PaddedGrid>,
    now: Duration,
}

impl<'a, S: Simd, R: LaneRules<S, BLOCKS>, const BLOCKS: usize> LaneScheduler<'a, S, R, BLOCKS> {
    #[inline(always)]
    pub fn new(
        simd: S,
        rules: R,
        puzzles: &'a [PuzzleRef<'a>],
        indexes: &'a [usize],
        answers: &'a mut Answers,
        now: Duration,
    ) -> Self {
        Self {
            simd,
            rules,
            puzzles,
            answers,
            waiting: indexes.iter(),
            restarts: Vec::new(),
            busy: LaneSet::default(),
            may_share: LaneSet::default(),
            idle: (0..LaneBoard::<S, BLOCKS>::LANES).rev().collect(),
            search_of: [0; _],
            guesses: [0; _],
            searches: [PuzzleSearch::default(); _],
            free_searches: (0..LaneBoard::<S, BLOCKS>::LANES as u16).collect(),
            untried: LaneStacks::new(LaneBoard::<S, BLOCKS>::LANES),
            full_grids: Vec::new(),
            now,
        }
    }

    pub fn is_done(&self) -> bool {
        self.idle.len() == LaneBoard::<S, BLOCKS>::LANES
    }

    #[inline(always)]
    fn search(&mut self, lane: usize) -> &mut PuzzleSearch {
        &mut self.searches[usize::from(self.search_of[lane]) % MAX_LANES]
    }

    #[inline(always)]
    pub fn fill_idle_lanes(&mut self, board: &mut LaneBoard<S, BLOCKS>) {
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
            *self.search(lane) = PuzzleSearch { puzzle, lanes: 1, sharing, started: self.now };
            self.guesses[usize::from(search) % MAX_LANES] = 0;
            self.may_share.remove(lane);
            self.rules.set_layout(lane, layout);
            let state = R::start(self.simd, givens.try_into().expect("a family has 9x9 puzzles"));
            board.write(lane, &state);
            if let Some(skipped) = self.answers.candidate_to_skip(puzzle) {
                let mut state = state;
                if let Some(other) = R::rule_out(self.simd, &mut state, skipped) {
                    *self.untried.push(lane) = other;
                }
                board.write(lane, &state);
            }
        }
    }

    /// Gives idle lanes the oldest untried states of busy ones. Those have the largest subtrees.
    #[inline(always)]
    fn share(&mut self, board: &mut LaneBoard<S, BLOCKS>) {
        for giver in self.busy.intersection(&self.may_share) {
            let Some(&taker) = self.idle.last() else { return };
            if self.search(giver).sharing != Sharing::Never
                && let Some(state) = self.untried.take_oldest(giver)
            {
                board.write(taker, state);
                self.idle.pop();
                self.busy.insert(taker);
                self.may_share.insert(taker);
                self.search_of[taker] = self.search_of[giver];
                let search = self.search(giver);
                search.lanes += 1;
                search.sharing = Sharing::Shared;
                let puzzle = search.puzzle;
                self.rules.set_layout(taker, self.puzzles[puzzle].layout);
            }
        }
    }

    /// Moves on every lane that needs a decision. Lanes with the same need are handled together,
    /// which helps the CPU to predict its branches.
    #[inline(always)]
    pub fn serve(&mut self, board: &mut LaneBoard<S, BLOCKS>, status: &LaneStatus<LaneSet>) {
        self.may_share.add(&status.dead);
        // Lanes that are 128 apart share their cache lines. Half of those lines fit in the cache beside the stacks.
        for half in &LaneSet::HALVES {
            let busy = self.busy.intersection(half);
            for lane in busy.intersection(&status.dead) {
                self.back_up(lane, board);
            }
            // A search that stops frees all its lanes, so a lane may have become idle since the loop began.
            for lane in busy.intersection(&status.stuck) {
                if self.busy.has(lane) {
                    self.guess(lane, board);
                }
            }
            // The rule check would wait for a grid that was stored just now, so all are stored first.
            let mut grids = std::mem::take(&mut self.full_grids);
            for lane in busy.intersection(&status.full) {
                grids.push(R::grid(self.simd, &board.read(lane)));
            }
            for (lane, grid) in busy.intersection(&status.full).into_iter().zip(&grids) {
                if self.busy.has(lane) {
                    self.offer(lane, board, &grid[..81]);
                }
            }
            grids.clear();
            self.full_grids = grids;
        }
    }

    #[inline(always)]
    fn guess(&mut self, lane: usize, board: &mut LaneBoard<S, BLOCKS>) {
        let wrong = self.untried.push(lane);
        let mut state = board.read(lane);
        R::guess(self.simd, &mut state, wrong);
        board.write(lane, &state);
        let guesses = &mut self.guesses[usize::from(self.search_of[lane]) % MAX_LANES];
        *guesses += 1;
        let is_stuck = *guesses > MAX_LOOSE_GUESSES
            && (*guesses > MAX_GUESSES || self.untried.depth(lane) > LOOSE_DEPTH);
        if is_stuck {
            self.stop(lane, SearchEnd::TooManyGuesses);
        }
    }

    /// A full grid may hold a clash that no sweep has found yet. The rule check rejects it.
    #[inline(always)]
    fn offer(&mut self, lane: usize, board: &mut LaneBoard<S, BLOCKS>, grid: &[u8]) {
        let puzzle = self.search(lane).puzzle;
        match self.answers.offer_with(self.simd, puzzle, self.puzzles[puzzle], grid) {
            Acceptance::Second => self.stop(lane, SearchEnd::Decided),
            Acceptance::First | Acceptance::Repeated | Acceptance::Rejected => self.back_up(lane, board),
        }
    }

    #[inline(always)]
    fn back_up(&mut self, lane: usize, board: &mut LaneBoard<S, BLOCKS>) {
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
        // A search that starts from a known solution only asks whether there is another, and not which.
        let is_settled = end == SearchEnd::OutOfTime
            || end == SearchEnd::Decided && self.answers.candidate_to_skip(puzzle).is_some();
        if sharing == Sharing::Shared && !is_settled {
            self.answers.forget(puzzle);
            self.restarts.push(puzzle);
        } else {
            self.answers.end(puzzle, end);
        }
        self.release(lane);
        if lanes > 1 {
            for other in self.busy {
                if self.search_of[other] == self.search_of[lane] {
                    self.release(other);
                }
            }
        }
    }

    #[inline(always)]
    fn release(&mut self, lane: usize) {
        self.busy.remove(lane);
        self.untried.clear(lane);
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
        for lane in self.busy {
            if self.busy.has(lane) && !budget.allows(now.saturating_sub(self.search(lane).started)) {
                self.stop(lane, SearchEnd::OutOfTime);
            }
        }
        true
    }
}
