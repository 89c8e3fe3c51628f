//! `solve --explain`: the rating's steps, for a player to follow.

use std::time::Duration;

use crate::audit::Technique;
use crate::audit::rating::{self, Action, Step};
use crate::grid::cell_name;
use crate::job::{Outcome, Verdict};
use crate::solve::{Budget, Unpaced};

/// A line for each step, and a last one that sums up.
pub fn steps(outcome: &Outcome, per_puzzle: Option<Duration>) -> Vec<String> {
    let single = outcome.single.as_ref().filter(|single| single.verdict == Verdict::Unique);
    let Some((puzzle, alphabet)) = single.and_then(|single| Some((single.puzzle()?, single.alphabet))) else {
        return vec!["There are no steps to show: that takes one puzzle with exactly one solution.".into()];
    };
    let Some(explanation) =
        rating::explain(puzzle, Budget { clock: &Unpaced::default(), per_puzzle }, alphabet)
    else {
        return vec![
            "The time ran out before the steps were found. Raise RUNTIME, or set it to none.".into(),
        ];
    };
    let deed = |action: &Action| match *action {
        Action::Place { cell, digit } => {
            format!("{} = {}", cell_name(cell, puzzle.size()), alphabet.spell(digit))
        }
        Action::Remove { cell, digit } => {
            format!("{} is not {}", cell_name(cell, puzzle.size()), alphabet.spell(digit))
        }
    };
    let line = |(number, (technique, step)): (usize, &(Technique, Step))| {
        let deeds: Vec<_> = step.actions.iter().map(deed).collect();
        format!("{number}. {} ({}). {}", deeds.join(", "), technique.name().replace('_', " "), step.reason)
    };
    let rating = explanation.rating;
    let summary = match rating.technique {
        Technique::Beyond => format!(
            "From here the puzzle needs more than these techniques, such as trial and error. Rating: {}.",
            rating.difficulty
        ),
        technique => format!(
            "Solved. Rating: {}; hardest technique: {}.",
            rating.difficulty,
            technique.name().replace('_', " ")
        ),
    };
    (1..).zip(&explanation.steps).map(line).chain([summary]).collect()
}

pub fn to_text(lines: &[String]) -> String {
    let lines: String = lines.iter().map(|line| format!("  {line}\n")).collect();
    format!(
        "Steps (r4c7 is row 4, column 7; boxes are lettered in reading order, or as in the map):\n\n{lines}\n"
    )
}
