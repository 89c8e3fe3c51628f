//! Finds titles such as `P1`, `1.` or `1` above grids whose blanks are empty fields or spaces. There, a bare digit may
//! also be a row with one given.

use sudokud_core::grid::{Layout, PuzzleRef};

use super::choose::has_one_solution;
use super::rows::BlockLine;
use super::style::RowStyle;
use crate::formats::text::line_kind::{DELIMITERS, LineKind};
use crate::grid::Mark;

/// The text of a row that has one short field and no other.
pub fn lone_field(row: &str) -> Option<&str> {
    Some(row.trim_matches(DELIMITERS)).filter(|field| field.len() < 8 && !field.contains(DELIMITERS))
}

pub fn mark_titles(lines: &mut [BlockLine]) {
    let mut last_bare_title = None;
    for at in 0..lines.len() {
        let Some(field) = lone_number(lines[at]) else { continue };
        let Some(style) = style_of(&lines[at + 1..]) else { continue };
        if Mark::of(field).number().is_none() {
            lines[at].kind = if style.has_fields() { LineKind::Title } else { lines[at].kind };
        } else if lines[at].row.starts_with(field) && is_bare_title(lines, at, style, last_bare_title) {
            (lines[at].kind, last_bare_title) = (LineKind::Title, Some(at));
        }
    }
}

fn lone_number(line: BlockLine<'_>) -> Option<&str> {
    let field =
        Some(line).filter(|line| line.kind == LineKind::Content).and_then(|line| lone_field(line.row))?;
    let number =
        field.strip_prefix(|letter: char| letter.is_ascii_uppercase() && letter != 'X').unwrap_or(field);
    let is_number =
        number.trim_matches(['-', '.', ' ', ')']).parse::<u32>().is_ok() && !field.starts_with('-');
    is_number.then_some(field)
}

/// The style of the grid that starts the lines, if it writes its blanks as empty fields or as spaces.
fn style_of(lines: &[BlockLine]) -> Option<RowStyle> {
    let rows = || lines.iter().take(9).filter(|line| line.kind == LineKind::Content).map(|line| line.row);
    let delimiter = rows().find_map(|row| DELIMITERS.into_iter().find(|&it| row.contains(it)));
    delimiter.map(RowStyle::Delimited).or_else(|| {
        let has_spaces = rows().all(has_givens_and_spaces) && rows().any(|row| row.contains("  "));
        has_spaces.then(|| {
            if rows().any(|row| row.trim_end().len() > 9) { RowStyle::Pitched } else { RowStyle::Stripped }
        })
    })
}

fn has_givens_and_spaces(row: &str) -> bool {
    row.bytes().all(|byte| matches!(byte, b'1'..=b'9' | b' '))
}

fn has_digits(line: &BlockLine) -> bool {
    line.kind == LineKind::Content
        && (line.row.split(DELIMITERS).all(|field| field.len() < 2) || has_givens_and_spaces(line.row))
}

/// A title stands where a grid can start, and is no row of a puzzle with one solution.
fn is_bare_title(lines: &[BlockLine], at: usize, style: RowStyle, last_bare_title: Option<usize>) -> bool {
    let follows_titled_grid = at >= 10 && lines[at - 10].kind == LineKind::Title;
    let may_start_grid = follows_titled_grid || !lines[..at].last().is_some_and(has_digits);
    let has_nine_rows = || lines[at + 1..].iter().take(10).take_while(|line| has_digits(line)).count() == 9;
    let number = |at: usize| lone_number(*lines.get(at)?)?.parse::<u64>().ok();
    // Ten lines on is also the last row of a grid that has spaces between its bands.
    let next_title_counts_on = || {
        number(at).zip(number(at + 10)).is_some_and(|(own, next)| own + 1 == next)
            && (has_digits(&lines[at + 3]) || has_digits(&lines[at + 7]))
    };
    // With a blank ninth row, the lines also make a grid without the title, and a shifted grid has one solution
    // now and then. So it must look like a first title as well.
    let is_first_title = || {
        lines.get(at + 9).is_some_and(has_digits)
            || lone_field(lines[at].row) == Some("1")
                && lines[..at].last().is_none_or(|line| line.kind != LineKind::Title)
    };
    may_start_grid
        && last_bare_title.is_none_or(|title| title + 9 < at)
        && (last_bare_title.is_some()
            || has_nine_rows()
            || is_first_title() && (next_title_counts_on() || starts_proper_puzzle(&lines[at + 1..], style)))
        && !(at.saturating_sub(8)..=at).any(|first| starts_proper_puzzle(&lines[first..], style))
}

/// Whether the first nine cells of the first nine lines have one solution. A sheet has no lines for its last
/// blank rows.
fn starts_proper_puzzle(lines: &[BlockLine], style: RowStyle) -> bool {
    let mut givens = [0; 81];
    for (row, line) in givens.chunks_mut(9).zip(lines) {
        let mut cells = Vec::new();
        if style.split(line.row, 9, &mut cells).is_none() {
            return false;
        }
        for (given, mark) in row.iter_mut().zip(cells.iter().map(|cell| cell.mark)) {
            match mark.number() {
                _ if mark.is_blank() => {}
                Some(digit @ 1..=9) if line.kind == LineKind::Content => *given = digit as u8,
                _ => return false,
            }
        }
    }
    has_one_solution(PuzzleRef { givens: &givens, layout: Layout::standard(9) })
}
