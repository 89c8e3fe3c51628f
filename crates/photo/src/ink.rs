//! Finds the digits that have another colour than the givens. Apps show a player's digits so.

use crate::gray::{Gray, quantile};
use crate::mesh::Mesh;
use crate::picture::Picture;

/// The least gap between two inks, in levels of red and blue. Uneven light spreads one ink, but leaves no gap.
const GAP: f32 = 25.0;
const STEPS: usize = 16;
/// So many of a cell's points stand out most from its paper, and are taken for its ink.
const INK_POINTS: usize = 12;

/// How much redder and how much bluer than grey something is.
#[derive(Clone, Copy)]
struct Tint {
    red: f32,
    blue: f32,
}

impl Tint {
    const GREY: Self = Self { red: 0.0, blue: 0.0 };

    fn distance(self, other: Self) -> f32 {
        (self.red - other.red).hypot(self.blue - other.blue)
    }

    /// A thin black stroke takes on some of its paper's colour. This is what that cannot account for.
    fn beyond(self, paper: Self) -> Self {
        let along = self.red * paper.red + self.blue * paper.blue;
        let share = (along / (paper.distance(Self::GREY).powi(2) + 1.0)).clamp(0.0, 1.0);
        Self { red: self.red - share * paper.red, blue: self.blue - share * paper.blue }
    }
}

struct InkedCell {
    cell: usize,
    ink: Tint,
}

fn ink_of(picture: &Picture, mesh: &Mesh, cell: usize) -> Tint {
    let (corners, place) = (mesh.cell(cell), |step: usize| 0.2 + 0.6 * step as f32 / (STEPS - 1) as f32);
    let mut points: Vec<_> =
        (0..STEPS * STEPS).map(|at| corners.at(place(at % STEPS), place(at / STEPS))).collect();
    let paper = quantile(&mut points.iter().map(|&point| picture.gray.at(point)).collect::<Vec<_>>(), 0.5);
    points.sort_by_cached_key(|&point| (picture.gray.at(point) - paper).abs() as u8);
    let [paper, ink] = [&points[..points.len() / 2], &points[points.len() - INK_POINTS..]].map(|points| {
        let mean = |tints: &Gray| {
            points.iter().map(|&point| tints.at(point * 0.5)).sum::<f32>() / points.len() as f32
        };
        Tint { red: mean(&picture.tints[0]), blue: mean(&picture.tints[1]) }
    });
    ink.beyond(paper)
}

/// The givens are taken to have the ink that is nearest to black, grey or white.
pub fn in_other_colour(picture: &Picture, mesh: &Mesh, givens: &[u8]) -> Vec<usize> {
    let filled = mesh.cells().filter(|&cell| givens[cell] != 0);
    let mut others: Vec<_> =
        filled.map(|cell| InkedCell { cell, ink: ink_of(picture, mesh, cell) }).collect();
    let mut inks: Vec<_> = others.iter().map(|it| it.ink).collect();
    inks.sort_by(|one, other| one.distance(Tint::GREY).total_cmp(&other.distance(Tint::GREY)));
    // The very greyest may be a stray, so the start is a little further up.
    let mut of_givens = Vec::from_iter(inks.get(inks.len() / 6).copied());
    while let Some(ink) = of_givens.pop() {
        of_givens.extend(others.extract_if(.., |other| other.ink.distance(ink) < GAP).map(|it| it.ink));
    }
    others.into_iter().map(|it| it.cell).collect()
}
