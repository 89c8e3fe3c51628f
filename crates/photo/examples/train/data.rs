//! What the network learns from: drawn pages, and the cells of labelled photos.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use sudokud_core::grid::{self, Layout};
use sudokud_core::sample::Rng;
use sudokud_core::solve::Budget;
use sudokud_photo::cells::{self, Class, Crop};
use sudokud_photo::gray::Gray;
use sudokud_photo::lattice::Mesh;
use sudokud_photo::net::{Net, Patch};

use sudokud_photo::paint::{CellContent, DrawnPage, Face, Medium, between, chance};

/// Folders below the font folder, as Debian's packages name them.
const PRINT: &[&str] = &[
    "dejavu",
    "liberation",
    "freefont",
    "urw-base35",
    "open-sans",
    "roboto",
    "lato",
    "crosextra",
    "cantarell",
    "inter",
    "quicksand",
    "linux-libertine",
    "comic-neue",
    "league-spartan",
    "oxygen",
    "manrope",
];
const HAND: &[&str] =
    &["fifthhorseman", "breip", "femkeklaver", "sjfonts", "humor-sans", "rufscript", "bwht"];
/// Never trained on.
const UNSEEN: &[&str] = &["cabin", "karla", "paratype", "charis", "fonts-go", "clear-sans", "b612"];

pub struct Fonts {
    /// By family, so that one with many weights counts no more than another.
    print: Vec<Vec<Face>>,
    hand: Vec<Vec<Face>>,
    pub unseen: Vec<Vec<Face>>,
}

impl Fonts {
    pub fn load(folder: &Path) -> Result<Self> {
        let files: Vec<_> = walkdir::WalkDir::new(folder)
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .map(|entry| entry.path().to_owned())
            .collect();
        let family = |name: &&str| {
            let is_wanted = |path: &&std::path::PathBuf| {
                let file = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
                let is_odd = [
                    "italic", "oblique", "hairline", "thin", "d050", "z003", "symbol", "math", "_i", "_k",
                    "i.otf",
                ]
                .iter()
                .any(|word| file.contains(word));
                path.iter().any(|part| {
                    part.to_string_lossy().trim_start_matches("fonts-") == name.trim_start_matches("fonts-")
                }) && !is_odd
            };
            let faces: Vec<_> = files
                .iter()
                .filter(is_wanted)
                .filter_map(|path| Face::new(&std::fs::read(path).ok()?))
                .collect();
            ensure!(
                !faces.is_empty(),
                "the fonts in `{name}` are missing; docs/photos.md lists the packages"
            );
            Ok(faces)
        };
        let load = |names: &[&str]| names.iter().map(family).collect::<Result<Vec<_>>>();
        let mut hand = load(HAND)?;
        let mut rng = Rng::new(9);
        hand.extend((0..10).map(|_| (0..60).map(|_| Face::handwritten(&mut rng)).collect()));
        Ok(Self { print: load(PRINT)?, hand, unseen: load(UNSEEN)? })
    }
}

pub fn pick<'a>(families: &'a [Vec<Face>], rng: &mut Rng) -> &'a Face {
    let family = &families[rng.below(families.len())];
    &family[rng.below(family.len())]
}

pub struct Example {
    pub patch: Patch,
    pub class: Class,
}

/// A cell, a little out of place as a found mesh would have it, and now and then turned.
fn example(image: &Gray, mesh: &Mesh, cell: usize, class: Class, rng: &mut Rng) -> Example {
    let quarters = match class {
        // Upside down, these are digits too, or may well be.
        Class::Digit(1 | 6 | 8 | 9) if chance(rng, 10) => 1 + 2 * rng.below(2),
        Class::Digit(2..=5 | 7) if chance(rng, 18) => 1 + rng.below(3),
        Class::Digit(0) => rng.below(4),
        _ => 0,
    };
    let (sin, cos) = (quarters as f32 * std::f32::consts::FRAC_PI_2 + between(rng, -0.06, 0.06)).sin_cos();
    let (zoom, stretch, slant) =
        (between(rng, 0.8, 1.06), between(rng, 0.88, 1.14), between(rng, -0.06, 0.06));
    let axes = [[cos * zoom * stretch, (slant - sin) * zoom], [sin * zoom * stretch, cos * zoom]];
    let crop = Crop { shift: [between(rng, -0.09, 0.09), between(rng, -0.09, 0.09)], axes };
    Example {
        patch: cells::patch(image, mesh, cell, &crop),
        class: if quarters > 0 && class != Class::Digit(0) { Class::Turned } else { class },
    }
}

pub fn drawn_examples(fonts: &Fonts, rng: &mut Rng) -> Vec<Example> {
    let medium =
        [Medium::LightScreen, Medium::DarkScreen, Medium::Scan, Medium::Photo, Medium::Photo][rng.below(5)];
    let is_screen = matches!(medium, Medium::LightScreen | Medium::DarkScreen);
    let content = |_| match rng.below(100) {
        0..12 => CellContent::Empty,
        12..28 if medium != Medium::Photo && (is_screen || chance(rng, 30)) => {
            CellContent::Notes(pick(&fonts.print, rng))
        }
        12..20 => CellContent::Empty,
        20..32 if !is_screen => CellContent::Written(pick(&fonts.hand, rng), 1 + rng.below(9) as u8),
        _ => CellContent::Printed(pick(&fonts.print, rng), 1 + rng.below(9) as u8),
    };
    let contents: Vec<_> = (0..81).map(content).collect();
    let page = DrawnPage::draw(&contents, Layout::standard(9), medium, between(rng, 20.0, 44.0), rng);
    let class = |content: &CellContent| match *content {
        CellContent::Printed(_, digit) => Class::Digit(digit),
        CellContent::Written(..) => Class::Handwriting,
        CellContent::Empty | CellContent::Notes(_) => Class::Digit(0),
    };
    let mesh = page.mesh();
    contents
        .iter()
        .enumerate()
        .map(|(cell, content)| example(&page.image, &mesh, cell, class(content), rng))
        .collect()
}

pub struct Photo {
    pub name: String,
    pub givens: Vec<u8>,
    pub image: Gray,
    /// Upright; `None` if the grid was not found.
    pub mesh: Option<Mesh>,
}

impl Photo {
    /// The folder has the pictures and `labels.tsv`: a header, then a file name and 81 givens a line.
    pub fn load_all(folder: &Path) -> Result<Vec<Self>> {
        let labels = std::fs::read_to_string(folder.join("labels.tsv"))
            .context("cannot read labels.tsv in the photo folder")?;
        let load = |line: &str| {
            let mut fields = line.split('\t');
            let (name, givens) = fields
                .next()
                .zip(fields.next().and_then(grid::from_line))
                .with_context(|| format!("bad label: {line}"))?;
            Ok(Self {
                name: name.into(),
                givens,
                image: sudokud_photo::decode::decode(&std::fs::read(folder.join(name))?, 64)?,
                mesh: None,
            })
        };
        labels.lines().skip(1).map(load).collect()
    }

    /// Finds the grid, and turns it the way that best agrees with the label.
    pub fn align(&mut self, net: &Net) {
        let located =
            Budget::UNLIMITED.start().and_then(|timer| sudokud_photo::locate(&self.image, &timer).ok());
        let agreement = |mesh: &Mesh| {
            let probabilities = cells::classify(&self.image, mesh, net, &cells::CROPS[..1]);
            probabilities
                .iter()
                .zip(&self.givens)
                .filter(|(probabilities, given)| probabilities[usize::from(**given)] > 0.5)
                .count()
        };
        let turns =
            std::iter::successors(located.map(|located| located.mesh), |mesh| Some(mesh.turned())).take(4);
        self.mesh = turns
            .map(|mesh| (agreement(&mesh), mesh))
            .filter(|(right, _)| *right >= 65)
            .max_by_key(|(right, _)| *right)
            .map(|(_, mesh)| mesh);
    }

    /// Givens are drawn more often than their share.
    pub fn example(&self, rng: &mut Rng) -> Option<Example> {
        let cell = [rng.below(81), rng.below(81), rng.below(81)]
            .into_iter()
            .max_by_key(|&cell| self.givens[cell] != 0)?;
        Some(example(&self.image, self.mesh.as_ref()?, cell, Class::Digit(self.givens[cell]), rng))
    }
}
