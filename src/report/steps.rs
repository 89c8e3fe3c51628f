//! Words the steps of `solve --explain`, for a player to follow.

use sudokud_core::grid::cell_name;
use sudokud_core::{Action, Explanation, Rating};
use sudokud_faults::Audience;

use super::phrases;
use crate::outcome::{LonePuzzle, Outcome, Steps, messages};

/// A line for each step, and a last one that sums up. `None` if the steps were not asked for.
pub fn lines(outcome: &Outcome, audience: Audience) -> Option<Vec<String>> {
    Some(match (outcome.steps.as_ref()?, &outcome.lone) {
        (Steps::Found(explanation), Some(lone)) => explained(explanation, lone),
        (Steps::HasOtherRules, _) => {
            vec!["There are no steps to show, and no rating: the techniques do not know all the rules of this puzzle.".into()]
        }
        (Steps::OutOfTime, _) => {
            vec![messages::out_of_time("The time ran out before the steps were found.").words(audience)]
        }
        _ => vec!["There are no steps to show: that takes one puzzle with exactly one solution.".into()],
    })
}

fn explained(explanation: &Explanation, lone: &LonePuzzle) -> Vec<String> {
    let size = lone.givens.len().isqrt();
    let describe = |action: &Action| match *action {
        Action::Place { cell, digit } => {
            format!("{} = {}", cell_name(cell, size), lone.alphabet.spell(digit))
        }
        Action::Remove { cell, digit } => {
            format!("{} is not {}", cell_name(cell, size), lone.alphabet.spell(digit))
        }
    };
    let mut lines = Vec::new();
    for (number, step) in (1..).zip(&explanation.steps) {
        // A cage's sum may rule out most digits of a cell at once.
        let has_rules = lone.layout.as_ref().is_some_and(|layout| layout.rules().is_some());
        let is_same_cell = |one: &Action, next: &Action| matches!((one, next), (Action::Remove { cell, .. }, Action::Remove { cell: other, .. }) if has_rules && cell == other);
        let in_one_cell = |actions: &[Action]| {
            let or_digit = |&(Action::Remove { digit, .. } | Action::Place { digit, .. }): &Action| {
                format!(" or {}", lone.alphabet.spell(digit))
            };
            describe(&actions[0]) + &actions[1..].iter().map(or_digit).collect::<String>()
        };
        let actions: Vec<_> = step.actions.chunk_by(is_same_cell).map(in_one_cell).collect();
        lines.push(format!(
            "{number}. {} ({}). {}",
            actions.join(", "),
            phrases::technique(step.technique),
            step.reason
        ));
    }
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
