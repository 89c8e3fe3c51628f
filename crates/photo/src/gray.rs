//! Grey pictures, points in them, and the few image operations that the reader needs.

use std::ops::{Add, Mul, Sub};

/// A pixel's centre has whole coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub fn len(self) -> f32 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Self) -> f32 {
        self.x * other.y - self.y * other.x
    }

    pub fn towards(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }

    /// The same spot in a picture that is `factor` times as large.
    pub fn scaled(self, factor: f32) -> Self {
        Self::new((self.x + 0.5) * factor - 0.5, (self.y + 0.5) * factor - 0.5)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// From 0 for black to 255 for white. It is at least one pixel each way.
#[derive(Clone, Debug)]
pub struct Gray {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<f32>,
}

impl Gray {
    pub fn from_fn(width: usize, height: usize, mut pixel: impl FnMut(usize, usize) -> f32) -> Self {
        let mut pixels = Vec::with_capacity(width * height);
        for y in 0..height {
            pixels.extend((0..width).map(|x| pixel(x, y)));
        }
        Self { width, height, pixels }
    }

    pub fn contains(&self, point: Point, margin: f32) -> bool {
        (-margin..self.width as f32 + margin).contains(&point.x)
            && (-margin..self.height as f32 + margin).contains(&point.y)
    }

    /// The interpolated shade at a point. Outside the picture, it is that of the nearest edge.
    #[inline]
    pub fn at(&self, point: Point) -> f32 {
        let (x, y) =
            (point.x.max(0.0).min((self.width - 1) as f32), point.y.max(0.0).min((self.height - 1) as f32));
        let (left, top) = (x as u32 as usize, y as u32 as usize);
        let (right, bottom) = ((left + 1).min(self.width - 1), (top + 1).min(self.height - 1));
        let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
        let row = |row: usize| {
            mix(
                self.pixels[row * self.width + left],
                self.pixels[row * self.width + right],
                x - left as u32 as f32,
            )
        };
        mix(row(top), row(bottom), y - top as u32 as f32)
    }

    pub fn halved(&self) -> Self {
        Self::from_fn(self.width.div_ceil(2), self.height.div_ceil(2), |x, y| {
            self.at(Point::new(2.0 * x as f32 + 0.5, 2.0 * y as f32 + 0.5))
        })
    }

    /// The mean of the square of `radius` around each pixel.
    pub fn box_blurred(&self, radius: usize) -> Self {
        let mut out = self.clone();
        let mut sums = Vec::new();
        for y in 0..self.height {
            let row = &mut out.pixels[y * self.width..][..self.width];
            sums.clear();
            sums.push(0.0);
            row.iter().for_each(|pixel| sums.push(sums[sums.len() - 1] + pixel));
            for (x, pixel) in row.iter_mut().enumerate() {
                let (start, end) = (x.saturating_sub(radius), (x + radius + 1).min(self.width));
                *pixel = (sums[end] - sums[start]) / (end - start) as f32;
            }
        }
        let mut sums = vec![0.0; self.width];
        sums.extend(&out.pixels);
        (self.width..sums.len()).for_each(|index| sums[index] += sums[index - self.width]);
        for (y, row) in out.pixels.chunks_mut(self.width).enumerate() {
            let (start, end) = (y.saturating_sub(radius), (y + radius + 1).min(self.height));
            let pairs = sums[end * self.width..].iter().zip(&sums[start * self.width..]);
            row.iter_mut()
                .zip(pairs)
                .for_each(|(pixel, (below, above))| *pixel = (below - above) / (end - start) as f32);
        }
        out
    }
}

/// The value that a `share` of the values lie below. `values` must not be empty.
pub fn quantile(values: &mut [f32], share: f32) -> f32 {
    let index = ((values.len() - 1) as f32 * share).round() as usize;
    *values.select_nth_unstable_by(index, f32::total_cmp).1
}
