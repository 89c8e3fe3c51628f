//! Finds the 9x9 grid: where the lines of a lattice are, not how large it is, decides.

use super::gray::{Gray, Point};
use super::lattice::{Frame, Ink, Lattice, Mesh, Node};
use super::{Refusal, check_time, seeds, walls};
use crate::solve::Timer;

/// Seeds are sought in pictures up to this size, and lines followed with cells up to that.
const SEED_PIXELS: usize = 1_400_000;
const MAX_PITCH: f32 = 56.0;
const TRIES_A_LEVEL: usize = 8;

pub struct Located {
    pub mesh: Mesh,
    pub is_jigsaw: bool,
    pub has_rival: bool,
}

/// A lattice's extent, in cells.
struct Block {
    first: Node,
    rows: usize,
    columns: usize,
    /// The share of its inner edges that are drawn.
    drawn: f32,
}

/// Which cell edges of a lattice are drawn.
struct Edges {
    first: Node,
    /// By the row and column of the corner that they start at.
    level: Vec<Vec<bool>>,
    upright: Vec<Vec<bool>>,
}

impl Edges {
    fn of(lattice: &Lattice) -> Option<Self> {
        // One more corner all round, for a border that is cut off or not printed.
        let span = |part: fn(&Node) -> i32| {
            Some(lattice.nodes.keys().map(part).min()? - 1..lattice.nodes.keys().map(part).max()? + 2)
        };
        let (rows, columns) = (span(|node| node.0)?, span(|node| node.1)?);
        let corners: Vec<Vec<Point>> = rows
            .clone()
            .map(|row| columns.clone().map(|column| lattice.place((row, column))).collect())
            .collect();
        let level = corners
            .iter()
            .map(|row| row.windows(2).map(|pair| lattice.has_edge(pair[0], pair[1])).collect())
            .collect();
        let upright = corners
            .windows(2)
            .map(|pair| pair[0].iter().zip(&pair[1]).map(|(&from, &to)| lattice.has_edge(from, to)).collect())
            .collect();
        Some(Self { first: (rows.start, columns.start), level, upright })
    }

    /// The block that has the most drawn edges and the fewest missing ones. A
    /// row of cells counts by the lines that cross it, so the border is optional.
    fn best_block(&self, size: Option<usize>) -> Option<Block> {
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
        let (level, upright) = (table(&self.level), table(&self.upright));
        let count = |sums: &[Vec<i32>], [top, left, bottom, right]: [usize; 4]| {
            sums[bottom][right] - sums[top][right] - sums[bottom][left] + sums[top][left]
        };
        let spans = |len: usize| {
            (0..len)
                .flat_map(move |start| (start + 2..=len).map(move |end| (start, end)))
                .filter(|(start, end)| size.is_none_or(|size| end - start == size))
        };
        let blocks = spans(self.upright.len())
            .flat_map(|rows| spans(self.level[0].len()).map(move |columns| (rows, columns)));
        let scored = blocks.map(|((top, bottom), (left, right))| {
            let (rows, columns) = (bottom - top, right - left);
            let inner = count(&level, [top + 1, left, bottom, right])
                + count(&upright, [top, left + 1, bottom, right]);
            let with_border = count(&level, [top, left, bottom + 1, right])
                + count(&upright, [top, left, bottom, right + 1]);
            let all = (2 * rows * columns - rows - columns) as f32;
            let score = inner as f32 - 0.68 * all + 0.15 * (with_border - inner) as f32;
            (
                score,
                Block {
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
    fn fills(&self, block: &Block) -> bool {
        let (top, left) = ((block.first.0 - self.first.0) as usize, (block.first.1 - self.first.1) as usize);
        let crossed = |line: usize| {
            let across = (1..9).filter(|other| self.upright[top + line][left + other]).count();
            across.min((1..9).filter(|other| self.level[top + other][left + line]).count())
        };
        block.drawn >= 0.62 && (0..9).all(|line| crossed(line) >= 3)
    }
}

enum Shape {
    Nine { mesh: Box<Mesh>, is_jigsaw: bool, drawn: f32 },
    Other { rows: usize, columns: usize },
}

/// A grid of some size, in the full picture's coordinates.
struct Find {
    shape: Shape,
    centre: Point,
    pitch: f32,
    side: f32,
}

fn follow(pyramid: &[Gray], ink: Ink, seed: Frame) -> Option<Find> {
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
                    Shape::Nine { mesh, is_jigsaw, drawn: nine.drawn }
                } else {
                    Shape::Other { rows: 9, columns: 9 }
                },
                81,
            )
        }
        None if whole.rows.min(whole.columns) >= 4 && whole.drawn > 0.8 => {
            (Shape::Other { rows: whole.rows, columns: whole.columns }, whole.rows * whole.columns)
        }
        None => return None,
    };
    Some(Find {
        shape,
        centre: middle.origin,
        pitch: middle.pitch(),
        side: middle.pitch() * (cells as f32).sqrt(),
    })
}

pub fn locate(image: &Gray, timer: &Timer) -> Result<Located, Refusal> {
    let smaller = |image: &Gray| (image.width.min(image.height) >= 300).then(|| image.halved());
    let pyramid: Vec<Gray> = std::iter::successors(Some(image.clone()), smaller).collect();
    let mut finds: Vec<Find> = Vec::new();
    let levels = pyramid.iter().enumerate().filter(|(_, image)| image.pixels.len() <= SEED_PIXELS).take(2);
    for (is_crisp, (level, image)) in
        [false, true].into_iter().flat_map(|is_crisp| levels.clone().map(move |level| (is_crisp, level)))
    {
        if is_crisp && finds.iter().any(|find| matches!(find.shape, Shape::Nine { .. })) {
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
                let is_settled = |find: &Find| {
                    !matches!(find.shape, Shape::Nine { drawn: ..0.95, .. })
                        && (matches!(find.shape, Shape::Nine { .. }) || tried.len() >= 3)
                };
                let is_inside = |find: &Find| {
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

/// The largest grid is the puzzle; a small one beside it is yesterday's solution.
fn choose(finds: Vec<Find>) -> Result<Located, Refusal> {
    let merit = |find: &Find| match find.shape {
        Shape::Nine { drawn, .. } => find.side * drawn * 1.5,
        Shape::Other { .. } => find.side,
    };
    let best = finds.iter().max_by(|a, b| merit(a).total_cmp(&merit(b))).ok_or(Refusal::NoGrid)?;
    let is_rival = |find: &Find| {
        matches!(find.shape, Shape::Nine { .. })
            && find.side > 0.8 * best.side
            && (find.centre - best.centre).len() > 0.8 * best.side
    };
    match &best.shape {
        Shape::Nine { mesh, is_jigsaw, .. } => Ok(Located {
            mesh: (**mesh).clone(),
            is_jigsaw: *is_jigsaw,
            has_rival: finds.iter().any(is_rival),
        }),
        &Shape::Other { rows, columns } => Err(Refusal::OtherSize { rows, columns }),
    }
}
