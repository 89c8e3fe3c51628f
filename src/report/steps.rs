//! Words the steps of `solve --explain`, for a player to follow.

use sudokud_core::grid::{Alphabet, Layout, cell_name};
use sudokud_core::{Action, Explanation, Rating, SolvingStep};
use sudokud_faults::Audience;

use super::phrases;
use crate::outcome::{LonePuzzle, Outcome, Steps, messages};

/// A line for each step, and a last one that sums up. `None` if the steps were not asked for.
pub fn lines(outcome: &Outcome, audience: Audience) -> Option<Vec<String>> {
    Some(match (outcome.steps.as_ref()?, &outcome.lone) {
        (Steps::Found(explanation), Some(LonePuzzle { layout: Some(layout), alphabet, .. })) => {
            explained(explanation, layout, *alphabet)
        }
        (Steps::HasOtherRules, _) => {
            vec!["There are no steps to show, and no rating: the techniques do not know all the rules of this puzzle.".into()]
        }
        (Steps::OutOfTime, _) => {
            vec![messages::out_of_time("The time ran out before the steps were found.").words(audience)]
        }
        _ => vec!["There are no steps to show: that takes one puzzle with exactly one solution.".into()],
    })
}

/// What a step does, its technique, and its reason.
pub fn step_words(step: &SolvingStep, layout: &Layout, alphabet: Alphabet) -> String {
    let describe = |action: &Action| match *action {
        Action::Place { cell, digit } => {
            format!("{} = {}", cell_name(cell, layout.size()), alphabet.spell(digit))
        }
        Action::Remove { cell, digit } => {
            format!("{} is not {}", cell_name(cell, layout.size()), alphabet.spell(digit))
        }
    };
    // A cage's sum may rule out most digits of a cell at once.
    let is_same_cell = |one: &Action, next: &Action| match (one, next) {
        (Action::Remove { cell, .. }, Action::Remove { cell: other, .. }) => {
            cell == other && layout.rules().is_some()
        }
        _ => false,
    };
    let or_digit = |&(Action::Remove { digit, .. } | Action::Place { digit, .. }): &Action| {
        format!(" or {}", alphabet.spell(digit))
    };
    let in_one_cell =
        |actions: &[Action]| describe(&actions[0]) + &actions[1..].iter().map(or_digit).collect::<String>();
    let actions: Vec<_> = step.actions.chunk_by(is_same_cell).map(in_one_cell).collect();
    format!("{} ({}). {}", actions.join(", "), phrases::technique(step.technique), step.reason)
}

fn explained(explanation: &Explanation, layout: &Layout, alphabet: Alphabet) -> Vec<String> {
    let numbered = |(number, step)| format!("{number}. {}", step_words(step, layout, alphabet));
    let mut lines: Vec<_> = (1usize..).zip(&explanation.steps).map(numbered).collect();
    let Rating { difficulty, technique } = explanation.rating;
    lines.push(match technique {
        _ if !explanation.is_complete => format!(
            "From here the puzzle needs more than these techniques, such as trial and error. Rating: {difficulty}."
        ),
        _ => format!("Solved. Rating: {difficulty}; hardest technique: {}.", phrases::technique(technique)),
    });
    lines
}

pub fn text(outcome: &Outcome) -> String {
    let Some(lines) = lines(outcome, Audience::Shell) else { return String::new() };
    let lines: String = lines.iter().map(|line| format!("  {line}\n")).collect();
    format!(
        "Steps (r4c7 is row 4, column 7; boxes are lettered in reading order, or as in the map):\n\n{lines}\n"
    )
}
