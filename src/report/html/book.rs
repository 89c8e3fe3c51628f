//! Pages to print: numbered and graded puzzles, and then their answers. They are drawn as in a report.

use maud::{DOCTYPE, PreEscaped, html};
use sudokud_core::grid::{Alphabet, PuzzleRef};

use super::drawing;
use super::page::STYLE;

const BOOK_STYLE: &str = include_str!("book.css");
pub const BEFORE_ANSWERS: &str = "</section>\n<section class=\"answers\"><h2>Answers</h2>\n";
pub const END: &str = "</section></main></body></html>\n";

pub struct PrintedPuzzle<'a> {
    pub number: u64,
    pub puzzle: PuzzleRef<'a>,
    pub solution: &'a [u8],
    pub alphabet: Alphabet,
    /// `None` if it has no stated grade and no rating.
    pub band: Option<&'a str>,
}

/// All that comes before the first puzzle. A book may be too long to be held, so it is written in pieces.
pub fn start() -> String {
    let head = html! {
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
            title { "Sudoku" }
            style { (PreEscaped(STYLE)) (PreEscaped(BOOK_STYLE)) }
        }
    };
    format!("{}<html lang=\"en\">{}<body><main class=\"book\"><section>\n", DOCTYPE.0, head.0)
}

impl PrintedPuzzle<'_> {
    pub fn question(&self) -> String {
        let rules = self.puzzle.layout.rule_kinds();
        let figure = html! {
            figure.wide[self.puzzle.size() > 12] {
                figcaption { b { "Puzzle " (self.number) } span { @if let Some(band) = self.band { (band) } } }
                (drawing::grid_to_print(self.puzzle, self.alphabet))
                @for rule in rules.iter() { p { (rule.meaning()) } }
            }
        };
        figure.into_string() + "\n"
    }

    pub fn answer(&self) -> String {
        let figure = html! {
            figure.wide[self.puzzle.size() > 12] {
                figcaption { b { "Answer " (self.number) } }
                (drawing::grid_to_print(PuzzleRef { givens: self.solution, ..self.puzzle }, self.alphabet))
            }
        };
        figure.into_string() + "\n"
    }
}
