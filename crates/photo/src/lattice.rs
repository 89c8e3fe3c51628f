//! Follows a grid's lines outwards from one cell.
//!
//! Each corner is looked for where the corners found near it predict it. Only the neighbourhood has
//! to be flat, so the page as a whole may be curled or seen at an angle.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::gray::{Gray, Point, quantile};
use crate::mesh::Mesh;

/// Whether lines are darker or lighter than the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Dark,
    Light,
}

impl Ink {
    pub fn sign(self) -> f32 {
        if self == Self::Dark { 1.0 } else { -1.0 }
    }
}

/// A corner, and the steps to the next ones.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub origin: Point,
    pub right: Point,
    pub down: Point,
}

impl Frame {
    /// The side of a cell, in pixels.
    pub fn pitch(&self) -> f32 {
        self.right.cross(self.down).abs().sqrt()
    }

    /// 1 for a square, and less the more its sides differ.
    pub fn squareness(&self) -> f32 {
        let ratio = self.right.len() / self.down.len();
        ratio.min(1.0 / ratio)
    }

    pub fn at(&self, right: f32, down: f32) -> Point {
        self.origin + self.right * right + self.down * down
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self { origin: self.origin.scaled(factor), right: self.right * factor, down: self.down * factor }
    }
}

/// A corner's row and column.
pub type Corner = (i32, i32);

/// How far to each side of a line the paper is sampled, in cells.
const SHOULDER: f32 = 0.15;
/// How many cells from its seed a lattice may grow. That is enough to see where a 16x16 grid ends.
const REACH: i32 = 17;

pub struct Lattice<'a> {
    pub image: &'a Gray,
    pub ink: Ink,
    seed: Frame,
    pub nodes: BTreeMap<Corner, Point>,
    /// The least contrast that counts as a line.
    pub threshold: f32,
    /// Paper is also sought right beside a line, which is all that a tall digit leaves. That would find
    /// lines in text too, so it is only for a grid that is already found.
    looks_closely: bool,
}

impl<'a> Lattice<'a> {
    /// `None` if the seed is no cell.
    pub fn grow(image: &'a Gray, ink: Ink, seed: Frame) -> Option<Self> {
        let mut lattice =
            Self { image, ink, seed, nodes: BTreeMap::new(), threshold: 0.7, looks_closely: false };
        let first = [(0, 0), (0, 1), (1, 0), (1, 1)];
        let found = first.map(|node| lattice.find_corner(lattice.predict(node), 0.22));
        let mut contrasts = found.map(|(_, contrast)| contrast);
        if quantile(&mut contrasts, 0.3) < 1.0 {
            return None;
        }
        lattice.threshold = (0.2 * quantile(&mut contrasts, 0.3)).clamp(0.7, 5.0);
        lattice.nodes.extend(
            first
                .into_iter()
                .zip(found)
                .filter(|(_, (_, contrast))| *contrast >= 1.0)
                .map(|(node, (point, _))| (node, point)),
        );
        let mut queue = VecDeque::from(first);
        let mut tried = BTreeSet::from(first);
        while let Some((row, column)) = queue.pop_front() {
            let around = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (-1, -1), (1, -1), (-1, 1)]
                .map(|(down, right)| (row + down, column + right));
            for node in around
                .into_iter()
                .filter(|node| node.0.abs() <= REACH && node.1.abs() <= REACH && tried.insert(*node))
            {
                let frame = lattice.predict(node);
                if image.contains(frame.origin, 2.0) && (0.55..1.8).contains(&(frame.pitch() / seed.pitch()))
                {
                    let (point, contrast) = lattice.find_corner(frame, 0.18);
                    if contrast > lattice.threshold {
                        lattice.nodes.insert(node, point);
                        queue.push_back(node);
                    }
                }
            }
        }
        Some(lattice)
    }

    /// The plane that best fits the corners near `node`. The seed's steps are given a little weight
    /// too, so that the fit works even if the corners all lie in one line.
    pub fn predict(&self, node: Corner) -> Frame {
        let mut weights = [[0.0f32; 3]; 3];
        let mut sums = [Point::default(); 3];
        // Far rows have next to no weight, and a large lattice has many.
        let rows = if self.nodes.len() > 150 { 4 } else { 2 * REACH };
        let near = self.nodes.range((node.0 - rows, i32::MIN)..(node.0 + rows, i32::MAX));
        for (&(row, column), &point) in near.filter(|(other, _)| **other != node) {
            let terms = [1.0, (column - node.1) as f32, (row - node.0) as f32];
            let weight = 1.0 / (1.0 + (terms[1] * terms[1] + terms[2] * terms[2]) / 4.0).powi(3);
            for (index, term) in terms.into_iter().enumerate() {
                sums[index] = sums[index] + (point - self.seed.origin) * (weight * term);
                (0..3).for_each(|other| weights[index][other] += weight * term * terms[other]);
            }
        }
        if weights[0][0] == 0.0 {
            return Frame { origin: self.seed.at(node.1 as f32, node.0 as f32), ..self.seed };
        }
        let prior = 0.02 * weights[0][0];
        for (index, step) in [(1, self.seed.right), (2, self.seed.down)] {
            weights[index][index] += prior;
            sums[index] = sums[index] + step * prior;
        }
        for pivot in 0..3 {
            for row in (0..3).filter(|&row| row != pivot) {
                let (factor, pivots) = (weights[row][pivot] / weights[pivot][pivot], weights[pivot]);
                weights[row].iter_mut().zip(pivots).for_each(|(weight, pivot)| *weight -= factor * pivot);
                sums[row] = sums[row] - sums[pivot] * factor;
            }
        }
        let [origin, right, down] = [0, 1, 2].map(|index| sums[index] * (1.0 / weights[index][index]));
        Frame { origin: origin + self.seed.origin, right, down }
    }

    pub fn place(&self, node: Corner) -> Point {
        self.nodes.get(&node).copied().unwrap_or_else(|| self.predict(node).origin)
    }

    /// How much a point stands out from both sides.
    fn ridge(&self, point: Point, across: Point) -> f32 {
        let (sign, own) = (self.ink.sign(), self.image.at(point));
        let above = |offset: f32| (self.image.at(point + across * offset) - own) * sign;
        let side = |offset: f32| {
            if self.looks_closely { above(offset).max(above(offset / 2.0)) } else { above(offset) }
        };
        side(SHOULDER).min(side(-SHOULDER))
    }

    /// The offset from `origin` of the nearest line, and its contrast. A digit may stand out at one
    /// spot, but only a line stands out all along one side of a corner.
    fn find_line(&self, origin: Point, along: Point, across: Point, range: f32) -> (f32, f32) {
        let steps = (range * across.len() / 0.7).ceil().min(14.0) as i32;
        let tries = (-steps..=steps).map(|step| {
            let offset = range * step as f32 / steps as f32;
            let arm = |side: f32| {
                let mut ridges = [0.18, 0.32, 0.46, 0.6, 0.74]
                    .map(|far| self.ridge(origin + along * (side * far) + across * offset, across));
                quantile(&mut ridges, 0.25).max(0.0)
            };
            let (one, other) = (arm(1.0), arm(-1.0));
            (offset, one.max(other), (one + other) * (1.0 - 0.6 * (offset / range).powi(2)))
        });
        tries
            .max_by(|a, b| a.2.total_cmp(&b.2))
            .map_or((0.0, 0.0), |(offset, contrast, _)| (offset, contrast))
    }

    fn find_corner(&self, frame: Frame, range: f32) -> (Point, f32) {
        let (down, horizontal) = self.find_line(frame.origin, frame.right, frame.down, range);
        let (right, vertical) = self.find_line(frame.origin, frame.down, frame.right, range);
        (frame.at(right, down), horizontal.min(vertical))
    }

    /// Whether a line runs all the way from one corner to the next.
    pub fn has_edge(&self, from: Point, to: Point) -> bool {
        let across = Point::new(from.y - to.y, to.x - from.x);
        const OFFSETS: [f32; 5] = [-0.05, -0.025, 0.0, 0.025, 0.05];
        let ridge = |far: f32, offset: f32, reach: f32| {
            self.ridge(from.towards(to, far) + across * offset, across * reach)
        };
        let best =
            |far: f32| OFFSETS.map(|offset| ridge(far, offset, 1.0)).into_iter().fold(f32::MIN, f32::max);
        // A tall digit leaves paper only right beside the line. So does text, but it has no straight stroke this long.
        let is_straight =
            |offset: f32| (3..=17).all(|step| ridge(step as f32 / 20.0, offset, 0.5) > self.threshold);
        quantile(&mut [0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85].map(best), 0.15) > self.threshold
            || OFFSETS.into_iter().any(is_straight)
    }

    /// The square grid whose first corner is `first`. Corners outside it no longer count, and those
    /// that disagree with their neighbours are found again.
    pub fn into_mesh(mut self, first: Corner, size: usize) -> Mesh {
        let node = |row: usize, column: usize| (first.0 + row as i32, first.1 + column as i32);
        let inside = 0..=size as i32;
        self.nodes.retain(|&(row, column), _| {
            inside.contains(&(row - first.0)) && inside.contains(&(column - first.1))
        });
        self.looks_closely = true;
        for (node, point) in self.nodes.clone() {
            let frame = Frame { origin: point, ..self.predict(node) };
            self.nodes.insert(node, self.find_corner(frame, 0.18).0);
        }
        let is_astray = |(&node, &point): (&Corner, &Point)| {
            ((self.predict(node).origin - point).len() > 0.1 * self.seed.pitch()).then_some(node)
        };
        for node in self.nodes.iter().filter_map(is_astray).collect::<Vec<_>>() {
            self.nodes.remove(&node);
        }
        for node in (0..=size).flat_map(|row| (0..=size).map(move |column| node(row, column))) {
            if !self.nodes.contains_key(&node)
                && let (point, contrast) = self.find_corner(self.predict(node), 0.14)
                && contrast > self.threshold
            {
                self.nodes.insert(node, point);
            }
        }
        Mesh::from_fn(size, |row, column| self.place(node(row, column)))
    }
}
