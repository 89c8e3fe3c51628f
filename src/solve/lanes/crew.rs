//! The search itself: which lane works on which puzzle, and what it does next.

use std::time::Duration;

use fearless_simd::Simd;

use super::board::{Board, Findings};
use super::set::{LaneSet, MAX_LANES};
use super::stacks::Stacks;
use super::state::{Guess, State};
use crate::grid::Puzzle;
use crate::solve::{Answers, Budget, Ending, Offer};

/// The hardest known puzzles take a few thousand guesses. Past this many, the
/// search is lost in a barren subtree, and clause learning does better.
const MAX_GUESSES: u32 = 30_000;

/// Whether a search hands subtrees to idle lanes. It only ever moves down this list.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Sharing {
    /// It has met no dead end, so it may well have many solutions.
    #[default]
    NotYet,
    Willing,
    Shared,
    Never,
}

/// One puzzle in progress.
#[derive(Clone, Copy, Default)]
struct Search {
    puzzle: usize,
    lanes: u16,
    guesses: u32,
    sharing: Sharing,
    started: Duration,
}

pub struct Crew<'a, S: Simd> {
    simd: S,
    puzzles: &'a [Puzzle<'a>],
    answers: &'a mut Answers,
    next: usize,
    /// Puzzles to start over in one lane. Lanes that share a search race, and
    /// which two of many solutions are reported must not hang on a race.
    again: Vec<usize>,
    busy: LaneSet,
    idle: Vec<usize>,
    /// For each busy lane, an index into `searches`.
    search_of: [u16; MAX_LANES],
    searches: [Search; MAX_LANES],
    /// Unused entries of `searches`.
    spare: Vec<u16>,
    untried: Stacks,
    now: Duration,
}

impl<'a, S: Simd> Crew<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, puzzles: &'a [Puzzle<'a>], answers: &'a mut Answers, now: Duration) -> Self {
        Self {
            simd,
            puzzles,
            answers,
            next: 0,
            again: Vec::new(),
            busy: LaneSet::default(),
            idle: (0..Board::<S>::LANES).rev().collect(),
            search_of: [0; _],
            searches: [Search::default(); _],
            spare: (0..Board::<S>::LANES as u16).collect(),
            untried: Stacks::new(),
            now,
        }
    }

    pub fn is_done(&self) -> bool {
        self.idle.len() == Board::<S>::LANES
    }

    #[inline(always)]
    fn search(&mut self, lane: usize) -> &mut Search {
        &mut self.searches[usize::from(self.search_of[lane]) % MAX_LANES]
    }

    #[inline(always)]
    pub fn fill_idle_lanes(&mut self, board: &mut Board<S>) {
        while let (Some(&lane), Some(&search)) = (self.idle.last(), self.spare.last()) {
            let (puzzle, sharing) = if let Some(puzzle) = self.again.pop() {
                (puzzle, Sharing::Never)
            } else if self.next < self.puzzles.len() {
                self.next += 1;
                (self.next - 1, Sharing::NotYet)
            } else {
                return self.share(board);
            };
            let Puzzle { givens, layout } = self.puzzles[puzzle];
            if let (true, Ok(givens)) = (layout.is_classic(), givens.try_into()) {
                self.idle.pop();
                self.spare.pop();
                self.busy.insert(lane);
                self.search_of[lane] = search;
                *self.search(lane) =
                    Search { puzzle, lanes: 1, sharing, started: self.now, ..Search::default() };
                board.write(lane, &State::of(self.simd, givens));
            }
        }
    }

    /// Hands the oldest, and so largest, untried halves to idle lanes.
    #[inline(always)]
    fn share(&mut self, board: &mut Board<S>) {
        for giver in self.busy.among(&self.busy) {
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
            }
        }
    }

    /// One kind of finding after another, so that few branches are a surprise.
    #[inline(always)]
    pub fn serve(&mut self, board: &mut Board<S>, findings: &Findings) {
        for lane in findings.dead.among(&self.busy) {
            let search = self.search(lane);
            search.sharing = search.sharing.max(Sharing::Willing);
            self.back_up(lane, board);
        }
        // A search that stops takes all its lanes with it, so each is checked again.
        for lane in findings.stuck.among(&self.busy) {
            if self.busy.has(lane) {
                self.guess(lane, board);
            }
        }
        for lane in findings.full.among(&self.busy) {
            if self.busy.has(lane) {
                self.offer(lane, board);
            }
        }
    }

    #[inline(always)]
    fn guess(&mut self, lane: usize, board: &mut Board<S>) {
        let other_half = self.untried.push(lane);
        board.read(lane, other_half);
        Guess::make(&mut board.lane(lane)).rule_out(other_half);
        let search = self.search(lane);
        search.guesses += 1;
        if search.guesses > MAX_GUESSES {
            self.stop(lane, Ending::Stubborn);
        }
    }

    /// A full grid may hold a clash that no sweep has met yet; the offer's rule check decides.
    #[inline(always)]
    fn offer(&mut self, lane: usize, board: &mut Board<S>) {
        let mut state = State([0; _]);
        board.read(lane, &mut state);
        let grid = state.grid(self.simd);
        let puzzle = self.search(lane).puzzle;
        match self.answers.offer(puzzle, self.puzzles[puzzle], &grid[..81]) {
            Offer::Second => self.stop(lane, Ending::Decided),
            Offer::First | Offer::Refused => self.back_up(lane, board),
        }
    }

    #[inline(always)]
    fn back_up(&mut self, lane: usize, board: &mut Board<S>) {
        if let Some(state) = self.untried.pop(lane) {
            return board.write(lane, state);
        }
        let Search { puzzle, lanes, .. } = *self.search(lane);
        if lanes == 1 {
            self.answers.end(puzzle, Ending::Decided);
        }
        self.leave(lane);
    }

    /// Ends a lane's search before it has seen its whole tree.
    #[inline(always)]
    fn stop(&mut self, lane: usize, ending: Ending) {
        let Search { puzzle, lanes, sharing, .. } = *self.search(lane);
        if sharing == Sharing::Shared && ending != Ending::OutOfTime {
            self.answers.forget(puzzle);
            self.again.push(puzzle);
        } else {
            self.answers.end(puzzle, ending);
        }
        self.untried.clear(lane);
        self.leave(lane);
        if lanes > 1 {
            for other in self.busy.among(&self.busy) {
                if self.search_of[other] == self.search_of[lane] {
                    self.untried.clear(other);
                    self.leave(other);
                }
            }
        }
    }

    #[inline(always)]
    fn leave(&mut self, lane: usize) {
        self.busy.remove(lane);
        self.idle.push(lane);
        let search = self.search(lane);
        search.lanes -= 1;
        if search.lanes == 0 {
            self.spare.push(self.search_of[lane]);
        }
    }

    /// Stops the searches that are out of time. False if the whole job is.
    pub fn check_time(&mut self, budget: Budget) -> bool {
        let Some(now) = budget.clock.tick() else { return false };
        self.now = now;
        for lane in self.busy.among(&self.busy) {
            if self.busy.has(lane) && !budget.allows(now.saturating_sub(self.search(lane).started)) {
                self.stop(lane, Ending::OutOfTime);
            }
        }
        true
    }
}
