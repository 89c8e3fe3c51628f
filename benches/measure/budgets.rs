//! How long `check` takes beyond its budget, on inputs that are slow in each step of a job.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use sudokud_core::grid;
use sudokud_samples::{self as sample, Rng};

use crate::process;
use crate::sets::{self, Set};

const BUDGET: f64 = 0.2;

pub fn run(scratch: &Path, file: &Path, large_photo: &Path, runs: usize) -> Result<()> {
    let (set, input) = (Set::load(file)?, scratch.join("input"));
    println!("| Input | Most milliseconds beyond {BUDGET} s | Ran out |");
    let measure = |name: &str, options: &str| -> Result<()> {
        let command = process::check(&format!("--runtime {BUDGET} --json {options}"));
        let (mut worst, mut ran_out) = (0.0, 0);
        for _ in 0..runs {
            let run = process::run(&command, &input)?;
            let report: serde_json::Value = serde_json::from_str(&run.stdout)?;
            let has_run_out = report["problems"]
                .as_array()
                .into_iter()
                .flatten()
                .any(|problem| matches!(problem["kind"].as_str(), Some("timeout" | "audit_timeout")));
            ensure!(has_run_out || run.seconds < BUDGET + 0.05, "{name} overran and did not say so");
            (worst, ran_out) = (run.seconds.max(worst), ran_out + usize::from(has_run_out));
        }
        println!("| {name} | {:.0} | {ran_out} of {runs} |", (worst - BUDGET) * 1e3);
        Ok(())
    };
    let as_rows =
        |line: String| line.as_bytes().chunks(9).map(String::from_utf8_lossy).collect::<Vec<_>>().join("\n");
    sets::write(&input, set.lines().take(100_000).map(|line| as_rows(line) + "\n"))?;
    measure("100,000 grids", "")?;
    measure("The same, rated", "--rate")?;
    sets::write(&input, set.lines().take(100_000).map(|line| as_rows(line[1..].into()) + "\n"))?;
    measure("100,000 damaged grids", "")?;
    let mut rng = Rng::new(1);
    sets::write(&input, (0..380).map(|_| grid::to_line(&sample::full_grid(9, &mut rng))))?;
    measure("380 full grids, with equivalent duplicates", "--duplicates equivalent")?;
    sets::write(&input, sets::stubborn_lines().take(14))?;
    measure("14 stubborn puzzles", "")?;
    sets::write_json(&input, &set)?;
    measure("200 MB of JSON", "")?;
    fs::copy(large_photo, &input)?;
    measure("A large photo", "")
}
