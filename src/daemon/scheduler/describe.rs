//! Tells `status` and the web server what the scheduler is doing. Nothing here changes it.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;

use super::state::{Phase, Scheduler};
use crate::daemon::handle::{DaemonQuery, DaemonState, History};
use crate::daemon::index::{InboxPath, IndexEntry, JobState};
use crate::daemon::status::{RunningJob, StatusSnapshot};

impl Scheduler {
    pub fn answer(&self, query: DaemonQuery, status: StatusSnapshot) -> DaemonState {
        let is_unfinished = |entry: &IndexEntry| !matches!(entry.state, JobState::Done(_));
        let mut history = History { latest: VecDeque::new(), ..self.history };
        let unfinished = match query {
            DaemonQuery::Status => Vec::new(),
            DaemonQuery::Job(path) => {
                let entry = InboxPath::of(&path).and_then(|key| self.index.get(&key));
                if entry.is_some_and(is_unfinished) { vec![path] } else { Vec::new() }
            }
            DaemonQuery::AllJobs => {
                history.latest = self.history.latest.clone();
                let entries = self.index.iter().filter(|(_, entry)| is_unfinished(entry));
                entries.take(self.index.unfinished()).map(|(key, _)| key.path()).collect()
            }
        };
        DaemonState { status, settings: self.settings.clone(), unfinished, history }
    }

    pub fn describe(&self, snapshot: &mut StatusSnapshot) {
        let working =
            self.active.iter().filter(|(_, job)| matches!(job.phase, Phase::Working | Phase::WorkingAlone));
        snapshot.running = working
            .map(|(key, job)| RunningJob {
                input: key.to_text(),
                puzzles: job.progress.puzzles.load(Relaxed),
                percent: (job.progress.bytes.load(Relaxed) * 100 / job.len.max(1)).min(100) as u8,
                seconds: job.started.elapsed().as_secs(),
            })
            .collect();
        snapshot.running.sort_by(|a, b| a.input.cmp(&b.input));
        snapshot.workers = self.settings.workers;
        snapshot.queued = self.index.unfinished().saturating_sub(snapshot.running.len());
        snapshot.next = self.queues.iter().flatten().take(10).map(|key| key.to_text()).collect();
        snapshot.done = self.index.len() - self.index.unfinished();
        snapshot.failed = self.index.failed();
        snapshot.recent_failures = self.recent_failures.iter().cloned().collect();
        snapshot.warnings.extend(self.write_fault.message.iter().chain(&self.archive_fault.message).cloned());
    }
}
