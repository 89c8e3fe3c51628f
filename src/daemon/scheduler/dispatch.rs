//! Decides which jobs are in the pool. The pool then shares the workers among those.
//!
//! Some places are kept for jobs that have not had their first slice, so long jobs can never keep new work
//! out. If there are too many long jobs, or too little memory, one is stopped and put back. It starts again
//! from its beginning when there is room. A folder with few jobs in the pool gets room from one with many.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::crowds::Crowds;
use super::state::{Attempt, Scheduler, WorkingJob};
use crate::daemon::index::{InboxPath, JobState};
use crate::pool::{FIRST_SLICE, SHORT_JOB};

/// This bounds the staged reports that wait for a sync.
const MAX_PUBLISHING: usize = 1024;
/// More files than this at one moment are a burst.
const MAX_LONE_FILES: usize = 8;
/// How many lone files of one folder may be ahead of the queues, and for how long each counts.
const MAX_AHEAD_PER_FOLDER: usize = 2;
const AHEAD_TIME: Duration = Duration::from_millis(100);
/// No event says that a job has used up its first slice, or has freed memory. So while jobs wait, or may
/// have to make room, the pool is looked at this often.
const LOOK_AGAIN: Duration = Duration::from_millis(10);

impl Scheduler {
    /// Takes jobs that have become ready at one moment. Someone is likely to be waiting for a lone file, so
    /// that starts at once, and its reports do not queue behind those of a burst.
    pub(super) fn enqueue(&mut self, keys: Vec<Arc<InboxPath>>) {
        let (now, are_lone) = (self.clock.now(), keys.len() <= MAX_LONE_FILES && !self.paused);
        self.ahead.retain(|_, since| now < *since + AHEAD_TIME);
        for key in keys {
            self.index.update(&key, |entry| entry.state = JobState::Queued);
            let attempt = Attempt::first(key.clone(), now);
            let may_go_ahead = are_lone
                && self.ahead.len() < MAX_LONE_FILES
                && self.ahead.keys().filter(|other| other.folder() == key.folder()).count()
                    < MAX_AHEAD_PER_FOLDER;
            if may_go_ahead && self.is_startable(&key) && self.start(&attempt) {
                self.ahead.insert(key, now);
            } else {
                self.ready.push(key.folder(), attempt);
            }
        }
    }

    /// More jobs are started than there are workers, so that the pool stays busy until the next call.
    fn max_new_jobs(&self) -> usize {
        8 + 3 * self.settings.workers
    }

    fn max_old_jobs(&self) -> usize {
        24 + 4 * self.settings.workers
    }

    pub(super) fn dispatch(&mut self) {
        let mut new_jobs = self.working.values().filter(|working| working.job.used() < FIRST_SLICE).count();
        let old_jobs = self.working.len() - new_jobs;
        while new_jobs < self.max_new_jobs()
            && self.publishing.len() < MAX_PUBLISHING
            && let Some(attempt) = self.ready.pop()
        {
            if !self.is_startable(&attempt.key) {
                continue;
            } else if !self.start(&attempt) {
                self.make_room_for(&attempt);
                self.ready.push(attempt.key.clone().folder(), attempt);
                break;
            }
            new_jobs += 1;
        }
        self.restart_or_make_room(old_jobs);
        let must_look = self.start_rechecks()
            || !self.ready.is_empty()
            || !self.put_back.is_empty()
            || self.working.len() > self.max_old_jobs()
            || self.catalogues.is_loading()
            || !self.awaiting_catalogue.is_empty();
        self.next_dispatch = must_look.then(|| self.clock.now() + LOOK_AGAIN);
    }

    fn restart_or_make_room(&mut self, mut old_jobs: usize) {
        let leaving = self.working.values().filter(|working| working.is_making_room).count();
        for _ in self.max_old_jobs() + leaving..old_jobs {
            self.stop_one(|_, used| used >= FIRST_SLICE);
        }
        while let Some(attempt) = self.next_put_back() {
            if self.is_startable(&attempt.key) {
                if old_jobs >= self.max_old_jobs() || !self.start(&attempt) {
                    return self.make_room_for(&attempt);
                }
                old_jobs += 1;
            }
            self.put_back.remove(&attempt);
        }
    }

    fn crowds(&self) -> Crowds<'_> {
        Crowds::count(self.working.iter().filter(|(_, it)| !it.is_making_room).map(|(key, _)| key.folder()))
    }

    /// Of the folder with the fewest jobs in the pool, the job that has used least.
    fn next_put_back(&self) -> Option<Attempt> {
        self.put_back.first()?;
        let crowds = self.crowds();
        self.put_back.iter().min_by_key(|attempt| crowds.around(attempt.key.folder())).cloned()
    }

    /// A job gives way if its folder has more than its share, or if it has used several times as much. Both
    /// bound the work that is done twice.
    fn make_room_for(&mut self, waiting: &Attempt) {
        if self.working.values().all(|working| !working.is_making_room) {
            let crowds = self.crowds();
            let folders = self.working.keys().map(|key| key.folder());
            let too_full: HashSet<PathBuf> = folders
                .filter(|folder| crowds.is_fuller(folder, waiting.key.folder()))
                .map(PathBuf::from)
                .collect();
            self.stop_one(|folder, used| {
                used >= if too_full.contains(folder) { FIRST_SLICE } else { 4 * waiting.used + SHORT_JOB }
            });
        }
    }

    /// Stops one of the jobs that `may_stop` allows: in the folder with the most jobs, the one that loses least.
    fn stop_one(&mut self, may_stop: impl Fn(&Path, Duration) -> bool) {
        let newest = self.working.values().map(|working| working.arrived).max();
        let is_candidate = |(key, working): &(&Arc<InboxPath>, &WorkingJob)| {
            let used = working.job.used();
            let is_awaited = used < SHORT_JOB
                && Some(working.arrived) == newest
                && self.working.values().filter(|other| other.arrived == working.arrived).count() == 1;
            working.len.is_some() && !working.is_making_room && may_stop(key.folder(), used) && !is_awaited
        };
        let crowds = self.crowds();
        let candidates = self.working.iter().filter(is_candidate);
        let chosen = candidates
            .max_by_key(|(key, working)| (crowds.around(key.folder()), Reverse(working.job.used())));
        if let Some(working) = chosen.map(|(key, _)| key.clone()).and_then(|key| self.working.get_mut(&key)) {
            working.is_making_room = true;
            working.job.progress().cancel();
        }
    }
}
