//! The large drawings: a lone puzzle with its answer, and the solutions of a small collection.

use maud::{Markup, html};
use sudokud_core::grid::{self, Layout, PuzzleRef};
use sudokud_faults::Audience;

use super::drawing;
use super::editable::editable;
use super::parts::{LIST_BYTES, LimitedList, Tone, user_text};
use crate::outcome::{DrawnPuzzle, LonePuzzle, MAX_DRAWN, Outcome, Verdict};
use crate::report::phrases;
use crate::spell::{counted, grouped};

const BOOK_BYTES: usize = 4_000_000;

fn figure(caption: impl maud::Render, content: Markup) -> Markup {
    html! { figure { (content) figcaption { (caption) } } }
}

/// What is wrong comes first and the answer next, so that a phone shows both at once.
pub fn lone_puzzle(lone: &LonePuzzle, outcome: &Outcome, findings: &Markup) -> Markup {
    let marked: Vec<usize> =
        outcome.problems.iter().flat_map(|problem| problem.cells.iter().copied()).collect();
    let draw = |puzzle, solution: Option<&[u8]>| drawing::grid(puzzle, lone.alphabet, solution, &marked);
    let facts = phrases::facts(lone, Audience::Page);
    html! {
        div.lone {
            div.findings { (findings) }
            div.figures.(if outcome.passed { Tone::Warning } else { Tone::Error }) {
                @match (lone.puzzle(), &lone.solution, &lone.photo) {
                    (Some(puzzle), Some(solution), _) => {
                        @let caption = match lone.verdict {
                            Verdict::Unique => "The solution",
                            Verdict::Multiple => "One of several solutions",
                            _ => "A solution of the puzzle as it was read",
                        };
                        (figure(caption, draw(puzzle, Some(solution))))
                        }
                    (Some(puzzle), None, _) => (figure("The puzzle as read", draw(puzzle, None))),
                    (None, _, Some(photo)) => {
                        (figure("The best reading", drawing::grid(PuzzleRef { givens: &photo.reading, layout: &photo.layout }, photo.alphabet, None, &marked)))
                    }
                    (None, _, None) => {}
                }
                @if let Some(photo) = lone.photo.as_ref().filter(|photo| !photo.jpeg.is_empty()) {
                    (figure("The picture, straightened", drawing::picture(photo, &marked)))
                }
                @if let Some((puzzle, second)) = lone.puzzle().zip(lone.second_solution.as_ref()) {
                    (figure("Another solution", draw(puzzle, Some(second))))
                }
                @if let Some(mended) = first_mend(lone, outcome) { (mended) }
            }
            div.more {
                @if let Some(kinds) = lone.layout.as_ref().map(Layout::rule_kinds).filter(|kinds| !kinds.is_empty()) {
                    ul.card.rules { @for kind in kinds.iter() { li { b { (kind.name()) } ": " (kind.meaning()) } } }
                }
                @if !facts.is_empty() { ul.card.facts { @for fact in facts { li { (fact) } } } } }
        }
    }
}

fn first_mend(lone: &LonePuzzle, outcome: &Outcome) -> Option<Markup> {
    let problem = outcome.problems.iter().find(|problem| !problem.mends.is_empty())?;
    let (mend, caption) = (
        &problem.mends[0],
        if problem.is_first_mend_probable { "The likeliest mend" } else { "One possible mend" },
    );
    let givens = grid::from_line(&mend.givens).filter(|givens| givens.len() == lone.givens.len())?;
    let mended =
        drawing::grid(PuzzleRef { givens: &givens, ..lone.puzzle()? }, lone.alphabet, None, &mend.cells);
    Some(html! { figure.mend.good { (mended) figcaption { (caption) } } })
}

pub fn solutions(outcome: &Outcome) -> Markup {
    let solved = |DrawnPuzzle { file, page, line, id, puzzle: it }: &DrawnPuzzle| {
        let solution = it.solution.as_deref().filter(|_| it.verdict == Verdict::Unique)?;
        let mut place = match page {
            Some(page) => format!("puzzle {line}, page {page}"),
            None if it.photo.is_some() => format!("puzzle {line}"),
            None => format!("line {line}"),
        };
        if outcome.files.len() == 1 {
            place[..1].make_ascii_uppercase();
        }
        let caption = html! {
            @if outcome.files.len() > 1 { (user_text(&outcome.files[*file].input)) ", " }
            (place)
            @if !id.is_empty() { " (" (user_text(id)) ")" }
        };
        let puzzle = it.puzzle()?;
        Some(figure(
            caption,
            html! { (drawing::grid(puzzle, it.alphabet, Some(solution), &[])) (editable(puzzle, it.alphabet, None)) },
        ))
    };
    let is_book = outcome.few.len() > MAX_DRAWN;
    let figures = LimitedList::new(
        if is_book { BOOK_BYTES } else { LIST_BYTES },
        outcome.few.iter().filter_map(solved),
    );
    let (drawn, all) = (figures.len as u64, outcome.counts.unique);
    html! {
        @if drawn > 0 {
            h2 { "Solutions" }
            details.solutions open[!is_book] {
                summary { @if drawn < all { "The first " (grouped(drawn)) " of " } (counted(all, "grid")) }
                div.figures { (figures.markup) }
            }
        }
    }
}
