//! What the network learns from: drawn pages, and the cells of labelled photos.

use std::path::Path;

use anyhow::{Context, Result};
use sudokud_core::grid::{self, Layout, PuzzleRef};
use sudokud_core::random::Rng;
use sudokud_core::solve::{self, Answers, Budget};
use sudokud_paint::{CellContent, DrawnPage, Medium, between, chance};
use sudokud_photo::cells::{self, Crop};
use sudokud_photo::classes::{Decoration, SYMBOLS, Style};
use sudokud_photo::gray::Gray;
use sudokud_photo::mesh::Mesh;
use sudokud_photo::net::{Net, Patch};
use sudokud_photo::{GridShape, Picture, decode};

use crate::fonts::{Fonts, pick};

/// Upside down, these are symbols too, or may well be.
const SYMMETRIC: &[&str] =
    &["1", "6", "8", "9", "11", "10", "16", "B", "D", "E", "L", "M", "P", "b", "d", "g"];
/// These are never shown turned, since they may look upright any way round.
const ROUND: &[&str] = &["0", "H", "I", "N", "O"];

/// The right answer to each of the network's questions. `None` where there is none.
#[derive(Clone, Copy)]
pub struct Label {
    symbol: Option<u8>,
    style: Option<Style>,
    decoration: Option<Decoration>,
}

impl Label {
    fn new(symbol: u8, style: Style, decoration: Decoration) -> Self {
        Self { symbol: Some(symbol), style: (symbol != 0).then_some(style), decoration: Some(decoration) }
    }

    /// In the order of the questions.
    pub fn answers(self) -> [Option<usize>; 3] {
        [
            self.symbol.map(usize::from),
            self.style.map(|it| it as usize),
            self.decoration.map(|it| it as usize),
        ]
    }
}

pub struct Example {
    pub patch: Patch,
    pub label: Label,
}

/// A cell, a little out of place as a found mesh would have it, and now and then turned or mirrored.
fn example(image: &Gray, mesh: &Mesh, cell: usize, label: Label, rng: &mut Rng) -> Example {
    let symbol = SYMBOLS[usize::from(label.symbol.unwrap_or(0))];
    let is_print = label.style == Some(Style::Print);
    let is_mirrored = is_print && ["2", "4", "5", "7"].contains(&symbol) && chance(rng, 3);
    let quarters = match label.style {
        None => rng.below(4),
        _ if ROUND.contains(&symbol) || !chance(rng, 14) => 0,
        _ if SYMMETRIC.contains(&symbol) => 1 + 2 * rng.below(2),
        _ => 1 + rng.below(3),
    };
    let (sin, cos) = (quarters as f32 * std::f32::consts::FRAC_PI_2 + between(rng, -0.06, 0.06)).sin_cos();
    // A cage's outline is near the edge, and must stay in view.
    let (least_zoom, most_shift) =
        if label.decoration == Some(Decoration::Cage) { (0.9, 0.05) } else { (0.8, 0.09) };
    let (zoom, slant) = (between(rng, least_zoom, 1.06), between(rng, -0.06, 0.06));
    let stretch = between(rng, 0.88, 1.14) * if is_mirrored { -1.0 } else { 1.0 };
    let axes = [[cos * zoom * stretch, (slant - sin) * zoom], [sin * zoom * stretch, cos * zoom]];
    let crop = Crop { shift: [0; 2].map(|_| between(rng, -most_shift, most_shift)), axes };
    let mut example = Example { patch: cells::patch(image, mesh, cell, &crop), label };
    if label.style.is_some() && (quarters > 0 || is_mirrored) {
        example.label.symbol = None;
        example.label.style = if is_print { Some(Style::Turned) } else { label.style };
    }
    example
}

pub fn drawn_examples(fonts: &Fonts, rng: &mut Rng) -> Vec<Example> {
    use Medium::{DarkScreen, LightScreen, Photo, Scan};
    let medium = [LightScreen, LightScreen, DarkScreen, Scan, Scan, Photo, Photo][rng.below(7)];
    let content = |_| {
        let is_slanted = chance(rng, if medium.is_screen() { 30 } else { 10 });
        let print = pick(if is_slanted { &fonts.slanted } else { &fonts.print }, rng);
        let digit = 1 + rng.below(9) as u8;
        match rng.below(100) {
            0..13 => CellContent::Empty,
            13..21 if medium.is_screen() => CellContent::Notes(print),
            13..16 => CellContent::Notes(pick(&fonts.hand, rng)),
            16..36 if !medium.is_screen() => CellContent::Written(pick(&fonts.hand, rng), digit),
            // The last seven are the small letters, whose shapes vary most.
            95.. => CellContent::Printed(print, (SYMBOLS.len() - 1 - rng.below(7)) as u8),
            73.. => CellContent::Printed(print, 10 + rng.below(SYMBOLS.len() - 10) as u8),
            _ => CellContent::Printed(print, digit),
        }
    };
    let contents: Vec<_> = (0..36).map(content).collect();
    let decoration = |content: &CellContent| {
        use Decoration::{Cage, Diagonal, Line, Shape, SmallPrint};
        match content {
            CellContent::Empty if chance(rng, 55) => {
                [SmallPrint, Cage, Cage, Diagonal, Line, Line, Shape][rng.below(7)]
            }
            CellContent::Printed(_, 1..=9) if chance(rng, 16) => [Cage, Diagonal, Line, Shape][rng.below(4)],
            _ => Decoration::None,
        }
    };
    let decorations: Vec<_> = contents.iter().map(decoration).collect();
    let (pitch, small_face) = (between(rng, 20.0, 46.0), pick(&fonts.print, rng));
    let page = DrawnPage::decorated(
        &contents,
        Some((&decorations, small_face)),
        Layout::standard(6),
        medium,
        pitch,
        rng,
    );
    let label = |cell: usize| match contents[cell] {
        CellContent::Printed(_, symbol) => Label::new(symbol, Style::Print, decorations[cell]),
        CellContent::Written(_, symbol) => Label::new(symbol, Style::Handwriting, decorations[cell]),
        CellContent::Empty => Label::new(0, Style::Print, decorations[cell]),
        CellContent::Notes(_) => Label::new(0, Style::Print, Decoration::SmallPrint),
    };
    page.mesh.cells().map(|cell| example(&page.image, &page.mesh, cell, label(cell), rng)).collect()
}

pub struct Photo {
    pub name: String,
    pub givens: Vec<u8>,
    /// Its blanks have been filled with the solution, in pasted handwriting.
    pub is_filled: bool,
    solution: Option<Vec<u8>>,
    pub picture: Picture,
    /// The handwriting is pasted in, and is sharper than the print. This copy keeps that from being the cue.
    blurred: Option<Gray>,
    /// Upright; `None` if the grid was not found.
    mesh: Option<Mesh>,
}

impl Photo {
    /// `plain` has the pictures and `labels.tsv`: a header, then a file name and 81 givens a line.
    /// `filled` has copies of some of them, under the same names.
    pub fn load_all(plain: &Path, filled: &Path) -> Result<Vec<Self>> {
        let labels = std::fs::read_to_string(plain.join("labels.tsv")).context("cannot read labels.tsv")?;
        let mut photos = Vec::new();
        for line in labels.lines().skip(1) {
            let mut fields = line.split('\t');
            let (name, givens) = fields
                .next()
                .zip(fields.next().and_then(grid::from_line))
                .with_context(|| format!("bad label: {line}"))?;
            photos.push(Self::load(&plain.join(name), &givens, false)?);
            if filled.join(name).exists() {
                photos.push(Self::load(&filled.join(name), &givens, true)?);
            }
        }
        Ok(photos)
    }

    fn load(path: &Path, givens: &[u8], is_filled: bool) -> Result<Self> {
        let picture = decode::decode(&std::fs::read(path)?, 64)?;
        let mut answers = Answers::default();
        solve::solve_all(
            &[PuzzleRef { givens, layout: Layout::standard(9) }],
            Budget::UNLIMITED,
            &mut answers,
        );
        Ok(Self {
            name: path.display().to_string(),
            givens: givens.to_vec(),
            is_filled,
            solution: answers.get(0).solution().filter(|_| answers.is_unique(0)).map(<[u8]>::to_vec),
            blurred: is_filled.then(|| picture.gray.box_blurred(1 + picture.gray.width / 1000)),
            picture,
            mesh: None,
        })
    }

    /// Finds the grid, and turns it the way that best agrees with the label.
    pub fn align(&mut self, net: &Net) {
        let image = &self.picture.gray;
        let timer = Budget::UNLIMITED.start().expect("it has no limit");
        let found =
            sudokud_photo::locate(image, &timer).into_iter().flatten().filter_map(|grid| match grid.shape {
                GridShape::Square(mesh) => Some(mesh),
                _ => None,
            });
        let givens = || self.givens.iter().enumerate().filter(|(_, given)| **given != 0);
        let agreement = |mesh: &Mesh| {
            let agrees = |&(cell, &given): &(usize, &u8)| {
                cells::classify(image, mesh, cell, net, &cells::CROPS[..1]).symbol(given.into()) > 0.5
            };
            givens().filter(agrees).count()
        };
        self.mesh = found
            .filter(|mesh| mesh.size == 9)
            .flat_map(Mesh::turns)
            .map(|mesh| (agreement(&mesh), mesh))
            .filter(|(right, _)| 2 * right >= givens().count())
            .max_by_key(|(right, _)| *right)
            .map(|(_, mesh)| mesh);
    }

    pub fn example(&self, rng: &mut Rng) -> Option<Example> {
        // Cells with a digit are drawn more often than their share.
        let tries = [rng.below(81), rng.below(81), rng.below(81)];
        let cell =
            tries.into_iter().find(|&cell| self.givens[cell] != 0 || self.is_filled).unwrap_or(tries[0]);
        let label = match self.givens[cell] {
            0 if self.is_filled => {
                Label::new(self.solution.as_ref()?[cell], Style::Handwriting, Decoration::None)
            }
            given => Label::new(given, Style::Print, Decoration::None),
        };
        let image = self.blurred.as_ref().filter(|_| chance(rng, 40)).unwrap_or(&self.picture.gray);
        Some(example(image, self.mesh.as_ref()?, cell, label, rng))
    }
}
