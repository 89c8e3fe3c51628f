//! The daemon, with its default settings.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::process::{self, BINARY};
use crate::sets::{self, Set};

struct Daemon {
    child: Child,
    root: PathBuf,
}

impl Daemon {
    fn start(root: &Path) -> Result<Self> {
        fs::create_dir_all(root.join("inbox"))?;
        let _ = fs::remove_file(root.join("outbox/.sudokud/status.json"));
        let daemon = Self {
            child: Command::new(BINARY).current_dir(root).stderr(File::create(root.join("log"))?).spawn()?,
            root: root.into(),
        };
        daemon.until(|status| status["pid"].is_number())?;
        Ok(daemon)
    }

    fn status(&self) -> serde_json::Value {
        fs::read(self.root.join("outbox/.sudokud/status.json"))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    fn until(&self, holds: impl Fn(&serde_json::Value) -> bool) -> Result<()> {
        let started = Instant::now();
        while !holds(&self.status()) {
            ensure!(started.elapsed().as_secs() < 600, "the daemon is stuck");
            sleep(Duration::from_millis(10));
        }
        Ok(())
    }

    fn megabytes(&self, field: &str) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let kibibytes = status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().nth(1));
        Ok(kibibytes.context("odd status file")?.parse::<f64>()? * 1024.0 / 1e6)
    }

    fn idle_percent(&self, seconds: u64) -> Result<f64> {
        let used = || process::cpu_seconds(&self.child.id().to_string(), [14, 15]);
        let before = used()?;
        sleep(Duration::from_secs(seconds));
        Ok((used()? - before) * 100.0 / seconds as f64)
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = rustix::process::kill_process(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::TERM,
        );
        let _ = self.child.wait();
    }
}

pub fn run(scratch: &Path, file: &Path) -> Result<()> {
    let set = Set::load(file)?;
    let empty = Daemon::start(&scratch.join("empty"))?;
    sleep(Duration::from_secs(3));
    println!("Empty and idle: {:.1} MB", empty.megabytes("VmRSS")?);
    latency(&empty, &set, "idle")?;
    sets::write(&scratch.join("long"), set.lines().take(8_000_000))?;
    fs::rename(scratch.join("long"), empty.root.join("inbox/long"))?;
    empty.until(|status| status["running"][0]["puzzles"].as_u64() > Some(0))?;
    latency(&empty, &set, "beside a collection")?;
    ensure!(
        empty.status()["running"][0]["input"] == "long",
        "the collection ended too soon; use a harder set"
    );
    drop(empty);
    [10_000, 100_000]
        .into_iter()
        .try_for_each(|count| large_inbox(&scratch.join(count.to_string()), &set, count))
}

fn latency(daemon: &Daemon, set: &Set, when: &str) -> Result<()> {
    let mut millis = Vec::new();
    for (index, line) in set.lines().take(200).enumerate() {
        let (name, staging) = (format!("{when} {index}"), daemon.root.join("staging"));
        fs::write(&staging, line)?;
        let started = Instant::now();
        fs::rename(&staging, daemon.root.join("inbox").join(&name))?;
        while !daemon.root.join(format!("outbox/{name}.report.json")).exists() {
            sleep(Duration::from_micros(200));
        }
        millis.push(started.elapsed().as_secs_f64() * 1e3);
    }
    millis.sort_by(f64::total_cmp);
    println!("Latency, {when}: median {:.1} ms, 99th percentile {:.1} ms", millis[100], millis[197]);
    Ok(())
}

fn large_inbox(root: &Path, set: &Set, count: usize) -> Result<()> {
    fs::create_dir_all(root.join("inbox"))?;
    set.lines()
        .take(count)
        .enumerate()
        .try_for_each(|(index, line)| fs::write(root.join(format!("inbox/{index}.txt")), line + "\n"))?;
    rustix::fs::sync();
    let finish = || -> Result<(Daemon, f64)> {
        let started = Instant::now();
        let daemon = Daemon::start(root)?;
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
