//! The shapes of symbols, from a font or from a pen.

use ab_glyph::{Font, FontRef, ScaleFont};
use sudokud_core::random::Rng;

use crate::random::{between, chance};
use sudokud_photo::classes::SYMBOLS;
use sudokud_photo::gray::{Gray, Point};

/// Glyphs are kept on a square of this side, with a digit half as high, in its middle.
pub const GLYPH: usize = 72;

/// The [`SYMBOLS`] of one font, as coverage from 0 to 1. A pen has only the digits 1 to 9.
pub struct Face(Vec<Gray>);

impl Face {
    pub fn new(bytes: &[u8]) -> Option<Self> {
        let font = FontRef::try_from_slice(bytes).ok()?;
        let id = |letter: char| Some(font.glyph_id(letter)).filter(|id| id.0 != 0);
        let eight = font.outline_glyph(id('8')?.with_scale(200.0))?;
        let scale = 200.0 * (GLYPH / 2) as f32 / eight.px_bounds().height();
        let glyph = |symbol: &&str| {
            let (mut outlines, mut x) = (Vec::new(), 0.0);
            for letter in symbol.chars() {
                outlines.push(font.outline_glyph(id(letter)?.with_scale_and_position(scale, (x, 0.0)))?);
                x += font.as_scaled(scale).h_advance(id(letter)?);
            }
            let (first, last) = (outlines.first()?.px_bounds(), outlines.last()?.px_bounds());
            let left = ((GLYPH as f32 - first.min.x - last.max.x) / 2.0).round();
            let top = ((GLYPH as f32 - first.min.y - first.max.y) / 2.0).round();
            let mut glyph = Gray::from_fn(GLYPH, GLYPH, |_, _| 0.0);
            for outline in &outlines {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, coverage| {
                    let at = [left + corner.x + x as f32, top + corner.y + y as f32].map(|at| at as usize);
                    // The outermost pixels stay clear, since they stand for all that is beyond them.
                    if at.iter().all(|at| (1..GLYPH - 1).contains(at)) {
                        let pixel = &mut glyph.pixels[at[1] * GLYPH + at[0]];
                        *pixel = (*pixel + coverage).min(1.0);
                    }
                });
            }
            Some(glyph)
        };
        SYMBOLS[1..].iter().map(glyph).collect::<Option<_>>().map(Self)
    }

    /// `symbol` is an index of [`SYMBOLS`], and not the blank's.
    pub fn glyph(&self, symbol: u8) -> &Gray {
        &self.0[usize::from(symbol) - 1]
    }

    /// Digits as a pen might write them: a wobbly curve through a few points.
    pub fn handwritten(rng: &mut Rng) -> Self {
        // Pairs of x and y on a 10x10 square; a space lifts the pen.
        const STROKES: [&[&str]; 9] = [
            &["5059", "235060 6059", "155060 6059", "6049", "325050 5059 2989"],
            &["2241617356291929 194989", "21507164281738597988", "21607229 298989", "22407174381827588979"],
            &["2150715434 346576592818", "207044 4476683918", "21607244 44767839", "3060624375673928"],
            &["502416 164686 6269", "302425 255575 7069", "6016 1686 6069", "30154585 7169"],
            &["8030 3024 245476683918", "3024 2454765928 3080", "8040234475683918", "303344766829 3181"],
            &["704225395876553517", "6033274968664527", "6041243859776546", "50232749786537"],
            &["1080 806449", "1080 806449 3585", "121080 8039", "2170 7059 2585"],
            &["715031326577592826547271", "6031335567593837546260", "50313354727150 54363859786654"],
            &[
                "71502123446471 717569",
                "72502224547272 72765928",
                "71402234547171 7149",
                "6140224462 61676939",
            ],
        ];
        let pen = if chance(rng, 70) { between(rng, 0.9, 2.2) } else { between(rng, 2.2, 3.4) };
        let (slant, width) = (between(rng, -0.15, 0.4), between(rng, 2.4, 4.6));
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
