//! Draws puzzles as newspapers, scanners and apps show them, for tests and for training.
//!
//! The same seed must give the same picture, so that the weights can be rebuilt.

use ab_glyph::{Font, FontRef};
use sudokud_core::grid::Layout;
use sudokud_core::sample::Rng;

use crate::gray::{Gray, Point};
use crate::lattice::Mesh;

/// Glyphs are kept on a square of this side, with a digit half as high, in its middle.
const GLYPH: usize = 72;

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * (rng.word() >> 40) as f32 / (1 << 24) as f32
}

pub fn chance(rng: &mut Rng, percent: usize) -> bool {
    rng.below(100) < percent
}

/// The digits 1-9 of one font, as coverage from 0 to 1.
pub struct Face(pub Vec<Gray>);

impl Face {
    pub fn new(bytes: &[u8]) -> Option<Self> {
        let font = FontRef::try_from_slice(bytes).ok()?;
        let outline = |digit: char, scale: f32| {
            font.outline_glyph(Some(font.glyph_id(digit)).filter(|id| id.0 != 0)?.with_scale(scale))
        };
        let scale = 200.0 * (GLYPH / 2) as f32 / outline('8', 200.0)?.px_bounds().height();
        let glyph = |digit| {
            let outline = outline(digit, scale)?;
            let margin = |len: f32| GLYPH.checked_sub(len as usize + 4).map(|spare| spare / 2 + 2);
            let (left, top) = (margin(outline.px_bounds().width())?, margin(outline.px_bounds().height())?);
            let mut glyph = Gray::from_fn(GLYPH, GLYPH, |_, _| 0.0);
            outline.draw(|x, y, coverage| {
                glyph.pixels[(top + y as usize) * GLYPH + left + x as usize] = coverage.min(1.0)
            });
            Some(glyph)
        };
        ('1'..='9').map(glyph).collect::<Option<_>>().map(Self)
    }

    /// Digits as a pen might write them: a wobbly curve through a few points.
    pub fn handwritten(rng: &mut Rng) -> Self {
        // Pairs of x and y on a 10x10 square; a space lifts the pen.
        const STROKES: [&[&str]; 9] = [
            &["5059", "235060 6059"],
            &["2241617356291929 194989", "21507164281738597988"],
            &["2150715434 346576592818", "207044 4476683918"],
            &["502416 164686 6269", "302425 255575 7069"],
            &["8030 3024 245476683918", "3024 2454765928 3080"],
            &["704225395876553517", "6033274968664527"],
            &["1080 806449", "1080 806449 3585"],
            &["715031326577592826547271", "6031335567593837546260"],
            &["71502123446471 717569", "72502224547272 72765928"],
        ];
        let (pen, slant, width) = (between(rng, 1.0, 2.4), between(rng, -0.1, 0.4), between(rng, 2.6, 4.2));
        let glyph = |ways: &&[&str]| {
            let mut glyph = Gray::from_fn(GLYPH, GLYPH, |_, _| 0.0);
            for stroke in ways[rng.below(ways.len())].split(' ') {
                let mut point = |pair: &[u8]| {
                    let [x, y] =
                        [0, 1].map(|axis| f32::from(pair[axis] - b'0') - 4.5 + between(rng, -0.7, 0.7));
                    Point::new(36.0 + x * width - slant * y * 4.0, 36.0 + y * 4.2)
                };
                let mut points: Vec<_> = stroke.as_bytes().chunks_exact(2).map(&mut point).collect();
                for _ in 0..6 {
                    let cuts = points
                        .windows(2)
                        .flat_map(|pair| [0.25, 0.75].map(|share| pair[0].towards(pair[1], share)));
                    points = points
                        .first()
                        .copied()
                        .into_iter()
                        .chain(cuts)
                        .chain(points.last().copied())
                        .collect();
                }
                for point in points {
                    let near =
                        |at: f32| (at as usize).saturating_sub(3).max(1)..(at as usize + 4).min(GLYPH - 1);
                    for (x, y) in near(point.y).flat_map(|y| near(point.x).map(move |x| (x, y))) {
                        let pixel = &mut glyph.pixels[y * GLYPH + x];
                        *pixel =
                            pixel.max((pen + 0.3 - (Point::new(x as f32, y as f32) - point).len()).min(1.0));
                    }
                }
            }
            glyph
        };
        Self(STROKES.iter().map(glyph).collect())
    }
}

#[derive(Clone, Copy)]
pub enum CellContent<'a> {
    Empty,
    Printed(&'a Face, u8),
    Written(&'a Face, u8),
    /// Small candidates, as apps show them.
    Notes(&'a Face),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    LightScreen,
    DarkScreen,
    Scan,
    /// Dim, blurred and grainy.
    Photo,
}

pub struct DrawnPage {
    pub image: Gray,
    first: f32,
    pitch: f32,
}

/// How a glyph lands on the page.
struct GlyphPlacement {
    centre: Point,
    height: f32,
    /// Negative for print that shows through from the back.
    stretch: f32,
    slant: f32,
    shade: f32,
    opacity: f32,
}

impl DrawnPage {
    /// The true corners of a 9x9 page.
    pub fn mesh(&self) -> Mesh {
        Mesh(std::array::from_fn(|index| {
            Point::new(
                self.first + (index % 10) as f32 * self.pitch,
                self.first + (index / 10) as f32 * self.pitch,
            )
        }))
    }

    fn blend(&mut self, centre: Point, reach: Point, shade: f32, coverage: impl Fn(Point) -> f32) {
        let span = |at: f32, reach: f32| {
            (at - reach - 1.0) as usize..((at + reach + 2.0) as usize).min(self.image.width)
        };
        for (x, y) in span(centre.y, reach.y)
            .flat_map(|y| span(centre.x, reach.x).map(move |x| (x, y)))
            .collect::<Vec<_>>()
        {
            let pixel = &mut self.image.pixels[y * self.image.width + x];
            *pixel += (shade - *pixel) * coverage(Point::new(x as f32, y as f32) - centre);
        }
    }

    fn rectangle(&mut self, centre: Point, half: Point, shade: f32) {
        self.blend(centre, half, shade, |at| {
            (half.x + 0.5 - at.x.abs()).clamp(0.0, 1.0) * (half.y + 0.5 - at.y.abs()).clamp(0.0, 1.0)
        });
    }

    fn stamp(&mut self, glyph: &Gray, stamp: GlyphPlacement) {
        let zoom = (GLYPH / 2) as f32 / stamp.height;
        let sample = |at: Point| {
            glyph
                .at(Point::new((at.x + at.y * stamp.slant) / stamp.stretch, at.y) * zoom
                    + Point::new(35.5, 35.5))
        };
        let coverage = |at: Point| {
            [(-0.25, -0.25), (0.25, -0.25), (-0.25, 0.25), (0.25, 0.25)]
                .map(|(x, y)| sample(at + Point::new(x, y)))
                .iter()
                .sum::<f32>()
                / 4.0
        };
        self.blend(stamp.centre, Point::new(0.62, 0.66) * stamp.height, stamp.shade, |at| {
            coverage(at) * stamp.opacity
        });
    }

    pub fn draw(cells: &[CellContent], layout: &Layout, medium: Medium, pitch: f32, rng: &mut Rng) -> Self {
        let size = layout.size();
        let is_screen = matches!(medium, Medium::LightScreen | Medium::DarkScreen);
        let (paper, ink) = match medium {
            Medium::DarkScreen => (between(rng, 0.0, 60.0), between(rng, 160.0, 255.0)),
            _ => (between(rng, 215.0, 255.0), between(rng, 0.0, 90.0)),
        };
        let tone = |share: f32| paper + (ink - paper) * share;
        let first = pitch * between(rng, 0.3, 0.8);
        let side = (2.0 * first + size as f32 * pitch) as usize;
        let mut page = Self { image: Gray::from_fn(side, side, |_, _| paper), first, pitch };
        let centre = |cell: usize| {
            Point::new(
                first + ((cell % size) as f32 + 0.5) * pitch,
                first + ((cell / size) as f32 + 0.5) * pitch,
            )
        };
        let (chosen, highlights, height) =
            (rng.below(cells.len()), is_screen && chance(rng, 70), pitch * between(rng, 0.36, 0.72));
        let (wash, shades_givens, lift) =
            (between(rng, 0.05, 0.22), is_screen && chance(rng, 20), between(rng, -0.06, 0.06));
        for (cell, &content) in cells.iter().enumerate() {
            let is_given = matches!(content, CellContent::Printed(..));
            let fill = match () {
                () if highlights && (cell == chosen || chance(rng, 3)) => {
                    between(rng, 0.2, 0.45) + if chance(rng, 30) { 0.45 } else { 0.0 }
                }
                () if highlights && layout.sees(cell, chosen) || shades_givens && is_given => wash,
                () if !is_screen && chance(rng, 3) => between(rng, 0.1, 0.4),
                () => 0.0,
            };
            if is_screen && is_given && chance(rng, 6) {
                page.blend(centre(cell), Point::new(pitch, pitch) * 0.5, tone(fill), |at| {
                    (0.44 * pitch - at.len()).clamp(0.0, 1.0)
                });
            } else if fill > 0.0 {
                page.rectangle(centre(cell), Point::new(pitch, pitch) * 0.5, tone(fill));
            }
            let shade = if fill > 0.55 {
                paper
            } else {
                tone(if is_screen && fill < 0.2 && chance(rng, 15) { 0.65 } else { 1.0 })
            };
            let plain = GlyphPlacement {
                centre: centre(cell),
                height,
                stretch: 1.0,
                slant: 0.0,
                shade,
                opacity: 1.0,
            };
            let off = |rng: &mut Rng, most: f32| {
                Point::new(between(rng, -most, most), between(rng, -most, most)) * pitch
            };
            match content {
                CellContent::Empty => {}
                CellContent::Printed(face, digit) => page.stamp(
                    &face.0[usize::from(digit) - 1],
                    GlyphPlacement { centre: centre(cell) + Point::new(0.0, lift * pitch), ..plain },
                ),
                CellContent::Written(face, digit) => {
                    let (height, slant, opacity) =
                        (pitch * between(rng, 0.45, 0.8), between(rng, -0.1, 0.2), between(rng, 0.5, 1.0));
                    page.stamp(
                        &face.0[usize::from(digit) - 1],
                        GlyphPlacement {
                            centre: centre(cell) + off(rng, 0.1),
                            height,
                            slant,
                            opacity,
                            ..plain
                        },
                    );
                }
                CellContent::Notes(face) => {
                    let (height, density, spread, opacity) = (
                        pitch * between(rng, 0.14, 0.23),
                        10 + rng.below(60),
                        between(rng, 0.26, 0.32),
                        between(rng, 0.5, 1.0),
                    );
                    for digit in (0..9).filter(|_| chance(rng, density)) {
                        let place =
                            Point::new((digit % 3) as f32 - 1.0, (digit / 3) as f32 - 1.0) * (spread * pitch);
                        page.stamp(
                            &face.0[digit],
                            GlyphPlacement { centre: centre(cell) + place, height, opacity, ..plain },
                        );
                    }
                }
            }
            if let CellContent::Printed(face, _) = cells[rng.below(cells.len())]
                && !is_screen
                && chance(rng, 25)
            {
                let stamp = GlyphPlacement {
                    centre: centre(cell) + off(rng, 0.4),
                    height: pitch * between(rng, 0.2, 0.7),
                    stretch: -1.0,
                    opacity: between(rng, 0.02, 0.1),
                    ..plain
                };
                page.stamp(&face.0[rng.below(9)], stamp);
            }
        }
        let (thin, thick) =
            ((pitch * between(rng, 0.006, 0.02)).max(0.5), (pitch * between(rng, 0.03, 0.055)).max(1.2));
        let (thin_shade, thick_shade) =
            (tone(between(rng, if is_screen { 0.3 } else { 0.55 }, 0.9)), tone(between(rng, 0.9, 1.0)));
        for is_wall in [false, true] {
            for (cell, (right, down)) in
                (0..cells.len()).flat_map(|cell| [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|side| (cell, side)))
            {
                let other = (cell / size)
                    .checked_add_signed(down)
                    .zip((cell % size).checked_add_signed(right))
                    .filter(|&(row, column)| row < size && column < size);
                let region = |cell: usize| layout.regions().get(cell);
                if is_wall == other.is_none_or(|(row, column)| region(row * size + column) != region(cell))
                    && (other.is_none() || right + down > 0)
                {
                    let (width, shade) = if is_wall { (thick, thick_shade) } else { (thin, thin_shade) };
                    let half = Point::new(
                        width + pitch / 2.0 * down.abs() as f32,
                        width + pitch / 2.0 * right.abs() as f32,
                    );
                    page.rectangle(
                        centre(cell) + Point::new(right as f32, down as f32) * (pitch / 2.0),
                        half,
                        shade,
                    );
                }
            }
        }
        if !is_screen {
            page.wear(medium == Medium::Photo, height, rng);
        }
        page
    }

    fn wear(&mut self, is_photo: bool, digit_height: f32, rng: &mut Rng) {
        let blur = between(rng, 0.0, if is_photo { 0.11 } else { 0.04 }) * digit_height;
        let (smear, passes) = (between(rng, 0.6, 1.4), (blur * blur * 1.5).ceil().max(1.0));
        // Each pass of a three-point kernel adds twice its side weight to the variance.
        for (step, variance) in [(1, blur * blur * smear), (self.image.width, blur * blur / smear)] {
            for _ in 0..passes as usize {
                let (old, weight) = (self.image.pixels.clone(), (variance / passes / 2.0).min(0.33));
                let sides = old.iter().zip(&old[2 * step..]);
                self.image.pixels[step..]
                    .iter_mut()
                    .zip(sides)
                    .for_each(|(pixel, (before, after))| *pixel += weight * (before + after - 2.0 * *pixel));
            }
        }
        let (light, haze, grain) = if is_photo {
            (between(rng, 0.3, 0.9), between(rng, 0.0, 0.45), between(rng, 0.5, 5.0))
        } else {
            (1.0, 0.0, between(rng, 0.0, 7.0))
        };
        let (slope, width) =
            (Point::new(between(rng, -0.25, 0.25), between(rng, -0.25, 0.25)), self.image.width);
        let noise = Gray::from_fn(width, width, |_, _| between(rng, -1.7, 1.7) * grain);
        let noise = if chance(rng, 50) { noise } else { noise.box_blurred(1) };
        for (index, (pixel, noise)) in self.image.pixels.iter_mut().zip(noise.pixels).enumerate() {
            let tilt = 1.0
                + slope.x * ((index % width) as f32 / width as f32 - 0.5)
                + slope.y * ((index / width) as f32 / width as f32 - 0.5);
            *pixel = ((*pixel + (230.0 - *pixel) * haze) * light * tilt + noise).clamp(0.0, 255.0).round();
        }
    }

    /// The page turned by `angle` about its middle, on a ground of its own paper's shade.
    pub fn turned(&self, angle: f32) -> Gray {
        let ((sin, cos), side) = (angle.sin_cos(), self.image.width as f32);
        let full = (side * (sin.abs() + cos.abs())).round();
        Gray::from_fn(full as usize, full as usize, |x, y| {
            let (x, y) = (x as f32 - (full - 1.0) / 2.0, y as f32 - (full - 1.0) / 2.0);
            self.image.at(Point::new(
                x * cos + y * sin + (side - 1.0) / 2.0,
                y * cos - x * sin + (side - 1.0) / 2.0,
            ))
        })
    }
}
