//! The grids in the text report of a lone puzzle.

use sudokud_core::Grid;
use sudokud_core::grid::{Alphabet, Unit};
use sudokud_faults::Audience;
use sudokud_read::PhotoGrid;

use super::palette::Palette;
use crate::outcome::{LonePuzzle, Outcome, ProblemGrid, SolutionList, Verdict};
use crate::report::phrases;
use crate::spell::counted;

/// Each row's cells as one string. Spaces go between them if any cell is wider than one character.
fn rows(cells: Vec<String>, size: usize) -> Vec<String> {
    let is_wide = cells.iter().any(|cell| cell.len() > 1);
    let row = |cells: &[String]| match is_wide {
        true => cells.iter().map(|cell| format!("{cell:>2}")).collect::<Vec<_>>().join(" "),
        false => cells.concat(),
    };
    cells.chunks(size).map(row).collect()
}

fn spelled_rows(digits: &[u8], alphabet: Alphabet) -> Vec<String> {
    rows(digits.iter().map(|&digit| alphabet.spell(digit)).collect(), digits.len().isqrt())
}

/// The solution and the puzzle's facts. It is empty if there is no solution.
pub fn solution(lone: &LonePuzzle, outcome: &Outcome, palette: Palette) -> String {
    let (Some(solution), Some(puzzle)) = (&lone.solution, lone.puzzle()) else { return String::new() };
    let grid = |digits: &[u8]| {
        let spell = |(cell, &digit): (usize, &u8)| {
            if puzzle.layout.is_hole(cell) { " ".into() } else { lone.alphabet.spell(digit) }
        };
        let rows = rows(digits.iter().enumerate().map(spell).collect(), puzzle.size());
        rows.iter().map(|row| format!("  {}\n", row.trim_end())).collect::<String>() + "\n"
    };
    let headline = match outcome.passed {
        true => format!(
            "{} Solution found in: {:.6} seconds.",
            palette.good("SUCCESS!"),
            outcome.elapsed.as_secs_f64()
        ),
        false if lone.verdict == Verdict::Unverified => {
            "As it was read, the puzzle has this solution:".into()
        }
        false => "A solution:".into(),
    };
    let several = if lone.second_solution.is_some() { "\nThis is one of several solutions." } else { "" };
    let mut out = format!("{headline}{several}\n\n{}", grid(solution));
    if let Some(second) = &lone.second_solution {
        let differences: Vec<_> = second
            .iter()
            .zip(solution)
            .map(|(&other, &first)| if other == first { 0 } else { other })
            .collect();
        out += &format!("A second solution differs in these cells:\n\n{}", grid(&differences));
    } else if outcome.problems.is_empty() {
        out += "The solution is unique.\n";
    }
    out.extend(phrases::facts(lone, Audience::Shell).into_iter().map(|line| line + "\n"));
    if puzzle.layout.digits() > 9 {
        out += &format!("Symbols: {}\n", lone.alphabet.describe(puzzle.size()));
    }
    out
}

/// A solution on each line, not indented, so that the lines can be saved as a file.
pub fn solution_list(lone: &LonePuzzle) -> String {
    let Some(SolutionList { solutions, has_more }) = &lone.solution_list else { return String::new() };
    let count = counted(solutions.len() as u64, "solution");
    let headline =
        if *has_more { format!("{count}, and there are more:") } else { format!("{count} in all:") };
    let line = |solution: &Grid| spelled(solution.as_slice(), lone.alphabet, " ").replace('-', ".") + "\n";
    format!("\n{headline}\n\n{}\n", solutions.iter().map(line).collect::<String>())
}

pub fn candidates(lone: &LonePuzzle) -> String {
    let Some(candidates) = &lone.candidates else { return String::new() };
    let cells: Vec<_> = candidates.cells().map(|digits| spelled(&digits, lone.alphabet, ",")).collect();
    let width = cells.iter().map(String::len).max().unwrap_or(0);
    let row = |cells: &[String]| {
        let row: String = cells.iter().map(|cell| format!("  {cell:width$}")).collect();
        format!("{}\n", row.trim_end())
    };
    let rows: String = cells.chunks(cells.len().isqrt()).map(row).collect();
    format!("\nThe digits that each cell has in some solution:\n\n{rows}\n")
}

/// `separator` is used only if a digit may be wider than one character.
fn spelled(digits: &[u8], alphabet: Alphabet, separator: &str) -> String {
    let symbols: Vec<_> = digits.iter().map(|&digit| alphabet.spell(digit)).collect();
    symbols.join(if alphabet == Alphabet::Numbers { separator } else { "" })
}

/// The grid is not indented, so that it can be saved as a puzzle file.
pub fn photo_reading(photo: &PhotoGrid) -> String {
    format!("The picture was read as:\n\n{}\n\n", spelled_rows(&photo.reading, photo.alphabet).join("\n"))
}

/// The shape of a box with a clash, and its digits, side by side. `None` for any other problem.
pub fn clashing_box(grid: &ProblemGrid, alphabet: Alphabet) -> Option<String> {
    let Some(Unit::Region(region)) = grid.unit else { return None };
    let layout = &grid.layout;
    let draw = |inside: &dyn Fn(usize) -> String| {
        let cell =
            |(cell, &own): (usize, &u8)| if usize::from(own) == region { inside(cell) } else { "-".into() };
        rows(layout.regions().iter().enumerate().map(cell).collect(), layout.size())
    };
    let (shape, digits) = (draw(&|_| layout.label(region)), draw(&|cell| alphabet.spell(grid.givens[cell])));
    let lines: String =
        shape.iter().zip(digits).map(|(shape, digits)| format!("  {shape}  {digits}\n")).collect();
    Some(format!("Error details:\n\n{lines}\n"))
}
