//! The speed on puzzles with extra rules.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::process::{self, best, check, run};
use crate::solver::name;

/// Few disguises keep a variant's rules, so a set is grown by repeating its file. The peer gets the set once, as
/// a results file.
pub fn against_peer(scratch: &Path, files: &[PathBuf], peer: &str, runs: usize) -> Result<()> {
    println!(
        "Microseconds a puzzle.\n\n| Set | Puzzles | sudokud | Peer | Ratio | Ratio for the file as it is |"
    );
    println!("|{}", " --- |".repeat(6));
    let (results, grown) = (scratch.join("results.csv"), scratch.join("grown.txt"));
    let ours = check("--workers 1 --json --duplicates none");
    for file in files {
        let report = run(&check(&format!("--json --results '{}'", results.display())), file)?.stdout;
        let counts = &serde_json::from_str::<serde_json::Value>(&report)?["counts"];
        ensure!(counts["timeout"] == 0 && counts["malformed"] == 0, "not all were solved: {counts}");
        let count = counts["puzzles"].as_f64().context("no count of puzzles")?;
        let once = best(std::slice::from_ref(&ours), file, runs)?[0].seconds;
        let (text, mut rounds) = (std::fs::read_to_string(file)? + "\n", 1);
        std::fs::write(&grown, &text)?;
        while run(&ours, &grown)?.seconds < 0.3 {
            rounds *= 2;
            std::fs::write(&grown, text.repeat(rounds))?;
        }
        let theirs = process::peer(&peer.replace("{}", &format!("'{}'", results.display())));
        let times = best(&[ours.clone(), theirs], &grown, runs)?;
        let (own, other) = (times[0].seconds / rounds as f64, times[1].seconds);
        let [own_each, other_each] = [own, other].map(|seconds| seconds * 1e6 / count);
        println!(
            "| {} | {count} | {own_each:.1} | {other_each:.0} | {:.1} | {:.1} |",
            name(file),
            other / own,
            other / once
        );
    }
    Ok(())
}
