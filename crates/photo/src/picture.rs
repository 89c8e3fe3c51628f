//! A picture as the reader needs it: its shades in full, and its colours roughly.

use crate::gray::{Gray, quantile};
use crate::mesh::Mesh;

#[derive(Clone, Debug)]
pub struct Picture {
    pub gray: Gray,
    /// How much redder and how much bluer than grey it is, at every second pixel of every second row.
    pub tints: [Gray; 2],
}

/// A shade, and its two tints.
#[derive(Clone, Copy, Debug)]
pub struct Colour([f32; 3]);

impl Colour {
    pub fn shade(self) -> f32 {
        self.0[0]
    }

    /// How unlike two colours are, however dim the light. The palest shading in print gives about 0.05.
    pub fn contrast(self, other: Self) -> f32 {
        let [shade, red, blue] = [0, 1, 2].map(|part| (self.0[part] - other.0[part]).powi(2));
        (shade + red + blue).sqrt() / (self.shade().max(other.shade()) + 40.0)
    }
}

impl From<Gray> for Picture {
    fn from(gray: Gray) -> Self {
        Self { gray, tints: [0; 2].map(|_| Gray::from_fn(1, 1, |_, _| 0.0)) }
    }
}

impl Picture {
    /// The colour of each cell's paper. It is taken near the corners, where no digit is.
    pub fn cell_colours(&self, mesh: &Mesh) -> Vec<Colour> {
        const SPOTS: [f32; 4] = [0.15, 0.23, 0.77, 0.85];
        let colour = |cell: usize| {
            let corners = mesh.cell(cell);
            let points: [_; 16] = std::array::from_fn(|at| corners.at(SPOTS[at % 4], SPOTS[at / 4]));
            let median =
                |image: &Gray, scale: f32| quantile(&mut points.map(|point| image.at(point * scale)), 0.5);
            Colour([median(&self.gray, 1.0), median(&self.tints[0], 0.5), median(&self.tints[1], 0.5)])
        };
        mesh.cells().map(colour).collect()
    }
}
