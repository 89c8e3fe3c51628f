//! Gradient descent with Adam, on two threads that each have their own seed.

use ndarray::{Array2, Axis};
use sudokud_core::random::Rng;
use sudokud_paint::between;
use sudokud_photo::classes::{OUTPUTS, Probabilities, QUESTIONS};
use sudokud_photo::net::{Layer, Net, SHAPES};

use crate::data::{Example, Photo, drawn_examples};
use crate::fonts::Fonts;

const THREADS: u64 = 2;
/// Examples a thread and step, and how many of them go through the network at once.
const BATCH: usize = 48;
const GROUP: usize = 6;
/// Keeps the network from being surer than its labels are.
const SMOOTHING: f32 = 0.002;

pub fn random_net(seed: u64) -> Net {
    let mut rng = Rng::new(seed);
    Net::from_fn(|shape, is_weight| {
        if is_weight { between(&mut rng, -1.0, 1.0) * (6.0 / shape.inputs() as f32).sqrt() } else { 0.0 }
    })
}

pub fn values(net: &mut Net) -> impl Iterator<Item = &mut f32> {
    net.0.iter_mut().flat_map(|Layer { weights, biases }| weights.iter_mut().chain(biases))
}

/// Adds the examples' gradient to `sum`, and returns how many answers the network got wrong.
fn add_gradient(net: &Net, examples: &[Example], sum: &mut Net) -> usize {
    let mut inputs = Vec::new();
    let probabilities = net
        .forward(&examples.iter().map(|example| example.patch).collect::<Vec<_>>(), |windows| {
            inputs.push(windows)
        });
    let (mut error, mut wrong) = (Array2::zeros((examples.len(), OUTPUTS)), 0);
    for (row, (example, Probabilities(outputs))) in examples.iter().zip(probabilities).enumerate() {
        for (question, answer) in QUESTIONS.into_iter().zip(example.label.answers()) {
            let Some(right) = answer.map(|answer| question.start + answer) else { continue };
            let smoothed = SMOOTHING / (question.len() - 1) as f32;
            for output in question {
                error[(row, output)] =
                    outputs[output] - if output == right { 1.0 - SMOOTHING } else { smoothed };
            }
            wrong += usize::from(outputs[right] < 0.5);
        }
    }
    for (index, shape) in SHAPES.iter().enumerate().rev() {
        let windows = &inputs[index];
        ndarray::linalg::general_mat_mul(
            1.0,
            &shape.matrix(windows).t(),
            &error,
            1.0,
            &mut sum.0[index].weights,
        );
        sum.0[index].biases += &error.sum_axis(Axis(0));
        if index > 0 {
            let mut spread = Array2::zeros((error.nrows(), shape.inputs()));
            ndarray::linalg::general_mat_mul(1.0, &error, &net.0[index].weights.t(), 0.0, &mut spread);
            let (spread, width) = (spread.into_raw_vec_and_offset().0, shape.kernel * shape.channels);
            let mut below = vec![0.0; examples.len() * shape.side * shape.side * shape.channels];
            for ((start, errors), inputs) in
                shape.window_rows(below.len()).zip(spread.chunks(width)).zip(windows.chunks(width))
            {
                below[start..][..width]
                    .iter_mut()
                    .zip(errors)
                    .zip(inputs)
                    .for_each(|((sum, error), input)| *sum += if *input > 0.0 { *error } else { 0.0 });
            }
            error = Array2::from_shape_vec((below.len() / shape.channels, shape.channels), below)
                .expect("whole rows");
        }
    }
    wrong
}

struct Teacher<'a> {
    fonts: &'a Fonts,
    photos: &'a [&'a Photo],
    rng: Rng,
    /// Cells of many pages, so that a batch is not all of one page.
    drawn: Vec<Example>,
}

impl Teacher<'_> {
    fn example(&mut self) -> Example {
        while self.drawn.len() < 3000 {
            self.drawn.extend(drawn_examples(self.fonts, &mut self.rng));
        }
        let photo =
            self.photos.get(self.rng.below(self.photos.len() * 3).max(usize::from(self.photos.is_empty())));
        photo
            .and_then(|photo| photo.example(&mut self.rng))
            .unwrap_or_else(|| self.drawn.swap_remove(self.rng.below(self.drawn.len())))
    }

    fn gradient(&mut self, net: &Net) -> (Net, usize) {
        let mut sum = Net::from_fn(|_, _| 0.0);
        let examples: Vec<_> = (0..BATCH).map(|_| self.example()).collect();
        let wrong = examples.chunks(GROUP).map(|group| add_gradient(net, group, &mut sum)).sum();
        (sum, wrong)
    }
}

/// A third of the examples come from the photos, if there are any.
pub fn train(mut net: Net, fonts: &Fonts, photos: &[&Photo], steps: usize, top_rate: f32, seed: u64) -> Net {
    let mut teachers: Vec<_> = (0..THREADS)
        .map(|thread| Teacher { fonts, photos, rng: Rng::new(seed * THREADS + thread), drawn: Vec::new() })
        .collect();
    let mut moments = vec![[0.0f32; 2]; values(&mut net).count()];
    let mut wrong = 0;
    for step in 1..=steps {
        let parts: Vec<_> = std::thread::scope(|scope| {
            let threads: Vec<_> =
                teachers.iter_mut().map(|teacher| scope.spawn(|| teacher.gradient(&net))).collect();
            threads.into_iter().map(|thread| thread.join().expect("no panic")).collect()
        });
        let mut gradient = vec![0.0; moments.len()];
        for (mut part, count) in parts {
            values(&mut part).enumerate().for_each(|(index, value)| gradient[index] += *value);
            wrong += count;
        }
        let rate = top_rate * (step as f32 / 100.0).min(1.0) * (1.0 - step as f32 / steps as f32);
        let warm = [1.0 - 0.9f32.powi(step as i32), 1.0 - 0.99f32.powi(step as i32)];
        values(&mut net).enumerate().for_each(|(index, value)| {
            let ([mean, square], slope) = (&mut moments[index], gradient[index]);
            // The small constants keep idle weights' moments from turning subnormal, which is slow.
            (*mean, *square) =
                (0.9 * *mean + 0.1 * slope + 1e-20, 0.99 * *square + 0.01 * slope * slope + 1e-20);
            *value -= rate * (*mean / warm[0] / ((*square / warm[1]).sqrt() + 1e-6) + 0.02 * *value);
        });
        if step % 1000 == 0 {
            eprintln!(
                "step {step} of {steps}: {:.2} wrong answers in 100 cells",
                std::mem::take(&mut wrong) as f32 / (10 * BATCH * THREADS as usize) as f32
            );
        }
    }
    net
}
