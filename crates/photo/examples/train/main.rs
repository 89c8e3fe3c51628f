//! Trains and measures the photo reader's network; see `docs/development.md`.

mod data;
mod fonts;
mod learn;
mod score;

use std::path::{Path, PathBuf};

use clap::Parser;
use sudokud_photo::net::Net;

use self::data::Photo;
use self::fonts::Fonts;
use self::score::Score;

const FOLDS: usize = 4;
const DRAWN_STEPS: usize = 24000;
const MIXED_STEPS: usize = 5000;

#[derive(Parser)]
struct Args {
    /// A folder of photos with a labels.tsv
    photos: PathBuf,
    /// A folder with copies of some of the photos, whose blanks have handwriting pasted in
    filled: PathBuf,
    /// Where the weights go
    #[arg(long, default_value = "crates/photo/src/weights.bin")]
    out: PathBuf,
    /// Also measure on the photos, each with a network that never saw its puzzle. Those networks go in this folder
    #[arg(long = "cross-validate", value_name = "FOLDER")]
    folds: Option<PathBuf>,
    /// Train nothing, and measure the networks of the last run
    #[arg(long)]
    measure_only: bool,
    #[arg(long, default_value = "/usr/share/fonts")]
    fonts: PathBuf,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// Pictures of one puzzle share a fold, even if a label is off by a few cells.
fn folds(photos: &[Photo]) -> Vec<usize> {
    let mut puzzles: Vec<Vec<u8>> = Vec::new();
    let fold = |Photo { givens, .. }: &Photo| {
        let known =
            puzzles.iter().position(|other| other.iter().zip(givens).filter(|(a, b)| a != b).count() <= 8);
        known.unwrap_or_else(|| {
            puzzles.push(givens.clone());
            puzzles.len() - 1
        }) % FOLDS
    };
    photos.iter().map(fold).collect()
}

fn main() -> anyhow::Result<()> {
    let (args, started) = (Args::parse(), std::time::Instant::now());
    let (fonts, mut photos) = (Fonts::load(&args.fonts)?, Photo::load_all(&args.photos, &args.filled)?);
    let folds = folds(&photos);
    let fold_file = |fold: usize| args.folds.as_ref().map(|folder| folder.join(format!("fold-{fold}.bin")));
    if !args.measure_only {
        // This first network sees no photo, so every fold can start from it.
        let drawn = learn::train(learn::random_net(args.seed), &fonts, &[], DRAWN_STEPS, 0.003, args.seed);
        photos.iter_mut().for_each(|photo| photo.align(&drawn));
        let finish = |held_out: Option<usize>, file: &Path| {
            let kept = photos.iter().zip(&folds).filter(|(_, fold)| Some(**fold) != held_out);
            let kept: Vec<_> = kept.map(|(photo, _)| photo).collect();
            let mut net = learn::train(drawn.clone(), &fonts, &kept, MIXED_STEPS, 0.0012, args.seed + 1);
            std::fs::write(
                file,
                learn::values(&mut net).flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>(),
            )
        };
        finish(None, &args.out)?;
        println!("The weights took {} s.", started.elapsed().as_secs());
        (0..FOLDS).try_for_each(|fold| fold_file(fold).map_or(Ok(()), |file| finish(Some(fold), &file)))?;
    }
    let load = |file: &Path| std::fs::read(file).map(|bytes| Net::from_bytes(&bytes));
    println!("Drawn in unseen fonts: {:?}", score::drawn(&fonts, &photos, &load(&args.out)?));
    let (mut plain, mut filled) = (Score::default(), Score::default());
    for fold in 0..FOLDS {
        let Some(file) = fold_file(fold) else { return Ok(()) };
        let net = load(&file)?;
        for (photo, _) in photos.iter().zip(&folds).filter(|(_, own)| **own == fold) {
            let score = if photo.is_filled { &mut filled } else { &mut plain };
            score.add(&photo.name, &photo.picture, &photo.givens, &net);
        }
    }
    println!("Plain photos, cross-validated: {plain:?}\nFilled photos, cross-validated: {filled:?}");
    Ok(())
}
