//! The generator's speed.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::process::{BINARY, best};

const PUZZLES: usize = 50_000;

/// `peer` gets the number of puzzles and the name of a symmetry as its last arguments.
pub fn against_peer(scratch: &Path, peer: Option<&str>, runs: usize) -> Result<()> {
    println!("Microseconds a puzzle.\n\n| Symmetry | sudokud | Peer | Ratio |\n| --- | --- | --- | --- |");
    for symmetry in ["none", "rotate180"] {
        let ours = format!("'{BINARY}' generate {PUZZLES} --workers 1 --symmetry {symmetry}");
        let commands: Vec<_> = [ours]
            .into_iter()
            .chain(peer.map(|it| crate::process::peer(&format!("{it} {PUZZLES} {symmetry}"))))
            .collect();
        let times = best(&commands, scratch, runs)?;
        ensure!(times.iter().all(|run| run.stdout.lines().count() == PUZZLES), "not all were made");
        let each: Vec<_> = times.iter().map(|run| run.seconds * 1e6 / PUZZLES as f64).collect();
        let peer = each.get(1).map_or("- | -".into(), |peer| format!("{peer:.1} | {:.1}", peer / each[0]));
        println!("| {symmetry} | {:.1} | {peer} |", each[0]);
    }
    Ok(())
}
