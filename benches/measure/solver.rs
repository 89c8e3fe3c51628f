//! The solver's speed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::process::{best, check, peer, run};
use crate::sets::{self, Set};

pub fn name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Writes whole rounds of the set until `command` takes `seconds` on it, and returns the count.
pub fn grow(set: &Set, path: &Path, command: &str, seconds: f64) -> Result<usize> {
    let mut count = set.len();
    loop {
        sets::write(path, set.lines().take(count))?;
        let took = run(command, path)?.seconds;
        if took >= seconds {
            return Ok(count);
        }
        count = ((count as f64 * (seconds * 1.2 / took)) as usize).next_multiple_of(set.len());
    }
}

pub fn against_peers(
    scratch: &Path,
    files: &[PathBuf],
    peers: &[String],
    options: &str,
    as_is: bool,
    runs: usize,
) -> Result<()> {
    let peers = peers
        .iter()
        .map(|peer| peer.split_once('=').context("write a peer as NAME=COMMAND"))
        .collect::<Result<Vec<_>>>()?;
    let ours = check(&format!("--workers 1 --json {options}"));
    let commands: Vec<_> =
        [ours.clone()].into_iter().chain(peers.iter().map(|(_, command)| peer(command))).collect();
    let names: String = peers.iter().map(|(name, _)| format!(" {name} |")).collect();
    println!(
        "Microseconds a puzzle.\n\n| Set | Puzzles | sudokud |{names} Times the fastest peer |\n|{}",
        " --- |".repeat(4 + peers.len())
    );
    for file in files {
        let set = Set::load(file)?;
        let path = if as_is { file.clone() } else { scratch.join("grown.txt") };
        let count = if as_is { set.len() } else { grow(&set, &path, &ours, 0.5)? };
        let times = best(&commands, &path, runs)?;
        let counts = &serde_json::from_str::<serde_json::Value>(&times[0].stdout)?["counts"];
        ensure!(
            counts["puzzles"] == count && counts["timeout"] == 0 && counts["malformed"] == 0,
            "not all were solved: {counts}"
        );
        let columns: String =
            times.iter().map(|run| format!(" {:.3} |", run.seconds * 1e6 / count as f64)).collect();
        let ratio = times[1..].iter().map(|peer| peer.seconds / times[0].seconds).min_by(f64::total_cmp);
        println!(
            "| {} | {count} |{columns} {} |",
            name(file),
            ratio.map_or("-".into(), |ratio| format!("{ratio:.1}"))
        );
    }
    Ok(())
}

pub fn stalls(scratch: &Path, files: &[PathBuf]) -> Result<()> {
    println!("| File | Puzzles | Slowest, seconds |\n| --- | --- | --- |");
    let path = scratch.join("one.txt");
    for file in files {
        let text = std::fs::read_to_string(file)?;
        let is_map =
            |line: &&str| line.len() == 81 && line.chars().all(char::is_alphanumeric) && !line.contains('0');
        let mut puzzles: Vec<_> =
            text.lines().filter(is_map).map(|map| format!("{} {map}", ".".repeat(81))).collect();
        if puzzles.is_empty() {
            let set = Set::load(file)?;
            let disguises = if text.len() < 100 { 2000 } else { 0 };
            puzzles = [text].into_iter().chain(set.lines().take(disguises)).collect();
        }
        let mut slowest = 0f64;
        for puzzle in &puzzles {
            std::fs::write(&path, puzzle)?;
            // A lone puzzle would be mended too, which takes its own time after the verdict.
            let one = run(&format!("SUDOKUD_MEND=false {}", check("--workers 1")), &path)?;
            ensure!(!one.stdout.contains("timeout") && !one.stdout.contains("malformed"), "{}", one.stdout);
            slowest = slowest.max(one.seconds);
        }
        println!("| {} | {} | {slowest:.3} |", name(file), puzzles.len());
    }
    Ok(())
}
