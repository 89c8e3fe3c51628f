//! Cuts out cells in the form that the network takes.

use super::gray::{Gray, quantile};
use super::lattice::Mesh;
use super::net::{CLASSES, Net, SIDE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// 0 for a cell that is empty, or has only pencil marks.
    Digit(u8),
    Handwriting,
    /// A printed digit that is not upright.
    Turned,
}

impl Class {
    pub fn index(self) -> usize {
        match self {
            Self::Digit(digit) => digit.into(),
            Self::Handwriting => 10,
            Self::Turned => 11,
        }
    }
}

/// By [`Class::index`].
pub type Odds = [f32; CLASSES];
pub type Patch = [f32; SIDE * SIDE];

/// Which part of a cell is cut out: an affine map about its centre.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub shift: [f32; 2],
    pub axes: [[f32; 2]; 2],
}

const fn view(right: f32, down: f32, zoom: f32) -> View {
    View { shift: [right, down], axes: [[zoom, 0.0], [0.0, zoom]] }
}

/// A reading that does not hold from several views is doubtful.
pub const VIEWS: [View; 4] =
    [view(0.0, 0.0, 0.92), view(0.03, 0.02, 0.86), view(-0.03, 0.02, 0.98), view(0.0, -0.03, 0.9)];

/// A cell with its paper at 0 and its ink near 1, whatever their colours.
pub fn patch(image: &Gray, mesh: &Mesh, cell: usize, view: &View) -> Patch {
    let samples = (mesh.pitch() / (1.3 * SIDE as f32)).ceil().clamp(1.0, 3.0) as usize;
    let mut patch: Patch = std::array::from_fn(|index| {
        let [x, y] = [index % SIDE, index / SIDE].map(|at| (at as f32 + 0.5) / SIDE as f32 - 0.5);
        let spot =
            [0, 1].map(|axis| 0.5 + view.shift[axis] + view.axes[axis][0] * x + view.axes[axis][1] * y);
        mesh.mean(image, cell, spot, view.axes[0][0].hypot(view.axes[0][1]) / SIDE as f32, samples)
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
    // The floor keeps the grain of an empty cell, and print from the back of the page, faint.
    let scale = if lighter > 1.3 * darker { 1.0 } else { -1.0 } / (darker.max(lighter) + 6.0 + 0.05 * paper);
    patch.iter_mut().for_each(|value| *value = ((*value - paper) * scale).clamp(-1.0, 1.5));
    patch
}

/// Each cell's odds, as the mean over the views.
pub fn classify(image: &Gray, mesh: &Mesh, net: &Net, views: &[View]) -> Vec<Odds> {
    let cell = |cell| {
        let patches: Vec<_> = views.iter().map(|view| patch(image, mesh, cell, view)).collect();
        let odds = net.odds(&patches);
        std::array::from_fn(|class| odds.iter().map(|odds| odds[class]).sum::<f32>() / views.len() as f32)
    };
    (0..81).map(cell).collect()
}
