//! Time and memory for large inputs. Peak memory comes from GNU time.

use std::path::Path;

use anyhow::{Context, Result};

use crate::process::{best, check};
use crate::sets::{self, Set};

pub fn run(scratch: &Path, file: &Path, runs: usize) -> Result<()> {
    let set = Set::load(file)?;
    let path = scratch.join("lines.txt");
    println!(
        "| Lines | Duplicates | 1 million: s | MB | 10 million: s | MB | Time ratio |\n|{}",
        " --- |".repeat(7)
    );
    type Spoil = fn(String) -> String;
    let kinds: [(&str, Spoil, &[&str]); 3] = [
        ("good", |line| line, &["none", "exact"]),
        ("80 cells", |line| line[1..].into(), &["none"]),
        ("tiny and bad", |_| "x1".into(), &["none"]),
    ];
    for (kind, spoil, modes) in kinds {
        let commands: Vec<_> = modes
            .iter()
            .map(|mode| {
                format!(
                    "env time -f %M {} 2>&1 >/dev/null",
                    check(&format!("--format lines --duplicates {mode}"))
                )
            })
            .collect();
        let measure = |count| {
            sets::write(&path, set.lines().map(spoil).take(count))?;
            best(&commands, &path, runs)
        };
        for ((mode, small), large) in modes.iter().zip(measure(1_000_000)?).zip(measure(10_000_000)?) {
            let megabytes = |stdout: &str| -> Result<f64> {
                Ok(stdout.lines().last().context("GNU time is needed")?.parse::<f64>()? * 1024.0 / 1e6)
            };
            let (small_mb, large_mb) = (megabytes(&small.stdout)?, megabytes(&large.stdout)?);
            println!(
                "| {kind} | {mode} | {:.2} | {small_mb:.0} | {:.2} | {large_mb:.0} | {:.1} |",
                small.seconds,
                large.seconds,
                large.seconds / small.seconds
            );
        }
    }
    Ok(())
}
