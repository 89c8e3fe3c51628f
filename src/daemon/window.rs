//! How the web page asks the daemon's loop what it is doing.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use tokio::sync::{mpsc, oneshot};

use super::index::{Grade, Key, State};
use super::scheduler::Scheduler;
use super::status::Snapshot;
use super::task::Summary;
use crate::config::Settings;
use crate::job::Counts;

const HISTORY: usize = 512;

/// A job whose reports are in the outbox.
#[derive(Clone, Debug)]
pub struct Reported {
    pub path: PathBuf,
    pub failed: bool,
    pub at: SystemTime,
}

/// What has been published since the start.
#[derive(Clone, Debug, Default)]
pub struct History {
    pub latest: VecDeque<Reported>,
    pub passed: u64,
    pub failed: u64,
    pub counts: Counts,
}

impl History {
    pub(super) fn add(&mut self, path: PathBuf, summary: &Summary) {
        let failed = matches!(summary.grade, Grade::Failed | Grade::Unreadable);
        *if failed { &mut self.failed } else { &mut self.passed } += 1;
        self.counts += summary.counts;
        self.latest.push_front(Reported { path, failed, at: SystemTime::now() });
        self.latest.truncate(HISTORY);
    }
}

#[derive(Clone, Debug)]
pub enum Ask {
    Status,
    /// Also whether this job is unfinished.
    Job(PathBuf),
    /// Also the history, and up to this many unfinished jobs.
    List(usize),
}

pub struct View {
    pub status: Snapshot,
    pub settings: Arc<Settings>,
    pub unfinished: Vec<PathBuf>,
    pub history: History,
}

pub struct Question {
    ask: Ask,
    reply: oneshot::Sender<View>,
}

impl Question {
    pub(super) fn answer(self, scheduler: &Scheduler, status: Snapshot) {
        let index = &scheduler.index;
        let mut history = History { latest: VecDeque::new(), ..scheduler.history };
        let unfinished = match self.ask {
            Ask::Status => Vec::new(),
            Ask::Job(path) => Key::of(&path)
                .and_then(|key| index.get(&key))
                .filter(|entry| !matches!(entry.state, State::Done(_)))
                .map(|_| path)
                .into_iter()
                .collect(),
            Ask::List(most) => {
                history.latest = scheduler.history.latest.clone();
                let waiting = index.iter().filter(|(_, entry)| !matches!(entry.state, State::Done(_)));
                waiting.take(most.min(index.unfinished())).map(|(key, _)| key.path()).collect()
            }
        };
        let _ = self.reply.send(View { status, settings: scheduler.settings.clone(), unfinished, history });
    }
}

#[derive(Clone)]
pub struct Window(mpsc::Sender<Question>);

pub fn channel() -> (Window, mpsc::Receiver<Question>) {
    let (sender, receiver) = mpsc::channel(64);
    (Window(sender), receiver)
}

impl Window {
    /// `None` once the daemon is stopping.
    pub async fn ask(&self, ask: Ask) -> Option<View> {
        let (reply, view) = oneshot::channel();
        self.0.send(Question { ask, reply }).await.ok()?;
        view.await.ok()
    }
}
