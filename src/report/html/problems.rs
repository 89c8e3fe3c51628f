//! The page's section of problems. News and failures come first, as cards with their grids. The rest are listed.

use std::collections::HashSet;

use maud::{Markup, html};
use sudokud_core::grid::to_line;
use sudokud_read::{Excerpt, Format};

use super::parts::{LIST_BYTES, LimitedList, Tone, badge, kind_words, user_text};
use super::{drawing, fixes};
use crate::outcome::{FileOutcome, Outcome, Problem, ProblemKind, Severity, Verdict, WholePlace};
use crate::spell::{counted, printable};

const MAX_CARDS: usize = 120;
/// As many as the advice names.
const MAX_OFFERED_MENDS: usize = 7;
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
            (is_new(problem) == Some(false), problem.severity == Severity::Warning)
        });
        let mut all = shown.iter().enumerate().map(|(position, problem)| ShownProblem {
            problem,
            position,
            is_new: is_new(problem),
            outcome,
        });
        if outcome.lone.is_some() {
            return Self { markup: findings(&all.collect::<Vec<_>>()), shown };
        }
        let on_cards = all.clone().take_while(|it| it.problem.severity == Severity::Error).take(MAX_CARDS);
        let cards = LimitedList::new(CARD_BYTES, on_cards.map(card));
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
    pub fn link_to(&self, place: &WholePlace) -> Option<String> {
        let position = self.shown.iter().position(|problem| problem.place.is_same_puzzle(place))?;
        Some(format!("#problem-{position}"))
    }
}

/// A lone puzzle is drawn beside these, so its problems of one kind share a card, and need no grid.
fn findings(problems: &[ShownProblem]) -> Markup {
    let finding = |alike: &[ShownProblem]| {
        // A slip that clashes in a row and in a box has the same advice in both.
        let mut advice: Vec<_> = alike.iter().flat_map(|it| &it.problem.advice).collect();
        let mut seen = HashSet::new();
        advice.retain(|sentence| seen.insert(*sentence));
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

/// The web page reads the `data` attributes, to edit the puzzle and to offer its mends.
fn card(shown: ShownProblem) -> Markup {
    let problem = shown.problem;
    let grid = problem.grid.as_ref();
    let mends: Vec<_> =
        problem.mends.iter().take(MAX_OFFERED_MENDS).map(|mend| mend.givens.as_str()).collect();
    html! {
        article.card.problem.(Tone::from(problem.severity)) id={ "problem-" (shown.position) }
            data-givens=[grid.map(|grid| to_line(&grid.givens))]
            data-regions=[grid.filter(|grid| !grid.layout.is_standard()).map(|grid| grid.layout.to_letters())]
            data-rules=[grid.and_then(|grid| grid.layout.rules()).map(ToString::to_string)]
            data-last-symbol=[grid.map(|grid| grid.alphabet.spell(grid.layout.size() as u8))]
            data-mends=[(!mends.is_empty()).then(|| mends.join(" "))]
            data-probable[problem.is_first_mend_probable] {
            @if let Some(grid) = grid { (drawing::grid(grid.puzzle(), grid.alphabet, None, &problem.cells)) }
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
        (badge(&kind_words(shown.problem.kind)))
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
