//! Puts the grids of a samurai together.

use sudokud_core::grid::{CellAt, SAMURAI_CORNERS, SAMURAI_SIZE};
use sudokud_faults::GridFault;

use super::mark::Mark;

/// Where the cells of one of its five grids go.
pub fn places_of_grid(grid: usize) -> impl Iterator<Item = usize> {
    (0..81).map(move |cell| SAMURAI_CORNERS[grid] + cell / 9 * SAMURAI_SIZE + cell % 9)
}

pub fn blank() -> Vec<Mark> {
    vec![Mark(b'.'); SAMURAI_SIZE * SAMURAI_SIZE]
}

/// The error names a cell that has another digit already.
pub fn fill(
    samurai: &mut [Mark],
    places: impl Iterator<Item = usize>,
    marks: &[Mark],
) -> Result<(), GridFault> {
    for (cell, &mark) in places.zip(marks).filter(|(_, mark)| !mark.is_blank()) {
        if ![Mark(b'.'), mark].contains(&std::mem::replace(&mut samurai[cell], mark)) {
            return Err(GridFault::SamuraiOverlap(CellAt::of(cell, SAMURAI_SIZE)));
        }
    }
    Ok(())
}
