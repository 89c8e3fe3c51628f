//! Cuts cells out of a picture, in the form that the network takes.
//!
//! Training cuts its examples with the same code, so a change here needs new weights.

use crate::classes::Probabilities;
use crate::gray::{Gray, quantile};
use crate::mesh::Mesh;
use crate::net::{Net, Patch, SIDE};

/// Which part of a cell is cut out: an affine map about its centre.
#[derive(Clone, Copy, Debug)]
pub struct Crop {
    pub shift: [f32; 2],
    pub axes: [[f32; 2]; 2],
}

pub(crate) const fn crop(right: f32, down: f32, zoom: f32) -> Crop {
    Crop { shift: [right, down], axes: [[zoom, 0.0], [0.0, zoom]] }
}

/// Each cell is classified in several slightly different crops. If they disagree, it is doubtful.
pub const CROPS: [Crop; 4] =
    [crop(0.0, 0.0, 0.92), crop(0.03, 0.02, 0.86), crop(-0.03, 0.02, 0.98), crop(0.0, -0.03, 0.9)];

/// A cell with its paper at 0 and its ink near 1, whatever their colours.
pub fn patch(image: &Gray, mesh: &Mesh, cell: usize, crop: &Crop) -> Patch {
    let samples = (mesh.pitch() / (1.3 * SIDE as f32)).ceil().clamp(1.0, 3.0) as usize;
    let (corners, side) = (mesh.cell(cell), crop.axes[0][0].hypot(crop.axes[0][1]) / SIDE as f32);
    let mut patch: Patch = std::array::from_fn(|index| {
        let [x, y] = [index % SIDE, index / SIDE].map(|at| (at as f32 + 0.5) / SIDE as f32 - 0.5);
        let spot =
            [0, 1].map(|axis| 0.5 + crop.shift[axis] + crop.axes[axis][0] * x + crop.axes[axis][1] * y);
        corners.mean(image, spot, side, samples)
    });
    let inner = |margin: usize| -> Vec<f32> {
        patch
            .chunks(SIDE)
            .skip(margin)
            .take(SIDE - 2 * margin)
            .flat_map(|row| &row[margin..SIDE - margin])
            .copied()
            .collect()
    };
    let (paper, mut middle) = (quantile(&mut inner(3), 0.5), inner(7));
    let (darker, lighter) = (paper - quantile(&mut middle, 0.03), quantile(&mut middle, 0.97) - paper);
    // The added constant keeps paper grain, and print from the back of the page, from being amplified.
    let scale = if lighter > 1.3 * darker { 1.0 } else { -1.0 } / (darker.max(lighter) + 6.0 + 0.05 * paper);
    patch.iter_mut().for_each(|value| *value = ((*value - paper) * scale).clamp(-1.0, 1.5));
    patch
}

/// How much the ink in the middle of a cell stands out from its paper, however dim the light.
pub fn contrast(image: &Gray, mesh: &Mesh, cell: usize) -> f32 {
    const STEPS: usize = 16;
    let (corners, place) = (mesh.cell(cell), |step: usize| 0.2 + 0.6 * step as f32 / (STEPS - 1) as f32);
    let mut shades: Vec<f32> =
        (0..STEPS * STEPS).map(|at| image.at(corners.at(place(at % STEPS), place(at / STEPS)))).collect();
    let (dark, light) = (quantile(&mut shades, 0.02), quantile(&mut shades, 0.98));
    (light - dark) / (light + 20.0)
}

/// How high the ink in the middle of a cell is, in cells.
pub fn height(image: &Gray, mesh: &Mesh, cell: usize) -> f32 {
    const ZOOM: f32 = 0.8;
    let patch = patch(image, mesh, cell, &crop(0.0, 0.0, ZOOM));
    let inked =
        patch.chunks(SIDE).filter(|row| row[SIDE / 5..SIDE - SIDE / 5].iter().any(|&value| value > 0.4));
    ZOOM * inked.count() as f32 / SIDE as f32
}

/// A cell's probabilities, as the mean over the crops.
pub fn classify(image: &Gray, mesh: &Mesh, cell: usize, net: &Net, crops: &[Crop]) -> Probabilities {
    let patches: Vec<_> = crops.iter().map(|crop| patch(image, mesh, cell, crop)).collect();
    Probabilities::mean(&net.probabilities(&patches))
}
