//! Gives the lanes their work, and moves on those that need a decision.

use std::collections::BTreeMap;

use fearless_simd::{Level, Simd};

use super::board::WideBoard;
use super::lane::{LaneSearch, UntriedHalf};
use super::shared_rules::SharedRules;
use super::start::{apply_innies, candidates_of};
use super::words::{LANES, LaneCandidates};
use crate::grid::{self, ExtraRule, Layout, PuzzleRef, RuleCells, RuleKind};
use crate::solve::answers::{Acceptance, Answers, SearchEnd};
use crate::solve::budget::{Budget, Timer};
use crate::solve::houses::HOUSE_KINDS;
use crate::solve::kernels::with_kernel;
use crate::solve::lanes::LaneStatus;
use crate::solve::variant::choice::Weights;

/// Most puzzles are decided within this many guesses, before implied sums could pay for their making.
const PLAIN_GUESSES: u64 = 48;
const ROUNDS_PER_TICK: u64 = 128;
const FIRST_LONE_TURN: u64 = 4096;
/// This gives the lone search about a fifth of the time.
const ROUNDS_PER_LONE_GUESS: u64 = 32;
const ALL_LANES: u32 = (1 << LANES) - 1;

/// Whether it has the usual boxes, some cages that lie apart or some pencil marks, and no other rule but houses for the
/// whole grid.
pub fn can_search(layout: &Layout) -> bool {
    use RuleKind as Kind;
    let clues = layout.rule_kinds().without(&HOUSE_KINDS);
    layout.size() == 9
        && layout.is_standard()
        && !clues.is_empty()
        && clues.without(&[Kind::Killer, Kind::Candidates, Kind::Odd, Kind::Even]).is_empty()
        && lie_apart(layout.killers())
}

fn lie_apart(killers: &[ExtraRule]) -> bool {
    let (mut is_caged, mut fits) = ([false; 81], true);
    for cells in killers.iter().map(ExtraRule::cells) {
        fits &= cells.len() <= 9;
        cells.iter().for_each(|cell| fits &= !std::mem::replace(&mut is_caged[cell.index(9)], true));
    }
    fits
}

/// Searches the puzzle with this index in another way, for up to so many guesses.
pub type LoneSearch<'a> = &'a mut dyn FnMut(usize, u64, Timer, &mut Answers) -> SearchEnd;

/// Searches some of the puzzles, of which [`can_search`] is true.
pub fn solve_wide(
    level: Level,
    puzzles: &[PuzzleRef],
    indexes: &[usize],
    budget: Budget,
    answers: &mut Answers,
    lone_search: LoneSearch,
) {
    let mut by_houses = BTreeMap::<_, Vec<usize>>::new();
    for &index in indexes {
        // Rules are sorted by kind, and those for the whole grid come first.
        let rules = puzzles[index].layout.extra_rules();
        let houses = rules.iter().take_while(|rule| rule.kind.cells() == RuleCells::None).count();
        by_houses.entry(&rules[..houses]).or_default().push(index);
    }
    for alike in by_houses.values() {
        let rules = SharedRules::of_houses(puzzles[alike[0]].layout);
        let may_go_on = &mut |_, _: &mut Answers| budget.clock.tick().is_some();
        run(level, WideWork { puzzles, indexes: alike, rules, may_go_on, is_shared: false }, answers);
    }
    for index in indexes {
        if answers.forget_if_given_up(*index)
            && let Some(timer) = budget.start()
        {
            let (indexes, rules) =
                (std::slice::from_ref(index), SharedRules::of_puzzle(puzzles[*index].layout));
            // Each search is blind to some contradictions that the other sees at once. So the lone one gets a turn
            // whenever the time has doubled.
            let may_go_on = &mut |round: u64, answers: &mut Answers| {
                let is_decided = round >= FIRST_LONE_TURN
                    && round.is_power_of_two()
                    && lone_search(*index, round / ROUNDS_PER_LONE_GUESS, timer, answers)
                        == SearchEnd::Decided;
                if is_decided {
                    answers.end(*index, SearchEnd::Decided);
                }
                !is_decided && !timer.expired()
            };
            run(level, WideWork { puzzles, indexes, rules, may_go_on, is_shared: true }, answers);
        }
    }
}

struct WideWork<'a> {
    puzzles: &'a [PuzzleRef<'a>],
    indexes: &'a [usize],
    rules: SharedRules,
    /// It is asked now and then, with the number of the round.
    may_go_on: &'a mut dyn FnMut(u64, &mut Answers) -> bool,
    /// All lanes work on one puzzle.
    is_shared: bool,
}

fn run(level: Level, work: WideWork, answers: &mut Answers) {
    with_kernel!(level, simd => run_rounds(simd, work, answers))
}

#[inline(always)]
fn run_rounds<S: Simd>(simd: S, work: WideWork, answers: &mut Answers) {
    let WideWork { puzzles, indexes, rules, may_go_on, is_shared } = work;
    let board = WideBoard::new(simd, rules);
    // A cell starts with the number of its rules. Its row and its column count too.
    let mut first_weights = Weights::new(vec![2.0; 96]);
    for cells in (0..).map_while(|rule| board.cells_of_rule(rule)) {
        cells.iter().for_each(|&cell| first_weights.by_cell[usize::from(cell)] += 1.0);
    }
    let (waiting, lanes) = (indexes.iter(), Default::default());
    let mut scheduler =
        WideScheduler { simd, board, puzzles, waiting, answers, is_shared, first_weights, lanes, busy: 0 };
    for round in 0u64.. {
        if round % ROUNDS_PER_TICK == 0 && !may_go_on(round, scheduler.answers) {
            break;
        }
        scheduler.fill_idle_lanes();
        if scheduler.busy == 0 {
            break;
        }
        // `vectorize` makes this a function of its own, which then has all the registers to itself.
        let status = simd.vectorize(
            #[inline(always)]
            || scheduler.board.propagate(scheduler.busy),
        );
        scheduler.serve(status);
    }
}

struct WideScheduler<'a, S: Simd> {
    simd: S,
    board: WideBoard<S>,
    puzzles: &'a [PuzzleRef<'a>],
    waiting: std::slice::Iter<'a, usize>,
    answers: &'a mut Answers,
    is_shared: bool,
    first_weights: Weights,
    lanes: [LaneSearch; LANES],
    /// A bit for each lane that has work.
    busy: u32,
}

impl<S: Simd> WideScheduler<'_, S> {
    #[inline(always)]
    fn fill_idle_lanes(&mut self) {
        for lane in grid::bits(!self.busy & ALL_LANES) {
            let Some(candidates) = self.start_puzzle(lane).or_else(|| self.take_share(lane)) else { return };
            self.board.write(lane, &candidates);
            self.busy |= 1 << lane;
        }
    }

    #[inline(always)]
    fn start_puzzle(&mut self, lane: usize) -> Option<LaneCandidates> {
        let &puzzle = self.waiting.next()?;
        let killers = if self.is_shared { &[] } else { self.puzzles[puzzle].layout.killers() };
        let mut candidates = candidates_of(self.puzzles[puzzle]);
        apply_innies(killers, &mut candidates);
        self.board.own_cages.set(self.simd, lane, killers, &mut self.board.grid);
        let search = &mut self.lanes[lane];
        (search.puzzle, search.guessed, search.guesses) = (puzzle, None, 0);
        search.weights.copy_from(&self.first_weights);
        Some(candidates)
    }

    /// Takes the oldest untried half of the deepest lane. That is likely to be the largest subtree.
    fn take_share(&mut self, lane: usize) -> Option<LaneCandidates> {
        self.is_shared.then_some(())?;
        let giver = (0..LANES).max_by_key(|&giver| self.lanes[giver].untried.len())?;
        let [taker, giver] = self.lanes.get_disjoint_mut([lane, giver]).ok()?;
        let UntriedHalf { candidates, cell } = giver.untried.pop_front()?;
        (taker.puzzle, taker.guessed) = (giver.puzzle, Some(cell));
        taker.weights.copy_from(&giver.weights);
        Some(candidates)
    }

    #[inline(always)]
    fn serve(&mut self, LaneStatus { dead, full, stuck }: LaneStatus<u32>) {
        for lane in grid::bits(dead) {
            let search = &mut self.lanes[lane];
            if let Some(guessed) = search.guessed {
                search.weights.blame(guessed, self.board.cells_at_fault(lane));
            }
            self.back_up(lane);
        }
        for lane in grid::bits(full) {
            // A shared search that stops frees all lanes.
            if self.busy >> lane & 1 == 1 {
                self.offer(lane);
            }
        }
        for lane in grid::bits(stuck & self.busy) {
            let choice = self.lanes[lane].guess(self.board.grid.read(lane));
            *self.board.grid.word(choice.cell as u16, lane) = choice.digit as u16;
            if !self.is_shared && self.lanes[lane].guesses > PLAIN_GUESSES {
                self.stop(lane, SearchEnd::TooManyGuesses);
            }
        }
    }

    /// A full grid may break a rule that has not been applied to it yet. The rule check rejects it.
    #[inline(always)]
    fn offer(&mut self, lane: usize) {
        let (puzzle, mut digits) = (self.lanes[lane].puzzle, [0; 81]);
        for (digit, cell) in digits.iter_mut().zip(0..) {
            *digit = self.board.grid.word(cell, lane).trailing_zeros() as u8;
        }
        match self.answers.offer(puzzle, self.puzzles[puzzle], &digits) {
            Acceptance::Second => self.stop(lane, SearchEnd::Decided),
            Acceptance::First | Acceptance::Repeated | Acceptance::Rejected => self.back_up(lane),
        }
    }

    #[inline(always)]
    fn back_up(&mut self, lane: usize) {
        let search = &mut self.lanes[lane];
        if let Some(UntriedHalf { candidates, cell }) = search.untried.back() {
            self.board.write(lane, candidates);
            search.guessed = Some(*cell);
            search.untried.pop_back();
            return;
        }
        self.busy &= !(1 << lane);
        if !self.is_shared || self.busy == 0 {
            self.answers.end(search.puzzle, SearchEnd::Decided);
        }
    }

    /// Ends a puzzle's search before it has seen its whole tree.
    fn stop(&mut self, lane: usize, end: SearchEnd) {
        self.answers.end(self.lanes[lane].puzzle, end);
        let lanes = if self.is_shared { ALL_LANES } else { 1 << lane };
        grid::bits(lanes).for_each(|lane| self.lanes[lane].untried.clear());
        self.busy &= !lanes;
    }
}
