//! The clause-learning (SAT) solver, for puzzles on which backtracking takes too many guesses.
//!
//! It assumes that digits which no given uses are interchangeable. A rule about sums, order or parity
//! would make that false, so the only extra rules that it takes are those that add houses.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::answers::{Acceptance, SearchEnd};
use super::budget::{Budget, Clock, Timer};
use super::houses::extra_houses;
use crate::grid::{self, PuzzleRef};

/// Stops the solver when its time or its memory runs out.
struct Limiter<'a> {
    timer: Timer<'a>,
    clock: &'a dyn Clock,
    /// What the clauses of the puzzle itself take.
    base_bytes: u64,
    learnt_bytes: u64,
    /// What the clock has been asked for.
    held_bytes: u64,
}

impl Limiter<'_> {
    /// A clause has a header and two watches. It is held twice while the solver tidies up.
    fn bytes_of(clause: &[Lit]) -> u64 {
        2 * (size_of_val(clause) as u64 + 24)
    }

    fn hold_enough(&mut self) -> bool {
        let is_enough = self.base_bytes + self.learnt_bytes <= self.held_bytes;
        if !is_enough {
            self.held_bytes = self.base_bytes + self.learnt_bytes + (4 << 20);
        }
        is_enough || self.clock.hold_memory(self.held_bytes)
    }
}

impl Callbacks for Limiter<'_> {
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        self.learnt_bytes += Self::bytes_of(clause);
        self.hold_enough();
    }

    fn on_delete_clause(&mut self, clause: &[Lit]) {
        self.learnt_bytes = self.learnt_bytes.saturating_sub(Self::bytes_of(clause));
    }

    fn stop(&self) -> bool {
        self.timer.expired()
    }
}

/// Offers up to two solutions. The givens must not clash.
pub(super) fn solve(
    puzzle: PuzzleRef,
    budget: Budget,
    mut offer: impl FnMut(&[u8]) -> Acceptance,
) -> SearchEnd {
    let Some(timer) = budget.start() else { return SearchEnd::OutOfTime };
    // The clauses of an empty grid grow with the fourth power of its size.
    let size = puzzle.size() as u64;
    let base_bytes = 40 * (4 * size + extra_houses(puzzle.layout).len() as u64) * size.pow(3);
    let mut limiter = Limiter { timer, clock: budget.clock, base_bytes, learnt_bytes: 0, held_bytes: 0 };
    if !limiter.hold_enough() {
        return SearchEnd::OutOfTime;
    }
    let Some(mut formula) = Formula::new(puzzle, limiter) else { return SearchEnd::OutOfTime };
    let unused = unused_digits(puzzle);
    formula.order_digits(&unused);
    if puzzle.layout.kind() == grid::LayoutKind::Map {
        formula.add_leftovers();
    }
    loop {
        let outcome = formula.solver.solve_limited(&[]);
        if outcome != lbool::TRUE {
            return if outcome == lbool::FALSE { SearchEnd::Decided } else { SearchEnd::OutOfTime };
        }
        let mut grid = formula.model();
        let mut acceptance = offer(&grid);
        if let (Acceptance::First | Acceptance::Repeated, &[a, b, ..]) = (acceptance, unused.as_slice()) {
            // No given tells these two digits apart, so they can trade places.
            for digit in grid.iter_mut().filter(|digit| [a, b].contains(digit)) {
                *digit = a + b - *digit;
            }
            acceptance = offer(&grid);
        }
        match acceptance {
            Acceptance::First | Acceptance::Repeated => formula.forbid(&grid),
            Acceptance::Second => return SearchEnd::Decided,
            Acceptance::Rejected => unreachable!("a model of the rules broke the rules"),
        }
    }
}

fn unused_digits(puzzle: PuzzleRef) -> Vec<u8> {
    (1..=puzzle.size() as u8).filter(|digit| !puzzle.givens.contains(digit)).collect()
}

struct Formula<'a> {
    puzzle: PuzzleRef<'a>,
    solver: Solver<Limiter<'a>>,
    /// "This cell holds this digit", by cell and then digit. `None` where the givens already decide it.
    literals: Vec<Option<Lit>>,
    clause: Vec<Lit>,
}

impl<'a> Formula<'a> {
    /// `None` if time runs out, which it can: a 25x25 formula has 750,000 clauses.
    fn new(puzzle: PuzzleRef<'a>, limiter: Limiter<'a>) -> Option<Self> {
        let (size, timer) = (puzzle.size(), limiter.timer);
        let mut units: Vec<_> = puzzle.layout.units().map(|unit| puzzle.layout.cells_of(unit)).collect();
        units.extend(extra_houses(puzzle.layout));
        let given_in = |unit: &[usize]| unit.iter().fold(0u32, |seen, &cell| seen | 1 << puzzle.givens[cell]);
        let mut taken = vec![0; size * size];
        for unit in &units {
            let given = given_in(unit);
            unit.iter().for_each(|&cell| taken[cell] |= given);
        }
        let mut solver = Solver::new(SolverOpts::default(), limiter);
        let open = |index: usize| {
            puzzle.givens[index / size] == 0 && taken[index / size] >> (index % size + 1) & 1 == 0
        };
        let literals = (0..size.pow(3))
            .map(|index| open(index).then(|| Lit::new(solver.new_var_default(), true)))
            .collect();
        let mut formula = Self { puzzle, solver, literals, clause: Vec::new() };
        for cell in (0..size * size).filter(|&cell| puzzle.givens[cell] == 0) {
            formula.exactly_one((1..=size as u8).filter_map(|digit| formula.literal(cell, digit)).collect());
            if cell % size == 0 && timer.expired() {
                return None;
            }
        }
        for unit in &units {
            if timer.expired() {
                return None;
            }
            for digit in grid::bits(!given_in(unit) & ((2 << size) - 2)) {
                formula.exactly_one(
                    unit.iter().filter_map(|&cell| formula.literal(cell, digit as u8)).collect(),
                );
            }
        }
        Some(formula)
    }

    fn literal(&self, cell: usize, digit: u8) -> Option<Lit> {
        self.literals[cell * self.puzzle.size() + usize::from(digit) - 1]
    }

    fn add(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        self.clause.extend(literals);
        self.solver.add_clause_reuse(&mut self.clause);
    }

    fn exactly_one(&mut self, literals: Vec<Lit>) {
        for (index, &a) in literals.iter().enumerate() {
            literals[..index].iter().for_each(|&b| self.add([!a, !b]));
        }
        self.add(literals);
    }

    /// Digits that no given uses are interchangeable, so it loses nothing to
    /// ask for them in rising order along one unit. It spares the solver from
    /// refuting the same dead end once for each of their orders.
    fn order_digits(&mut self, digits: &[u8]) {
        let layout = self.puzzle.layout;
        let blanks = layout.units().map(|unit| {
            let cells = layout.cells_of(unit).into_iter();
            cells.filter(|&cell| self.puzzle.givens[cell] == 0).collect::<Vec<_>>()
        });
        let cells = blanks.min_by_key(Vec::len).unwrap_or_default();
        for pair in digits.windows(2) {
            for (place, &cell) in cells.iter().enumerate() {
                let earlier = cells[..place].iter().filter_map(|&other| self.literal(other, pair[0]));
                let clause: Vec<_> = earlier.collect();
                if let Some(higher) = self.literal(cell, pair[1]) {
                    self.add(clause.into_iter().chain([!higher]));
                }
            }
        }
    }

    /// Adds the "law of leftovers" of jigsaws. Any N lines hold the same digits as any N regions.
    /// So the cells that are only in the lines hold the same digits as those only in the regions.
    /// The rules imply this, but by a counting argument that clause learning is very slow to find.
    fn add_leftovers(&mut self) {
        const MAX_LEFTOVERS: usize = 8;
        let (size, regions) = (self.puzzle.size(), self.puzzle.layout.regions());
        let ranges = (0..size).flat_map(|start| (start + 1..=size).map(move |end| start..end));
        for (lines, step) in ranges.flat_map(|lines| [(lines.clone(), 1), (lines, size)]) {
            let in_lines = |cell: usize| lines.contains(&(cell / step % size));
            let mut inside = vec![0; size];
            (0..size * size)
                .filter(|&cell| in_lines(cell))
                .for_each(|cell| inside[usize::from(regions[cell])] += 1);
            let mut chosen: Vec<usize> = (0..size).collect();
            chosen.sort_by_key(|&region| std::cmp::Reverse(inside[region]));
            let in_regions = |cell: usize| chosen[..lines.len()].contains(&regions[cell].into());
            let (ins, outs): (Vec<_>, Vec<_>) = (0..size * size)
                .filter(|&cell| in_lines(cell) != in_regions(cell))
                .partition(|&cell| in_lines(cell));
            if ins.len() <= MAX_LEFTOVERS {
                self.imply(&ins, &outs);
                self.imply(&outs, &ins);
            }
        }
    }

    /// Requires each digit in `cells` to be in one of `others` too.
    fn imply(&mut self, cells: &[usize], others: &[usize]) {
        let givens = self.puzzle.givens;
        for digit in
            (1..=self.puzzle.size() as u8).filter(|&digit| others.iter().all(|&other| givens[other] != digit))
        {
            let places: Vec<_> = others.iter().filter_map(|&other| self.literal(other, digit)).collect();
            for &cell in cells {
                let own = self.literal(cell, digit);
                if own.is_some() || givens[cell] == digit {
                    self.add(places.iter().copied().chain(own.map(|own| !own)));
                }
            }
        }
    }

    fn model(&self) -> Vec<u8> {
        let chosen = |cell| {
            let holds = |literal| self.solver.value_lit(literal) == lbool::TRUE;
            (1..=self.puzzle.size() as u8).find(|&digit| self.literal(cell, digit).is_some_and(holds))
        };
        let givens = self.puzzle.givens.iter().enumerate();
        givens.map(|(cell, &given)| chosen(cell).unwrap_or(given)).collect()
    }

    fn forbid(&mut self, grid: &[u8]) {
        let chosen = grid.iter().enumerate().filter_map(|(cell, &digit)| self.literal(cell, digit));
        self.add(chosen.map(|literal| !literal).collect::<Vec<_>>());
    }
}
