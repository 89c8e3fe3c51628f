//! The depth-first search over a network.

use fearless_simd::Level;

use super::choice::{Choice, Chooser};
use super::implied::add_implied_constraints;
use super::lower::{UnitsNetwork, lower};
use super::network::{Constraint, Groups, Network};
use super::position::{Narrowed, VariantPosition};
use super::{houses, lines, sums, wide};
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
pub fn solve_variants(
    level: Level,
    puzzles: &[PuzzleRef],
    indexes: &[usize],
    budget: Budget,
    answers: &mut Answers,
) {
    let (side_by_side, single): (Vec<_>, Vec<_>) =
        indexes.iter().partition(|&&index| wide::can_search(puzzles[index].layout));
    let (mut small, mut large) = (VariantSearch::<2>::default(), VariantSearch::<10>::default());
    wide::solve_wide(
        level,
        puzzles,
        &side_by_side,
        budget,
        answers,
        &mut |index, max_guesses, timer, answers| {
            small.run(puzzles[index], max_guesses, timer, &mut |grid| {
                answers.offer(index, puzzles[index], grid)
            })
        },
    );
    for index in single {
        let Some(timer) = budget.start() else { return };
        let puzzle = puzzles[index];
        let offer = &mut |grid: &[u8]| answers.offer(index, puzzle, grid);
        let max_guesses = if house_rules(puzzle.layout).is_some() { MAX_GUESSES } else { u64::MAX };
        let end = if puzzle.givens.len() <= 128 {
            small.run(puzzle, max_guesses, timer, offer)
        } else {
            large.run(puzzle, max_guesses, timer, offer)
        };
        answers.end(index, end);
    }
}

/// The half of a guess that has not been tried.
struct OtherHalf<'a, const W: usize> {
    position: VariantPosition<'a, W>,
    cell: usize,
}

#[derive(Default)]
struct VariantSearch<'a, const W: usize> {
    /// What the network was built for. `None` once it has implied constraints, which the next puzzle starts without.
    layout: Option<&'a Layout>,
    units: UnitsNetwork<'a, W>,
    network: Network<W>,
    chooser: Chooser,
    grid: Vec<u8>,
}

impl<'a, const W: usize> VariantSearch<'a, W> {
    fn run(
        &mut self,
        puzzle: PuzzleRef<'a>,
        max_guesses: u64,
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

                self.search(puzzle.givens, max_guesses, timer, offer)
            }
            end => end,
        }
    }

    /// The oldest x86 CPUs have no instructions to count and find bits, so the search is compiled once more for those
    /// that do. Wider vectors would gain nothing.
    fn search(
        &mut self,
        givens: &[u8],
        max_guesses: u64,
        timer: Timer,
        offer: &mut dyn FnMut(&[u8]) -> Acceptance,
    ) -> SearchEnd {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = Level::new().as_avx2() {
            return fearless_simd::Simd::vectorize(
                avx2,
                #[inline(always)]
                || self.search_inlined(givens, max_guesses, timer, offer),
            );
        }
        self.search_inlined(givens, max_guesses, timer, offer)
    }

    #[inline(always)]
    fn search_inlined(
        &mut self,
        givens: &[u8],
        max_guesses: u64,
        timer: Timer,
        offer: &mut dyn FnMut(&[u8]) -> Acceptance,
    ) -> SearchEnd {
        let Self { network, chooser, grid, .. } = self;
        let Ok(mut position) = VariantPosition::new(network, givens) else { return SearchEnd::Decided };
        let (mut untried, mut guesses, mut guessed, mut steps) = (Vec::new(), 0, None, 0);
        chooser.reset();
        loop {
            if steps >= STEPS_PER_TICK {
                steps = 0;
                if timer.expired() {
                    return SearchEnd::OutOfTime;
                }
            }
            if let Err(cells) = propagate(network, &mut position, &mut steps) {
                guessed.into_iter().for_each(|guessed| chooser.weights.blame(guessed, cells));
            } else if let Some(Choice { cell, digit }) = chooser.choose(network, &position) {
                (guesses, guessed) = (guesses + 1, Some(cell));
                if guesses > max_guesses {
                    return SearchEnd::TooManyGuesses;
                }
                untried.push(OtherHalf { position: position.clone(), cell });
                // The cell has several candidates, so neither half is empty.
                untried.last_mut().into_iter().for_each(|other| _ = other.position.keep(cell, !digit));
                _ = position.keep(cell, digit);
                continue;
            } else {
                grid.clear();
                grid.extend((0..givens.len()).map(|cell| position.get(cell).trailing_zeros() as u8));
                if offer(grid) == Acceptance::Second {
                    return SearchEnd::Decided;
                }
            }
            let Some(next) = untried.pop() else { return SearchEnd::Decided };
            (position, guessed) = (next.position, Some(next.cell));
        }
    }
}

/// Runs the cheapest constraint that is due, until none is. The error has the cells of the one that cannot be met.
#[inline(always)]
fn propagate<'a, const W: usize>(
    network: &'a Network<W>,
    position: &mut VariantPosition<W>,
    steps: &mut u64,
) -> Result<(), &'a [u16]> {
    loop {
        *steps += 1;
        position.place_singles(network).map_err(|_| &[][..])?;
        let Some(group) = position.due.lowest() else { return Ok(()) };
        for constraint in network.group(group) {
            enforce(constraint, network, position).map_err(|_| network.cells_of(constraint))?;
        }
        // A constraint seldom gains from its own changes, so it stays due only if they settle a cell.
        position.due &= !Groups::of(group) | Groups::NONE.or_all_unless(position.single_count == 0);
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
