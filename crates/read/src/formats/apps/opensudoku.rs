//! The saved games in OpenSudoku's own exports: `version: N`, and then a few fields for each of 81 cells.
//!
//! Every field ends with `|`. In all versions a cell's first field is its digit, and its last says whether
//! the player may edit it. Pencil marks and colours lie between them.

use sudokud_faults::AppFault;

use super::puzzle::AppPuzzle;
use crate::grid::Mark;
use crate::place::Snippet;

pub fn parse(text: Snippet) -> Option<AppPuzzle> {
    let (version, cells) = text.text.strip_prefix("version: ")?.split_once(char::is_whitespace)?;
    // Version 2 may double a bar.
    let fields: Vec<&str> = cells.trim().split('|').filter(|field| !field.is_empty()).collect();
    let width = match version.parse::<u32>().ok().filter(|_| cells.contains('|'))? {
        1..=3 => 3,
        4 => 4,
        5 => 5,
        other => return Some(AppPuzzle::refused(AppFault::OpenSudokuVersion(other))),
    };
    let given = |cell: &[&str]| match cell {
        [digit, .., "0"] => Some(Mark::of(digit)),
        [_, .., "1"] => Some(Mark::ZERO),
        _ => None,
    };
    let givens =
        fields.chunks(width).map(given).collect::<Option<_>>().filter(|_| fields.len() == 81 * width);
    Some(AppPuzzle::of(givens.ok_or(AppFault::OpenSudokuCells)))
}
