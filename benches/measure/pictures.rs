//! Time and memory for photos and for books.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::process::{BINARY, best};

/// The builds take turns on each picture. Peak memory comes from GNU time.
pub fn photos(files: &[PathBuf], other: Option<&Path>) -> Result<()> {
    let binaries: Vec<&Path> = [Path::new(BINARY)].into_iter().chain(other).collect();
    let command = |binary: &&Path| {
        format!("env time -f %M '{}' solve --workers 1 {{}} 2>&1 >/dev/null", binary.display())
    };
    let commands: Vec<_> = binaries.iter().map(command).collect();
    let by_file = files.iter().map(|file| best(&commands, file, 2)).collect::<Result<Vec<_>>>()?;
    for (index, binary) in binaries.iter().enumerate() {
        let mut runs: Vec<_> = by_file.iter().map(|runs| &runs[index]).collect();
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let peaks = runs.iter().filter_map(|run| run.stdout.lines().last()?.parse::<u64>().ok());
        let peak = peaks.max().context("name some pictures")? * 1024 / 1_000_000;
        let (median, worst) = (runs[runs.len() / 2].seconds * 1e3, runs[runs.len() - 1].seconds * 1e3);
        println!(
            "{}: {} pictures, median {median:.0} ms, worst {worst:.0} ms, peak {peak} MB",
            binary.display(),
            runs.len()
        );
    }
    Ok(())
}

/// Its memory is that of the process, its children and their memory files together, sampled every 20 ms.
pub fn book(file: &Path) -> Result<()> {
    let in_memory_files = || kilobytes("/proc/meminfo", "Shmem:");
    let (before, started) = (in_memory_files(), Instant::now());
    let mut child =
        Command::new(BINARY).args(["check", "--workers", "2"]).arg(file).stdout(Stdio::null()).spawn()?;
    let mut peak = 0;
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        peak =
            peak.max(resident_kilobytes(&child.id().to_string()) + in_memory_files().saturating_sub(before));
        std::thread::sleep(Duration::from_millis(20));
    };
    ensure!(status.success(), "the book does not pass");
    println!("{:.1} s, peak {} MB", started.elapsed().as_secs_f64(), peak * 1024 / 1_000_000);
    Ok(())
}

/// It is 0 for a process that has ended.
fn kilobytes(file: &str, label: &str) -> u64 {
    let text = fs::read_to_string(file).unwrap_or_default();
    text.lines()
        .find_map(|line| line.strip_prefix(label)?.split_whitespace().next()?.parse().ok())
        .unwrap_or(0)
}

/// Of a process and its children.
fn resident_kilobytes(parent: &str) -> u64 {
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let statuses = processes.map(|entry| format!("{}/status", entry.path().display()));
    let is_in_family = |status: &String| {
        ["Pid:", "PPid:"].iter().any(|label| kilobytes(status, label).to_string() == parent)
    };
    statuses.filter(is_in_family).map(|status| kilobytes(&status, "VmRSS:")).sum()
}
