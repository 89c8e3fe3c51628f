//! Draws a grid as inline SVG. Its colours and line widths are all in the style sheet.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};
use sudokud_core::grid::{Alphabet, Layout, PuzzleRef, to_line};
use sudokud_read::PhotoGrid;

use super::rule_drawing::{self, SIDE, square};

/// The room for the numbers of the rows and the columns.
const NUMBER_ROOM: usize = 5;

/// The givens, any digits that `solution` adds, the outlines of the regions, and the `marked` cells. Its rows and
/// columns are numbered, as messages name them.
pub fn grid(puzzle: PuzzleRef, alphabet: Alphabet, solution: Option<&[u8]>, marked: &[usize]) -> Markup {
    draw(puzzle, alphabet, solution, marked, NUMBER_ROOM)
}

pub fn grid_to_print(puzzle: PuzzleRef, alphabet: Alphabet) -> Markup {
    draw(puzzle, alphabet, None, &[], 0)
}

/// A piece of a picture, with the `marked` cells framed. It is empty if the piece was not kept.
pub fn picture(seen: &PhotoGrid, marked: &[usize]) -> Markup {
    let size = seen.reading.len().isqrt();
    html! {
        @if !seen.jpeg.is_empty() {
            span.picture {
                img alt="The grid in the picture" src={ "data:image/jpeg;base64," (BASE64_STANDARD.encode(&seen.jpeg)) };
                svg viewBox=(format!("0 0 {0} {0}", size * SIDE)) aria-hidden="true" { path d=(squares(marked, size)) {} }
            }
        }
    }
}

fn squares(cells: &[usize], size: usize) -> String {
    cells.iter().filter(|&&cell| cell < size * size).map(|&cell| square(cell, size)).collect()
}

fn draw(
    puzzle: PuzzleRef,
    alphabet: Alphabet,
    solution: Option<&[u8]>,
    marked: &[usize],
    number_room: usize,
) -> Markup {
    let size = puzzle.size();
    let full = size * SIDE;
    let lines: String = match puzzle.layout.is_samurai() {
        true => (0..size * size)
            .filter(|&cell| !puzzle.layout.is_hole(cell))
            .map(|cell| square(cell, size))
            .collect(),
        false => (SIDE..full).step_by(SIDE).map(|at| format!("M0 {at}H{full}M{at} 0V{full}")).collect(),
    };
    let margin = if rule_drawing::has_outside_clues(puzzle.layout) { SIDE - 2 } else { 1 };
    let added = |solution: &[u8]| -> Vec<u8> {
        puzzle
            .givens
            .iter()
            .zip(solution)
            .map(|(&given, &digit)| if given == 0 { digit } else { 0 })
            .collect()
    };
    html! {
        svg.grid.large[size > 12] viewBox=(format!("-{0} -{0} {1} {1}", margin + number_room, full + 2 * margin + number_room)) role="img"
            aria-label={ (size) " by " (size) " grid: " (to_line(solution.unwrap_or(puzzle.givens))) } {
            @if number_room > 0 {
                g.numbers {
                    @for line in 0..size {
                        text x=(line * SIDE + SIDE / 2) y={ "-" (margin + 1) } { (line + 1) }
                        text x={ "-" (margin + 3) } y=(line * SIDE + 6) { (line + 1) }
                    }
                }
            }
            path.marks d=(squares(marked, size)) {}
            path.lines d=(lines) {}
            path.walls d=(walls(puzzle.layout)) {}
            (rule_drawing::rules(puzzle.layout))
            g.givens { (digits(puzzle.givens, size, alphabet)) }
            @if let Some(solution) = solution {
                g.filled { (digits(&added(solution), size, alphabet)) }
            }
        }
    }
}

/// Only the extra rules, to lie under the cells of the web page's editor.
#[cfg(feature = "web")]
pub fn rules_alone(layout: &Layout) -> String {
    let full = layout.size() * SIDE;
    html! { svg.grid viewBox={ "0 0 " (full) " " (full) } aria-hidden="true" { (rule_drawing::rules(layout)) } }.into_string()
}

/// The path of the border, and of every edge between two regions.
fn walls(layout: &Layout) -> String {
    let (size, regions) = (layout.size(), layout.regions());
    if layout.is_samurai() {
        let boxes =
            (0..size * size).filter(|&cell| cell % 3 == 0 && cell / size % 3 == 0 && !layout.is_hole(cell));
        return boxes
            .map(|cell| format!("M{} {}h{2}v{2}h-{2}z", cell % size * SIDE, cell / size * SIDE, 3 * SIDE))
            .collect();
    }
    let mut path = format!("M0 0H{0}V{0}H0z", size * SIDE);
    for (cell, region) in regions.iter().enumerate() {
        let (x, y) = (cell % size * SIDE, cell / size * SIDE);
        if x > 0 && regions[cell - 1] != *region {
            path += &format!("M{x} {y}v{SIDE}");
        }
        if y > 0 && regions[cell - size] != *region {
            path += &format!("M{x} {y}h{SIDE}");
        }
    }
    path
}

/// One text element for each row, with a position for each of its digits. That keeps the page small.
fn digits(cells: &[u8], size: usize, alphabet: Alphabet) -> Markup {
    let middle = |column: usize| (column * SIDE + SIDE / 2).to_string();
    html! {
        @for (row, cells) in cells.chunks(size).enumerate() {
            @let columns: Vec<_> = (0..size).filter(|&column| cells[column] != 0).collect();
            // A position holds one character, so a number of two needs an element to itself.
            @for group in columns.chunks(if alphabet == Alphabet::Numbers { 1 } else { size }) {
                text x=(group.iter().map(|&column| middle(column)).collect::<Vec<_>>().join(" ")) y={ (row * SIDE + 7) ".3" } {
                    @for &column in group { (alphabet.spell(cells[column])) }
                }
            }
        }
    }
}
