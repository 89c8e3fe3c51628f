//! The canonical form of full grids, and what a catalogue of a million puzzles costs the daemon.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use sudokud_core::{canonical, grid};
use sudokud_samples::{self as sample, Rng};

use crate::live::Daemon;
use crate::sets::{self, Set};

const PUZZLES: usize = 1_000_000;

pub fn run(scratch: &Path, file: &Path) -> Result<()> {
    full_grids();
    let set = Set::load(file)?;
    // These are all different under every kind of comparison.
    let mut rng = Rng::new(2);
    let mut random_line =
        || grid::to_line(&sample::keep_clues(&sample::full_grid(9, &mut rng), 45, &mut rng));
    let varied = (0..PUZZLES).map(|index| format!("{index},{}", random_line()));
    sets::write(&scratch.join("catalogue.csv"), ["id,puzzle".into()].into_iter().chain(varied))?;
    println!("| Catalogue | Seconds to the first report | MB | Peak MB | Median ms for a dropped puzzle |");
    for duplicates in [None, Some("exact"), Some("equivalent"), Some("solution")] {
        let root = tempfile::tempdir_in(scratch)?;
        let settings = duplicates.map(|mode| format!("against = '../catalogue.csv'\nduplicates = '{mode}'"));
        fs::write(root.path().join("sudokud.toml"), settings.unwrap_or_default())?;
        let daemon = Daemon::start(root.path())?;
        let drops = set
            .lines()
            .take(201)
            .enumerate()
            .map(|(name, line)| daemon.millis_to_report(&name.to_string(), line.as_bytes()));
        let mut millis = drops.collect::<Result<Vec<_>>>()?;
        let first = millis.remove(0) / 1e3;
        millis.sort_by(f64::total_cmp);
        let (held, peak) = (daemon.megabytes("VmRSS")?, daemon.megabytes("VmHWM")?);
        let loaded = fs::read_to_string(root.path().join("log"))?;
        let kept = loaded
            .split_once("loaded a catalogue ")
            .and_then(|(_, rest)| rest.split(' ').next())
            .unwrap_or("");
        println!(
            "| {} {kept} | {first:.1} | {held:.0} | {peak:.0} | {:.1} |",
            duplicates.unwrap_or("None"),
            millis[100]
        );
    }
    Ok(())
}

fn full_grids() {
    let mut rng = Rng::new(1);
    let random: Vec<_> = (0..5000).map(|_| sample::full_grid(9, &mut rng)).collect();
    // This grid has 648 symmetries, which is the most that any has.
    let regular: Vec<_> =
        (0..81).map(|cell| ((cell / 9 + cell % 9 / 3) % 3 * 3 + (cell / 27 + cell) % 3) as u8 + 1).collect();
    let disguised: Vec<_> = (0..5000).map(|_| sample::disguise(&regular, 9, &mut rng)).collect();
    for (name, grids) in [("random", random), ("the most symmetrical", disguised)] {
        let started = Instant::now();
        grids.iter().for_each(|grid| _ = std::hint::black_box(canonical::classic(grid)));
        println!(
            "Canonical form of a full grid, {name}: {:.1} µs",
            started.elapsed().as_secs_f64() * 1e6 / 5000.0
        );
    }
}
