//! What a daemon is doing.
//!
//! The daemon keeps this in a file in the outbox, so that `sudokud status` needs no socket. The fields are
//! those of `status --json`, so they must not change.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::pool::BookProgress;
use crate::spell::{counted, grouped, printable, utc_time};
use crate::store::{OutboxLock, own_files};

const FILE: &str = "status.json";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Watching {
    Events,
    #[default]
    ScansOnly,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StatusSnapshot {
    pub pid: u32,
    pub started: String,
    pub inbox: String,
    pub outbox: String,
    pub workers: usize,
    pub instruction_set: String,
    pub watching: Watching,
    /// Jobs that wait to settle or for a worker.
    pub queued: usize,
    /// The next few of them.
    pub next: Vec<String>,
    pub running: Vec<RunningJob>,
    /// How many files in the inbox are done, and how many of them failed.
    pub done: usize,
    pub failed: usize,
    pub recent_failures: Vec<RecentFailure>,
    /// Faults that last, such as a missing folder.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunningJob {
    pub input: String,
    pub puzzles: u64,
    /// How much of its file is done with.
    pub percent: u8,
    #[serde(flatten)]
    pub book: Option<BookProgress>,
    pub seconds: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecentFailure {
    pub input: String,
    pub at: String,
    pub message: String,
}

#[derive(Serialize)]
pub struct DaemonStatus {
    version: u32,
    pub alive: bool,
    #[serde(flatten)]
    snapshot: Option<StatusSnapshot>,
}

pub fn now() -> String {
    utc_time(jiff::Timestamp::now())
}

impl StatusSnapshot {
    pub fn write(&self, outbox: &Path) -> io::Result<()> {
        own_files::write_json(outbox, FILE, self)
    }

    /// The one line that `systemctl status` shows.
    pub fn headline(&self) -> String {
        let counts = format!(
            "{} running, {} queued, {} done, {} failed",
            self.running.len(),
            self.queued,
            self.done,
            self.failed
        );
        self.warnings
            .first()
            .map_or_else(|| counts.clone(), |warning| format!("{counts}; {}", printable(warning)))
    }
}

impl DaemonStatus {
    pub fn read(outbox: &Path) -> io::Result<Self> {
        let alive = OutboxLock::is_held(outbox)?;
        let snapshot = own_files::read_json(outbox, FILE);
        Ok(Self { version: 1, alive, snapshot: snapshot.filter(|_| alive) })
    }

    pub fn to_text(&self, outbox: &str) -> String {
        let snapshot = match &self.snapshot {
            Some(snapshot) => snapshot,
            None if self.alive => {
                return "sudokud is running, but has written no status. The outbox may be full.\n".into();
            }
            None => return format!("No daemon is running on the outbox {}.\n", printable(outbox)),
        };
        let watching = match snapshot.watching {
            Watching::Events => "events and scans",
            Watching::ScansOnly => "scans only",
        };
        let mut lines = vec![
            format!("sudokud is running (pid {}, since {})", snapshot.pid, snapshot.started),
            format!("Inbox:    {} ({watching})", snapshot.inbox),
            format!("Outbox:   {}", snapshot.outbox),
            format!("Workers:  {} ({})", snapshot.workers, snapshot.instruction_set),
            format!(
                "Done:     {}, of which {} failed",
                grouped(snapshot.done as u64),
                grouped(snapshot.failed as u64)
            ),
            format!("Queued:   {}", grouped(snapshot.queued as u64)),
        ];
        lines.extend(snapshot.next.iter().map(|input| format!("  {input}")));
        lines.push(format!("Running:  {}", snapshot.running.len()));
        lines.extend(snapshot.running.iter().map(|job| {
            let reached = match job.book {
                Some(BookProgress { page, pages }) => format!("page {page} of {pages}"),
                None => format!("{} done", counted(job.puzzles, "puzzle")),
            };
            format!("  {}: {}% read, {reached}, {} s", job.input, job.percent, job.seconds)
        }));
        lines.extend((!snapshot.recent_failures.is_empty()).then(|| "Recent failures:".into()));
        lines.extend(
            snapshot
                .recent_failures
                .iter()
                .map(|failure| format!("  {} {}: {}", failure.at, failure.input, failure.message)),
        );
        lines.extend(snapshot.warnings.iter().map(|warning| format!("Warning:  {warning}")));
        lines.iter().map(|line| format!("{}\n", printable(line))).collect()
    }
}
