//! Puts the grids of a picture in reading order.

use crate::gray::{Gray, Point};
use crate::reading::PictureGrid;

/// Row by row, as the page is when its digits are upright. Each grid comes with its centre, and
/// `rightwards` is the direction of their rows.
pub fn in_reading_order(
    mut grids: Vec<(Point, PictureGrid)>,
    rightwards: Point,
    image: &Gray,
) -> Vec<PictureGrid> {
    const SPOTS: [[&str; 3]; 3] = [
        ["top left", "top", "top right"],
        ["left", "middle", "right"],
        ["bottom left", "bottom", "bottom right"],
    ];
    let right =
        if rightwards.len() > 1.0 { rightwards * (1.0 / rightwards.len()) } else { Point::new(1.0, 0.0) };
    let turned = |point: Point| Point::new(point.dot(right), right.cross(point));
    let full = Point::new(image.width as f32, image.height as f32);
    for (centre, grid) in &mut grids {
        *centre = turned(*centre - full * 0.5);
        let third = |at: f32, len: f32| ((1.5 + 3.0 * at / len.abs().max(1.0)) as usize).min(2);
        grid.spot = SPOTS[third(centre.y, turned(full).y)][third(centre.x, turned(full).x)];
    }
    let top = |(centre, grid): &(Point, PictureGrid)| centre.y - grid.side / 2.0;
    grids.sort_by(|a, b| top(a).total_cmp(&top(b)));
    let mut rest = &mut grids[..];
    while let Some(&(first, _)) = rest.first() {
        // A grid is in the row if it starts above the middle of the row's highest grid.
        let (row, below) = rest.split_at_mut(rest.partition_point(|grid| top(grid) <= first.y).max(1));
        row.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        rest = below;
    }
    grids.into_iter().map(|(_, grid)| grid).collect()
}
