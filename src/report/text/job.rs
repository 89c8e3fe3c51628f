//! The text reports of one file: what `solve` and the daemon write, and what `validate` prints.

use super::collection::{collection, input_line};
use super::palette::Palette;
use super::{lone, problems};
use crate::outcome::{Outcome, Severity};
use crate::report::{steps, titles, trace};

/// The report of one file, whether it holds one puzzle or many.
pub fn job(outcome: &Outcome, palette: Palette) -> String {
    if outcome.is_collection() {
        return steps::text(outcome) + &collection(outcome, palette);
    }
    let fails_for_warnings =
        !outcome.passed && outcome.problems.iter().all(|problem| problem.severity == Severity::Warning);
    let mut out = String::new();
    if !outcome.passed {
        let reason =
            if fails_for_warnings && outcome.counts.multiple == 0 { ", but it has warnings" } else { "" };
        out += &format!("{} {}{reason}.\n\n", palette.error("FAILED:"), titles::title(outcome));
    }
    if let Some(puzzle) = &outcome.lone {
        out += &trace::text(puzzle);
        out += &lone::solution(puzzle, outcome, palette);
        out += &lone::solution_list(puzzle);
        out += &lone::candidates(puzzle);
    }
    out += &problems::in_full(outcome, palette);
    if let Some(photo) = outcome.lone.as_ref().and_then(|puzzle| puzzle.photo.as_ref()) {
        out += &lone::photo_reading(photo);
    }
    if fails_for_warnings {
        out +=
            &format!("{} Warnings fail in strict mode. Please fix and rerun.\n\n", palette.error("ERROR:"));
    }
    out + &steps::text(outcome) + &problems::notes(outcome) + &inputs(outcome)
}

/// `true` or `false` for whether the board is valid, and then the reasons.
pub fn validation(outcome: &Outcome, palette: Palette) -> String {
    let mut out = format!("{}\n", outcome.passed);
    if outcome.passed {
        out += "No filled cells clash. That does not prove that a solution exists: `sudokud check` does.\n\n";
    }
    out += &if outcome.is_collection() {
        problems::list(outcome, palette)
    } else {
        problems::in_full(outcome, palette)
    };
    out + &inputs(outcome)
}

fn inputs(outcome: &Outcome) -> String {
    outcome.files.iter().map(input_line).collect()
}
