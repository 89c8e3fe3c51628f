//! Grids and charts as inline SVG. Their looks are all in the style sheet.

use std::fmt::Write;

use crate::audit::Census;
use crate::grid::{self, Puzzle};
use crate::report::grouped;

/// A cell's side.
const SIDE: usize = 10;

/// The givens, any digits that `solution` adds, the regions' outlines, and the `marked` cells.
pub fn grid(puzzle: Puzzle, solution: Option<&[u8]>, marked: &[usize]) -> String {
    let size = puzzle.size();
    let full = size * SIDE;
    let corner = |cell: usize| (cell % size * SIDE, cell / size * SIDE);
    let (mut marks, mut lines, mut walls) = (String::new(), String::new(), format!("M0 0H{full}V{full}H0z"));
    // Writing to a `String` cannot fail.
    for (x, y) in marked.iter().filter(|&&cell| cell < size * size).map(|&cell| corner(cell)) {
        let _ = write!(marks, "M{x} {y}h{SIDE}v{SIDE}h-{SIDE}z");
    }
    for at in (SIDE..full).step_by(SIDE) {
        let _ = write!(lines, "M0 {at}H{full}M{at} 0V{full}");
    }
    let regions = puzzle.layout.regions();
    for (cell, region) in regions.iter().enumerate() {
        let (x, y) = corner(cell);
        if x > 0 && regions[cell - 1] != *region {
            let _ = write!(walls, "M{x} {y}v{SIDE}");
        }
        if y > 0 && regions[cell - size] != *region {
            let _ = write!(walls, "M{x} {y}h{SIDE}");
        }
    }
    let digits = |class: &str, digit_at: &dyn Fn(usize) -> u8| -> String {
        let row = |row: usize| {
            let cells: Vec<_> = (row * size..(row + 1) * size).filter(|&cell| digit_at(cell) != 0).collect();
            let xs: Vec<_> = cells.iter().map(|&cell| (corner(cell).0 + SIDE / 2).to_string()).collect();
            let text = grid::to_line(&cells.iter().map(|&cell| digit_at(cell)).collect::<Vec<_>>());
            if cells.is_empty() {
                String::new()
            } else {
                format!(r#"<text x="{}" y="{}.3">{text}</text>"#, xs.join(" "), row * SIDE + 7)
            }
        };
        format!(r#"<g class="{class}">{}</g>"#, (0..size).map(row).collect::<String>())
    };
    let givens = digits("givens", &|cell| puzzle.givens[cell]);
    let filled = solution
        .map(|solution| digits("filled", &|cell| if puzzle.givens[cell] == 0 { solution[cell] } else { 0 }))
        .unwrap_or_default();
    let label = grid::to_line(solution.unwrap_or(puzzle.givens));
    format!(
        r#"<svg class="grid{}" viewBox="-1 -1 {1} {1}" role="img" aria-label="{size} by {size} grid: {label}"><path class="marks" d="{marks}"/><path class="lines" d="{lines}"/><path class="walls" d="{walls}"/>{givens}{filled}</svg>"#,
        if size > 12 { " large" } else { "" },
        full + 2,
    )
}

fn bars(title: &str, heading: &str, rows: Vec<(String, u64)>) -> String {
    let most = rows.iter().map(|&(_, count)| count).max().unwrap_or(1).max(1);
    let row = |(label, count): &(String, u64)| {
        let width = if *count == 0 { 0.0 } else { (*count as f64 * 100.0 / most as f64).max(0.6) };
        format!(
            r#"<tr><th scope="row">{label}</th><td class="bar"><svg aria-hidden="true"><rect width="{width:.1}%" height="100%" rx="2"/></svg></td><td class="n">{}</td></tr>"#,
            grouped(*count)
        )
    };
    let rows: String = rows.iter().map(row).collect();
    format!(
        r#"<section class="card"><h3>{title}</h3><table class="chart"><tr><th>{heading}</th><th></th><th class="n">Puzzles</th></tr>{rows}</table></section>"#
    )
}

pub fn charts(census: &Census) -> String {
    let Some(range) = census.clue_range() else { return String::new() };
    let step = (range.end() - range.start()) / 20 + 1;
    let bin = |(index, counts): (usize, &[u64])| {
        let first = range.start() + index * step;
        (
            if counts.len() == 1 {
                first.to_string()
            } else {
                format!("{first}–{}", first + counts.len() - 1)
            },
            counts.iter().sum(),
        )
    };
    let clues =
        bars("Clue counts", "Clues", census.clues[range.clone()].chunks(step).enumerate().map(bin).collect());
    let techniques = census.techniques.iter().map(|(technique, &count)| {
        (format!("<b>{}</b> {}", technique.difficulty(), technique.name().replace('_', " ")), count)
    });
    let difficulty = match census.techniques.is_empty() {
        true => r#"<section class="card"><h3>Difficulty</h3><p class="quiet">Not rated. Use <code>--rate</code>, or set <code>rate = true</code>.</p></section>"#.into(),
        false => bars("Difficulty", "Hardest technique needed", techniques.collect()),
    };
    format!(r#"<h2>The puzzles</h2><div class="charts">{clues}{difficulty}</div>"#)
}
