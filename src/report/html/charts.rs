//! The bar charts of a collection's clue counts and difficulties.

use maud::{Markup, html};
use sudokud_faults::Fix;

use super::fixes;
use crate::outcome::Census;
use crate::report::phrases;
use crate::spell::grouped;

/// Clue counts are grouped so that their chart has no more bars than this.
const MAX_BARS: usize = 20;

struct Bar {
    label: Markup,
    puzzles: u64,
}

pub fn charts(census: &Census) -> Markup {
    let Some(range) = census.clue_range() else { return html! {} };
    let step = (range.end() - range.start()) / MAX_BARS + 1;
    let groups = range.clone().step_by(step).zip(census.clues[range].chunks(step));
    let clues = groups.map(|(first, counts)| Bar {
        label: html! { (first) @if counts.len() > 1 { "–" (first + counts.len() - 1) } },
        puzzles: counts.iter().sum(),
    });
    let techniques = census.techniques().into_iter().map(|count| Bar {
        label: html! { b { (phrases::ratings(&count)) } " " (phrases::technique(count.technique)) },
        puzzles: count.puzzles,
    });
    html! {
        h2 { "The puzzles" }
        div.charts {
            section.card { h3 { "Clue counts" } (chart("Clues", clues.collect())) }
            section.card {
                h3 { "Difficulty" }
                @if census.ratings.is_empty() {
                    p.quiet { "Not rated. " (fixes::message(&Fix::AskForRatings.into())) }
                } @else {
                    p { (phrases::bands(census)) }
                    (chart("Hardest technique needed", techniques.collect()))
                }
            }
        }
    }
}

fn chart(heading: &str, bars: Vec<Bar>) -> Markup {
    let most = bars.iter().map(|bar| bar.puzzles).max().unwrap_or(0).max(1);
    // Even a single puzzle gets a bar that is wide enough to see.
    let width =
        |puzzles: u64| if puzzles == 0 { 0.0 } else { (puzzles as f64 * 100.0 / most as f64).max(0.6) };
    html! {
        table.chart {
            tr { th { (heading) } th {} th.n { "Puzzles" } }
            @for bar in bars {
                tr {
                    th scope="row" { (bar.label) }
                    td.bar { svg aria-hidden="true" { rect width=(format!("{:.1}%", width(bar.puzzles))) height="100%" rx="2" {} } }
                    td.n { (grouped(bar.puzzles)) }
                }
            }
        }
    }
}
