//! `score` and `canonical`, in which no row depends on another. They use only the public library.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;
use pyo3::prelude::*;
use sudokud::embedded::{CallOptions, CallSettings};
use sudokud_core::{Clock, Grid, Puzzle, SolveError, Solver, WallClock};

use crate::grids::{GridRow, Grids};
use crate::spelling;

/// A thread takes so many rows at a time. That fills the solver's lanes.
const ROWS_AT_ONCE: usize = 4096;
const WATCH_INTERVAL: Duration = Duration::from_millis(100);
/// A wrong answer to a puzzle with several solutions is compared with the nearest of so many.
const MOST_SOLUTIONS: usize = 1000;

#[derive(Default)]
struct StopSwitch(AtomicBool);

impl Clock for StopSwitch {
    fn tick(&self) -> Option<Duration> {
        WallClock::default().tick().filter(|_| !self.0.load(Relaxed))
    }
}

/// The puzzles of a call, with the regions and the rules of its options.
struct PuzzleRows<'a> {
    grids: &'a Grids,
    settings: CallSettings,
    /// By the number of cells. A size that the options do not fit has none.
    blanks: BTreeMap<usize, Puzzle>,
}

impl<'a> PuzzleRows<'a> {
    /// Options that fit no row at all are an error, and not a bad row.
    fn new(grids: &'a Grids, options: &CallOptions) -> Result<Self> {
        let cell_count =
            |row| if let GridRow::Cells(cells) = grids.get(row) { Some(cells.len()) } else { None };
        let mut cell_counts = BTreeSet::new();
        cell_counts.extend((0..grids.row_count()).filter_map(cell_count));
        let (settings, mut blanks, mut error) = (options.settings()?, BTreeMap::new(), None);
        for cells in cell_counts {
            match options.blank_puzzle(cells.isqrt()) {
                Ok(blank) => drop(blanks.insert(cells, blank)),
                Err(misfit) => error = Some(misfit),
            }
        }
        error.filter(|_| blanks.is_empty()).map_or(Ok(Self { grids, settings, blanks }), Err)
    }

    fn get(&self, row: usize) -> Option<Puzzle> {
        let GridRow::Cells(cells) = self.grids.get(row) else { return None };
        self.blanks.get(&cells.len())?.with_givens(cells).ok()
    }

    /// Joins what `work` gives for each range of rows, in order. If it is stopped, that is not all.
    fn in_parallel<T: Send>(
        &self,
        work: impl Fn(Range<usize>, &StopSwitch) -> Vec<T> + Sync,
        may_go_on: &mut dyn FnMut() -> bool,
    ) -> impl Iterator<Item = T> {
        let (rows, next, stop) = (self.grids.row_count(), AtomicUsize::new(0), StopSwitch::default());
        let at_once = rows.div_ceil(self.settings.workers).clamp(1, ROWS_AT_ONCE);
        let (sender, parts) = mpsc::channel();
        let mut done = BTreeMap::new();
        std::thread::scope(|scope| {
            for sender in vec![sender; self.settings.workers] {
                let (work, next, stop) = (&work, &next, &stop);
                scope.spawn(move || {
                    let starts = std::iter::repeat_with(|| next.fetch_add(at_once, Relaxed));
                    for start in starts.take_while(|&start| start < rows && stop.tick().is_some()) {
                        _ = sender
                            .send(BTreeMap::from([(start, work(start..rows.min(start + at_once), stop))]));
                    }
                });
            }
            let mut watched = Instant::now();
            loop {
                match parts.recv_timeout(WATCH_INTERVAL) {
                    Err(RecvTimeoutError::Disconnected) => break,
                    part => done.extend(part.unwrap_or_default()),
                }
                if watched.elapsed() >= WATCH_INTERVAL {
                    stop.0.fetch_or(!may_go_on(), Relaxed);
                    watched = Instant::now();
                }
            }
        });
        done.into_values().flatten()
    }
}

/// Each form is spelled as in the results file. `None` for a row that is no puzzle.
pub fn canonical(
    grids: &Grids,
    options: &CallOptions,
    may_go_on: &mut dyn FnMut() -> bool,
) -> Result<Vec<Option<String>>> {
    let (puzzles, classic_map) = (PuzzleRows::new(grids, options)?, Puzzle::empty(9)?.box_map());
    let form_of = |row: usize| {
        let form = puzzles.get(row)?.canonical();
        Some(match form.box_map() {
            map if map == classic_map && form.rules().is_empty() => form.givens().to_string(),
            None => form.givens().to_string(),
            Some(map) => format!("{} {map}", form.givens()),
        })
    };
    let forms = |rows: Range<usize>, stop: &StopSwitch| {
        rows.take_while(|_| !stop.0.load(Relaxed)).map(form_of).collect()
    };
    Ok(puzzles.in_parallel(forms, may_go_on).collect())
}

#[derive(Clone, Copy, Default)]
struct RowScore {
    valid: bool,
    keeps_givens: bool,
    blanks_right: Option<usize>,
    blanks: Option<usize>,
}

#[derive(Default, IntoPyObject)]
pub struct Scores {
    correct: Vec<bool>,
    valid: Vec<bool>,
    keeps_givens: Vec<bool>,
    blanks_right: Vec<Option<usize>>,
    blanks: Vec<Option<usize>>,
}

pub fn score(
    grids: &Grids,
    predictions: &Grids,
    options: &CallOptions,
    may_go_on: &mut dyn FnMut() -> bool,
) -> Result<Scores> {
    let puzzles = PuzzleRows::new(grids, options)?;
    let score_rows = |rows: Range<usize>, stop: &StopSwitch| {
        let solver = Solver::with_clock(stop)
            .with_time_per_puzzle(puzzles.settings.time_per_puzzle.unwrap_or(Duration::MAX));
        let read: Vec<_> = rows.clone().map(|row| puzzles.get(row)).collect();
        let mut solved = solver.solve_many(&read.iter().flatten().cloned().collect::<Vec<_>>()).into_iter();
        let score_row = |(row, puzzle): (usize, &Option<Puzzle>)| {
            let puzzle = puzzle.as_ref()?;
            let blank = &puzzles.blanks[&puzzle.givens().as_slice().len()];
            Some(score_one(puzzle, blank, predictions.get(row), solved.next()?, &solver))
        };
        rows.zip(&read).map(score_row).map(Option::unwrap_or_default).collect()
    };
    let mut scores = Scores::default();
    for score in puzzles.in_parallel::<RowScore>(score_rows, may_go_on) {
        scores.correct.push(score.valid && score.keeps_givens);
        scores.valid.push(score.valid);
        scores.keeps_givens.push(score.keeps_givens);
        scores.blanks_right.push(score.blanks_right);
        scores.blanks.push(score.blanks);
    }
    Ok(scores)
}

fn score_one(
    puzzle: &Puzzle,
    blank: &Puzzle,
    prediction: GridRow,
    solved: Result<Grid, SolveError>,
    solver: &Solver<impl Clock>,
) -> RowScore {
    let givens = puzzle.givens().as_slice();
    let answer = match prediction {
        GridRow::Cells(cells) => Grid::from_digits(cells).ok().filter(|grid| grid.width() == puzzle.size()),
        GridRow::Unreadable(row) => spelling::part_of_grid(&row.text, puzzle.size()),
        GridRow::Missing => None,
    };
    let answer = answer.as_ref().unwrap_or(blank.givens());
    let valid = blank.is_solved_by(answer);
    let keeps_givens = givens.iter().zip(answer.digits()).all(|(&given, digit)| given == 0 || given == digit);
    let right_in = |solution: &Grid| {
        let cells = givens.iter().zip(solution.digits()).zip(answer.digits());
        cells.filter(|&((&given, right), digit)| given == 0 && digit != 0 && digit == right).count()
    };
    let blanks_right = match solved {
        _ if valid && keeps_givens => Some(right_in(answer)),
        Ok(solution) => Some(right_in(&solution)),
        Err(SolveError::Multiple { .. }) => {
            solver.solutions(puzzle, MOST_SOLUTIONS).ok().and_then(|all| all.iter().map(right_in).max())
        }
        Err(_) => None,
    };
    RowScore { valid, keeps_givens, blanks_right, blanks: Some(puzzle.blanks()) }
}
