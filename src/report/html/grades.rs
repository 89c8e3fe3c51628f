//! Draws the ratings under each grade that a file states, and shows the bands that would fit them.

use maud::{Markup, html};

use super::parts::user_text;
use crate::outcome::{GradeLabel, Outcome};
use crate::report::phrases;
use crate::spell::{counted, grouped};

pub fn grades(outcome: &Outcome) -> Markup {
    html! {
        @if phrases::graded_files(outcome).next().is_some() { h2 { "Stated grades" } }
        @for (file, scale) in phrases::graded_files(outcome) {
            section.card.grades {
                h3 { (user_text(&file.input)) }
                table.chart {
                    tr {
                        th { "Grade" }
                        th.bar { svg role="img" aria-label="Rating" { @for mark in [0, 2, 4, 6, 8, 10] { text x=(across(mark.into())) y="75%" { (mark) } } } }
                        th.n { "Puzzles" }
                    }
                    @for label in &scale.labels {
                        tr { th scope="row" { (user_text(&label.name)) } td.bar { (dots(label)) } td.n { (grouped(label.puzzles())) } }
                    }
                }
                @if !scale.suggested.is_empty() {
                    p { (phrases::fit(scale)) }
                    pre { @for line in phrases::suggested_bands(scale) { (line) "\n" } }
                }
            }
        }
    }
}

/// There is a margin at both ends, so that no dot is cut off.
fn across(rating: f64) -> String {
    format!("{:.1}%", 4.0 + 9.2 * rating)
}

/// A dot for each rating, with an area that grows with its puzzles.
fn dots(label: &GradeLabel) -> Markup {
    let most = label.ratings.values().max().map_or(1.0, |&most| most as f64);
    html! {
        svg role="img" aria-label=(phrases::spread(label)) {
            line x1=(across(0.0)) x2=(across(10.0)) y1="50%" y2="50%" {}
            @for (rating, &count) in &label.ratings {
                circle cx=(across(rating.value())) cy="50%" r=(format!("{:.1}", 2.5 + 7.5 * (count as f64 / most).sqrt())) {
                    title { (counted(count, "puzzle")) " rated " (rating) }
                }
            }
        }
    }
}
