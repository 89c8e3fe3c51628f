//! Times one shell command.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

pub const BINARY: &str = env!("CARGO_BIN_EXE_sudokud");

#[derive(Clone, Debug)]
pub struct Run {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub stdout: String,
    pub stderr: String,
}

/// The sum of some tick counts in `/proc/PID/stat`, numbered as in proc(5).
pub fn cpu_seconds(pid: &str, fields: [usize; 2]) -> Result<f64> {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat"))?;
    let after_name: Vec<_> = stat.rsplit_once(") ").context("odd stat file")?.1.split(' ').collect();
    fields.iter().map(|field| Ok(after_name[field - 3].parse::<f64>()? / 100.0)).sum()
}

pub fn run(command: &str, file: &Path) -> Result<Run> {
    let children = || cpu_seconds("self", [16, 17]);
    let (cpu_before, started) = (children()?, Instant::now());
    let output = Command::new("sh")
        .args(["-c", &command.replace("{}", "\"$0\"")])
        .arg(file)
        .stdin(Stdio::null())
        .output()?;
    let seconds = started.elapsed().as_secs_f64();
    // 1 is how sudokud says that a puzzle failed.
    ensure!(
        matches!(output.status.code(), Some(0 | 1)),
        "`{command}` failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    let own = stdout.lines().find_map(|line| line.strip_prefix("seconds=")?.parse().ok());
    Ok(Run {
        seconds: own.unwrap_or(seconds),
        cpu_seconds: children()? - cpu_before,
        stdout,
        stderr: String::from_utf8_lossy(&output.stderr).into(),
    })
}

/// The best run of each command. They take turns, so that drift hits all alike. A turn
/// is two runs: on a virtual machine, the first may have to get its memory from the host.
pub fn best(commands: &[String], file: &Path, runs: usize) -> Result<Vec<Run>> {
    let mut best: Vec<Option<Run>> = vec![None; commands.len()];
    for done in (0..runs).step_by(2) {
        for (command, best) in commands.iter().zip(&mut best) {
            for _ in done..runs.min(done + 2) {
                let next = run(command, file)?;
                *best = best.take().filter(|best| best.seconds < next.seconds).or(Some(next));
            }
        }
    }
    best.into_iter().map(|best| best.context("ask for one run or more")).collect()
}

/// A peer that fails must not pass for a quick one. Only sudokud may end with 1.
pub fn peer(command: &str) -> String {
    format!("({command}) || exit 2")
}

pub fn check(options: &str) -> String {
    format!("'{BINARY}' check {options} {{}}")
}
