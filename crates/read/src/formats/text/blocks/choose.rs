//! Chooses among the placings of grids that have a blank row or column at an edge.
//!
//! A grid that is placed wrongly has its boxes in the wrong place. That shows as clashes, and nearly always
//! costs it its one solution.

use std::cell::OnceCell;
use std::cmp::Reverse;

use sudokud_core::Solver;
use sudokud_core::grid::{self, Layout, PuzzleRef};
use sudokud_faults::ReadingDoubt;

use super::axis::{Occupancy, Placings, Search, TouchingRun, Window};
use super::cut::Cut;
use crate::grid::alphabet::Symbols;
use crate::note::{Note, WarningKind};

/// The rows, or the columns, among which grids are placed.
pub trait Axis {
    fn slot(&mut self, at: usize) -> Occupancy;

    /// The grids in some windows that follow each other.
    fn cut(&self, windows: &[Window]) -> Option<Cut>;
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Misfit {
    /// At most half of the grids are shown to have one solution.
    is_unproven: bool,
    clashes: usize,
}

struct Candidate {
    cut: Cut,
    /// Where its run starts. `None` for one window that stands apart.
    run_start: Option<usize>,
    /// Most grids have only one placing, and need not be solved.
    misfit: OnceCell<Misfit>,
}

/// The grids that have the first filled slot in them.
pub fn place(search: &Search, axis: &mut dyn Axis) -> Option<Cut> {
    let Placings { apart, touching } = search.placings(|at| axis.slot(at));
    let alone = |axis: &dyn Axis, window: Window| axis.cut(&[window]).map(|cut| Candidate::new(cut, None));
    let mut candidates: Vec<_> = apart.into_iter().filter_map(|window| alone(axis, window)).collect();
    // What sets a grid apart may be a blank row of the next one. So runs are tried too, unless it is proven.
    let to_beat = candidates.iter().filter(|_| !touching.is_empty()).map(Candidate::misfit).min();
    for window in touching.into_iter().filter(|_| to_beat.is_none_or(|misfit| misfit.is_unproven)) {
        let is_worse = |first: Candidate, other: Misfit| first.misfit().clashes > other.clashes + 1;
        if to_beat.is_some_and(|other| alone(axis, window).is_none_or(|first| is_worse(first, other))) {
            continue;
        }
        match search.run(window, |at| axis.slot(at)) {
            TouchingRun::Whole { windows, has_many_blanks } => {
                let at = if has_many_blanks { candidates.len() } else { 0 };
                candidates
                    .splice(at..at, axis.cut(&windows).map(|cut| Candidate::new(cut, Some(window.start))));
            }
            TouchingRun::Open if axis.cut(&[window]).is_some() => {
                return axis.cut(&[window]).map(|first| Cut { is_open: true, ..first });
            }
            TouchingRun::Open | TouchingRun::Broken => {}
        }
    }
    best(candidates)
}

/// The candidates come likeliest first.
fn best(mut candidates: Vec<Candidate>) -> Option<Cut> {
    let is_outdone = |at: usize| {
        let mut others = (0..candidates.len()).filter(|&other| other != at).map(|other| &candidates[other]);
        others.any(|other| other.outdoes(&candidates[at]))
    };
    let left: Vec<usize> = (0..candidates.len()).filter(|&at| !is_outdone(at)).collect();
    if left == [0] {
        return Some(candidates.swap_remove(0).cut);
    }
    // One clash may be a true fault, so it does not count against the likeliest placing.
    let &chosen = left.iter().min_by_key(|&&at| {
        let Misfit { is_unproven, clashes } = candidates[at].misfit();
        (is_unproven, clashes.saturating_sub(usize::from(at == left[0])))
    })?;
    let marks = |at: usize| candidates[at].cut.sound_grids().map(|grid| &grid.marks);
    let is_as_good = |at: usize| candidates[at].misfit() <= candidates[chosen].misfit();
    // A 4x4 grid that is placed wrongly has one solution too often for that to rule out a likelier placing.
    let is_tiny = candidates[chosen].cut.sound_grids().all(|grid| grid.size <= 4);
    let is_possible = |&at: &usize| {
        let other = &candidates[at];
        is_tiny
            && other.cut.filled_cells == candidates[chosen].cut.filled_cells
            && other.misfit().clashes == 0
    };
    let mut rivals = left.iter().copied().filter(|&at| is_as_good(at)).chain((0..chosen).filter(is_possible));
    let is_doubtful = rivals.any(|at| marks(at).zip(marks(chosen)).any(|(a, b)| a != b));
    let mut cut = candidates.swap_remove(chosen).cut;
    if let Some(Ok(grid)) = cut.grids.first_mut().map(|it| &mut it.content).filter(|_| is_doubtful) {
        grid.warn(
            WarningKind::AmbiguousFormat.at(Note::at_line(grid.place.line, ReadingDoubt::UnclearPlacing)),
        );
    }
    Some(cut)
}

impl Candidate {
    fn new(cut: Cut, run_start: Option<usize>) -> Self {
        Self { cut, run_start, misfit: OnceCell::new() }
    }

    /// Whether it leaves out less than another of its kind. A run has more cells than one grid even if it is
    /// wrong, and so has a longer run that starts elsewhere.
    fn outdoes(&self, other: &Self) -> bool {
        let rank = |it: &Self| (it.cut.flawed, it.misfit().is_unproven, Reverse(it.cut.filled_cells));
        self.run_start == other.run_start && rank(self) < rank(other)
    }

    fn misfit(&self) -> Misfit {
        *self.misfit.get_or_init(|| misfit_of(&self.cut))
    }
}

fn misfit_of(cut: &Cut) -> Misfit {
    let (mut unique, mut clashes) = (0, 0);
    for grid in cut.sound_grids() {
        let mut givens = Vec::new();
        Symbols::guess(grid, None).decode(grid, &mut givens);
        let puzzle = PuzzleRef { givens: &givens, layout: Layout::standard(grid.size) };
        unique += usize::from(has_one_solution(puzzle));
        clashes += grid::clashes(puzzle).len();
    }
    Misfit { is_unproven: 2 * unique <= cut.grids.len(), clashes }
}

/// Whether most of its grids are shown to have one solution.
pub fn is_proven(cut: &Cut) -> bool {
    !misfit_of(cut).is_unproven
}

/// A grid over 9x9 could take too long to solve, and no puzzle has fewer clues than one in five.
pub fn has_one_solution(puzzle: PuzzleRef) -> bool {
    let cells = puzzle.givens.len();
    cells <= 81 && puzzle.clues() * 5 >= cells && Solver::new().solve(&puzzle.into()).is_ok()
}
