//! The page's section of problems. News and failures come first, as cards with their grids. The rest are listed.

use maud::{Markup, html};
use sudokud_core::grid::PuzzleRef;
use sudokud_faults::Fix;
use sudokud_read::{Excerpt, Format};

use super::editable::editable;
use super::parts::{HANDWRITING, LIST_BYTES, LimitedList, Tone, badge, user_text};
use super::{drawing, fixes};
use crate::outcome::{FileOutcome, Outcome, Problem, ProblemKind, Severity, Verdict, WholePlace};
use crate::report::titles::kind_words;
use crate::spell::{counted, printable};

const MAX_CARDS: usize = 120;

const CARD_BYTES: usize = 700_000;
const CARD_BYTES_WITH_PICTURES: usize = 6_000_000;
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
    outcome: &'a Outcome,
}

impl<'a> ProblemSection<'a> {
    pub fn new(outcome: &'a Outcome) -> Self {
        let is_new = |problem: &Problem| {
            outcome.baseline.as_ref().map(|diff| {
                let has_it = |file: &&FileOutcome| file.box_map.as_ref() == Some(&problem.place.file);
                let with_map =
                    outcome.files.iter().find(has_it).filter(|_| problem.severity == Severity::Error);
                diff.is_new(&problem.place)
                    || with_map.is_some_and(|file| diff.broken_files.contains(&file.input))
            })
        };
        let mut shown: Vec<_> = outcome.problems.iter().collect();
        shown.sort_by_cached_key(|problem| {
            (is_new(problem) == Some(false), problem.severity == Severity::Warning, !has_card(problem))
        });
        let all = shown.iter().enumerate().map(|(position, problem)| ShownProblem {
            problem,
            position,
            is_new: is_new(problem),
            outcome,
        });
        if outcome.lone.is_some() {
            return Self { markup: findings(&all.collect::<Vec<_>>()), shown };
        }
        let on_cards = all.clone().take_while(|it| has_card(it.problem)).take(MAX_CARDS);
        let has_pictures = shown.iter().any(|problem| problem.picture.is_some());
        let cards = LimitedList::new(
            if has_pictures { CARD_BYTES_WITH_PICTURES } else { CARD_BYTES },
            on_cards.map(card),
        );
        let rest = all.skip(cards.len);
        let listed = LimitedList::new(LIST_BYTES, rest.clone().map(list_item)).len;
        let (duplicates, others): (Vec<_>, Vec<_>) =
            rest.take(listed).partition(|it| it.problem.kind == ProblemKind::Duplicate);
        let markup = html! {
            @if cards.len + others.len() > 0 { h2 { "Problems" } div.problems { (cards.markup) } }
            (list(if cards.len > 0 { "Also listed: " } else { "" }, "problem", &others))
            @if !duplicates.is_empty() { h2 { "Duplicates" } (list("", "repeated puzzle", &duplicates)) }
            @if outcome.problems_cut || cards.len + listed < shown.len() {
                p.quiet { "There are more problems than this page lists. The results CSV has them all." }
            }
        };
        shown.truncate(cards.len + listed);
        Self { markup, shown }
    }

    /// The link to the first problem at a place, if one is shown.
    pub fn link_to(&self, place: &WholePlace) -> Option<String> {
        let position = self.shown.iter().position(|problem| problem.place.is_same_puzzle(place))?;
        Some(format!("#problem-{position}"))
    }
}

/// A lone puzzle is drawn beside these, so its problems of one kind share a card, and need no grid.
fn findings(problems: &[ShownProblem]) -> Markup {
    let finding = |alike: &[ShownProblem]| {
        let advice = alike.iter().flat_map(|it| &it.problem.advice);
        html! {
            article.card.finding.(Tone::from(alike[0].problem.severity)) {
                // The headline has the verdict.
                @if !matches!(alike[0].problem.kind, ProblemKind::Verdict(_)) { (badges(alike[0])) }
                @for sentence in advice { p.advice { (user_text(sentence)) } }
                @for &ShownProblem { problem, position, outcome, .. } in alike {
                    p id={ "problem-" (position) } {
                        @if problem.kind == ProblemKind::Verdict(Verdict::Malformed) { b { (place(&problem.place, outcome)) ": " } }
                        (fixes::message(&problem.message))
                    }
                    @if let Some(text) = &problem.excerpt { (excerpt(text)) }
                }
            }
        }
    };
    let kinds = problems.chunk_by(|one, next| one.problem.kind == next.problem.kind);
    LimitedList::new(CARD_BYTES, kinds.map(finding)).markup
}

/// A doubt about a picture is only a warning, but cannot be settled without seeing it.
fn has_card(problem: &Problem) -> bool {
    problem.severity == Severity::Error || problem.picture.is_some()
}

fn list(lead: &str, noun: &str, problems: &[ShownProblem]) -> Markup {
    html! {
        @if let Some(first) = problems.first() {
            details.card open[problems.len() <= MAX_OPEN_LIST || first.is_new == Some(true)] {
                summary { (lead) (counted(problems.len() as u64, noun)) }
                ul.list { @for &shown in problems { (list_item(shown)) } }
            }
        }
    }
}

/// The grid, and its piece of the picture if it has one. The same cells are marked on both.
fn evidence(problem: &Problem) -> Markup {
    let Some(grid) = &problem.grid else { return html! {} };
    let marked = problem.picture.as_ref().map_or(&problem.cells, |picture| &picture.cells);
    let answer = problem.picture.as_ref().filter(|picture| picture.is_answer).map(|picture| &picture.seen);
    let drawn =
        answer.map_or(grid.puzzle(), |seen| PuzzleRef { givens: &seen.reading, layout: &seen.layout });
    html! {
        (editable(grid.puzzle(), grid.alphabet, Some(problem)))
        (drawing::grid(drawn, grid.alphabet, None, marked))
        @if let Some(picture) = &problem.picture { (drawing::picture(&picture.seen, marked)) }
    }
}

fn card(shown: ShownProblem) -> Markup {
    let problem = shown.problem;
    html! {
        article.card.problem.(Tone::from(problem.severity)) id={ "problem-" (shown.position) } {
            (evidence(problem))
            div {
                (badges(shown))
                h3 { (place(&problem.place, shown.outcome)) }
                p { (fixes::message(&problem.message)) }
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
            (badges(shown)) " " b { (place(&problem.place, shown.outcome)) } " " (fixes::message(&problem.message))
            @for sentence in problem.advice.iter().take(2) { " " (user_text(sentence)) }
        }
    }
}

fn badges(shown: ShownProblem) -> Markup {
    html! {
        @if shown.is_new == Some(true) { span.badge.new { "New" } " " }
        @if shown.problem.has_fix(Fix::CheckHandwriting) { (badge(HANDWRITING)) } @else { (badge(&kind_words(shown.problem.kind))) }
    }
}

pub fn place(place: &WholePlace, outcome: &Outcome) -> Markup {
    let is_picture = |file: &FileOutcome| {
        file.input == place.file && matches!(file.format, Some(Format::Photo | Format::Pdf))
    };
    let unit = if place.page.is_some() || outcome.files.iter().any(is_picture) { "puzzle" } else { "line" };
    html! {
        (user_text(&place.file)) (user_text(&place.part().with_item(&place.file, None)))
        @if let Some(line) = place.line { ", " (unit) " " (line) }
        @if let Some(item) = place.item_to_show() { ", puzzle " (item) }
        @if !place.id.is_empty() { " (" (user_text(&place.id)) ")" }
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
