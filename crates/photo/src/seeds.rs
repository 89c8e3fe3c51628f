//! Finds closed, roughly square patches between lines. A lattice is grown from each.
//!
//! A patch may be a cell, a whole box, or nothing to do with the grid. `locate` finds out which.

use std::ops::Range;

use crate::gray::{Gray, Point};
use crate::lattice::{Frame, Ink};

const MIN_AREA: f32 = 90.0;
const MAX_PATCHES: usize = 6000;

/// A square patch.
#[derive(Clone, Copy)]
pub struct Seed {
    pub frame: Frame,
    /// How many patches of about its size are near it, itself among them. A grid has up to 21.
    pub neighbours: usize,
}

/// A stretch of one row with no ink. Runs that touch are joined by union-find, through `parent`.
struct PaperRun {
    row: usize,
    columns: Range<usize>,
    parent: usize,
}

fn root(runs: &mut [PaperRun], mut index: usize) -> usize {
    while runs[index].parent != index {
        runs[index].parent = runs[runs[index].parent].parent;
        index = runs[index].parent;
    }
    index
}

/// The stretches of each row that are not ink, joined up into patches.
fn runs(image: &Gray, surround: &Gray, ink: Ink) -> Vec<PaperRun> {
    let mut runs: Vec<PaperRun> = Vec::new();
    let mut above = 0..0;
    for (row, (pixels, means)) in
        image.pixels.chunks(image.width).zip(surround.pixels.chunks(image.width)).enumerate()
    {
        let is_paper = |x: usize| (means[x] - pixels[x]) * ink.sign() < 1.5 + 0.012 * means[x];
        let (first, mut x) = (runs.len(), 0);
        while let Some(start) = (x..image.width).find(|&x| is_paper(x)) {
            x = (start..image.width).find(|&x| !is_paper(x)).unwrap_or(image.width);
            let own = runs.len();
            runs.push(PaperRun { row, columns: start..x, parent: own });
            while !above.is_empty() && runs[above.start].columns.end <= start {
                above.start += 1;
            }
            for other in above.clone() {
                if runs[other].columns.start >= x {
                    break;
                }
                let (mine, theirs) = (root(&mut runs, own), root(&mut runs, other));
                runs[mine.max(theirs)].parent = mine.min(theirs);
            }
        }
        above = first..runs.len();
    }
    runs
}

/// The patch's frame, if its outline is nearly a square seen at some angle.
fn as_square(outline: &[Point], area: f32) -> Option<Frame> {
    let farthest =
        |score: &dyn Fn(Point) -> f32| outline.iter().copied().max_by(|a, b| score(*a).total_cmp(&score(*b)));
    let middle =
        outline.iter().fold(Point::default(), |sum, &point| sum + point) * (1.0 / outline.len() as f32);
    let a = farthest(&|point| (point - middle).len())?;
    let c = farthest(&|point| (point - a).len())?;
    let (b, d) = (farthest(&|point| (point - a).cross(c - a))?, farthest(&|point| (c - a).cross(point - a))?);
    let (right, down) = ((b - a + c - d) * 0.5, (d - a + c - b) * 0.5);
    let (own_area, skew) = (right.cross(down), (b - a - (c - d)).len());
    let is_square = (0.48..2.1).contains(&(right.len() / down.len()))
        && own_area > 0.85 * right.len() * down.len()
        && skew < 0.25 * right.len();
    let turns = [(right, down), (down, right * -1.0), (right * -1.0, down * -1.0), (down * -1.0, right)];
    let (right, down) = turns.into_iter().max_by(|one, other| one.0.x.total_cmp(&other.0.x))?;
    // The lines around the patch belong to the cell too.
    let (right, down) = (right * (1.05 + 2.0 / right.len()), down * (1.05 + 2.0 / down.len()));
    (is_square && (0.5..1.35).contains(&(area / own_area))).then(|| Frame {
        origin: (a + b + c + d) * 0.25 - (right + down) * 0.5,
        right,
        down,
    })
}

/// The paper's shade around each pixel, for screenshots. A plain local mean would lose a faint
/// hairline where it meets a thick line, so this also looks at the pixels just to either side.
pub fn crisp_surround(image: &Gray, ink: Ink) -> Gray {
    let mut surround = image.box_blurred(7);
    let (width, sign) = (image.width, ink.sign());
    for index in 2 * width..image.pixels.len().saturating_sub(2 * width) {
        let sides = |step: usize| (image.pixels[index - step] * sign).min(image.pixels[index + step] * sign);
        surround.pixels[index] = (surround.pixels[index] * sign).max(sides(2)).max(sides(2 * width)) * sign;
    }
    surround
}

/// The square patches, starting with those that have the most neighbours of their own size.
pub fn seeds(image: &Gray, surround: &Gray, ink: Ink) -> Vec<Seed> {
    let mut runs = runs(image, surround, ink);
    let roots: Vec<_> = (0..runs.len()).map(|index| root(&mut runs, index)).collect();
    let mut areas = vec![0.0; runs.len()];
    runs.iter().zip(&roots).for_each(|(run, &root)| areas[root] += run.columns.len() as f32);
    let mut outlines = std::collections::BTreeMap::<usize, Vec<Point>>::new();
    for (run, &root) in runs.iter().zip(&roots).filter(|(_, root)| areas[**root] >= MIN_AREA) {
        outlines
            .entry(root)
            .or_default()
            .extend([run.columns.start, run.columns.end - 1].map(|x| Point::new(x as f32, run.row as f32)));
    }
    let mut squares: Vec<_> = outlines
        .iter()
        .filter_map(|(&root, outline)| as_square(outline, areas[root]))
        .take(MAX_PATCHES)
        .collect();
    squares.sort_by(|one, other| one.origin.y.total_cmp(&other.origin.y));
    let seed = |&frame: &Frame| {
        let (pitch, reach) = (frame.pitch(), 2.4 * frame.pitch());
        let above = |y: f32| squares.partition_point(|other| other.origin.y < y);
        let is_like = |other: &&Frame| {
            (other.origin - frame.origin).len() < reach && (0.8..1.25).contains(&(other.pitch() / pitch))
        };
        let near = &squares[above(frame.origin.y - reach)..above(frame.origin.y + reach)];
        Seed { frame, neighbours: near.iter().filter(is_like).count() }
    };
    let mut seeds: Vec<_> = squares.iter().map(seed).filter(|seed| seed.neighbours >= 3).collect();
    // An oblong patch is more often two cells than one.
    let rank =
        |seed: &Seed| seed.neighbours as f32 * seed.frame.pitch() * seed.frame.squareness().min(0.8).powi(3);
    seeds.sort_by(|one, other| rank(other).total_cmp(&rank(one)));
    seeds
}
