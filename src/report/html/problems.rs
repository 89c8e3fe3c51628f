//! The page's section of problems. Failures come first, as cards with their grids. The rest are listed.

use maud::{Markup, html};
use sudokud_read::Excerpt;

use super::drawing;
use super::parts::{LIST_BYTES, LimitedList, Tone, badge, user_text, verdict_words};
use crate::outcome::{Outcome, Problem, ProblemKind, Severity};
use crate::spell::{counted, printable};

const MAX_CARDS: usize = 120;
const CARD_BYTES: usize = 700_000;
/// A longer list starts out folded.
const MAX_OPEN_LIST: usize = 12;

pub fn problems(outcome: &Outcome) -> Markup {
    if outcome.problems.is_empty() {
        return html! {};
    }
    // A lone puzzle is drawn above, and has a card for its warnings too.
    let is_lone = outcome.lone.is_some();
    let mut all: Vec<_> = outcome.problems.iter().collect();
    all.sort_by_key(|problem| problem.severity == Severity::Warning);
    let on_cards =
        all.iter().take_while(|problem| is_lone || problem.severity == Severity::Error).take(MAX_CARDS);
    let cards = LimitedList::new(CARD_BYTES, on_cards.map(|problem| card(problem, !is_lone)));
    let rest = LimitedList::new(LIST_BYTES, all[cards.len..].iter().map(|problem| list_item(problem)));
    html! {
        h2 { "Problems" }
        div.problems { (cards.markup) }
        @if rest.len > 0 {
            details.card open[rest.len <= MAX_OPEN_LIST] {
                summary { @if cards.len > 0 { "Also listed: " } (counted(rest.len as u64, "problem")) }
                ul.list { (rest.markup) }
            }
        }
        @if outcome.problems_cut || cards.len + rest.len < all.len() {
            p.quiet { "There are more problems than this page lists. The results CSV has them all." }
        }
    }
}

fn card(problem: &Problem, draws_grid: bool) -> Markup {
    html! {
        article.card.problem.(Tone::from(problem.severity)) {
            @if let Some(grid) = problem.grid.as_ref().filter(|_| draws_grid) {
                (drawing::grid(grid.puzzle(), None, &problem.cells))
            }
            div {
                (kind(problem.kind))
                h3 { (place(problem)) }
                p { (user_text(&problem.message)) }
                @if let Some(text) = &problem.excerpt { (excerpt(text)) }
            }
        }
    }
}

fn list_item(problem: &Problem) -> Markup {
    html! {
        li.(Tone::from(problem.severity)) {
            (kind(problem.kind)) " " b { (place(problem)) } " " (user_text(&problem.message))
        }
    }
}

fn kind(kind: ProblemKind) -> Markup {
    match kind {
        ProblemKind::Verdict(verdict) => badge(verdict_words(verdict)),
        other => badge(&(other.name()[..1].to_uppercase() + &other.name()[1..].replace('_', " "))),
    }
}

fn place(problem: &Problem) -> Markup {
    html! {
        (user_text(&problem.file))
        (user_text(&problem.part().to_string()))
        @if let Some(line) = problem.line { ", line " (line) }
        @if !problem.id.is_empty() { " (" (user_text(&problem.id)) ")" }
    }
}

fn excerpt(excerpt: &Excerpt) -> Markup {
    let part = |skip: usize, take: usize| {
        printable(&excerpt.text.chars().skip(skip).take(take).collect::<String>()).into_owned()
    };
    html! {
        pre {
            @match excerpt.caret {
                Some(at) => { (part(0, at)) mark { (part(at, 1)) } (part(at.saturating_add(1), usize::MAX)) }
                None => (printable(&excerpt.text)),
            }
        }
    }
}
