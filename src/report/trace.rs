//! The `DEBUG` trace in words.

use crate::grid::{self, Puzzle, Unit};
use crate::read::Alphabet;
use crate::solve::trace::{MAX_STEPS, Step, trace};

pub fn render(puzzle: Puzzle, alphabet: Alphabet) -> String {
    let size = puzzle.size();
    let at = |cell: usize| format!("({},{})", cell / size + 1, cell % size + 1);
    let name = |line: Unit| puzzle.layout.unit_name(line);
    let words = |step| match step {
        Step::Start { line, cell } => format!("Starting at {}, cell {}.", name(line), at(cell)),
        Step::Fill { line, cell, digit, candidates } => {
            let candidates: Vec<_> =
                grid::bits(candidates).map(|digit| alphabet.spell(digit as u8)).collect();
            format!(
                "Fill {} with {} in {}; candidates {}.",
                at(cell),
                alphabet.spell(digit),
                name(line),
                candidates.join(" ")
            )
        }
        Step::DeadEnd { cell } => format!("Dead end: nothing fits {}.", at(cell)),
        Step::Retreat { cell, digit } => {
            format!("Back up: take {} out of {}.", alphabet.spell(digit), at(cell))
        }
        Step::Solved => "The grid is full.".into(),
        Step::Exhausted => "Every candidate led to a dead end.".into(),
        Step::Capped => format!(
            "The trace stops at its cap of {} steps. The result below does not depend on it.",
            super::grouped(MAX_STEPS as u64)
        ),
    };
    let lines: String = trace(puzzle).into_iter().map(|step| format!("  {}\n", words(step))).collect();
    format!("Solving steps, with cells as (row,column):\n\n{lines}\n")
}
