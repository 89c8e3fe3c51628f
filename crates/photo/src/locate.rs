//! Finds the 9x9 grid in a picture.
//!
//! A grid is recognised by its evenly spaced lines and never by its size, because a page may hold
//! other tables. Among the grids that are found, the largest is the puzzle.

use sudokud_core::solve::Timer;

use crate::error::PhotoError;
use crate::error::check_time;
use crate::gray::{Gray, Point};
use crate::lattice::{Corner, Frame, Ink, Lattice, Mesh};
use crate::{seeds, walls};

/// Seeds are sought in a copy of the picture that has at most this many pixels.
const SEED_PIXELS: usize = 1_400_000;
/// Lines are followed in a copy whose cells are at most this many pixels wide.
const MAX_PITCH: f32 = 56.0;
const TRIES_A_LEVEL: usize = 8;

pub struct LocatedGrid {
    pub mesh: Mesh,
    pub is_jigsaw: bool,
    pub has_second_grid: bool,
}

/// A lattice's extent, in cells.
struct CellBlock {
    first: Corner,
    rows: usize,
    columns: usize,
    /// The share of its inner edges that are drawn.
    drawn: f32,
}

/// Which cell edges of a lattice are drawn.
struct Edges {
    first: Corner,
    /// By the row and column of the corner that they start at.
    horizontal: Vec<Vec<bool>>,
    vertical: Vec<Vec<bool>>,
}

impl Edges {
    fn of(lattice: &Lattice) -> Option<Self> {
        // One more corner all round, for a border that is cut off or not printed.
        let span = |part: fn(&Corner) -> i32| {
            Some(lattice.nodes.keys().map(part).min()? - 1..lattice.nodes.keys().map(part).max()? + 2)
        };
        let (rows, columns) = (span(|node| node.0)?, span(|node| node.1)?);
        let corners: Vec<Vec<Point>> = rows
            .clone()
            .map(|row| columns.clone().map(|column| lattice.place((row, column))).collect())
            .collect();
        let horizontal = corners
            .iter()
            .map(|row| row.windows(2).map(|pair| lattice.has_edge(pair[0], pair[1])).collect())
            .collect();
        let vertical = corners
            .windows(2)
            .map(|pair| pair[0].iter().zip(&pair[1]).map(|(&from, &to)| lattice.has_edge(from, to)).collect())
            .collect();
        Some(Self { first: (rows.start, columns.start), horizontal, vertical })
    }

    /// The block that has the most drawn edges and the fewest missing ones. Inner edges count for far
    /// more than the border, which is often cut off or not printed.
    fn best_block(&self, size: Option<usize>) -> Option<CellBlock> {
        let table = |edges: &[Vec<bool>]| {
            let mut sums = vec![vec![0i32; edges[0].len() + 1]];
            for row in edges {
                let running = row
                    .iter()
                    .scan(0, |sum, &drawn| Some(*sum + i32::from(drawn)).inspect(|next| *sum = *next));
                sums.push(
                    [0].into_iter()
                        .chain(running)
                        .zip(&sums[sums.len() - 1])
                        .map(|(own, above)| own + above)
                        .collect(),
                );
            }
            sums
        };
        let (horizontal, vertical) = (table(&self.horizontal), table(&self.vertical));
        let count = |sums: &[Vec<i32>], [top, left, bottom, right]: [usize; 4]| {
            sums[bottom][right] - sums[top][right] - sums[bottom][left] + sums[top][left]
        };
        let spans = |len: usize| {
            (0..len)
                .flat_map(move |start| (start + 2..=len).map(move |end| (start, end)))
                .filter(|(start, end)| size.is_none_or(|size| end - start == size))
        };
        let blocks = spans(self.vertical.len())
            .flat_map(|rows| spans(self.horizontal[0].len()).map(move |columns| (rows, columns)));
        let scored = blocks.map(|((top, bottom), (left, right))| {
            let (rows, columns) = (bottom - top, right - left);
            let inner = count(&horizontal, [top + 1, left, bottom, right])
                + count(&vertical, [top, left + 1, bottom, right]);
            let with_border = count(&horizontal, [top, left, bottom + 1, right])
                + count(&vertical, [top, left, bottom, right + 1]);
            let all = (2 * rows * columns - rows - columns) as f32;
            let score = inner as f32 - 0.68 * all + 0.15 * (with_border - inner) as f32;
            (
                score,
                CellBlock {
                    first: (self.first.0 + top as i32, self.first.1 + left as i32),
                    rows,
                    columns,
                    drawn: inner as f32 / all,
                },
            )
        });
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, block)| block)
    }

    /// Whether lines cross every row and column of a block.
    fn fills(&self, block: &CellBlock) -> bool {
        let (top, left) = ((block.first.0 - self.first.0) as usize, (block.first.1 - self.first.1) as usize);
        let crossed = |line: usize| {
            let across = (1..9).filter(|other| self.vertical[top + line][left + other]).count();
            across.min((1..9).filter(|other| self.horizontal[top + other][left + line]).count())
        };
        block.drawn >= 0.62 && (0..9).all(|line| crossed(line) >= 3)
    }
}

enum GridKind {
    Nine { mesh: Box<Mesh>, is_jigsaw: bool, drawn: f32 },
    Other { rows: usize, columns: usize },
}

/// A grid of some size, in the full picture's coordinates.
struct FoundGrid {
    shape: GridKind,
    centre: Point,
    pitch: f32,
    side: f32,
}

fn follow(pyramid: &[Gray], ink: Ink, seed: Frame) -> Option<FoundGrid> {
    let level = (0..pyramid.len())
        .find(|&level| seed.pitch() / (1 << level) as f32 <= MAX_PITCH)
        .unwrap_or(pyramid.len() - 1);
    let (image, scale) = (&pyramid[level], (1 << level) as f32);
    let lattice =
        Lattice::grow(image, ink, seed.scaled(1.0 / scale)).filter(|lattice| lattice.nodes.len() >= 9)?;
    let edges = Edges::of(&lattice)?;
    let whole = edges.best_block(None)?;
    let middle = lattice
        .predict((whole.first.0 + whole.rows as i32 / 2, whole.first.1 + whole.columns as i32 / 2))
        .scaled(scale);
    let nine =
        edges.best_block(Some(9)).filter(|nine| edges.fills(nine) && whole.rows.min(whole.columns) <= 9);
    let (shape, cells) = match nine {
        Some(nine) => {
            let mesh = lattice.into_mesh(nine.first);
            // A digit that is half out of the picture cannot be trusted.
            let is_in_view = (0..81)
                .all(|cell| [0.3, 0.7].into_iter().all(|far| image.contains(mesh.at(cell, far, far), 0.0)));
            let is_jigsaw = walls::is_jigsaw(image, &mesh, ink);
            let mesh = Box::new(Mesh(mesh.0.map(|point| point.scaled(scale))));
            (
                if is_in_view {
                    GridKind::Nine { mesh, is_jigsaw, drawn: nine.drawn }
                } else {
                    GridKind::Other { rows: 9, columns: 9 }
                },
                81,
            )
        }
        None if whole.rows.min(whole.columns) >= 4 && whole.drawn > 0.8 => {
            (GridKind::Other { rows: whole.rows, columns: whole.columns }, whole.rows * whole.columns)
        }
        None => return None,
    };
    Some(FoundGrid {
        shape,
        centre: middle.origin,
        pitch: middle.pitch(),
        side: middle.pitch() * (cells as f32).sqrt(),
    })
}

pub fn locate(image: &Gray, timer: &Timer) -> Result<LocatedGrid, PhotoError> {
    let smaller = |image: &Gray| (image.width.min(image.height) >= 300).then(|| image.halved());
    let pyramid: Vec<Gray> = std::iter::successors(Some(image.clone()), smaller).collect();
    let mut finds: Vec<FoundGrid> = Vec::new();
    let levels = pyramid.iter().enumerate().filter(|(_, image)| image.pixels.len() <= SEED_PIXELS).take(2);
    for (is_crisp, (level, image)) in
        [false, true].into_iter().flat_map(|is_crisp| levels.clone().map(move |level| (is_crisp, level)))
    {
        if is_crisp && finds.iter().any(|find| matches!(find.shape, GridKind::Nine { .. })) {
            break;
        }
        let mean = image.box_blurred(7);
        for ink in [Ink::Dark, Ink::Light] {
            let crisp = is_crisp.then(|| seeds::crisp_surround(image, ink));
            let mut tried: Vec<Frame> = Vec::new();
            for seed in seeds::seeds(image, crisp.as_ref().unwrap_or(&mean), ink)
                .into_iter()
                .map(|seed| seed.scaled((1 << level) as f32))
            {
                let is_settled = |find: &FoundGrid| {
                    !matches!(find.shape, GridKind::Nine { drawn: ..0.95, .. })
                        && (matches!(find.shape, GridKind::Nine { .. }) || tried.len() >= 3)
                };
                let is_inside = |find: &FoundGrid| {
                    (seed.at(0.5, 0.5) - find.centre).len() < 0.75 * find.side
                        && seed.pitch() < 4.0 * find.pitch
                };
                let is_near = |other: &Frame| {
                    (other.origin - seed.origin).len() < 1.5 * seed.pitch()
                        && (0.7..1.4).contains(&(other.pitch() / seed.pitch()))
                };
                if tried.len() == TRIES_A_LEVEL
                    || tried.iter().any(is_near)
                    || finds.iter().any(|find| is_settled(find) && is_inside(find))
                {
                    continue;
                }
                check_time(timer)?;
                tried.push(seed);
                // Where thin lines are faint, the patch is a whole box.
                let ninth = Frame {
                    origin: seed.at(1.0 / 3.0, 1.0 / 3.0),
                    right: seed.right * (1.0 / 3.0),
                    down: seed.down * (1.0 / 3.0),
                };
                finds.extend(
                    follow(&pyramid, ink, seed)
                        .or_else(|| follow(&pyramid, ink, ninth).filter(|find| find.pitch > 12.0)),
                );
            }
        }
    }
    choose(finds)
}

/// Takes the largest grid. In a newspaper, a small one beside it is yesterday's solution.
fn choose(finds: Vec<FoundGrid>) -> Result<LocatedGrid, PhotoError> {
    let score = |find: &FoundGrid| match find.shape {
        GridKind::Nine { drawn, .. } => find.side * drawn * 1.5,
        GridKind::Other { .. } => find.side,
    };
    let best = finds.iter().max_by(|a, b| score(a).total_cmp(&score(b))).ok_or(PhotoError::NoGrid)?;
    let is_second_grid = |find: &FoundGrid| {
        matches!(find.shape, GridKind::Nine { .. })
            && find.side > 0.8 * best.side
            && (find.centre - best.centre).len() > 0.8 * best.side
    };
    match &best.shape {
        GridKind::Nine { mesh, is_jigsaw, .. } => Ok(LocatedGrid {
            mesh: (**mesh).clone(),
            is_jigsaw: *is_jigsaw,
            has_second_grid: finds.iter().any(is_second_grid),
        }),
        &GridKind::Other { rows, columns } => Err(PhotoError::OtherSize { rows, columns }),
    }
}
