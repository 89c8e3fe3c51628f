//! Finds every grid in a picture.
//!
//! A grid is recognised by its evenly spaced lines and never by its size, because a page may hold
//! other tables.

use sudokud_core::solve::Timer;

use crate::blocks::DrawnEdges;
use crate::error::{PhotoError, check_time};
use crate::gray::{Gray, Point};
use crate::lattice::{Frame, Ink, Lattice};
use crate::mesh::Mesh;
use crate::seeds::{self, Seed};

/// Seeds are first sought in a copy of the picture that has at most this many pixels.
const SEED_PIXELS: usize = 1_400_000;
/// Lines are followed in a copy whose cells are at most this many pixels wide.
const MAX_PITCH: f32 = 56.0;
/// A seed with this many neighbours is surely in some grid.
const SURE_SEED: usize = 12;
/// How many seeds of one search may lead to no sound grid, before only the sure ones are tried, and then none.
const MAX_MISSES: [usize; 2] = [8, 40];

pub enum GridShape {
    Square(Mesh),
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
    pitch: f32,
    /// The share of its inner edges that are drawn.
    drawn: f32,
}

impl FoundGrid {
    pub fn centre(&self) -> Point {
        self.outline.at(0.5, 0.5)
    }

    fn contains(&self, point: Point) -> bool {
        let (Frame { right, down, .. }, offset) = (self.outline, point - self.centre());
        offset.cross(down).abs().max(right.cross(offset).abs()) < 0.52 * right.cross(down).abs()
    }

    /// No other seed would find it any better.
    fn is_sound(&self) -> bool {
        matches!(&self.shape, GridShape::Square(mesh) if mesh.size >= 9 && self.drawn >= 0.95)
    }

    /// Of two finds in one place, the one with the higher score is the grid.
    fn score(&self) -> f32 {
        let side = self.outline.pitch();
        match &self.shape {
            GridShape::Square(mesh) if mesh.size < 9 => side * self.drawn * 1.1,
            GridShape::Square(_) => side * self.drawn * 1.5,
            GridShape::Other(_) => side,
        }
    }
}

fn follow(pyramid: &[&Gray], ink: Ink, seed: Frame) -> Option<FoundGrid> {
    let level = (0..pyramid.len())
        .find(|&level| seed.pitch() / (1 << level) as f32 <= MAX_PITCH)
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
    let block = square.as_ref().or(is_clear.then_some(&whole))?;

    let [top, bottom, left, right] =
        [block.rows.start, block.rows.end, block.columns.start, block.columns.end];
    let [a, b, c, d] = [(top, left), (top, right), (bottom, left), (bottom, right)]
        .map(|(row, column)| lattice.place(edges.corner(row, column)));
    let (across, down) = ((b - a + d - c) * 0.5, (c - a + d - b) * 0.5);
    let outline = Frame { origin: (a + b + c + d) * 0.25 - (across + down) * 0.5, right: across, down };
    let pitch = outline.pitch() / ((block.rows.len() * block.columns.len()) as f32).sqrt();
    let is_at_edge = [a, b, c, d].into_iter().any(|corner| !image.contains(corner, -1.1 * pitch));
    let could_be_sudoku = rows.min(columns) > 16 || (7..=10).contains(&rows) && (7..=10).contains(&columns);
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

struct GridSearch<'a> {
    /// The picture, and ever smaller copies of it.
    pyramid: Vec<&'a Gray>,
    finds: Vec<FoundGrid>,
    /// Every sure seed, to tell in the end whether a grid was missed.
    sure_seeds: Vec<Frame>,
}

impl GridSearch<'_> {
    fn try_seeds(
        &mut self,
        level: usize,
        surround: &Gray,
        ink: Ink,
        timer: &Timer,
    ) -> Result<(), PhotoError> {
        check_time(timer)?;
        let (mut tried, mut misses) = (Vec::<Frame>::new(), 0);
        for Seed { frame, neighbours } in seeds::seeds(self.pyramid[level], surround, ink) {
            let (seed, is_sure) = (frame.scaled((1 << level) as f32), neighbours >= SURE_SEED);
            self.sure_seeds.extend(is_sure.then_some(seed));
            let is_near = |other: &Frame| {
                (other.origin - seed.origin).len() < 1.5 * seed.pitch()
                    && (0.7..1.4).contains(&(other.pitch() / seed.pitch()))
            };
            let settles = |find: &FoundGrid| {
                let enough_tries = if find.drawn >= 0.95 { 2 } else { 6 };
                let tries = || tried.iter().filter(|other| find.contains(other.origin)).count();
                find.contains(seed.at(0.5, 0.5))
                    && (find.is_sound() || seed.pitch() > 0.6 * find.pitch && tries() >= enough_tries)
            };
            if misses >= MAX_MISSES[usize::from(is_sure)]
                || tried.iter().any(is_near)
                || self.finds.iter().any(settles)
            {
                continue;
            }
            check_time(timer)?;
            tried.push(seed);
            // Where thin lines are faint, the patch is a whole box.
            let third = 1.0 / 3.0;
            let ninth =
                Frame { origin: seed.at(third, third), right: seed.right * third, down: seed.down * third };
            let find = follow(&self.pyramid, ink, seed)
                .or_else(|| follow(&self.pyramid, ink, ninth).filter(|find| find.pitch > 12.0));
            let is_new = |find: &FoundGrid| !self.finds.iter().any(|other| other.contains(find.centre()));
            misses += usize::from(!find.as_ref().is_some_and(is_new));
            self.finds.extend(find);
        }
        Ok(())
    }

    fn has_square(&self) -> bool {
        self.finds.iter().any(|find| matches!(&find.shape, GridShape::Square(mesh) if mesh.size >= 9))
    }

    /// The sure seeds that are in no grid.
    fn stray_seeds(&self) -> Vec<Frame> {
        let is_stray = |seed: &&Frame| !self.finds.iter().any(|find| find.contains(seed.at(0.5, 0.5)));
        self.sure_seeds.iter().filter(is_stray).copied().collect()
    }

    /// Each grid once, and then each cluster of cells whose lines could not be followed.
    fn finish(mut self) -> Vec<FoundGrid> {
        // The boxes of one or several grids make a coarser grid.
        let is_clear = |find: &&FoundGrid| matches!(find.shape, GridShape::Square(_)) && find.drawn >= 0.95;
        let fine: Vec<_> =
            self.finds.iter().filter(is_clear).map(|find| (find.centre(), find.pitch)).collect();
        self.finds.retain(|find| {
            !fine
                .iter()
                .any(|&(centre, pitch)| (0.15..0.6).contains(&(pitch / find.pitch)) && find.contains(centre))
        });
        let (mut strays, mut grids) = (self.stray_seeds(), Vec::<FoundGrid>::new());
        self.finds.sort_by(|a, b| b.score().total_cmp(&a.score()));
        for find in self.finds {
            if !grids.iter().any(|grid| grid.contains(find.centre()) || find.contains(grid.centre())) {
                grids.push(find);
            }
        }
        while let Some(&seed) = strays.first() {
            let is_near = |other: &&Frame| (other.origin - seed.origin).len() <= 10.0 * seed.pitch();
            let near: Vec<Frame>;
            (near, strays) = strays.iter().partition(is_near);
            let pitch = seed.pitch();
            let outline =
                Frame { origin: seed.at(-4.0, -4.0), right: seed.right * 9.0, down: seed.down * 9.0 };
            let is_at_edge =
                near.iter().any(|cell| !self.pyramid[0].contains(cell.at(0.5, 0.5), -2.5 * pitch));
            let shape =
                GridShape::Other(if is_at_edge { PhotoError::CutOff } else { PhotoError::FaintLines });
            grids.extend((near.len() >= 25).then_some(FoundGrid {
                shape,
                outline,
                is_at_edge,
                pitch,
                drawn: 0.0,
            }));
        }
        // A photo of a newspaper shows scraps of crosswords and old solutions at its edge. Their cells are small.
        let pitches =
            grids.iter().filter(|grid| matches!(grid.shape, GridShape::Square(_))).map(|grid| grid.pitch);
        let least_pitch = 0.7 * pitches.reduce(f32::min).unwrap_or(0.0);
        grids.retain(|grid| {
            !(grid.is_at_edge && matches!(grid.shape, GridShape::Other(_)) && grid.pitch < least_pitch)
        });
        grids
    }
}

pub fn locate(image: &Gray, timer: &Timer) -> Result<Vec<FoundGrid>, PhotoError> {
    let smaller = |image: &Gray| (image.width.min(image.height) >= 300).then(|| image.halved());
    let copies: Vec<Gray> = std::iter::successors(smaller(image), smaller).collect();
    let pyramid: Vec<&Gray> = [image].into_iter().chain(&copies).collect();
    let first = pyramid.iter().position(|image| image.pixels.len() <= SEED_PIXELS).unwrap_or(0);
    let levels = first..pyramid.len().min(first + 2);
    let mut search = GridSearch { pyramid, finds: Vec::new(), sure_seeds: Vec::new() };
    for level in levels.clone() {
        let mean = search.pyramid[level].box_blurred(7);
        [Ink::Dark, Ink::Light].into_iter().try_for_each(|ink| search.try_seeds(level, &mean, ink, timer))?;
    }
    // The cells of small answers show only in a finer copy.
    if let Some(finer) = first.checked_sub(1) {
        search.try_seeds(finer, &search.pyramid[finer].box_blurred(7), Ink::Dark, timer)?;
    }
    if !search.has_square() || !search.stray_seeds().is_empty() {
        for (level, ink) in levels.flat_map(|level| [(level, Ink::Dark), (level, Ink::Light)]) {
            search.try_seeds(level, &seeds::crisp_surround(search.pyramid[level], ink), ink, timer)?;
        }
    }
    Ok(search.finish())
}
