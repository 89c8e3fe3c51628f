//! Follows the lines from one seed, and says what kind of grid they make.

use crate::blocks::DrawnEdges;
use crate::error::PhotoError;
use crate::gray::{Gray, Point, quantile};
use crate::lattice::{Frame, Ink, Lattice};
use crate::mesh::Mesh;

/// Lines are followed in a copy whose cells are at most this many pixels wide.
const MAX_PITCH: f32 = 56.0;
/// In a copy with cells this small, dotted lines look solid.
const COARSE_PITCH: f32 = 22.0;

pub enum GridShape {
    Square(Mesh),
    /// Three by three boxes with no lines in them. Only their digits can tell whether they are a Sudoku.
    Boxes(Mesh),
    /// It cannot be read, for this reason.
    Other(PhotoError),
}

/// A grid, in the full picture's coordinates.
pub struct FoundGrid {
    pub shape: GridShape,
    /// Its first corner, and its two sides.
    pub outline: Frame,
    /// There is no room for another cell between it and the edge of the picture.
    pub is_at_edge: bool,
    pub pitch: f32,
    /// The share of its inner edges that are drawn.
    pub drawn: f32,
}

impl FoundGrid {
    pub fn centre(&self) -> Point {
        self.outline.at(0.5, 0.5)
    }

    pub fn contains(&self, point: Point) -> bool {
        let (Frame { right, down, .. }, offset) = (self.outline, point - self.centre());
        offset.cross(down).abs().max(right.cross(offset).abs()) < 0.52 * right.cross(down).abs()
    }

    /// A smaller one may be the boxes of a grid, or a piece of one.
    pub fn is_large_square(&self) -> bool {
        matches!(&self.shape, GridShape::Square(mesh) if mesh.size >= 9)
    }

    /// No other seed would find it any better.
    pub fn is_sound(&self) -> bool {
        self.is_large_square() && self.drawn >= 0.95
    }

    /// Of two finds in one place, the one with the higher score is the grid.
    pub fn score(&self) -> f32 {
        let side = self.outline.pitch();
        match &self.shape {
            GridShape::Square(mesh) if mesh.size < 9 => side * self.drawn * 1.1,
            GridShape::Square(_) => side * self.drawn * 1.5,
            GridShape::Other(_) => side,
            GridShape::Boxes(_) => 0.9 * side,
        }
    }
}

/// `pyramid` has the picture, and ever smaller copies of it.
pub fn follow_seed(pyramid: &[&Gray], ink: Ink, seed: Frame) -> Option<FoundGrid> {
    // Where thin lines are faint or dotted, the seed is a whole box.
    let third = 1.0 / 3.0;
    let ninth = Frame { origin: seed.at(third, third), right: seed.right * third, down: seed.down * third };
    let first = follow(pyramid, ink, seed, MAX_PITCH);
    let is_clear = |find: &FoundGrid| matches!(find.shape, GridShape::Square(_)) && find.drawn >= 0.9;
    if first.as_ref().is_some_and(is_clear) || seed.squareness() < 0.62 {
        return first;
    }
    let to_beat = first.as_ref().filter(|find| find.is_large_square()).map_or(0.0, |find| find.drawn);
    let coarse = [ninth, seed]
        .into_iter()
        .filter(|frame| frame.pitch() > COARSE_PITCH)
        .map(|frame| (frame, COARSE_PITCH));
    let others = (ninth.pitch() > 12.0).then_some((ninth, MAX_PITCH)).into_iter().chain(coarse);
    let mut finds = others.filter_map(|(frame, max_pitch)| follow(pyramid, ink, frame, max_pitch));
    finds.find(|find| find.is_large_square() && find.drawn > to_beat).or(first)
}

fn follow(pyramid: &[&Gray], ink: Ink, seed: Frame, max_pitch: f32) -> Option<FoundGrid> {
    let level = (0..pyramid.len())
        .find(|&level| seed.pitch() / (1 << level) as f32 <= max_pitch)
        .unwrap_or(pyramid.len() - 1);
    let (image, scale) = (pyramid[level], (1 << level) as f32);
    let lattice =
        Lattice::grow(image, ink, seed.scaled(1.0 / scale)).filter(|lattice| lattice.nodes.len() >= 9)?;
    let edges = DrawnEdges::of(&lattice)?;
    let whole = edges.whole_block()?;
    let (rows, columns) = (whole.rows.len(), whole.columns.len());
    let is_clear = rows.min(columns) >= 4 && edges.drawn(&whole) > 0.8;
    // Most grids are 9x9, so that size is taken even if lines are faint, or a table is beside it.
    let nine = edges.square_block(&whole, 9);
    let is_joined = nine.as_ref().is_some_and(|nine| edges.is_joined(nine))
        && (rows.min(columns) <= 9 || edges.has_hole(&whole));
    let nine = nine.filter(|_| rows.min(columns) <= 9 || is_joined);
    let square = nine.or_else(|| {
        (is_clear && rows == columns && rows <= 16 && !edges.is_fragment(&whole)).then(|| whole.clone())
    });
    let is_boxes = (rows, columns) == (3, 3) && edges.drawn(&whole) > 0.9;
    let block = square.as_ref().or((is_clear || is_boxes).then_some(&whole))?;

    let [top, bottom, left, right] =
        [block.rows.start, block.rows.end, block.columns.start, block.columns.end];
    let [a, b, c, d] = [(top, left), (top, right), (bottom, left), (bottom, right)]
        .map(|(row, column)| lattice.place(edges.corner(row, column)));
    let (across, down) = ((b - a + d - c) * 0.5, (c - a + d - b) * 0.5);
    let outline = Frame { origin: (a + b + c + d) * 0.25 - (across + down) * 0.5, right: across, down };
    let pitch = outline.pitch() / ((block.rows.len() * block.columns.len()) as f32).sqrt();
    let is_at_edge = [a, b, c, d].into_iter().any(|corner| !image.contains(corner, -1.1 * pitch));
    let could_be_sudoku = rows.min(columns) > 16 || (7..=10).contains(&rows) && (7..=10).contains(&columns);
    // The black cells of a crossword break its lines, so only a piece of it is found.
    let is_crossword = || {
        let cells = block.rows.clone().flat_map(|row| block.columns.clone().map(move |column| (row, column)));
        let shade = |(row, column)| image.at(lattice.predict(edges.corner(row, column)).at(0.2, 0.5));
        let mut shades: Vec<f32> = cells.map(shade).collect();
        let black = 0.25 * quantile(&mut shades, 0.7);
        25 * shades.iter().filter(|&&shade| shade < black).count() > shades.len()
    };
    let shape = match &square {
        Some(_) if is_joined => GridShape::Other(PhotoError::Joined),
        Some(square) => {
            let mesh = lattice.into_mesh(edges.corner(top, left), square.rows.len());
            // A digit that is half out of the picture cannot be trusted.
            let is_in_view =
                |cell| [0.3, 0.7].into_iter().all(|far| image.contains(mesh.cell(cell).at(far, far), 0.0));
            if mesh.cells().all(is_in_view) {
                GridShape::Square(mesh.scaled(scale))
            } else {
                GridShape::Other(PhotoError::CutOff)
            }
        }
        None if is_boxes => {
            GridShape::Boxes(lattice.into_mesh(edges.corner(top, left), 3).divided(3).scaled(scale))
        }
        None if is_crossword() => GridShape::Other(PhotoError::NoSudoku { rows, columns }),
        None if is_at_edge && rows.min(columns) <= 16 => GridShape::Other(PhotoError::CutOff),
        None if could_be_sudoku => GridShape::Other(PhotoError::OtherSize { rows, columns }),
        None => GridShape::Other(PhotoError::NoSudoku { rows, columns }),
    };
    Some(FoundGrid {
        shape,
        outline: outline.scaled(scale),
        is_at_edge,
        pitch: pitch * scale,
        drawn: edges.drawn(block),
    })
}
