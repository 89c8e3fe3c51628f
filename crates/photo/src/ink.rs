//! Finds the digits that have another colour than the givens. Apps show a player's digits so.

use crate::gray::quantile;
use crate::mesh::Mesh;
use crate::picture::Picture;

/// How far apart two inks must be, in levels of red and blue. Lighting and JPEG noise do less than this.
const OTHER_COLOUR: f32 = 30.0;
const STEPS: usize = 16;
/// So many of a cell's points stand out most from its paper, and are taken for its ink.
const INK_POINTS: usize = 12;

/// How much redder and how much bluer than grey a cell's digit is.
fn tint(picture: &Picture, mesh: &Mesh, cell: usize) -> [f32; 2] {
    let (corners, place) = (mesh.cell(cell), |step: usize| 0.2 + 0.6 * step as f32 / (STEPS - 1) as f32);
    let points = (0..STEPS * STEPS).map(|at| corners.at(place(at % STEPS), place(at / STEPS)));
    let mut shaded: Vec<_> = points.map(|point| (picture.gray.at(point), point)).collect();
    let paper = quantile(&mut shaded.iter().map(|(shade, _)| *shade).collect::<Vec<_>>(), 0.5);
    shaded.sort_by(|one, other| (other.0 - paper).abs().total_cmp(&(one.0 - paper).abs()));
    let mean = |tints: &crate::gray::Gray| {
        shaded[..INK_POINTS].iter().map(|(_, point)| tints.at(*point * 0.5)).sum::<f32>() / INK_POINTS as f32
    };
    picture.tints.each_ref().map(mean)
}

/// The givens are taken to be the digits that are nearest to black, grey or white.
pub fn in_other_colour(picture: &Picture, mesh: &Mesh, givens: &[u8]) -> Vec<usize> {
    let filled = mesh.cells().filter(|&cell| givens[cell] != 0);
    let mut tints: Vec<_> = filled.map(|cell| (cell, tint(picture, mesh, cell))).collect();
    tints.sort_by(|(_, one), (_, other)| one[0].hypot(one[1]).total_cmp(&other[0].hypot(other[1])));
    let Some(&(_, [red, blue])) = tints.get(tints.len() / 6) else { return Vec::new() };
    let is_other = |(_, tint): &(usize, [f32; 2])| (tint[0] - red).hypot(tint[1] - blue) > OTHER_COLOUR;
    let mut others: Vec<_> = tints.into_iter().filter(is_other).map(|(cell, _)| cell).collect();
    others.sort_unstable();
    others
}
