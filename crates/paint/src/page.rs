//! Draws one grid: its shading, its symbols and its lines.

use sudokud_core::grid::Layout;
use sudokud_core::random::Rng;

use crate::canvas::{Canvas, GlyphPlacement, Tones};
use crate::decorations::{self, CellArea};
use crate::face::Face;
use crate::random::{between, chance};
use sudokud_photo::classes::{Decoration, SYMBOLS};
use sudokud_photo::gray::{Gray, Point};
use sudokud_photo::mesh::{Edge, Mesh};

/// A symbol is an index of [`SYMBOLS`].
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
    /// Black on white with no flaw, as in a PDF.
    Print,
    Scan,
    /// Dim, blurred and grainy.
    Photo,
}

impl Medium {
    fn is_worn(self) -> bool {
        matches!(self, Self::Scan | Self::Photo)
    }

    pub fn is_screen(self) -> bool {
        matches!(self, Self::LightScreen | Self::DarkScreen)
    }
}

pub struct DrawnPage {
    pub image: Gray,
    /// Its true corners.
    pub mesh: Mesh,
}

/// A page while it is drawn.
struct Painter<'a> {
    canvas: Canvas,
    mesh: Mesh,
    tones: Tones,
    medium: Medium,
    pitch: f32,
    digit_height: f32,
    /// How far below the middle of its cell a printed symbol is.
    drop: f32,
    rng: &'a mut Rng,
}

impl DrawnPage {
    pub fn draw(cells: &[CellContent], layout: &Layout, medium: Medium, pitch: f32, rng: &mut Rng) -> Self {
        Self::decorated(cells, None, layout, medium, pitch, rng)
    }

    /// `decorations` has one for each cell, and the face of the small numbers among them.
    pub fn decorated(
        cells: &[CellContent],
        decorations: Option<(&[Decoration], &Face)>,
        layout: &Layout,
        medium: Medium,
        pitch: f32,
        rng: &mut Rng,
    ) -> Self {
        let mut painter = Painter::new(layout.size(), medium, pitch, rng);
        let fills = painter.fills(cells, layout);
        for (cell, (&content, fill)) in cells.iter().zip(fills).enumerate() {
            let area = CellArea { centre: painter.mesh.cell(cell).at(0.5, 0.5), pitch, tones: painter.tones };
            if fill > 0.0 {
                painter.canvas.rectangle(area.centre, Point::new(pitch, pitch) * 0.5, area.tones.at(fill));
            }
            if let Some((decorations, face)) = decorations {
                decorations::draw(&mut painter.canvas, decorations[cell], &area, face, painter.rng);
            }
            painter.content(content, area.centre, fill);
            if let CellContent::Printed(face, _) = cells[painter.rng.below(cells.len())] {
                painter.show_through(face, area.centre);
            }
        }
        painter.lines(layout);
        let Painter { mut canvas, mesh, digit_height, .. } = painter;
        if medium.is_worn() {
            canvas.wear(medium == Medium::Photo, digit_height, rng);
        }
        Self { image: canvas.image, mesh }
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

impl<'a> Painter<'a> {
    fn new(size: usize, medium: Medium, pitch: f32, rng: &'a mut Rng) -> Self {
        let tones = match medium {
            Medium::DarkScreen => Tones { paper: between(rng, 0.0, 60.0), ink: between(rng, 160.0, 255.0) },
            Medium::Print => Tones { paper: 255.0, ink: 0.0 },
            _ => Tones { paper: between(rng, 215.0, 255.0), ink: between(rng, 0.0, 90.0) },
        };
        let margin = pitch * between(rng, 0.3, 0.8);
        let side = (2.0 * margin + size as f32 * pitch) as usize;
        let place = |index: usize| margin + index as f32 * pitch;
        Self {
            canvas: Canvas { image: Gray::from_fn(side, side, |_, _| tones.paper) },
            mesh: Mesh::from_fn(size, |row, column| Point::new(place(column), place(row))),
            digit_height: pitch * between(rng, 0.3, 0.74),
            drop: pitch * between(rng, -0.06, 0.06),
            tones,
            medium,
            pitch,
            rng,
        }
    }

    /// The tone of each cell. An app highlights the chosen cell, and those that it sees.
    fn fills(&mut self, cells: &[CellContent], layout: &Layout) -> Vec<f32> {
        let (rng, is_screen, is_worn) = (&mut *self.rng, self.medium.is_screen(), self.medium.is_worn());
        let (chosen, highlights) = (rng.below(cells.len()), is_screen && chance(rng, 70));
        let (wash, shades_givens) = (between(rng, 0.05, 0.22), is_screen && chance(rng, 20));
        let is_coloured = is_worn && chance(rng, 10);
        let fill = |(cell, content): (usize, &CellContent)| match () {
            () if highlights && (cell == chosen || chance(rng, 5)) || is_worn && chance(rng, 3) => {
                between(rng, 0.15, 0.45) + if chance(rng, 40) { 0.5 } else { 0.0 }
            }
            () if highlights && layout.sees(cell, chosen) => wash,
            () if is_coloured => wash + 0.1,
            () if shades_givens && matches!(content, CellContent::Printed(..)) => wash,
            () => 0.0,
        };
        cells.iter().enumerate().map(fill).collect()
    }

    fn offset(&mut self, most: f32) -> Point {
        Point::new(between(self.rng, -most, most), between(self.rng, -most, most)) * self.pitch
    }

    fn content(&mut self, content: CellContent, centre: Point, fill: f32) {
        let is_pale =
            !matches!(self.medium, Medium::Photo | Medium::Print) && fill < 0.2 && chance(self.rng, 15);
        let ink = if is_pale { between(self.rng, 0.5, 0.8) } else { 1.0 };
        let shade = self.tones.at(if fill > 0.55 { 0.0 } else { ink });
        let (plain, pitch) = (GlyphPlacement::plain(centre, self.digit_height, shade), self.pitch);
        match content {
            CellContent::Empty => {}
            CellContent::Printed(face, symbol) => {
                let is_wide = SYMBOLS[usize::from(symbol)].len() > 1;
                let height = if is_wide { plain.height.min(0.52 * pitch) } else { plain.height };
                // Small letters sit on the baseline, and some hang below it.
                let is_small = SYMBOLS[usize::from(symbol)].starts_with(char::is_lowercase);
                let sunk = if is_small { height * between(self.rng, 0.0, 0.25) } else { 0.0 };
                let centre = centre + Point::new(0.0, self.drop + sunk);
                self.canvas.stamp(face.glyph(symbol), GlyphPlacement { centre, height, ..plain });
            }
            CellContent::Written(face, symbol) => {
                let placement = GlyphPlacement {
                    centre: centre + self.offset(0.12),
                    height: pitch * between(self.rng, 0.38, 0.88),
                    slant: between(self.rng, -0.1, 0.2),
                    opacity: between(self.rng, 0.4, 1.0),
                    ..plain
                };
                self.canvas.stamp(face.glyph(symbol), placement);
                // A player writes over a mistake.
                if chance(self.rng, 4) {
                    let (other, centre) = (1 + self.rng.below(9) as u8, centre + self.offset(0.15));
                    self.canvas.stamp(
                        face.glyph(other),
                        GlyphPlacement { centre, opacity: 0.5 * placement.opacity, ..placement },
                    );
                }
            }
            CellContent::Notes(face) => {
                let (height, opacity) = (pitch * between(self.rng, 0.13, 0.22), between(self.rng, 0.5, 1.0));
                let (density, spread) = (self.rng.below(60), pitch * between(self.rng, 0.26, 0.32));
                let surely = self.rng.below(9) as u8;
                for digit in (0..9).filter(|&digit| digit == surely || chance(self.rng, density)) {
                    let centre =
                        centre + Point::new(f32::from(digit % 3) - 1.0, f32::from(digit / 3) - 1.0) * spread;
                    self.canvas
                        .stamp(face.glyph(digit + 1), GlyphPlacement { centre, height, opacity, ..plain });
                }
            }
        }
    }

    /// Now and then, print from the back of the page.
    fn show_through(&mut self, face: &Face, centre: Point) {
        if self.medium.is_worn() && chance(self.rng, 25) {
            let (centre, height) = (centre + self.offset(0.4), self.pitch * between(self.rng, 0.2, 0.7));
            let plain = GlyphPlacement::plain(centre, height, self.tones.ink);
            let placement = GlyphPlacement { stretch: -1.0, opacity: between(self.rng, 0.02, 0.1), ..plain };
            self.canvas.stamp(face.glyph(1 + self.rng.below(9) as u8), placement);
        }
    }

    fn lines(&mut self, layout: &Layout) {
        let Self { canvas, mesh, rng, tones, pitch, medium, .. } = self;
        let thin = (*pitch * between(rng, 0.006, 0.02)).max(0.5);
        let thick = (*pitch * between(rng, 0.03, 0.055)).max(1.2);
        let thin_shade = tones.at(between(rng, if medium.is_screen() { 0.3 } else { 0.55 }, 0.9));
        let thick_shade = tones.at(between(rng, 0.9, 1.0));
        for (is_wall, half, shade) in [(false, thin, thin_shade), (true, thick, thick_shade)] {
            for edge in Edge::all(mesh.size) {
                if is_wall == edge.is_wall_of(layout) {
                    canvas.line(mesh.on_edge(edge, 0.0, 0.0), mesh.on_edge(edge, 1.0, 0.0), half, 0.0, shade);
                }
            }
        }
        let last = mesh.size;
        let border = [(0, 0), (0, last), (last, last), (last, 0), (0, 0)]
            .map(|(row, column)| mesh.corner(row, column));
        border.windows(2).for_each(|ends| canvas.line(ends[0], ends[1], thick, 0.0, thick_shade));
    }
}
