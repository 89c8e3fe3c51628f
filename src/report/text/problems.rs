//! Problems as text: in full for a lone puzzle, and one line each for a collection.

use sudokud_core::grid::Alphabet;
use sudokud_faults::{Fix, Message, Sentence};

use super::lone;
use super::palette::Palette;
use crate::outcome::{MAX_PROBLEMS, Outcome, Problem, Severity};
use crate::spell::{grouped, printable};

pub fn in_full(outcome: &Outcome, palette: Palette) -> String {
    let alphabet = outcome.lone.as_ref().map_or(Alphabet::PLAIN, |puzzle| puzzle.alphabet);
    let describe = |problem: &Problem| {
        let drawing =
            problem.grid.as_ref().and_then(|grid| lone::clashing_box(grid, alphabet)).unwrap_or_default();
        let label = if problem.severity == Severity::Error { "ERROR:" } else { "WARNING:" };
        // Scripts match the whole line that ends in "rerun.", so any further advice goes on the next line.
        let lines = problem.message.sentences.split_inclusive(|it| *it == Sentence::Fix(Fix::FixAndRerun));
        let lines = lines.map(|line| printable(&Message { sentences: line.into() }.to_string()).into_owned());
        let message = lines.collect::<Vec<_>>().join("\n  ");
        format!(
            "{drawing}{} {message}\n  --> {} [{}]\n{}{}\n",
            palette.by_severity(problem.severity, label),
            printable(&problem.place.to_string()),
            problem.kind.name(),
            excerpt(problem),
            advice(problem)
        )
    };
    outcome.problems.iter().map(describe).collect()
}

pub fn list(outcome: &Outcome, palette: Palette) -> String {
    let describe = |problem: &Problem| {
        let id = if problem.place.id.is_empty() {
            String::new()
        } else {
            format!("[{}] ", printable(&problem.place.id))
        };
        let kind = palette.by_severity(problem.severity, problem.kind.name());
        format!(
            "{}: {kind}: {id}{}\n{}{}",
            printable(&problem.place.to_string()),
            printable(&problem.message.to_string()),
            excerpt(problem),
            advice(problem)
        )
    };
    let mut out: String = outcome.problems.iter().map(describe).collect();
    if outcome.problems_cut {
        out += &format!(
            "Only {} problems are listed, with errors and news kept first. The counts and the results CSV are complete.\n",
            grouped(MAX_PROBLEMS as u64)
        );
    }
    if out.is_empty() { out } else { out + "\n" }
}

fn excerpt(problem: &Problem) -> String {
    let Some(excerpt) = &problem.excerpt else { return String::new() };
    let caret = excerpt.caret.map(|before| format!("   | {}^\n", " ".repeat(before)));
    format!("   | {}\n{}", printable(&excerpt.text), caret.unwrap_or_default())
}

fn advice(problem: &Problem) -> String {
    problem.advice.iter().map(|sentence| format!("  {}\n", printable(sentence))).collect()
}

pub fn notes(outcome: &Outcome) -> String {
    outcome.notes.iter().map(|note| format!("Note: {}\n", printable(note))).collect()
}
