//! The depth-first search over a network.

use super::choice::{Choice, Chooser};
use super::implied::add_implied_constraints;
use super::lower::{UnitsNetwork, lower};
use super::network::{Constraint, Network};
use super::position::{Narrowed, VariantPosition};
use super::{houses, lines, sums};
use crate::grid::{Layout, PuzzleRef};
use crate::solve::answers::{Acceptance, Answers, SearchEnd};
use crate::solve::budget::{Budget, Timer};
use crate::solve::houses::house_rules;

/// The clock is read after about this many constraints have run.
const STEPS_PER_TICK: u64 = 8192;
/// Most puzzles are decided within this many guesses, before implied constraints could pay for their making.
const PLAIN_GUESSES: u64 = 64;
/// Past this many, clause learning does better, if it can apply the rules.
const MAX_GUESSES: u64 = 2_000;

/// Searches some of the puzzles, which have extra rules.
pub fn solve_variants(puzzles: &[PuzzleRef], indexes: &[usize], budget: Budget, answers: &mut Answers) {
    let (mut small, mut large) = (VariantSearch::<2>::default(), VariantSearch::<10>::default());
    for &index in indexes {
        let Some(timer) = budget.start() else { return };
        let puzzle = puzzles[index];
        let offer = &mut |grid: &[u8]| answers.offer(index, puzzle, grid);
        let end = if puzzle.givens.len() <= 128 {
            small.run(puzzle, timer, offer)
        } else {
            large.run(puzzle, timer, offer)
        };
        answers.end(index, end);
    }
}

/// The half of a guess that has not been tried.
struct OtherHalf<const W: usize> {
    position: VariantPosition<W>,
    cell: usize,
}

#[derive(Default)]
struct VariantSearch<'a, const W: usize> {
    /// What the network was built for. `None` once it has implied constraints, which the next puzzle starts without.
    layout: Option<&'a Layout>,
    units: UnitsNetwork<'a, W>,
    network: Network<W>,
    /// A bit for each constraint that has to run.
    due: Vec<u64>,
    chooser: Chooser,
    untried: Vec<OtherHalf<W>>,
    grid: Vec<u8>,
    steps: u64,
}

impl<'a, const W: usize> VariantSearch<'a, W> {
    fn run(
        &mut self,
        puzzle: PuzzleRef<'a>,
        timer: Timer,
        offer: &mut dyn FnMut(&[u8]) -> Acceptance,
    ) -> SearchEnd {
        let layout = puzzle.layout;
        if !self.layout.replace(layout).is_some_and(|old| old.has_same_rules(layout)) {
            lower(layout, &mut self.units, &mut self.network);
            self.network.link();
        }
        match self.search(puzzle.givens, PLAIN_GUESSES, timer, offer) {
            SearchEnd::TooManyGuesses => {
                self.layout = None;
                add_implied_constraints(layout, &mut self.network);
                self.network.link();
                let max_guesses = if house_rules(layout).is_some() { MAX_GUESSES } else { u64::MAX };
                self.search(puzzle.givens, max_guesses, timer, offer)
            }
            end => end,
        }
    }

    fn search(
        &mut self,
        givens: &[u8],
        max_guesses: u64,
        timer: Timer,
        offer: &mut dyn FnMut(&[u8]) -> Acceptance,
    ) -> SearchEnd {
        let count = self.network.constraints.len();
        self.due.clear();
        self.due
            .extend((0..count).step_by(64).map(|first| u64::MAX >> 64usize.saturating_sub(count - first)));
        self.chooser.reset();
        self.untried.clear();
        let Ok(mut position) = VariantPosition::new(&self.network, givens) else { return SearchEnd::Decided };
        let (mut guesses, mut guessed, mut next_tick) = (0, None, self.steps + STEPS_PER_TICK);
        loop {
            if self.steps >= next_tick {
                next_tick = self.steps + STEPS_PER_TICK;
                if timer.expired() {
                    return SearchEnd::OutOfTime;
                }
            }
            if self.propagate(&mut position).is_err() {
                guessed.into_iter().for_each(|cell| self.chooser.blame_guess(cell));
            } else if let Some(Choice { cell, digit }) = self.chooser.choose(&self.network, &position) {
                (guesses, guessed) = (guesses + 1, Some(cell));
                if guesses > max_guesses {
                    return SearchEnd::TooManyGuesses;
                }
                self.untried.push(OtherHalf { position: position.clone(), cell });
                // The cell has several candidates, so neither half is empty.
                self.untried.last_mut().into_iter().for_each(|other| _ = other.position.keep(cell, !digit));
                _ = position.keep(cell, digit);
                continue;
            } else {
                self.grid.clear();
                self.grid.extend((0..givens.len()).map(|cell| position.get(cell).trailing_zeros() as u8));
                if offer(&self.grid) == Acceptance::Second {
                    return SearchEnd::Decided;
                }
            }
            let Some(next) = self.untried.pop() else { return SearchEnd::Decided };
            (position, guessed) = (next.position, Some(next.cell));
            self.due.fill(0);
        }
    }

    /// Runs the cheapest constraint that is due, until none is.
    fn propagate(&mut self, position: &mut VariantPosition<W>) -> Narrowed {
        let network = &self.network;
        // A constraint seldom gains from its own changes, so they do not wake it unless they settle a cell.
        let mut resting = None;
        loop {
            self.steps += 1;
            position.place_singles(network)?;
            network.wake(std::mem::take(&mut position.changed), &mut self.due);
            resting.into_iter().for_each(|index: usize| self.due[index / 64] &= !(1 << (index % 64)));
            let Some(word) = self.due.iter().position(|&due| due != 0) else { return Ok(()) };
            let index = 64 * word + self.due[word].trailing_zeros() as usize;
            let constraint = &network.constraints[index];
            self.due[word] &= self.due[word] - 1;
            if let Err(contradiction) = enforce(constraint, network, position) {
                self.chooser.blame_cells(network.cells_of(constraint));
                return Err(contradiction);
            }
            resting = position.singles.is_empty().then_some(index);
        }
    }
}

#[inline(always)]
fn enforce<const W: usize>(
    constraint: &Constraint,
    network: &Network<W>,
    position: &mut VariantPosition<W>,
) -> Narrowed {
    let of = |run| network.cells_in(run);
    match *constraint {
        Constraint::Pair { cells, table } => houses::pair(position, cells, &network.tables[table as usize]),
        Constraint::Cage { cells, sum } => sums::cage(position, network, of(cells), sum),
        Constraint::House { cells } => houses::place_hidden(position, of(cells), network.all_digits()),
        Constraint::Renban { cells } => houses::renban(position, network, of(cells)),
        Constraint::Contains { cells, digit, times } => {
            houses::contains(position, network, of(cells), digit.into(), times.into())
        }
        Constraint::Sum { terms, total } => {
            sums::sum(position, network, &network.terms[terms.range()], total)
        }
        Constraint::Between { cells, gap } => lines::between(position, of(cells), gap),
        Constraint::XSum { cells, sum } => lines::x_sum(position, of(cells), sum),
        Constraint::Sandwich { cells, sum } => lines::sandwich(position, of(cells), sum),
        Constraint::Skyscraper { cells, visible } => lines::skyscraper(position, of(cells), visible),
        Constraint::Intersections { cells } => houses::intersections(position, network, of(cells)),
    }
}
