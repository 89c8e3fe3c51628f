//! What the depth-first search needs from each way of storing candidates.

use crate::grid::PuzzleRef;

/// A layout's units, in the form that suits one way of storing candidates.
pub trait Geometry {
    /// The candidates at one point of a search.
    type Position;

    /// Switches to the puzzle's layout, and returns its first position.
    fn start(&mut self, puzzle: PuzzleRef) -> Self::Position;
    /// Removes candidates until the rules find no more. False at a contradiction.
    fn propagate(&mut self, position: &mut Self::Position) -> bool;
    /// Guesses a digit for one cell, and returns the position in which that guess is wrong.
    /// `None` if the grid is full.
    fn split(&mut self, position: &mut Self::Position) -> Option<Self::Position>;
    /// Writes out a full position.
    fn write_grid(&mut self, position: &Self::Position, grid: &mut [u8]);
}
