//! The fonts that pages are drawn in.

use std::path::Path;

use anyhow::{Result, ensure};
use sudokud_core::random::Rng;
use sudokud_paint::Face;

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

/// Files with these in their names have no plain digits.
const ODD: &[&str] = &["hairline", "thin", "d050", "z003", "symbol", "math", "_i", "_k"];
const SLANTED: &[&str] = &["italic", "oblique", "i.otf"];

/// Each list is by family, so that one with many weights counts no more than another.
pub struct Fonts {
    pub print: Vec<Vec<Face>>,
    pub slanted: Vec<Vec<Face>>,
    pub hand: Vec<Vec<Face>>,
    pub unseen: Vec<Vec<Face>>,
}

impl Fonts {
    pub fn load(folder: &Path) -> Result<Self> {
        let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        let files: Vec<_> = entries.map(|entry| entry.path().to_owned()).collect();
        let family = |name: &str, is_slanted: bool| -> Vec<Face> {
            let is_wanted = |path: &&std::path::PathBuf| {
                let file = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
                let has_any = |words: &[&str]| words.iter().any(|word| file.contains(word));
                let is_in_family = path.iter().any(|part| {
                    part.to_string_lossy().trim_start_matches("fonts-") == name.trim_start_matches("fonts-")
                });
                is_in_family && !has_any(ODD) && has_any(SLANTED) == is_slanted
            };
            files.iter().filter(is_wanted).filter_map(|path| Face::new(&std::fs::read(path).ok()?)).collect()
        };
        let upright = |name: &&str| {
            let faces = family(name, false);
            ensure!(
                !faces.is_empty(),
                "the fonts in `{name}` are missing; docs/development.md lists the packages"
            );
            Ok(faces)
        };
        let load = |names: &[&str]| names.iter().map(upright).collect::<Result<Vec<_>>>();
        let slanted = |names: &'static [&str]| {
            names.iter().map(|name| family(name, true)).filter(|faces| !faces.is_empty())
        };
        let (mut hand, mut rng) = (load(HAND)?, Rng::new(9));
        hand.extend((0..14).map(|_| (0..80).map(|_| Face::handwritten(&mut rng)).collect()));
        let unseen = load(UNSEEN)?.into_iter().chain(slanted(&UNSEEN[..2])).collect();
        Ok(Self { print: load(PRINT)?, slanted: slanted(PRINT).collect(), hand, unseen })
    }
}

pub fn pick<'a>(families: &'a [Vec<Face>], rng: &mut Rng) -> &'a Face {
    let family = &families[rng.below(families.len())];
    &family[rng.below(family.len())]
}
