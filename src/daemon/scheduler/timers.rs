//! Acts on what has fallen due. The service calls this on every turn of its loop.

use std::cmp::Reverse;
use std::time::Instant;

use super::state::Scheduler;
use crate::daemon::index::JobState;
use crate::daemon::mode::RunMode;
use crate::daemon::summary::Grade;

impl Scheduler {
    /// Acts on the timers that are due, and starts what can start.
    pub fn advance(&mut self) {
        let now = Instant::now();
        while self.next_timer().is_some_and(|at| at <= now) {
            let Some(Reverse((_, key))) = self.timers.pop() else { break };
            match self.index.get(&key).map(|entry| entry.state) {
                Some(JobState::Waiting(at)) if at > now => self.timers.push(Reverse((at, key))),
                Some(JobState::Waiting(_)) => self.enqueue(key),
                Some(JobState::Done(Grade::Unreadable)) if self.mode == RunMode::Watch => self.enqueue(key),
                Some(JobState::Done(Grade::Clean)) => self.consider_archiving(key),
                _ => {}
            }
        }
        if !self.paused {
            self.dispatch();
        }
    }
}
