//! How the web server asks the daemon what it is doing.
//!
//! A query is a message to the daemon's loop, so the loop shares no state and takes no lock.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use tokio::sync::{mpsc, oneshot};

use super::status::StatusSnapshot;
use super::summary::JobSummary;
use crate::config::Settings;
use crate::outcome::Counts;

const MAX_LATEST: usize = 512;

/// A job whose reports are in the outbox.
#[derive(Clone, Debug)]
pub struct ReportedJob {
    pub path: PathBuf,
    pub failed: bool,
    pub at: SystemTime,
}

/// What has been published since the daemon started.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// The newest first.
    pub latest: VecDeque<ReportedJob>,
    pub passed: u64,
    pub failed: u64,
    pub counts: Counts,
}

impl History {
    pub(super) fn add(&mut self, path: PathBuf, summary: &JobSummary) {
        let failed = summary.grade.is_failure();
        *if failed { &mut self.failed } else { &mut self.passed } += 1;
        self.counts += summary.counts;
        self.latest.push_front(ReportedJob { path, failed, at: SystemTime::now() });
        self.latest.truncate(MAX_LATEST);
    }
}

/// Every answer has the status and the totals. The query says what else is wanted.
#[derive(Clone, Debug)]
pub enum DaemonQuery {
    Status,
    /// Whether this job is unfinished.
    Job(PathBuf),
    /// All unfinished jobs, and the latest finished ones.
    AllJobs,
}

pub struct DaemonState {
    pub status: StatusSnapshot,
    pub settings: Arc<Settings>,
    /// Those of the jobs that were asked about.
    pub unfinished: Vec<PathBuf>,
    pub history: History,
}

pub struct PendingQuery {
    pub(super) query: DaemonQuery,
    pub(super) reply: oneshot::Sender<DaemonState>,
}

#[derive(Clone)]
pub struct DaemonHandle(mpsc::Sender<PendingQuery>);

impl DaemonHandle {
    /// The daemon's loop takes the receiver.
    pub fn new() -> (Self, mpsc::Receiver<PendingQuery>) {
        let (sender, receiver) = mpsc::channel(64);
        (Self(sender), receiver)
    }

    /// `None` once the daemon is stopping.
    pub async fn ask(&self, query: DaemonQuery) -> Option<DaemonState> {
        let (reply, state) = oneshot::channel();
        self.0.send(PendingQuery { query, reply }).await.ok()?;
        state.await.ok()
    }
}
