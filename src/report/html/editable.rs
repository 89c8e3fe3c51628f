//! The element from which the web page takes a grid, to edit it and to offer its mends.

use maud::{Markup, html};
use sudokud_core::grid::{Alphabet, PuzzleRef, to_line};

use crate::outcome::{Problem, ProblemKind, Verdict};

/// As many as the advice names.
const MAX_OFFERED_MENDS: usize = 7;

/// It shows nothing.
pub fn editable(puzzle: PuzzleRef, alphabet: Alphabet, problem: Option<&Problem>) -> Markup {
    let mends = problem.iter().flat_map(|it| &it.mends).take(MAX_OFFERED_MENDS);
    let mends: Vec<_> = mends.map(|mend| mend.givens.as_str()).collect();
    let picture = problem.and_then(|it| it.picture.as_ref());
    let answer = picture.filter(|it| it.is_answer && it.seen.reading.len() == puzzle.givens.len());
    let doubts =
        picture.filter(|_| problem.is_some_and(|it| it.kind != ProblemKind::Verdict(Verdict::Multiple)));
    html! {
        span hidden data-givens=(to_line(puzzle.givens))
            data-regions=[(!puzzle.layout.is_standard()).then(|| puzzle.layout.to_letters())]
            data-rules=[puzzle.layout.rules().map(ToString::to_string)]
            data-last-symbol=(alphabet.spell(puzzle.size() as u8))
            data-answer=[answer.map(|it| to_line(&it.seen.reading))]
            data-doubtful=[doubts.map(|it| format!("{:?}", it.cells))]
            data-walls[problem.is_some_and(|it| !it.walls.is_empty())]
            data-mends=[(!mends.is_empty()).then(|| mends.join(" "))]
            data-probable[problem.is_some_and(|it| it.is_first_mend_probable)]
            data-unverified[problem.is_some_and(|it| it.has_fix(sudokud_faults::Fix::AcceptUnverified))] {}
    }
}
