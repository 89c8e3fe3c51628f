//! Tells `status` and the web server what the scheduler is doing. Nothing here changes it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::faults::LastingFault;
use super::state::{Scheduler, WorkingJob};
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
        let describe = |(key, working): (&Arc<InboxPath>, &WorkingJob)| {
            let progress = working.job.progress();
            Some(RunningJob {
                input: key.to_text(),
                puzzles: progress.puzzles.load(Relaxed),
                percent: (progress.bytes.load(Relaxed) * 100 / working.len?.max(1)).min(100) as u8,
                seconds: self.clock.now().saturating_duration_since(working.started).as_secs(),
            })
        };
        snapshot.running = self.working.iter().filter_map(describe).collect();
        snapshot.running.sort_by(|a, b| a.input.cmp(&b.input));
        snapshot.workers = self.settings.workers;
        snapshot.queued = self.index.unfinished().saturating_sub(snapshot.running.len());
        snapshot.next = self.ready.some().chain(&self.put_back).take(10).map(|it| it.key.to_text()).collect();
        snapshot.done = self.index.len() - self.index.unfinished();
        snapshot.failed = self.index.failed();
        snapshot.recent_failures = self.recent_failures.iter().cloned().collect();
        let faults = [&self.write_fault, &self.archive_fault, &self.crash_fault];
        snapshot.warnings.extend(
            faults
                .into_iter()
                .filter_map(LastingFault::warning)
                .chain(self.hooks.warnings())
                .chain(self.catalogues.warnings()),
        );
    }
}
