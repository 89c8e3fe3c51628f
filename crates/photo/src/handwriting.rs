//! Tells a player's handwriting from the printed givens.

use crate::classes::{Probabilities, Style};
use crate::gray::Gray;
use crate::mesh::Mesh;

/// The chance, for each cell, that it holds handwriting.
pub fn chances(_image: &Gray, _mesh: &Mesh, cells: &[Probabilities]) -> Vec<f32> {
    cells.iter().map(|cell| cell.style(Style::Handwriting)).collect()
}
