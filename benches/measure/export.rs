//! The time of `export` against that of `check`, and its peak memory, which comes from GNU time.

use std::path::Path;

use anyhow::{Context, Result};

use crate::process::{BINARY, best};
use crate::sets::{self, Set};

/// One line in so many is a cell short.
const DAMAGED: usize = 100;

pub fn run(scratch: &Path, file: &Path, runs: usize) -> Result<()> {
    let set = Set::load(file)?;
    println!(
        "| Input | Output | `check`: s | `export`: s | Ratio | MB, with no duplicates sought | For 5 million |\n|{}",
        " --- |".repeat(7)
    );
    for (input, outputs) in [("txt", ["txt", "csv"]), ("csv", ["csv", "jsonl"])] {
        let path = scratch.join("bank").with_extension(input);
        let write = |count: usize| {
            let lines = set.lines().take(count).enumerate().map(|(at, line)| {
                let line = &line[usize::from(at % DAMAGED == DAMAGED - 1)..];
                if input == "csv" { format!("{at},{line},easy") } else { line.into() }
            });
            sets::write(&path, (input == "csv").then(|| "id,puzzle,level".into()).into_iter().chain(lines))
        };
        let export = |output: &str| {
            format!("{BINARY} export {{}} -o {}", scratch.join("clean").with_extension(output).display())
        };
        let peaks = outputs
            .map(|output| format!("env time -f %M {} --duplicates none 2>&1 >/dev/null", export(output)));
        write(5_000_000)?;
        let large = best(&peaks, &path, 1)?;
        write(1_000_000)?;
        let small = best(&peaks, &path, 1)?;
        let times =
            best(&[format!("{BINARY} check {{}}"), export(outputs[0]), export(outputs[1])], &path, runs)?;
        let megabytes = |stdout: &str| -> Result<f64> {
            Ok(stdout.lines().last().context("GNU time is needed")?.parse::<f64>()? * 1024.0 / 1e6)
        };
        for (at, output) in outputs.iter().enumerate() {
            let (check, own) = (times[0].seconds, times[at + 1].seconds);
            let (small, large) = (megabytes(&small[at].stdout)?, megabytes(&large[at].stdout)?);
            println!(
                "| .{input} | .{output} | {check:.2} | {own:.2} | {:.1} | {small:.0} | {large:.0} |",
                own / check
            );
        }
    }
    Ok(())
}
