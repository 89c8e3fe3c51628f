//! The time that it takes to rate one puzzle, without reading or solving it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use sudokud_core::grid::{self, Layout, PuzzleRef};
use sudokud_core::rating;
use sudokud_core::solve::Budget;

use crate::process::{check, run};
use crate::solver::name;

pub fn of_each_puzzle(scratch: &Path, files: &[PathBuf], runs: usize) -> Result<()> {
    println!("Microseconds.\n\n| Set | Puzzles | Median | Slowest |\n|{}", " --- |".repeat(4));
    let results = scratch.join("results.csv");
    for file in files {
        run(&check(&format!("--json --results '{}'", results.display())), file)?;
        let mut times = Vec::new();
        for row in csv::Reader::from_path(&results)?.deserialize() {
            let row: HashMap<String, String> = row?;
            ensure!(row["verdict"] == "unique", "line {} is {}", row["line"], row["verdict"]);
            let givens = &grid::from_line(&row["puzzle"]).context("no puzzle")?;
            let solution = &grid::from_line(&row["solution"]).context("no solution")?;
            let plain = Layout::from_letters(row["regions"].as_bytes());
            let plain = plain.as_ref().unwrap_or(Layout::standard(givens.len().isqrt()));
            let layout = &plain.with_rule_text(&row["rules"]).context("bad rules")?;
            ensure!(rating::can_rate(layout.rule_kinds()), "line {} has no rating", row["line"]);
            let time = |_| {
                let started = Instant::now();
                std::hint::black_box(rating::rate(PuzzleRef { givens, layout }, solution, Budget::UNLIMITED));
                started.elapsed().as_micros()
            };
            times.extend((0..runs).map(time).min());
        }
        times.sort_unstable();
        let slowest = times.last().context("no puzzles")?;
        println!("| {} | {} | {} | {slowest} |", name(file), times.len(), times[times.len() / 2]);
    }
    Ok(())
}
