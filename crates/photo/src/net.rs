//! The neural network that classifies a cell. It has five convolutions, of which the last two are as
//! wide as their input. `weights.bin` must match [`SHAPES`]; `examples/train` writes it.
//!
//! The weights were trained in part on the Sudoku photos of Baptiste Wicht and Jean
//! Hennebert (github.com/wichtounet/sudoku_dataset, CC-BY-4.0).

use std::sync::OnceLock;

use ndarray::{Array1, Array2, ArrayView2};

use crate::classes::{OUTPUTS, Probabilities, QUESTIONS};

/// The side of a cell as the network takes it, in pixels.
pub const SIDE: usize = 32;

/// A cell's pixels, row by row.
pub type Patch = [f32; SIDE * SIDE];

#[derive(Clone, Copy, Debug)]
pub struct LayerShape {
    pub side: usize,
    pub channels: usize,
    pub kernel: usize,
    pub stride: usize,
    pub filters: usize,
}

const fn shape(side: usize, channels: usize, kernel: usize, stride: usize, filters: usize) -> LayerShape {
    LayerShape { side, channels, kernel, stride, filters }
}

pub const SHAPES: [LayerShape; 5] = [
    shape(SIDE, 1, 6, 2, 16),
    shape(14, 16, 3, 1, 32),
    shape(12, 32, 4, 2, 48),
    shape(5, 48, 5, 1, 160),
    shape(1, 160, 1, 1, OUTPUTS),
];

impl LayerShape {
    pub fn inputs(&self) -> usize {
        self.kernel * self.kernel * self.channels
    }

    /// Where each row of each window starts in a batch of `len` values, stored by row, column, then channel.
    pub fn window_rows(self, len: usize) -> impl Iterator<Item = usize> {
        let Self { side, channels, kernel, stride, .. } = self;
        let starts = move || (0..=side - kernel).step_by(stride);
        let corners = (0..len).step_by(side * side * channels).flat_map(move |first| {
            starts().flat_map(move |y| starts().map(move |x| first + (y * side + x) * channels))
        });
        corners.flat_map(move |corner| (0..kernel).map(move |row| corner + row * side * channels))
    }

    /// A row for each window, so that the convolution is one matrix product.
    pub fn unfold(&self, input: &[f32]) -> Vec<f32> {
        let mut windows = Vec::with_capacity(input.len() * (self.kernel / self.stride).pow(2));
        self.window_rows(input.len())
            .for_each(|start| windows.extend_from_slice(&input[start..][..self.kernel * self.channels]));
        windows
    }

    pub fn matrix<'a>(&self, windows: &'a [f32]) -> ArrayView2<'a, f32> {
        ArrayView2::from_shape((windows.len() / self.inputs(), self.inputs()), windows)
            .expect("`unfold` makes whole rows")
    }
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub weights: Array2<f32>,
    pub biases: Array1<f32>,
}

#[derive(Clone, Debug)]
pub struct Net(pub Vec<Layer>);

impl Net {
    /// Takes each layer's weights, then its biases, from `next`.
    pub fn from_fn(mut next: impl FnMut(&LayerShape, bool) -> f32) -> Self {
        let mut layer = |shape: &LayerShape| Layer {
            weights: Array2::from_shape_simple_fn((shape.inputs(), shape.filters), || next(shape, true)),
            biases: Array1::from_shape_simple_fn(shape.filters, || next(shape, false)),
        };
        Self(SHAPES.iter().map(&mut layer).collect())
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut values = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        Self::from_fn(|_, _| values.next().expect("the weights fit the shapes"))
    }

    pub fn built_in() -> &'static Self {
        static NET: OnceLock<Net> = OnceLock::new();
        NET.get_or_init(|| Self::from_bytes(include_bytes!("weights.bin")))
    }

    /// `keep` gets each layer's unfolded input, which training needs.
    pub fn forward(&self, patches: &[Patch], mut keep: impl FnMut(Vec<f32>)) -> Vec<Probabilities> {
        let mut values = patches.as_flattened().to_vec();
        for (index, (shape, layer)) in SHAPES.iter().zip(&self.0).enumerate() {
            let windows = shape.unfold(&values);
            let mut sums = Array2::zeros((windows.len() / shape.inputs(), shape.filters));
            ndarray::linalg::general_mat_mul(1.0, &shape.matrix(&windows), &layer.weights, 0.0, &mut sums);
            values = sums.into_raw_vec_and_offset().0;
            let (floor, biases) =
                (if index + 1 < SHAPES.len() { 0.0 } else { f32::MIN }, layer.biases.to_vec());
            values.chunks_mut(shape.filters).for_each(|sums| {
                sums.iter_mut().zip(&biases).for_each(|(sum, bias)| *sum = (*sum + bias).max(floor))
            });
            keep(windows);
        }
        let softmax = |scores: &[f32; OUTPUTS]| {
            let mut outputs = *scores;
            for question in QUESTIONS {
                let answers = &mut outputs[question];
                let top = answers.iter().copied().fold(f32::MIN, f32::max);
                answers.iter_mut().for_each(|answer| *answer = (*answer - top).max(-30.0).exp());
                let total: f32 = answers.iter().sum();
                answers.iter_mut().for_each(|answer| *answer /= total);
            }
            Probabilities(outputs)
        };
        values.as_chunks().0.iter().map(softmax).collect()
    }

    pub fn probabilities(&self, patches: &[Patch]) -> Vec<Probabilities> {
        self.forward(patches, drop)
    }
}
