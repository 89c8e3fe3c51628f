//! The corners of a grid that was found, and how to sample a picture between them.

use sudokud_core::grid::Layout;

use crate::gray::{Gray, Point};

/// The corners of a square grid, row by row.
#[derive(Clone, Debug)]
pub struct Mesh {
    /// How many cells a row has.
    pub size: usize,
    corners: Vec<Point>,
}

/// The line between two cells that are side by side, or one above the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The cell on the left, or above.
    pub before: usize,
    pub after: usize,
}

impl Edge {
    /// Every edge inside a grid.
    pub fn all(size: usize) -> Vec<Self> {
        let of_cell = |after: usize| {
            let left = (!after.is_multiple_of(size)).then(|| after - 1);
            left.into_iter().chain(after.checked_sub(size)).map(move |before| Self { before, after })
        };
        (0..size * size).flat_map(of_cell).collect()
    }

    pub fn is_wall_of(self, layout: &Layout) -> bool {
        layout.regions().get(self.before) != layout.regions().get(self.after)
    }

    pub fn is_horizontal(self) -> bool {
        self.after - self.before > 1
    }
}

impl Mesh {
    /// `corner` is given a row and a column, each from 0 to `size`.
    pub fn from_fn(size: usize, corner: impl Fn(usize, usize) -> Point) -> Self {
        let corners = (0..(size + 1).pow(2)).map(|index| corner(index / (size + 1), index % (size + 1)));
        Self { size, corners: corners.collect() }
    }

    pub fn corner(&self, row: usize, column: usize) -> Point {
        self.corners[row * (self.size + 1) + column]
    }

    pub fn cells(&self) -> std::ops::Range<usize> {
        0..self.size * self.size
    }

    pub fn cell(&self, cell: usize) -> CellCorners {
        let (row, column) = (cell / self.size, cell % self.size);
        CellCorners(
            [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(down, right)| self.corner(row + down, column + right)),
        )
    }

    /// A point that is a share of the way `along` an edge, and some share of a cell `across` it.
    pub fn on_edge(&self, edge: Edge, along: f32, across: f32) -> Point {
        let cell = self.cell(edge.after);
        if edge.is_horizontal() { cell.at(along, across) } else { cell.at(across, along) }
    }

    /// The side of a cell, in pixels.
    pub fn pitch(&self) -> f32 {
        let last = self.size;
        let diagonals =
            [self.corner(last, last) - self.corner(0, 0), self.corner(last, 0) - self.corner(0, last)];
        (diagonals[0].cross(diagonals[1]).abs() / 2.0).sqrt() / last as f32
    }

    /// The same corners, in the order that they have when the picture is turned by a quarter.
    pub fn turned(&self) -> Self {
        Self::from_fn(self.size, |row, column| self.corner(self.size - column, row))
    }

    /// The mesh itself, and its three other turns.
    pub fn turns(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |mesh| Some(mesh.turned())).take(4)
    }

    /// The number that a cell has in the [`Self::turned`] mesh.
    pub fn turned_cell(&self, cell: usize) -> usize {
        cell % self.size * self.size + self.size - 1 - cell / self.size
    }

    /// Each cell is cut into `parts` by `parts` cells.
    pub fn divided(&self, parts: usize) -> Self {
        let split = |at: usize| {
            let index = (at / parts).min(self.size - 1);
            (index, at as f32 / parts as f32 - index as f32)
        };
        Self::from_fn(self.size * parts, |row, column| {
            let ((row, down), (column, right)) = (split(row), split(column));
            self.cell(row * self.size + column).at(right, down)
        })
    }

    pub fn scaled(&self, factor: f32) -> Self {
        Self::from_fn(self.size, |row, column| self.corner(row, column).scaled(factor))
    }

    /// The grid as a square picture, whose cells are `side` pixels wide.
    pub fn straighten(&self, image: &Gray, side: usize) -> Gray {
        const MARGIN: usize = 4;
        let samples = (self.pitch() / side as f32).ceil().clamp(1.0, 2.0) as usize;
        let split = |at: usize| {
            let cells = (at as f32 + 0.5 - MARGIN as f32) / side as f32;
            let index = cells.clamp(0.0, (self.size - 1) as f32) as usize;
            (index, cells - index as f32)
        };
        let cells: Vec<_> = self.cells().map(|cell| self.cell(cell)).collect();
        let full = self.size * side + 2 * MARGIN;
        Gray::from_fn(full, full, |x, y| {
            let ((column, right), (row, down)) = (split(x), split(y));
            cells[row * self.size + column].mean(image, [right, down], 1.0 / side as f32, samples)
        })
    }
}

/// The four corners of one cell, in reading order.
#[derive(Clone, Copy)]
pub struct CellCorners([Point; 4]);

impl CellCorners {
    /// A point of the cell, with 0 and 1 at its edges.
    #[inline]
    pub fn at(&self, right: f32, down: f32) -> Point {
        let [a, b, c, d] = self.0;
        a.towards(b, right).towards(c.towards(d, right), down)
    }

    /// The mean of a small square of the cell, with enough samples that no thin stroke slips through.
    #[inline]
    pub fn mean(&self, image: &Gray, [right, down]: [f32; 2], side: f32, samples: usize) -> f32 {
        let offset = |index: usize| ((index as f32 + 0.5) / samples as f32 - 0.5) * side;
        let row = |row: usize| {
            (0..samples)
                .map(|column| image.at(self.at(right + offset(column), down + offset(row))))
                .sum::<f32>()
        };
        (0..samples).map(row).sum::<f32>() / (samples * samples) as f32
    }
}
