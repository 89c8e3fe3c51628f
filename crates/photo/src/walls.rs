//! Tells a jigsaw from a classic puzzle, by whether its thick lines are those of 3x3 boxes.

use crate::gray::{Gray, quantile};
use crate::lattice::{Ink, Mesh};

struct Edge {
    /// It runs above or left of this cell.
    cell: usize,
    is_horizontal: bool,
    weight: f32,
}

impl Edge {
    fn is_box_wall(&self) -> bool {
        (if self.is_horizontal { self.cell / 9 } else { self.cell % 9 }).is_multiple_of(3)
    }
}

/// The ink across an edge. Each side is measured against its own paper, since cells may be shaded.
fn weight(image: &Gray, mesh: &Mesh, ink: Ink, cell: usize, is_horizontal: bool) -> f32 {
    let across = |along: f32| {
        let at = |step: i32| {
            image.at(if is_horizontal {
                mesh.at(cell, along, step as f32 * 0.02)
            } else {
                mesh.at(cell, step as f32 * 0.02, along)
            }) * ink.sign()
        };
        let paper = at(-8).min(at(8));
        (-7..=7).map(|step| (paper - at(step)).max(0.0)).sum::<f32>() / (paper.abs() + 60.0)
    };
    quantile(&mut [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8].map(across), 0.4)
}

pub fn is_jigsaw(image: &Gray, mesh: &Mesh, ink: Ink) -> bool {
    let places = (0..81)
        .flat_map(|cell| [(cell, true), (cell, false)])
        .filter(|&(cell, is_horizontal)| if is_horizontal { cell >= 9 } else { cell % 9 > 0 });
    let edges: Vec<_> = places
        .map(|(cell, is_horizontal)| Edge {
            cell,
            is_horizontal,
            weight: weight(image, mesh, ink, cell, is_horizontal),
        })
        .collect();
    let (mut thin_walls, mut stray_walls) = (0, 0);
    for edge in &edges {
        // Light and focus vary over a photo, so thin and thick are judged among neighbours.
        let is_near = |other: &&Edge| {
            other.is_horizontal == edge.is_horizontal
                && (other.cell / 9).abs_diff(edge.cell / 9) <= 3
                && (other.cell % 9).abs_diff(edge.cell % 9) <= 3
        };
        let mut near: Vec<_> = edges.iter().filter(is_near).map(|other| other.weight).collect();
        let (thin, thick) = (quantile(&mut near, 0.25), quantile(&mut near, 0.9));
        let thickness = (edge.weight - thin) / (thick - thin);
        if thick > 1.6 * thin {
            thin_walls += usize::from(edge.is_box_wall() && thickness < 0.2);
            stray_walls += usize::from(!edge.is_box_wall() && thickness > 0.7);
        }
    }
    thin_walls >= 5 && stray_walls >= 6
}
