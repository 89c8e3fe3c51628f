//! Measures how much each edge of a grid looks like a wall between two regions.
//!
//! A score runs from -1 for a sure thin line to 1 for a sure wall. Scores are in the order of [`Edge::all`].

use crate::gray::{Gray, quantile};
use crate::lattice::Ink;
use crate::mesh::{Edge, Mesh};
use crate::picture::Colour;

/// The ink across an edge. Each side is measured against its own paper, since cells may be shaded.
fn weight(image: &Gray, mesh: &Mesh, ink: Ink, edge: Edge) -> f32 {
    const REACH: f32 = 0.16;
    // There is a sample on every pixel, so that no hairline slips through.
    let steps = (mesh.pitch() * REACH * 1.3).clamp(8.0, 40.0) as i32;
    let across = |along: f32| {
        let (middle, side) = (mesh.on_edge(edge, along, 0.0), mesh.on_edge(edge, along, REACH));
        let at = |step: i32| image.at(middle.towards(side, step as f32 / steps as f32)) * ink.sign();
        let paper = at(-steps).min(at(steps));
        (1 - steps..steps).map(|step| (paper - at(step)).max(0.0)).sum::<f32>() / (paper.abs() + 60.0)
    };
    // A tall digit comes near the middle of an edge.
    quantile(&mut [0.14, 0.2, 0.27, 0.5, 0.73, 0.8, 0.86].map(across), 0.5)
}

/// How thick each line is, where 1 is a thin one. Light and focus vary over a photo, so each line is
/// measured against the thin ones near it.
pub fn thickness(image: &Gray, mesh: &Mesh, colours: &[Colour]) -> Vec<f32> {
    let (size, edges) = (mesh.size, Edge::all(mesh.size));
    let below_paper = |&edge: &Edge| {
        (colours[edge.before].shade() + colours[edge.after].shade()) / 2.0
            - image.at(mesh.on_edge(edge, 0.5, 0.0))
    };
    let ink = if edges.iter().map(below_paper).sum::<f32>() >= 0.0 { Ink::Dark } else { Ink::Light };
    let mut weights: Vec<f32> = edges.iter().map(|&edge| weight(image, mesh, ink, edge)).collect();
    // This keeps the ratios steady where the thin lines can hardly be seen.
    let floor = 0.25 * quantile(&mut weights.clone(), 0.9) + 1e-3;
    weights.iter_mut().for_each(|weight| *weight += floor);
    let ratio = |(edge, weight): (&Edge, &f32)| {
        let is_near = |other: &Edge| {
            other.is_horizontal() == edge.is_horizontal()
                && (other.after / size).abs_diff(edge.after / size) <= 3
                && (other.after % size).abs_diff(edge.after % size) <= 3
        };
        let mut near: Vec<f32> = edges
            .iter()
            .zip(&weights)
            .filter(|(other, _)| is_near(other))
            .map(|(_, weight)| *weight)
            .collect();
        weight / quantile(&mut near, 0.2)
    };
    edges.iter().zip(&weights).map(ratio).collect()
}

/// How much the colour changes across each edge.
pub fn colour_changes(colours: &[Colour]) -> Vec<f32> {
    let edges = Edge::all(colours.len().isqrt());
    edges.into_iter().map(|edge| colours[edge.before].contrast(colours[edge.after])).collect()
}

/// `None` if the lines are all about as thick.
pub fn thickness_scores(thickness: &[f32], colour_changes: &[f32]) -> Option<Vec<f32>> {
    let (mut thin, mut thick) =
        (quantile(&mut thickness.to_vec(), 0.25), quantile(&mut thickness.to_vec(), 0.92));
    for _ in 0..3 {
        let (mut below, mut above): (Vec<f32>, Vec<f32>) =
            thickness.iter().partition(|&&own| own < (thin + thick) / 2.0);
        if below.is_empty() || above.is_empty() {
            return None;
        }
        (thin, thick) = (quantile(&mut below, 0.5), quantile(&mut above, 0.5));
    }
    // Beside a cell of the ink's own colour, no line can be seen.
    let unless_hidden =
        |(score, &change): (f32, &f32)| if change > 0.45 { score.max(0.0) * 0.3 } else { score };
    (thick > 1.15 * thin)
        .then(|| scores(thickness, thin, thick).into_iter().zip(colour_changes).map(unless_hidden).collect())
}

/// `None` if the cells are all about one colour. Some pairs of colours are far more alike than others, so
/// any change that is well above the noise is a wall.
pub fn colour_scores(changes: &[f32]) -> Option<Vec<f32>> {
    let noise = quantile(&mut changes.to_vec(), 0.3);
    let clear = 0.035 + 7.0 * noise;
    (quantile(&mut changes.to_vec(), 0.8) > clear).then(|| scores(changes, noise, clear))
}

fn scores(values: &[f32], open: f32, wall: f32) -> Vec<f32> {
    values.iter().map(|value| (2.0 * (value - open) / (wall - open) - 1.0).clamp(-1.0, 1.0)).collect()
}
