//! Acts on what has fallen due. The service calls this on every turn of its loop.

use std::cmp::Reverse;

use super::state::Scheduler;
use crate::daemon::index::JobState;
use crate::daemon::mode::RunMode;
use crate::daemon::summary::Grade;

impl Scheduler {
    /// Acts on the timers that are due, and starts what can start.
    pub fn advance(&mut self) {
        let now = self.clock.now();
        let news = self.catalogues.advance(&self.pool, now);
        if news.has_loaded {
            self.resize_pool();
            for attempt in self.awaiting_catalogue.drain(..) {
                self.ready.push(attempt.key.clone().folder(), attempt);
            }
        }
        if news.has_recovered {
            self.recheck_all();
        }
        // A file that is renamed in at the moment when a pile has settled is still a lone file.
        let (mut renamed, mut settled) = (Vec::new(), Vec::new());
        while self.timers.peek().is_some_and(|Reverse((at, _))| *at <= now) {
            let Some(Reverse((_, key))) = self.timers.pop() else { break };
            match self.index.get(&key).map(|entry| (entry.state, entry.is_complete)) {
                Some((JobState::Waiting(at), _)) if at > now => self.timers.push(Reverse((at, key))),
                Some((JobState::Waiting(_), is_complete)) => {
                    self.index.update(&key, |entry| entry.state = JobState::Queued);
                    if is_complete { renamed.push(key) } else { settled.push(key) }
                }
                Some((JobState::Done(Grade::Unreadable), _)) if self.mode == RunMode::Watch => {
                    settled.push(key)
                }
                Some((JobState::Done(Grade::Clean), _)) => self.consider_archiving(key),
                _ => {}
            }
        }
        self.enqueue(settled);
        self.enqueue(renamed);
        self.next_dispatch = None;
        if !self.paused {
            self.dispatch();
        }
    }
}
