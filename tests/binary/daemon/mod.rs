//! A live daemon. The tests whose names start with a number are about the faults that `docs/daemon.md` lists.

mod archive;
#[cfg(all(feature = "web", feature = "photo"))]
mod browser;
mod catalogue;
mod clean;
mod fairness;
mod faults;
mod folders;
mod hooks;
mod model;
mod names;
mod service;
mod teams;
#[cfg(feature = "web")]
mod web;
mod writers;

use std::fs::{self, File};
use std::ops::Deref;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::*;

const QUICK: &str = "settle = 0.05\ngrace = 0.3\nscan_interval = 0.2\nworkers = 2\nlog_level = \"debug\"\n";
/// How long a test waits before it fails. No test depends on being quicker than this.
const PATIENCE: Duration = Duration::from_secs(90);

/// Only for polling, and to pace a writer or a kill. No test may rely on what the daemon gets done meanwhile.
pub fn pause(seconds: f64) {
    std::thread::sleep(Duration::from_secs_f64(seconds));
}

pub struct Daemon {
    // Fields are dropped in order, and the process must end before its folder is removed.
    child: Option<Process>,
    scratch: Scratch,
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Deref for Daemon {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}

impl Daemon {
    /// A daemon that is not yet started. It has short delays, unless `settings` say otherwise.
    pub fn prepare(settings: &str) -> Self {
        let daemon = Self { child: None, scratch: Scratch::new() };
        daemon.configure(settings);
        daemon.shell("mkdir inbox outbox");
        daemon
    }

    pub fn new(settings: &str) -> Self {
        let mut daemon = Self::prepare(settings);
        daemon.start();
        daemon
    }

    pub fn configure(&self, settings: &str) {
        let quick = QUICK.lines().filter(|line| !settings.contains(&line[..line.find('=').unwrap()]));
        self.write("s.toml", quick.chain([settings]).collect::<Vec<_>>().join("\n"));
    }

    pub fn start(&mut self) {
        self.launch(self.command("--config s.toml"));
    }

    /// The command for a daemon that is not root, and so can be refused a file.
    pub fn unprivileged(&self) -> Command {
        self.shell(&format!("chmod 777 . outbox; cp {BINARY} sudokud"));
        let mut command = self.program(self.path("sudokud"));
        command.args(["--config", "s.toml"]);
        if rustix::process::geteuid().is_root() {
            command.uid(65534).gid(65534);
        }
        command
    }

    pub fn launch(&mut self, command: Command) {
        let starts = self.log().matches(" started").count();
        self.spawn(command);
        self.until("the start", || self.log().matches(" started").count() > starts);
    }

    pub fn spawn(&mut self, mut command: Command) {
        let log = File::options().create(true).append(true).open(self.path("log")).unwrap();
        self.child = Some(Process(command.stderr(log).spawn().unwrap()));
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.path("log")).unwrap_or_default()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child.as_ref().unwrap().0), signal).unwrap();
    }

    pub fn stop(&mut self, signal: Signal) -> Option<i32> {
        self.signal(signal);
        self.child.take().unwrap().0.wait().unwrap().code()
    }

    /// Puts a whole file in the inbox in one step.
    pub fn drop_in(&self, name: &str, bytes: impl AsRef<[u8]>) {
        self.write("staging", bytes);
        self.rename("staging", format!("inbox/{name}"));
    }

    #[track_caller]
    pub fn until(&self, what: &str, mut holds: impl FnMut() -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !holds() {
            assert!(
                Instant::now() < deadline,
                "gave up on {what}\n{:?}\n{}",
                self.list("outbox").iter().take(30).collect::<Vec<_>>(),
                self.log()
                    .lines()
                    .filter(|line| !line.contains(" scanned "))
                    .take(60)
                    .collect::<Vec<_>>()
                    .join("\n")
            );
            pause(0.01);
        }
    }

    pub fn try_report(&self, name: &str) -> Option<Value> {
        let bytes = fs::read(self.path(format!("outbox/{name}.report.json"))).ok()?;
        Some(serde_json::from_slice(&bytes).expect("a report is never torn"))
    }

    /// Waits for a report in which `pointer` has this value.
    #[track_caller]
    pub fn expect(&self, name: &str, pointer: &str, value: impl Into<Value>) -> Value {
        let (value, mut report) = (value.into(), None);
        self.until(&format!("{name}{pointer} = {value}"), || {
            report = self.try_report(name).filter(|report| report.pointer(pointer) == Some(&value));
            report.is_some()
        });
        report.unwrap()
    }

    #[track_caller]
    pub fn solved(&self, name: &str) -> Value {
        self.expect(name, "/puzzle/verdict", "unique")
    }

    pub fn status(&self) -> Value {
        self.run("status --json").json()
    }

    #[track_caller]
    pub fn idle_with(&self, files: usize) {
        self.until(&format!("{files} files to be done"), || {
            let status = self.status();
            status["done"] == files && status["queued"] == 0 && status["running"] == Value::Array(Vec::new())
        });
    }

    /// Comes before a test that nothing has happened. The daemon has then scanned the inbox for longer than `grace`, and
    /// has ended the jobs that this set off.
    #[track_caller]
    pub fn has_its_turn(&self) {
        let scans = || self.log().matches("is_full=true").count();
        let before = scans();
        self.until("three scans", || scans() >= before + 3);
        self.until("the jobs to end", || self.status()["running"] == Value::Array(Vec::new()));
    }

    #[track_caller]
    pub fn reload(&self) {
        let reloads = || self.log().matches("settings reloaded").count();
        let before = reloads();
        self.signal(Signal::HUP);
        self.until("the reload", || reloads() > before);
    }

    #[track_caller]
    pub fn running(&self, name: &str) {
        self.until(&format!("{name} to run"), || {
            self.status()["running"]
                .as_array()
                .is_some_and(|jobs| jobs.iter().any(|job| job["input"] == name))
        });
    }

    /// How many jobs have published reports.
    pub fn jobs(&self) -> usize {
        self.log().matches(" status=").count()
    }
}

/// A mount that is removed when the test ends.
pub struct Mount(std::path::PathBuf);

impl Mount {
    pub fn new(scratch: &Scratch, command: &str, at: &str) -> Self {
        scratch.shell(&format!("mkdir -p {at}; {command} {at}"));
        Self(scratch.path(at))
    }
}

impl Drop for Mount {
    fn drop(&mut self) {
        let _ = Command::new("umount").arg("--lazy").arg(&self.0).status();
    }
}
