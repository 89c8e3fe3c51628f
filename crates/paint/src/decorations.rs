//! Draws what variants and apps put in a cell besides its symbol.

use sudokud_core::random::Rng;

use crate::canvas::{Canvas, GlyphPlacement, Tones};
use crate::face::Face;
use crate::random::{between, chance};
use sudokud_photo::classes::Decoration;
use sudokud_photo::gray::Point;

const SIDES: [Point; 4] = [
    Point { x: 1.0, y: 0.0 },
    Point { x: 0.0, y: 1.0 },
    Point { x: -1.0, y: 0.0 },
    Point { x: 0.0, y: -1.0 },
];

pub struct CellArea {
    pub centre: Point,
    pub pitch: f32,
    pub tones: Tones,
}

impl CellArea {
    /// `offset` is from the centre, in cells.
    fn at(&self, offset: Point) -> Point {
        self.centre + offset * self.pitch
    }
}

pub fn draw(canvas: &mut Canvas, decoration: Decoration, area: &CellArea, face: &Face, rng: &mut Rng) {
    let (pitch, tones) = (area.pitch, area.tones);
    let (hairline, dark) =
        ((pitch * between(rng, 0.008, 0.025)).max(0.35), tones.at(between(rng, 0.45, 1.0)));
    let pale = tones.at(between(rng, 0.17, 0.42));
    match decoration {
        // A dot on an edge is not the network's to tell, but must not mislead it.
        Decoration::None if chance(rng, 8) => {
            let radius = pitch * between(rng, 0.07, 0.15);
            let hole = if chance(rng, 50) { radius - 2.0 * hairline } else { 0.0 };
            canvas.circle(area.at(SIDES[rng.below(4)] * 0.5), radius, hole, dark);
        }
        Decoration::None => {}
        Decoration::SmallPrint => corner_number(canvas, area, face, rng),
        Decoration::Cage => {
            let (reach, first) = (between(rng, 0.36, 0.43), rng.below(4));
            let dash = if chance(rng, 88) { (pitch * between(rng, 0.035, 0.1)).max(1.3) } else { 0.0 };
            let is_closed: [bool; 4] = std::array::from_fn(|side| side == first || chance(rng, 60));
            for side in (0..4).filter(|&side| is_closed[side]) {
                let end = |next: usize| {
                    area.at(SIDES[side] * reach + SIDES[next] * if is_closed[next] { reach } else { 0.5 })
                };
                canvas.line(end((side + 1) % 4), end((side + 3) % 4), hairline, dash, dark);
            }
            if chance(rng, 40) {
                corner_number(canvas, area, face, rng);
            }
        }
        Decoration::Diagonal => {
            let dash = if chance(rng, 35) { (pitch * between(rng, 0.05, 0.14)).max(1.3) } else { 0.0 };
            let (first, shade) = (rng.below(2), tones.at(between(rng, 0.25, 0.9)));
            for side in first..=first + usize::from(chance(rng, 10)) {
                let corner = (SIDES[side] + SIDES[side + 1]) * 0.5;
                canvas.line(area.at(corner), area.at(corner * -1.0), hairline, dash, shade);
            }
        }
        Decoration::Line => {
            let is_broad = chance(rng, 65);
            let half = if is_broad { pitch * between(rng, 0.05, 0.17) } else { hairline * 1.3 };
            let shade = if is_broad { pale } else { tones.at(between(rng, 0.3, 0.7)) };
            // The second end is never opposite the first on a slant, which would be a diagonal.
            let first = rng.below(8);
            let second =
                first + if first.is_multiple_of(2) { 2 + rng.below(5) } else { [2, 3, 5, 6][rng.below(4)] };
            for way in [first, second].into_iter().take(if chance(rng, 75) { 2 } else { 1 }) {
                let slant = if way % 2 == 1 { SIDES[(way / 2 + 1) % 4] } else { Point::default() };
                canvas.line(area.centre, area.at((SIDES[way / 2 % 4] + slant) * 0.5), half, 0.0, shade);
            }
            if chance(rng, 15) {
                let radius = pitch * between(rng, 0.3, 0.42);
                canvas.circle(area.centre, radius, if is_broad { 0.0 } else { radius - 2.0 * half }, shade);
            }
        }
        Decoration::Shape => {
            let radius = pitch * between(rng, 0.33, 0.45);
            match rng.below(5) {
                0 | 1 => canvas.circle(area.centre, radius, 0.0, pale),
                2 | 3 => canvas.circle(area.centre, radius, radius - 2.0 * hairline, dark),
                _ => canvas.rectangle(area.centre, Point::new(radius, radius) * 0.88, pale),
            }
        }
    }
}

/// A cage's sum, or the number of a crossword's clue.
fn corner_number(canvas: &mut Canvas, area: &CellArea, face: &Face, rng: &mut Rng) {
    let (height, inset) = (between(rng, 0.12, 0.22), between(rng, 0.06, 0.14));
    for place in 0..=rng.below(2) {
        let offset =
            Point::new(inset - 0.5 + height * (0.35 + 0.75 * place as f32), inset - 0.5 + height / 2.0);
        let placement = GlyphPlacement::plain(area.at(offset), height * area.pitch, area.tones.at(1.0));
        canvas.stamp(face.glyph(1 + rng.below(9) as u8), placement);
    }
}
