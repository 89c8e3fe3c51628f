//! Makes boxes or a jigsaw of a grid's walls.
//!
//! A jigsaw is the cut into N connected regions of N cells that agrees best with the walls. That mends a
//! weak wall, which is then named. It does not mend a misprinted map, which is refused.

use sudokud_core::grid::{BoxShape, Layout};
use sudokud_core::random::Rng;

use crate::gray::quantile;
use crate::mesh::Edge;
use crate::walls;

/// How many times the edges are shuffled in the search for the best cut.
const SHUFFLES: usize = 150;
/// The most that a jigsaw may disagree with its walls. One sure edge counts as 1.
const MAX_COST: f32 = 1.6;
/// A cut that costs less than this much more than the best may be the right one too.
const CLOSE: f32 = 1.0;
/// An edge whose score is not this far on the side that it was taken for is doubtful.
const SURE: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WallsSeen {
    /// The layout is the one that is drawn.
    Clearly,
    /// The layout is the usual one.
    NotAtAll,
    /// The walls fit no layout, and this is the nearest.
    Unevenly,
}

pub struct DrawnRegions {
    pub layout: Layout,
    pub seen: WallsSeen,
    pub doubts: Vec<Edge>,
}

/// A layout, and how much it disagrees with some scores.
#[derive(Clone)]
struct ScoredCut {
    layout: Layout,
    cost: f32,
    doubts: Vec<Edge>,
}

/// For each edge, how well its score agrees with the layout, from -1 to 1.
fn agreements<'a>(
    layout: &'a Layout,
    edges: &'a [Edge],
    scores: &'a [f32],
) -> impl Iterator<Item = (Edge, f32)> + 'a {
    edges
        .iter()
        .zip(scores)
        .map(|(&edge, &score)| (edge, if edge.is_wall_of(layout) { score } else { -score }))
}

fn cost(layout: &Layout, edges: &[Edge], scores: &[f32]) -> f32 {
    agreements(layout, edges, scores).map(|(_, agreement)| (-agreement).max(0.0)).sum()
}

/// The likeliest regions, and then those of the colours alone, if they are others. Rounding to pixels can
/// make every third line look thick. `thickness` and `colour_changes` are as [`walls`] measures them.
pub fn read(size: usize, thickness: &[f32], colour_changes: &[f32]) -> Vec<DrawnRegions> {
    let by_lines = walls::thickness_scores(thickness, colour_changes);
    let by_colour = walls::colour_scores(colour_changes);
    let coloured = by_colour.as_ref().and_then(|scores| best_cut(size, &Edge::all(size), scores));
    let first = read_walls(size, thickness, by_lines, by_colour, coloured.clone());
    let other = coloured.filter(|cut| cut.cost <= MAX_COST && cut.layout.regions() != first.layout.regions());
    let other = other.map(|ScoredCut { layout, doubts, .. }| DrawnRegions {
        layout,
        seen: WallsSeen::Clearly,
        doubts,
    });
    [first].into_iter().chain(other).collect()
}

/// `coloured` is the best cut by the colours alone.
fn read_walls(
    size: usize,
    thickness: &[f32],
    by_lines: Option<Vec<f32>>,
    by_colour: Option<Vec<f32>>,
    coloured: Option<ScoredCut>,
) -> DrawnRegions {
    let edges = Edge::all(size);
    // Neighbours may share a colour, so no change is only a slight sign that there is no wall.
    let add = |(line, colour): (&f32, &f32)| (line + colour.max(-0.3)).clamp(-1.0, 1.0);
    let by_both = by_lines
        .as_ref()
        .zip(by_colour.as_ref())
        .map(|(lines, colours)| lines.iter().zip(colours).map(add).collect());
    let boxes = drawn_boxes(size, &edges, thickness);
    if let (Some(boxes), Some(scores)) = (&boxes, &by_lines)
        && cost(boxes, &edges, scores) < CLOSE
    {
        return DrawnRegions { layout: boxes.clone(), seen: WallsSeen::Clearly, doubts: Vec::new() };
    }

    let cuts = [&by_lines, &by_both]
        .into_iter()
        .flatten()
        .filter_map(|scores| best_cut(size, &edges, scores))
        .chain(coloured);
    let rank = |cut: &ScoredCut| cut.cost + 0.1 * cut.doubts.len() as f32;
    let best = cuts.min_by(|a, b| rank(a).total_cmp(&rank(b)));
    let plain = boxes.clone().unwrap_or_else(|| Layout::standard(size).clone());
    let strays = by_lines.map_or_else(Vec::new, |scores| stray_edges(&plain, &edges, &scores));
    match best {
        Some(ScoredCut { layout, cost, doubts }) if cost <= MAX_COST => {
            match shapes(size).map(Layout::boxes).find(|boxes| boxes.regions() == layout.regions()) {
                Some(layout) => DrawnRegions { layout, seen: WallsSeen::Clearly, doubts: Vec::new() },
                None => DrawnRegions { layout, seen: WallsSeen::Clearly, doubts },
            }
        }
        Some(ScoredCut { layout, doubts, .. }) if strays.len() > size => {
            DrawnRegions { layout, seen: WallsSeen::Unevenly, doubts }
        }
        _ if strays.len() > size => {
            DrawnRegions { layout: plain, seen: WallsSeen::Unevenly, doubts: Vec::new() }
        }
        _ => {
            let seen = if boxes.is_some() { WallsSeen::Clearly } else { WallsSeen::NotAtAll };
            DrawnRegions { layout: plain, seen, doubts: strays }
        }
    }
}

fn shapes(size: usize) -> impl Iterator<Item = BoxShape> {
    (2..size)
        .filter(move |&height| size.is_multiple_of(height))
        .map(move |height| BoxShape { height, width: size / height })
}

/// The boxes whose walls are each thicker than the usual other line. Whole lines are compared, since in a
/// blurred photo one edge says little.
fn drawn_boxes(size: usize, edges: &[Edge], thickness: &[f32]) -> Option<Layout> {
    let margin = |layout: &Layout| {
        let mut least = f32::MAX;
        for is_horizontal in [false, true] {
            let (mut walls, mut others) = (Vec::new(), Vec::new());
            for line in 1..size {
                let is_on_line = |edge: &Edge| {
                    edge.is_horizontal() == is_horizontal
                        && line == if is_horizontal { edge.after / size } else { edge.after % size }
                };
                let (own, mut values): (Vec<Edge>, Vec<f32>) =
                    edges.iter().zip(thickness).filter(|(edge, _)| is_on_line(edge)).unzip();
                if own[0].is_wall_of(layout) { &mut walls } else { &mut others }
                    .push(quantile(&mut values, 0.5));
            }
            least = least.min(quantile(&mut walls, 0.0) / quantile(&mut others, 0.85));
        }
        least
    };
    let scored = shapes(size).map(Layout::boxes).map(|layout| (margin(&layout), layout));
    scored.filter(|(margin, _)| *margin > 1.06).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, layout)| layout)
}

/// The edges that are surely not as the layout has them. A fold or a pen makes a line thick, and glare makes
/// one thin, but only other regions do both.
fn stray_edges(layout: &Layout, edges: &[Edge], scores: &[f32]) -> Vec<Edge> {
    let strays: Vec<Edge> = agreements(layout, edges, scores)
        .filter(|(_, agreement)| *agreement < -0.7)
        .map(|(edge, _)| edge)
        .collect();
    let thin_walls = strays.iter().filter(|&&edge| edge.is_wall_of(layout)).count();
    let least = thin_walls.min(strays.len() - thin_walls);
    let is_noisy = 5 * scores.iter().filter(|score| score.abs() < 0.5).count() > scores.len();
    let is_latin = layout.regions().is_empty();
    if least >= if is_noisy { 6 } else { 1 } || is_latin && !is_noisy { strays } else { Vec::new() }
}

/// Joins cells across the least wall-like edges first, but never into a region that is too large. The
/// order is shuffled a little more each time, to find the other cuts that come close.
fn best_cut(size: usize, edges: &[Edge], scores: &[f32]) -> Option<ScoredCut> {
    let (mut rng, mut cuts) = (Rng::new(1), Vec::<(f32, Layout)>::new());
    for shuffle in 0..SHUFFLES {
        let spread = 2.5 * shuffle as f32 / SHUFFLES as f32;
        let mut order: Vec<_> =
            scores.iter().map(|score| score + spread * rng.below(1000) as f32 / 1000.0).zip(edges).collect();
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let layout = join(size, order.into_iter().map(|(_, edge)| *edge));
        cuts.extend(layout.map(|layout| (cost(&layout, edges, scores), layout)));
    }
    let (cost, layout) = cuts.iter().min_by(|a, b| a.0.total_cmp(&b.0))?.clone();
    cuts.retain(|(other, _)| *other < cost + CLOSE);
    let is_doubtful = |&(edge, agreement): &(Edge, f32)| {
        agreement < SURE || cuts.iter().any(|(_, other)| edge.is_wall_of(other) != edge.is_wall_of(&layout))
    };
    let doubts = agreements(&layout, edges, scores).filter(is_doubtful).map(|(edge, _)| edge).collect();
    Some(ScoredCut { layout, cost, doubts })
}

/// `None` unless it ends with regions of the right size.
fn join(size: usize, edges: impl Iterator<Item = Edge>) -> Option<Layout> {
    // Each region goes by the number of one of its cells.
    let mut regions: Vec<u8> = (0..size * size).map(|cell| cell as u8).collect();
    let mut areas = vec![1; size * size];
    for edge in edges {
        let (kept, joined) = (regions[edge.before], regions[edge.after]);
        let area = areas[usize::from(kept)] + areas[usize::from(joined)];
        if kept != joined && area <= size {
            areas[usize::from(kept)] = area;
            regions.iter_mut().for_each(|region| *region = if *region == joined { kept } else { *region });
        }
    }
    Layout::from_letters(Layout::from_keys(&regions, |_| String::new())?.to_letters().as_bytes())
}
