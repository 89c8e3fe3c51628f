//! The speed-up from more workers, and the cost of the results file.
//!
//! A shared machine drifts by more than these differences. So only neighbouring
//! runs are compared, and the figure is the median of the comparisons.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::process::{BINARY, check, run};
use crate::sets::{self, Set};
use crate::solver::{grow, name};

/// The share of a one-worker run that goes to reading, to the tally, and to starting and ending.
/// The speed-ups that follow from it by Amdahl's law leave out that those steps overlap, and that cores compete for memory.
fn serial_share(options: &str, file: &Path, runs: usize) -> Result<f64> {
    let command = format!("SUDOKUD_LOG_LEVEL=debug {}", check(&format!("--workers 1 {options}")));
    let (mut parallel, mut whole) = (0.0, 0.0);
    for _ in 0..runs {
        let timed = run(&command, file)?;
        let logged = |field: &str| -> Result<f64> {
            let mut words = timed.stderr.split_whitespace();
            words.find_map(|word| word.strip_prefix(field)?.parse().ok()).context("no time was logged")
        };
        parallel += logged("total=")? - logged("reading=")? - logged("tallying=")?;
        whole += timed.seconds;
    }
    Ok(1.0 - parallel / whole)
}

pub fn speed_up(scratch: &Path, files: &[PathBuf], runs: usize) -> Result<()> {
    println!(
        "| Set | Two workers against one | Two processes against one | Serial share | Allows on 16 cores | On 64 | With `--results` | As CSV | As CSV, with `--results` |\n|{}",
        " --- |".repeat(9)
    );
    for file in files {
        let (path, results) = (scratch.join("grown.txt"), scratch.join("results.csv"));
        let one = check("--workers 1");
        let set = Set::load(file)?;
        let count = grow(&set, &path, &one, 1.0)?;
        // Two separate processes show what the machine itself allows.
        let (two, apart) = (check("--workers 2"), format!("{one} & {one}; wait"));
        let mut gains = [Vec::new(), Vec::new()];
        for _ in 0..runs {
            let seconds = |command| run(command, &path).map(|run| run.seconds);
            let (together, alone, apart) = (seconds(&two)?, seconds(&one)?, seconds(&apart)?);
            gains[0].push(alone / together);
            gains[1].push(2.0 * alone / apart);
        }
        let [workers, processes] = gains.map(median);
        let writing = format!("--results '{}'", results.display());
        let (serial, with_results) = (serial_share("", &path, 3)?, serial_share(&writing, &path, 1)?);
        fs::remove_file(&results)?;
        let rows = set.lines().take(count).enumerate().map(|(id, puzzle)| format!("{id},{puzzle}"));
        sets::write(&path, ["id,puzzle".into()].into_iter().chain(rows))?;
        let (as_csv, as_csv_with_results) = (serial_share("", &path, 3)?, serial_share(&writing, &path, 1)?);
        fs::remove_file(results)?;
        let [on_16, on_64] = [16.0, 64.0].map(|cores| 1.0 / (serial + (1.0 - serial) / cores));
        println!(
            "| {} | {workers:.2} | {processes:.2} | {:.1}% | {on_16:.0} | {on_64:.0} | {:.1}% | {:.1}% | {:.1}% |",
            name(file),
            serial * 100.0,
            with_results * 100.0,
            as_csv * 100.0,
            as_csv_with_results * 100.0
        );
    }
    Ok(())
}

pub fn results_cost(scratch: &Path, files: &[PathBuf], runs: usize) -> Result<()> {
    println!("Microseconds of CPU a puzzle, beyond `check` with no results file.\n");
    println!("| Set | `check --results` | The daemon, with all its reports |\n| --- | --- | --- |");
    let (inbox, out) = (scratch.join("inbox"), scratch.join("out"));
    fs::create_dir(&inbox)?;
    for file in files {
        let path = inbox.join("grown.txt");
        let plain = check("--workers 1");
        let count = grow(&Set::load(file)?, &path, &plain, 0.5)?;
        let writers = [
            check(&format!("--workers 1 --results '{}/results.csv'", out.display())),
            format!(
                "'{BINARY}' --once --workers 1 --inbox '{}' --outbox '{}'",
                inbox.display(),
                out.display()
            ),
        ];
        let mut extra = [Vec::new(), Vec::new()];
        for _ in 0..runs {
            for (command, extra) in writers.iter().zip(&mut extra) {
                fs::create_dir(&out)?;
                let without = run(&plain, &path)?.cpu_seconds;
                extra.push(run(command, &path)?.cpu_seconds - without);
                fs::remove_dir_all(&out)?;
            }
        }
        let [in_check, in_daemon] = extra.map(|extra| median(extra) * 1e6 / count as f64);
        println!("| {} | {in_check:.2} | {in_daemon:.2} |", name(file));
    }
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
