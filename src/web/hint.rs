//! `POST /api/hint`: which of a player's digits are wrong or, if none is, the steps that lead to one more.
//!
//! The rest of the solution is never sent.

use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Serialize;
use sudokud_core::grid::{PuzzleRef, breaches, cell_name, differing_cells};
use sudokud_core::solve::Budget;
use sudokud_core::{Action, SolveError, Solver, SolvingStep, rating};

use super::edited_grid::EditedGrid;
use super::reply::{self, ApiError};
use super::state::{WebState, blocking};
use crate::outcome::messages;
use crate::report::steps::step_words;

/// For the solution, and as much again for the steps.
const SEARCH_TIME: Duration = Duration::from_secs(2);

#[derive(Debug, Serialize)]
struct Hint {
    wrong: Vec<usize>,
    /// The last places a digit, and the others rule some out. There are none if a digit is wrong, or the grid is full.
    steps: Vec<HintStep>,
}

#[derive(Debug, Serialize)]
struct HintStep {
    words: String,
    placed: Vec<CellDigit>,
    removed: Vec<CellDigit>,
}

#[derive(Debug, Serialize)]
struct CellDigit {
    cell: usize,
    digit: u8,
}

impl HintStep {
    fn new(words: String, actions: &[Action]) -> Self {
        let mut step = Self { words, placed: Vec::new(), removed: Vec::new() };
        for action in actions {
            match *action {
                Action::Place { cell, digit } => step.placed.push(CellDigit { cell, digit }),
                Action::Remove { cell, digit } => step.removed.push(CellDigit { cell, digit }),
            }
        }
        step
    }
}

pub async fn give(State(web): State<WebState>, body: Body) -> Result<Response, ApiError> {
    let edited = EditedGrid::of(body).await?;
    let turn = web.rating_turn.acquire_owned().await;
    blocking(move || {
        let _turn = turn;
        Ok(reply::json(StatusCode::OK, &hint_for(&edited)?))
    })
    .await
}

fn hint_for(edited: &EditedGrid) -> Result<Hint, ApiError> {
    let solver = Solver::new().with_time_per_puzzle(SEARCH_TIME);
    let solution = solver
        .solve(&edited.puzzle().into())
        .map_err(|error| ApiError::unusable(why_not(&error, edited.puzzle())))?;
    let (solution, filled) = (solution.as_slice(), edited.filled());
    let wrong = differing_cells(&filled, solution);
    let blank = (0..filled.len()).find(|&cell| filled[cell] != solution[cell]);
    let Some(cell) = blank.filter(|_| wrong.is_empty()) else { return Ok(Hint { wrong, steps: Vec::new() }) };

    let so_far = PuzzleRef { givens: &filled, layout: &edited.layout };
    let budget = Budget { per_puzzle: Some(SEARCH_TIME), ..Budget::UNLIMITED };
    let known =
        rating::can_rate(edited.layout.rule_kinds()).then(|| rating::hint(so_far, budget, edited.alphabet));
    let worded =
        |step: &SolvingStep| HintStep::new(step_words(step, &edited.layout, edited.alphabet), &step.actions);
    let steps = match known.flatten() {
        Some(steps) => steps.iter().map(worded).collect(),
        None => {
            let (name, digit) = (cell_name(cell, edited.layout.size()), solution[cell]);
            let words = format!(
                "{name} = {}. This comes from the solution: no step to it was found.",
                edited.alphabet.spell(digit)
            );
            vec![HintStep::new(words, &[Action::Place { cell, digit }])]
        }
    };
    Ok(Hint { wrong, steps })
}

fn why_not(error: &SolveError, puzzle: PuzzleRef) -> String {
    let fault = match error {
        SolveError::Multiple { .. } => {
            return "The puzzle has several solutions. Check that none of its clues is missing.".into();
        }
        SolveError::TimedOut => return "This puzzle takes too long for a hint. Solve has more time.".into(),
        SolveError::Invalid(clash) => format!("The givens clash: {clash}."),
        _ if let Some(breach) = breaches(puzzle).first() => messages::breach(breach, puzzle.layout),
        _ => "The puzzle has no solution. Solve looks for the clue at fault.".into(),
    };
    if puzzle.clues() == 0 { fault } else { fault + " Digits of your own belong under My digits." }
}

#[cfg(test)]
mod tests {
    use sudokud_core::grid::{Alphabet, Layout, from_line};

    use super::*;

    fn edited(givens: &str, rules: &str) -> EditedGrid {
        let givens = from_line(givens).unwrap();
        let layout = Layout::standard(givens.len().isqrt()).with_rule_text(rules).unwrap();
        EditedGrid { entries: vec![0; givens.len()], givens, layout, alphabet: Alphabet::PLAIN }
    }

    #[test]
    fn hints_fill_any_grid_one_right_digit_at_a_time() {
        let classic = include_str!("../../inbox/classic.txt").replace('\n', "").replace('-', ".");
        let beyond_chains =
            "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
        let unrated = edited("....3..2.1.34..1", "thermometer:r1c1r1c2r1c3r1c4");
        for mut grid in [edited(&classic, ""), edited(beyond_chains, ""), unrated] {
            for _ in 0..grid.givens.len() - grid.puzzle().clues() {
                let Hint { wrong, steps } = hint_for(&grid).unwrap();
                let placed: Vec<_> = steps.iter().flat_map(|step| &step.placed).collect();
                let [&CellDigit { cell, digit }] = placed[..] else { panic!("{wrong:?} {steps:?}") };
                grid.entries[cell] = digit;
            }
            assert!(sudokud_core::grid::is_solution(grid.puzzle(), &grid.filled()));
            assert!(hint_for(&grid).unwrap().steps.is_empty());
        }
    }

    #[test]
    fn only_a_wrong_entry_is_called_wrong() {
        let mut grid = edited("12.43..2.1.34..1", "");
        (grid.entries[2], grid.entries[5]) = (3, 1);
        let Hint { wrong, steps } = hint_for(&grid).unwrap();
        assert_eq!((wrong, steps.len()), (vec![5], 0));
        assert!(hint_for(&edited("1...............", "")).unwrap_err().message.contains("several solutions"));
        let impossible = edited("................", "killer=9:r1c1r1c2");
        assert!(hint_for(&impossible).unwrap_err().message.contains("r1c1, r1c2 has the sum 9"));
    }
}
