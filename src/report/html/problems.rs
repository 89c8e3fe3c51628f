//! The page's section of problems. News and failures come first, as cards with their grids. The rest are listed.

use maud::{Markup, html};
use sudokud_read::Excerpt;

use super::drawing;
use super::parts::{LIST_BYTES, LimitedList, Tone, badge, kind_words, user_text};
use crate::outcome::{Outcome, Problem, Severity};
use crate::spell::{counted, printable};

const MAX_CARDS: usize = 120;
const CARD_BYTES: usize = 700_000;
/// A longer list starts out folded.
const MAX_OPEN_LIST: usize = 12;

/// The problems that the page has room for.
pub struct ProblemSection<'a> {
    pub markup: Markup,
    /// Each has its position here as its anchor.
    shown: Vec<&'a Problem>,
}

/// A problem, as the page lists it.
#[derive(Clone, Copy)]
struct ShownProblem<'a> {
    problem: &'a Problem,
    position: usize,
    /// Whether it is news since the baseline. `None` with no baseline.
    is_new: Option<bool>,
}

impl<'a> ProblemSection<'a> {
    pub fn new(outcome: &'a Outcome) -> Self {
        // A lone puzzle is drawn above, and has a card for its warnings too.
        let is_lone = outcome.lone.is_some();
        let is_new = |problem: &Problem| {
            outcome.baseline.as_ref().map(|diff| diff.is_new(&problem.file, problem.line))
        };
        let mut shown: Vec<_> = outcome.problems.iter().collect();
        shown.sort_by_cached_key(|problem| {
            (is_new(problem) == Some(false), problem.severity == Severity::Warning)
        });
        let mut all = shown.iter().enumerate().map(|(position, problem)| ShownProblem {
            problem,
            position,
            is_new: is_new(problem),
        });
        let on_cards =
            all.clone().take_while(|it| is_lone || it.problem.severity == Severity::Error).take(MAX_CARDS);
        let cards = LimitedList::new(CARD_BYTES, on_cards.map(|it| card(it, !is_lone)));
        let rest = LimitedList::new(LIST_BYTES, all.by_ref().skip(cards.len).map(list_item));
        let markup = html! {
            @if !shown.is_empty() { h2 { "Problems" } div.problems { (cards.markup) } }
            @if rest.len > 0 {
                details.card open[rest.len <= MAX_OPEN_LIST || is_new(shown[cards.len]) == Some(true)] {
                    summary { @if cards.len > 0 { "Also listed: " } (counted(rest.len as u64, "problem")) }
                    ul.list { (rest.markup) }
                }
            }
            @if outcome.problems_cut || cards.len + rest.len < shown.len() {
                p.quiet { "There are more problems than this page lists. The results CSV has them all." }
            }
        };
        shown.truncate(cards.len + rest.len);
        Self { markup, shown }
    }

    /// The link to the first problem at a place, if one is shown.
    pub fn link_to(&self, file: &str, line: u64) -> Option<String> {
        let position =
            self.shown.iter().position(|problem| problem.line == Some(line) && problem.file == file)?;
        Some(format!("#problem-{position}"))
    }
}

fn card(shown: ShownProblem, draws_grid: bool) -> Markup {
    let problem = shown.problem;
    html! {
        article.card.problem.(Tone::from(problem.severity)) id={ "problem-" (shown.position) } {
            @if let Some(grid) = problem.grid.as_ref().filter(|_| draws_grid) {
                (drawing::grid(grid.puzzle(), grid.alphabet, None, &problem.cells))
            }
            div {
                (badges(shown))
                h3 { (place(problem)) }
                p { (user_text(&problem.message)) }
                @if let Some(text) = &problem.excerpt { (excerpt(text)) }
                @for sentence in &problem.advice { p.advice { (user_text(sentence)) } }
            }
        }
    }
}

fn list_item(shown: ShownProblem) -> Markup {
    let problem = shown.problem;
    html! {
        li.(Tone::from(problem.severity)) id={ "problem-" (shown.position) } {
            (badges(shown)) " " b { (place(problem)) } " " (user_text(&problem.message))
            @for sentence in problem.advice.iter().take(2) { " " (user_text(sentence)) }
        }
    }
}

fn badges(shown: ShownProblem) -> Markup {
    html! {
        @if shown.is_new == Some(true) { span.badge.new { "New" } " " }
        (badge(&kind_words(shown.problem.kind)))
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
