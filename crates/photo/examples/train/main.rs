//! Trains and measures the photo reader's network; see `docs/photos.md`.

mod data;
mod learn;

use std::path::PathBuf;

use clap::Parser;
use sudokud_core::grid::{self, Layout};
use sudokud_core::sample::{self, Rng};
use sudokud_core::solve::Budget;
use sudokud_photo::gray::Gray;
use sudokud_photo::net::Net;

use self::data::{Fonts, Photo};
use sudokud_photo::paint::{CellContent, DrawnPage, Medium, between, chance};

const FOLDS: usize = 4;
const DRAWN_STEPS: usize = 6000;
const MIXED_STEPS: usize = 2000;

#[derive(Parser)]
struct Args {
    /// A folder of photos with a labels.tsv
    photos: PathBuf,
    /// Where the weights go
    #[arg(long, default_value = "crates/photo/src/weights.bin")]
    out: PathBuf,
    /// Also measure on the photos, each with a network that never saw its puzzle
    #[arg(long)]
    cross_validate: bool,
    /// Train nothing, and measure the built-in weights on drawn pages
    #[arg(long)]
    measure_only: bool,
    #[arg(long, default_value = "/usr/share/fonts")]
    fonts: PathBuf,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(Debug, Default)]
struct Score {
    right: usize,
    right_with_warning: usize,
    not_read: usize,
    wrong_with_warning: usize,
    wrong_silently: usize,
}

impl Score {
    fn add(&mut self, name: &str, image: &Gray, givens: &[u8], net: &Net) {
        let budget = Budget::UNLIMITED;
        let reading =
            sudokud_photo::read(image, net, None, budget, &budget.start().expect("it has no limit"));
        let reading = match reading.and_then(|reading| reading.fault.clone().map_or(Ok(reading), Err)) {
            Ok(reading) => reading,
            Err(refusal) => {
                eprintln!("{name}: {refusal:?}");
                return self.not_read += 1;
            }
        };
        if reading.givens != givens {
            eprintln!(
                "{name}: {:?}\n  is   {}\n  read {}",
                reading.doubts,
                grid::to_line(givens),
                grid::to_line(&reading.givens)
            );
        }
        *match (reading.givens == givens, reading.doubts.is_empty()) {
            (true, true) => &mut self.right,
            (true, false) => &mut self.right_with_warning,
            (false, false) => &mut self.wrong_with_warning,
            (false, true) => &mut self.wrong_silently,
        } += 1;
    }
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

/// Screenshots and scans in fonts that were not trained on, in all four turns.
fn score_drawn(fonts: &Fonts, photos: &[Photo], net: &Net) -> Score {
    let (mut rng, mut score) = (Rng::new(78), Score::default());
    for (index, medium) in
        [Medium::LightScreen, Medium::DarkScreen, Medium::Scan].repeat(100).into_iter().enumerate()
    {
        let givens = sample::disguise(&photos[rng.below(photos.len())].givens, 9, &mut rng);
        let (face, notes) = (
            data::pick(&fonts.unseen, &mut rng),
            if medium != Medium::Scan && chance(&mut rng, 50) { 40 } else { 0 },
        );
        let content = |&digit: &u8| match digit {
            0 if chance(&mut rng, notes) => CellContent::Notes(face),
            0 => CellContent::Empty,
            _ => CellContent::Printed(face, digit),
        };
        let contents: Vec<_> = givens.iter().map(content).collect();
        let page =
            DrawnPage::draw(&contents, Layout::standard(9), medium, between(&mut rng, 34.0, 110.0), &mut rng);
        let tilt = if medium == Medium::Scan { between(&mut rng, -0.08, 0.08) } else { 0.0 };
        score.add(
            &format!("{medium:?} {index}"),
            &page.turned(rng.below(4) as f32 * std::f32::consts::FRAC_PI_2 + tilt),
            &givens,
            net,
        );
    }
    score
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let (fonts, mut photos) = (Fonts::load(&args.fonts)?, Photo::load_all(&args.photos)?);
    if args.measure_only {
        println!("Drawn in unseen fonts: {:?}", score_drawn(&fonts, &photos, Net::built_in()));
        return Ok(());
    }
    // This first network sees no photo, so every fold can start from it.
    let drawn = learn::train(learn::random_net(args.seed), &fonts, &[], DRAWN_STEPS, 0.003, args.seed);
    photos.iter_mut().for_each(|photo| photo.align(&drawn));
    let finish = |photos: Vec<&Photo>| {
        learn::train(drawn.clone(), &fonts, &photos, MIXED_STEPS, 0.0012, args.seed + 1)
    };

    let mut net = finish(photos.iter().collect());
    std::fs::write(
        &args.out,
        learn::values(&mut net).flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>(),
    )?;
    println!("Drawn in unseen fonts: {:?}", score_drawn(&fonts, &photos, &net));
    if args.cross_validate {
        let (folds, mut score) = (folds(&photos), Score::default());
        for fold in 0..FOLDS {
            let part = |is_held_out: bool| {
                photos
                    .iter()
                    .zip(&folds)
                    .filter(|(_, own)| (**own == fold) == is_held_out)
                    .map(|(photo, _)| photo)
                    .collect::<Vec<_>>()
            };
            let net = finish(part(false));
            part(true)
                .into_iter()
                .for_each(|photo| score.add(&photo.name, &photo.image, &photo.givens, &net));
        }
        println!("Photos, cross-validated: {score:?}");
    }
    Ok(())
}
