//! Puts shapes and glyphs on a square picture, and wears it as a scanner or a camera would.

use sudokud_core::random::Rng;

use crate::face::GLYPH;
use crate::random::{between, chance};
use sudokud_photo::gray::{Gray, Point};

pub struct Canvas {
    pub image: Gray,
}

/// The shades of the paper and the ink.
#[derive(Clone, Copy)]
pub struct Tones {
    pub paper: f32,
    pub ink: f32,
}

impl Tones {
    /// 0 is the paper, and 1 the ink.
    pub fn at(self, share: f32) -> f32 {
        self.paper + (self.ink - self.paper) * share
    }
}

/// How a glyph lands on the page.
#[derive(Clone, Copy)]
pub struct GlyphPlacement {
    pub centre: Point,
    pub height: f32,
    /// Negative for print that shows through from the back.
    pub stretch: f32,
    pub slant: f32,
    pub shade: f32,
    pub opacity: f32,
}

impl GlyphPlacement {
    pub fn plain(centre: Point, height: f32, shade: f32) -> Self {
        Self { centre, height, stretch: 1.0, slant: 0.0, shade, opacity: 1.0 }
    }
}

impl Canvas {
    pub fn blend(&mut self, centre: Point, reach: Point, shade: f32, coverage: impl Fn(Point) -> f32) {
        let span = |at: f32, reach: f32| {
            (at - reach - 1.0) as usize..((at + reach + 2.0) as usize).min(self.image.width)
        };
        let (rows, columns) = (span(centre.y, reach.y), span(centre.x, reach.x));
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let pixel = &mut self.image.pixels[y * self.image.width + x];
            *pixel += (shade - *pixel) * coverage(Point::new(x as f32, y as f32) - centre);
        }
    }

    pub fn rectangle(&mut self, centre: Point, half: Point, shade: f32) {
        self.blend(centre, half, shade, |at| {
            (half.x + 0.5 - at.x.abs()).clamp(0.0, 1.0) * (half.y + 0.5 - at.y.abs()).clamp(0.0, 1.0)
        });
    }

    pub fn stamp(&mut self, glyph: &Gray, stamp: GlyphPlacement) {
        let zoom = (GLYPH / 2) as f32 / stamp.height;
        let sample = |at: Point| {
            glyph
                .at(Point::new((at.x + at.y * stamp.slant) / stamp.stretch, at.y) * zoom
                    + Point::new(35.5, 35.5))
        };
        let coverage = |at: Point| {
            [(-0.25, -0.25), (0.25, -0.25), (-0.25, 0.25), (0.25, 0.25)]
                .map(|(x, y)| sample(at + Point::new(x, y)))
                .iter()
                .sum::<f32>()
                / 4.0
        };
        self.blend(stamp.centre, Point::new(0.95, 0.75) * stamp.height, stamp.shade, |at| {
            coverage(at) * stamp.opacity
        });
    }

    /// `half` is half its width. A `dash` of 0 draws it solid.
    pub fn line(&mut self, from: Point, to: Point, half: f32, dash: f32, shade: f32) {
        let (step, len) = ((to - from) * (1.0 / (to - from).len()), (to - from).len());
        let reach = Point::new(step.x.abs() * len / 2.0 + half, step.y.abs() * len / 2.0 + half);
        self.blend(from.towards(to, 0.5), reach, shade, |at| {
            let along = at.dot(step).clamp(-len / 2.0, len / 2.0);
            let gap = if dash > 0.0 { ((along / dash).rem_euclid(2.0) - 1.0).abs() - 0.55 } else { 0.0 };
            (half + 0.5 - (at - step * along).len()).clamp(0.0, 1.0) * (1.0 - gap * dash).clamp(0.0, 1.0)
        });
    }

    /// A disc, or a ring if `hole` is more than 0. Both are radii.
    pub fn circle(&mut self, centre: Point, radius: f32, hole: f32, shade: f32) {
        self.blend(centre, Point::new(radius, radius), shade, |at| {
            let outside_hole = if hole > 0.0 { at.len() + 0.5 - hole } else { 1.0 };
            (radius + 0.5 - at.len()).min(outside_hole).clamp(0.0, 1.0)
        });
    }

    pub fn wear(&mut self, is_photo: bool, digit_height: f32, rng: &mut Rng) {
        let blur = between(rng, 0.0, if is_photo { 0.11 } else { 0.04 }) * digit_height;
        let (smear, passes) = (between(rng, 0.6, 1.4), (blur * blur * 1.5).ceil().max(1.0));
        // Each pass of a three-point kernel adds twice its side weight to the variance.
        for (step, variance) in [(1, blur * blur * smear), (self.image.width, blur * blur / smear)] {
            for _ in 0..passes as usize {
                let (old, weight) = (self.image.pixels.clone(), (variance / passes / 2.0).min(0.33));
                let sides = old.iter().zip(&old[2 * step..]);
                self.image.pixels[step..]
                    .iter_mut()
                    .zip(sides)
                    .for_each(|(pixel, (before, after))| *pixel += weight * (before + after - 2.0 * *pixel));
            }
        }
        let (light, haze, grain) = if is_photo {
            (between(rng, 0.3, 0.9), between(rng, 0.0, 0.45), between(rng, 0.5, 5.0))
        } else {
            (1.0, 0.0, between(rng, 0.0, 7.0))
        };
        let (slope, width) =
            (Point::new(between(rng, -0.25, 0.25), between(rng, -0.25, 0.25)), self.image.width);
        let noise = Gray::from_fn(width, width, |_, _| between(rng, -1.7, 1.7) * grain);
        let noise = if chance(rng, 50) { noise } else { noise.box_blurred(1) };
        for (index, (pixel, noise)) in self.image.pixels.iter_mut().zip(noise.pixels).enumerate() {
            let tilt = 1.0
                + slope.x * ((index % width) as f32 / width as f32 - 0.5)
                + slope.y * ((index / width) as f32 / width as f32 - 0.5);
            *pixel = ((*pixel + (230.0 - *pixel) * haze) * light * tilt + noise).clamp(0.0, 255.0).round();
        }
    }
}
