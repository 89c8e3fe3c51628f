//! How the web server asks the daemon what it is doing.
//!
//! A query is a message to the daemon's loop, so the loop shares no state and takes no lock. Queries are
//! answered in the order in which they were sent.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use tokio::sync::{mpsc, oneshot};

use super::clean_request::CleanRequest;
use super::index::{InboxPath, StampedFile};
use super::status::StatusSnapshot;
use super::summary::JobSummary;
use crate::config::Settings;
use crate::outcome::Counts;

/// The daemon has changed the reports of an input.
#[derive(Clone, Debug)]
pub enum OutboxChange {
    Published { input: PathBuf, failed: bool, has_multiple: bool, at: SystemTime },
    Removed { input: PathBuf },
}

/// What has been published since the daemon started.
#[derive(Clone, Copy, Debug, Default)]
pub struct History {
    pub passed: u64,
    pub failed: u64,
    pub counts: Counts,
}

impl History {
    pub(super) fn add(&mut self, summary: &JobSummary) {
        *if summary.grade.is_failure() { &mut self.failed } else { &mut self.passed } += 1;
        self.counts += summary.counts;
    }
}

pub struct DaemonState {
    pub status: StatusSnapshot,
    pub settings: Arc<Settings>,
    pub history: History,
    /// No job can start, because the inbox or the outbox is gone.
    pub is_paused: bool,
    /// Something is wrong with the daemon or its folders, and not just with one file or hook.
    pub has_fault: bool,
    /// There may be files in the inbox that it has not counted yet.
    pub is_counting: bool,
}

/// What the daemon knows about one name in the inbox.
pub enum KnownJob {
    Unknown,
    Unfinished,
    /// Its reports are for these files.
    Finished(Vec<StampedFile>),
}

pub struct UnfinishedJob {
    pub input: Arc<InboxPath>,
    /// When its file last changed, if the job may only have to compare that file with its report.
    pub rechecks_file_of: Option<SystemTime>,
}

pub enum DaemonQuery {
    State(oneshot::Sender<DaemonState>),
    Job(PathBuf, oneshot::Sender<KnownJob>),
    Unfinished(oneshot::Sender<Vec<UnfinishedJob>>),
    /// Asks for what it takes to make the clean copy of an input. `None` while its catalogue is loading.
    Clean(PathBuf, oneshot::Sender<Option<CleanRequest>>),
    /// A whole file has been put in the inbox. Its event may come later, or never.
    Arrived(PathBuf),
    /// Asks to be told of every change from now on.
    Follow(mpsc::UnboundedSender<OutboxChange>),
}

#[derive(Clone)]
pub struct DaemonHandle(mpsc::Sender<DaemonQuery>);

impl DaemonHandle {
    /// The daemon's loop takes the receiver.
    pub fn new() -> (Self, mpsc::Receiver<DaemonQuery>) {
        let (sender, receiver) = mpsc::channel(64);
        (Self(sender), receiver)
    }

    /// For a query that has no answer. It is dropped if the daemon is stopping.
    pub async fn tell(&self, query: DaemonQuery) {
        let _ = self.0.send(query).await;
    }

    /// `None` once the daemon is stopping.
    pub async fn ask<T>(&self, query: impl FnOnce(oneshot::Sender<T>) -> DaemonQuery) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        self.tell(query(reply)).await;
        answer.await.ok()
    }
}
