//! Words the `DEBUG` trace.

use sudokud_core::grid::{self, Unit};
use sudokud_core::solve::trace::{MAX_STEPS, TraceStep};

use crate::outcome::LonePuzzle;
use crate::spell::grouped;

/// It is empty if no trace was made.
pub fn text(lone: &LonePuzzle) -> String {
    let (Some(steps), Some(puzzle)) = (&lone.trace, lone.puzzle()) else { return String::new() };
    let alphabet = lone.alphabet;
    let size = puzzle.size();
    let at = |cell: usize| format!("({},{})", cell / size + 1, cell % size + 1);
    let name = |line: Unit| puzzle.layout.unit_name(line);
    let words = |step| match step {
        TraceStep::Start { line, cell } => format!("Starting at {}, cell {}.", name(line), at(cell)),
        TraceStep::Fill { line, cell, digit, candidates } => {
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
        TraceStep::DeadEnd { cell } => format!("Dead end: nothing fits {}.", at(cell)),
        TraceStep::BackUp { cell, digit } => {
            format!("Back up: take {} out of {}.", alphabet.spell(digit), at(cell))
        }
        TraceStep::Solved => "The grid is full.".into(),
        TraceStep::Exhausted => "Every candidate led to a dead end.".into(),
        TraceStep::Capped => format!(
            "The trace stops at its cap of {} steps. The result below does not depend on it.",
            grouped(MAX_STEPS as u64)
        ),
    };
    let lines: String = steps.iter().map(|&step| format!("  {}\n", words(step))).collect();
    format!("Solving steps, with cells as (row,column):\n\n{lines}\n")
}
