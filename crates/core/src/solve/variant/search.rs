//! The depth-first search over a network.

use super::implied::add_implied_sums;
use super::lower::lower;
use super::network::{Constraint, Network};
use super::position::{Narrowed, Position};
use super::{houses, lines, sums};
use crate::grid::{Layout, PuzzleRef};
use crate::solve::answers::{Acceptance, Answers, SearchEnd};
use crate::solve::budget::{Budget, Timer};

/// The clock is read after about this many constraints have run.
const STEPS_PER_TICK: u64 = 8192;

/// Searches the puzzles that have extra rules, and leaves the rest alone.
pub fn solve_variants(puzzles: &[PuzzleRef], budget: Budget, answers: &mut Answers) {
    let (mut small, mut large) = (VariantSearch::<2>::default(), VariantSearch::<10>::default());
    for (index, &puzzle) in puzzles.iter().enumerate().filter(|(_, puzzle)| puzzle.layout.rules().is_some()) {
        let Some(timer) = budget.start() else { return };
        let offer = &mut |grid: &[u8]| answers.offer(index, puzzle, grid);
        let end = if puzzle.givens.len() <= 128 {
            small.run(puzzle, timer, offer)
        } else {
            large.run(puzzle, timer, offer)
        };
        answers.end(index, end);
    }
}

#[derive(Default)]
struct VariantSearch<'a, const W: usize> {
    /// What the network was built for.
    layout: Option<&'a Layout>,
    network: Network<W>,
    /// A bit for each constraint that has to run.
    due: Vec<u64>,
    /// For each cell, how often it has been part of a contradiction.
    weights: Vec<f32>,
    untried: Vec<Position<W>>,
    steps: u64,
}

impl<'a, const W: usize> VariantSearch<'a, W> {
    fn prepare(&mut self, layout: &'a Layout) {
        let is_same = |old: &Layout| {
            (old.size(), old.kind(), old.regions(), old.rules())
                == (layout.size(), layout.kind(), layout.regions(), layout.rules())
        };
        if !self.layout.is_some_and(|old| std::ptr::eq(old, layout) || is_same(old)) {
            self.layout = Some(layout);
            lower(layout, &mut self.network);
            add_implied_sums(layout, &mut self.network);
            self.network.link();
        }
        let count = self.network.constraints.len();
        self.due.clear();
        self.due
            .extend((0..count).step_by(64).map(|first| u64::MAX >> 64usize.saturating_sub(count - first)));
        self.weights.clear();
        self.untried.clear();
    }

    fn run(
        &mut self,
        puzzle: PuzzleRef<'a>,
        timer: Timer,
        offer: &mut dyn FnMut(&[u8]) -> Acceptance,
    ) -> SearchEnd {
        self.prepare(puzzle.layout);
        let Ok(mut position) = Position::new(&self.network, puzzle.givens) else { return SearchEnd::Decided };
        let mut next_tick = self.steps + STEPS_PER_TICK;
        loop {
            if self.propagate(&mut position).is_ok() {
                if let Some(cell) = self.choose(&position) {
                    let digit = position.get(cell) & position.get(cell).wrapping_neg();
                    self.untried.push(position.clone());
                    // The cell has several candidates, so neither half is empty.
                    self.untried.last_mut().into_iter().for_each(|other| _ = other.keep(cell, !digit));
                    _ = position.keep(cell, digit);
                    continue;
                }
                let grid: Vec<u8> =
                    (0..puzzle.givens.len()).map(|cell| position.get(cell).trailing_zeros() as u8).collect();
                if offer(&grid) == Acceptance::Second {
                    return SearchEnd::Decided;
                }
            }
            let Some(next) = self.untried.pop() else { return SearchEnd::Decided };
            position = next;
            self.due.fill(0);
            if self.steps >= next_tick {
                next_tick = self.steps + STEPS_PER_TICK;
                if timer.expired() {
                    return SearchEnd::OutOfTime;
                }
            }
        }
    }

    fn propagate(&mut self, position: &mut Position<W>) -> Narrowed {
        let (network, words) = (&self.network, self.network.watcher_words);
        loop {
            self.steps += 1;
            position.place_singles(network)?;
            std::mem::take(&mut position.changed).each(|cell| {
                let watchers = &network.watchers[cell * words..][..words];
                self.due.iter_mut().zip(watchers).for_each(|(due, watchers)| *due |= watchers);
            });
            let Some(word) = self.due.iter().position(|&due| due != 0) else { return Ok(()) };
            let constraint = &network.constraints[64 * word + self.due[word].trailing_zeros() as usize];
            self.due[word] &= self.due[word] - 1;
            if let Err(contradiction) = enforce(constraint, network, position) {
                if !self.weights.is_empty() {
                    let cells = network.cells_of(constraint);
                    cells.iter().for_each(|&cell| self.weights[usize::from(cell)] += 1.0);
                }
                return Err(contradiction);
            }
        }
    }

    /// The open cell with the most weight for each of its candidates.
    fn choose(&mut self, position: &Position<W>) -> Option<usize> {
        if self.weights.is_empty() && !position.open.is_empty() {
            let words = self.network.watchers.chunks(self.network.watcher_words.max(1));
            self.weights
                .extend(words.map(|words| words.iter().map(|word| word.count_ones()).sum::<u32>() as f32));
        }
        let (mut best, mut best_score) = (None, -1.0);
        position.open.each(|cell| {
            let score = self.weights[cell] / position.get(cell).count_ones() as f32;
            if score > best_score {
                (best, best_score) = (Some(cell), score);
            }
        });
        best
    }
}

#[inline(always)]
fn enforce<const W: usize>(
    constraint: &Constraint,
    network: &Network<W>,
    position: &mut Position<W>,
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
