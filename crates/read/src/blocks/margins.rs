//! A 9x9 grid in a spreadsheet may have empty rows and columns around it or
//! between its boxes. With them it would pass for a larger grid.

use crate::record::{Mark, RawGrid};

/// Cuts such a grid down to 9x9. Returns whether that could be done in several ways.
pub fn trim(grid: &mut RawGrid) -> bool {
    let size = grid.size;
    if !(10..=13).contains(&size)
        || !grid.marks().all(|mark| mark.is_blank() || matches!(mark, Mark::Char('1'..='9')))
    {
        return false;
    }
    let ways = |down: usize, along: usize| -> Vec<[usize; 9]> {
        let is_empty =
            |line: usize| (0..size).all(|place| grid.cells[line * down + place * along].mark == Mark::Empty);
        let kept = (0..size - 8)
            .flat_map(|first| [0, 1].map(|gap| std::array::from_fn(|line| first + line + line / 3 * gap)));
        kept.filter(|kept: &[usize; 9]| {
            kept[8] < size && (0..size).all(|line| kept.contains(&line) || is_empty(line))
        })
        .collect()
    };
    let (rows, columns) = (ways(size, 1), ways(1, size));
    let Some((kept_rows, kept_columns)) =
        rows.first().zip(columns.first()).filter(|_| !grid.marks().all(Mark::is_blank))
    else {
        return false;
    };
    grid.cells = kept_rows
        .iter()
        .flat_map(|row| kept_columns.map(|column| grid.cells[row * size + column].clone()))
        .collect();
    grid.size = 9;
    rows.len() > 1 || columns.len() > 1
}
