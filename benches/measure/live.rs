//! A running daemon, with its folders and its `sudokud.toml` in one place.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};

use crate::process::{self, BINARY};

const PATIENCE: Duration = Duration::from_secs(600);

pub struct Daemon {
    child: Child,
    pub root: PathBuf,
}

impl Daemon {
    /// It does not wait for the daemon to be ready.
    pub fn spawn(program: &Path, root: &Path) -> Result<Self> {
        fs::create_dir_all(root.join("inbox"))?;
        let mut command = Command::new(program);
        if root.join("sudokud.toml").exists() {
            command.args(["--config", "sudokud.toml"]);
        }
        let child = command.current_dir(root).stderr(File::create(root.join("log"))?).spawn()?;
        Ok(Self { child, root: root.into() })
    }

    pub fn start(root: &Path) -> Result<Self> {
        Self::start_build(BINARY.as_ref(), root)
    }

    pub fn start_build(program: &Path, root: &Path) -> Result<Self> {
        let daemon = Self::spawn(program, root)?;
        daemon.until(|status| status["pid"] == daemon.child.id())?;
        Ok(daemon)
    }

    pub fn status(&self) -> serde_json::Value {
        fs::read(self.root.join("outbox/.sudokud/status.json"))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    pub fn until(&self, holds: impl Fn(&serde_json::Value) -> bool) -> Result<()> {
        let started = Instant::now();
        while !holds(&self.status()) {
            ensure!(started.elapsed() < PATIENCE, "the daemon is stuck");
            sleep(Duration::from_millis(10));
        }
        Ok(())
    }

    /// The time from a file's rename into the inbox until its report is there.
    pub fn millis_to_report(&self, name: &str, content: &[u8]) -> Result<f64> {
        let staging = self.root.join("staging");
        fs::write(&staging, content)?;
        let started = Instant::now();
        fs::rename(&staging, self.root.join("inbox").join(name))?;
        while !self.root.join(format!("outbox/{name}.report.json")).exists() {
            ensure!(started.elapsed() < PATIENCE, "{name} got no report");
            sleep(Duration::from_micros(200));
        }
        Ok(started.elapsed().as_secs_f64() * 1e3)
    }

    /// Sends the signal, and returns how long the process took to end.
    pub fn millis_to_stop(&mut self, signal: Signal) -> Result<f64> {
        let started = Instant::now();
        if self.child.try_wait()?.is_none() {
            kill_process(Pid::from_child(&self.child), signal)?;
            self.child.wait()?;
        }
        Ok(started.elapsed().as_secs_f64() * 1e3)
    }

    pub fn megabytes(&self, field: &str) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let kibibytes = status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().nth(1));
        Ok(kibibytes.context("odd status file")?.parse::<f64>()? * 1024.0 / 1e6)
    }

    pub fn idle_percent(&self, seconds: u64) -> Result<f64> {
        let used = || process::cpu_seconds(&self.child.id().to_string(), [14, 15]);
        let before = used()?;
        sleep(Duration::from_secs(seconds));
        Ok((used()? - before) * 100.0 / seconds as f64)
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.millis_to_stop(Signal::TERM);
    }
}
