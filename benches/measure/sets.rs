//! Grows a set with random equivalents of its puzzles, written as plain lines.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use sudokud_core::grid;
use sudokud_read::{Batch, EntryBody, ReadOptions, Reader};
use sudokud_samples::{self as sample, Rng, Sample};

pub struct Set(Vec<Sample>);

impl Set {
    pub fn load(path: &Path) -> Result<Self> {
        let mut reader = Reader::open(File::open(path)?, &ReadOptions::default());
        let mut samples = Vec::new();
        while !reader.is_done() {
            for entry in reader.next_chunk(1 << 20, Batch::default())?.parse().entries() {
                if let EntryBody::Puzzle(stored) = entry.body {
                    samples.push(Sample { givens: stored.givens.into(), layout: stored.layout.clone() });
                }
            }
        }
        ensure!(!samples.is_empty(), "{} has no puzzle", path.display());
        Ok(Self(samples))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        let mut rng = Rng::new(1);
        self.0.iter().cycle().map(move |Sample { givens, layout }| {
            let size = layout.size();
            if layout.is_standard() {
                return grid::to_line(&sample::disguise(givens, size, &mut rng));
            }
            let way = rng.below(8);
            let map: String = grid::turn(layout.regions(), size, way)
                .iter()
                .map(|region| char::from(b'A' + region))
                .collect();
            format!(
                "{} {map}",
                grid::to_line(&sample::relabel(&grid::turn(givens, size, way), size, &mut rng))
            )
        })
    }
}

/// Empty 25x25 grids, whose standard boxes have 30 random pairs of cells swapped. Few are ever decided.
pub fn stubborn_lines() -> impl Iterator<Item = String> {
    let mut rng = Rng::new(1);
    std::iter::repeat_with(move || {
        let mut map: Vec<_> =
            (0..625).map(|cell| char::from(b'A' + (cell / 125 * 5 + cell % 25 / 5) as u8)).collect();
        (0..30).for_each(|_| map.swap(rng.below(625), rng.below(625)));
        format!("{} {}", ".".repeat(625), String::from_iter(map))
    })
}

/// The file is synced, so that the kernel does not write it out during a timed run.
pub fn write(path: &Path, lines: impl Iterator<Item = String>) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    lines.into_iter().try_for_each(|line| writeln!(file, "{line}"))?;
    Ok(file.into_inner()?.sync_all()?)
}

/// One JSON array of 200 MB.
pub fn write_json(path: &Path, set: &Set) -> Result<()> {
    let record = |(index, line)| {
        format!(r#"{}{{"id": {index}, "puzzle": "{line}"}}"#, if index == 0 { '[' } else { ',' })
    };
    write(path, set.lines().take(1_785_000).enumerate().map(record).chain(["]".into()]))
}
