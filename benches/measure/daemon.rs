//! The daemon, with its default settings.

use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::live::Daemon;
use crate::process::{self, BINARY};
use crate::sets::{self, Set};

pub fn run(scratch: &Path, file: &Path, other: Option<&Path>, inboxes: &[usize]) -> Result<()> {
    let set = Set::load(file)?;
    for program in other.into_iter().chain([BINARY.as_ref()]) {
        println!("{}", program.display());
        small_inbox(program, tempfile::tempdir_in(scratch)?.path(), &set)?;
        for &count in inboxes {
            // The files stay until the end, since a disk is slow to make files just after it has removed many.
            large_inbox(program, &tempfile::tempdir_in(scratch)?.keep(), &set, count)?;
        }
    }
    Ok(())
}

fn small_inbox(program: &Path, scratch: &Path, set: &Set) -> Result<()> {
    let empty = Daemon::start_build(program, &scratch.join("empty"))?;
    sleep(Duration::from_secs(3));
    println!("Empty and idle: {:.1} MB", empty.megabytes("VmRSS")?);
    latency(&empty, set, "idle")?;
    sets::write(&scratch.join("long"), set.lines().take(8_000_000))?;
    fs::rename(scratch.join("long"), empty.root.join("inbox/long"))?;
    empty.until(|status| status["running"][0]["puzzles"].as_u64() > Some(0))?;
    latency(&empty, set, "beside a collection")?;
    ensure!(
        !empty.root.join("outbox/long.report.json").exists(),
        "the collection ended too soon; use a harder set"
    );
    Ok(())
}

fn latency(daemon: &Daemon, set: &Set, when: &str) -> Result<()> {
    let mut millis = Vec::new();
    for (index, line) in set.lines().take(200).enumerate() {
        millis.push(daemon.millis_to_report(&format!("{when} {index}"), line.as_bytes())?);
    }
    millis.sort_by(f64::total_cmp);
    println!("Latency, {when}: median {:.1} ms, 99th percentile {:.1} ms", millis[100], millis[197]);
    Ok(())
}

fn large_inbox(program: &Path, root: &Path, set: &Set, count: usize) -> Result<()> {
    fs::create_dir_all(root.join("inbox"))?;
    set.lines()
        .take(count)
        .enumerate()
        .try_for_each(|(index, line)| fs::write(root.join(format!("inbox/{index}.txt")), line + "\n"))?;
    rustix::fs::sync();
    let finish = || -> Result<(Daemon, f64)> {
        let started = Instant::now();
        let daemon = Daemon::start_build(program, root)?;
        daemon.until(|status| status["done"] == count)?;
        Ok((daemon, started.elapsed().as_secs_f64()))
    };
    let (daemon, seconds) = finish()?;
    println!("{count} files: {:.0} a second", count as f64 / seconds);
    if count <= 10_000 {
        let shell = "cd {}; mkdir peer; for f in inbox/*; do qqwing --solve --count-solutions --one-line <$f >peer/${f#*/} || exit 2; done";
        let peer = process::run(shell, root)?.seconds;
        println!("  the qqwing loop: {:.0} a second; ratio {:.1}", count as f64 / peer, peer / seconds);
    }
    // This is long enough for two scans, even when the daemon spaces them out.
    let idle = daemon.idle_percent(20 + count as u64 / 300)?;
    println!(
        "  idle: {idle:.2}% of a core, {:.0} MB; peak {:.0} MB",
        daemon.megabytes("VmRSS")?,
        daemon.megabytes("VmHWM")?
    );
    drop(daemon);
    let (daemon, seconds) = finish()?;
    let again = fs::read_to_string(root.join("log"))?.matches(" status=").count();
    println!("  restart: {seconds:.1} s, {again} solved again, peak {:.0} MB", daemon.megabytes("VmHWM")?);
    Ok(())
}
