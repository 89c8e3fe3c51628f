//! The headline of a report, and the plain names of verdicts and problems.

use sudokud_faults::Fix;

use crate::outcome::{ClaimFault, Outcome, ProblemKind, Verdict};
use crate::spell::{counted, grouped};

pub const IN_CATALOGUE: &str = "In the catalogue";

pub fn has_handwriting(outcome: &Outcome) -> bool {
    outcome.problems.iter().any(|problem| problem.has_fix(Fix::CheckHandwriting))
}

/// What a reader should learn first, such as `Givens clash`.
pub fn title(outcome: &Outcome) -> String {
    let counts = outcome.counts;
    match (&outcome.lone, counts.faulty()) {
        _ if outcome.files.is_empty() => "No puzzles were found".into(),
        _ if outcome.baseline.is_some() && outcome.passed => "Nothing is newly broken".into(),
        _ if outcome.baseline.is_some() => "There is news since the last check".into(),
        (Some(_), _) if counts.wrong_solution > 0 && counts.unique > 0 => {
            kind_words(ProblemKind::WrongSolution)
        }
        _ if outcome.files.iter().any(|file| file.differs) => "It is not what was expected".into(),
        (Some(_), _) if counts.claims.has_error() => kind_words(ProblemKind::Claim(ClaimFault::WrongGrade)),
        (Some(_), 0) if counts.in_catalogue > 0 => IN_CATALOGUE.into(),
        (Some(_), 0) if counts.no_blanks > 0 => "A complete grid".into(),
        (Some(lone), _) if lone.verdict == Verdict::Invalid && !outcome.files[0].rules.is_empty() => {
            "A rule is broken".into()
        }
        (Some(lone), _) if lone.verdict == Verdict::Unique && has_handwriting(outcome) => {
            "The printed puzzle has one solution".into()
        }
        (Some(lone), _) if lone.verdict == Verdict::Malformed => "Not read as a puzzle".into(),
        (Some(lone), _) => verdict_words(lone.verdict).into(),
        _ if outcome.files.iter().any(|file| file.unprocessed) => "Not everything could be read".into(),
        _ if counts.puzzles == 0 => "No puzzles were found".into(),
        (None, 0) if counts.in_catalogue > 0 => format!(
            "{} of {} in the catalogue",
            grouped(counts.in_catalogue),
            counted(counts.puzzles, "puzzle")
        ),
        (None, 0) if counts.no_blanks > 0 => format!(
            "{} among {}",
            counted(counts.no_blanks, "complete grid"),
            counted(counts.puzzles, "puzzle")
        ),
        (None, 0) => format!("All {} have one solution", counted(counts.puzzles, "puzzle")),
        (None, 1) => format!("1 of {} needs attention", counted(counts.puzzles, "puzzle")),
        (None, faulty) => {
            format!("{} of {} need attention", grouped(faulty), counted(counts.puzzles, "puzzle"))
        }
    }
}

pub fn verdict_words(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Unique => "One solution",
        Verdict::Multiple => "Several solutions",
        Verdict::Unsolvable => "No solution",
        Verdict::Invalid => "Givens clash",
        Verdict::Malformed => "Not read",
        Verdict::Timeout => "Out of time",
        Verdict::Unverified => "Not verified",
        Verdict::Valid => "No givens clash",
    }
}

/// The one name for each kind of problem.
pub fn kind_words(kind: ProblemKind) -> String {
    match kind {
        ProblemKind::Verdict(verdict) => verdict_words(verdict).into(),
        ProblemKind::WrongSolution => "Wrong solution stated".into(),
        ProblemKind::NoBlanks => "Complete grid".into(),
        other => other.name()[..1].to_uppercase() + &other.name()[1..].replace('_', " "),
    }
}
