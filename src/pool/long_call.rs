//! Library calls that take long and cannot yield, such as the decoding of a large picture.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::job::{POLL, PoolJob};

impl PoolJob {
    /// Makes a library call that cannot yield, on a thread of its own. This thread takes the turns for it, by
    /// calling `may_go_on`. If that returns false, the call is left to end unseen, and the result is `None`.
    pub fn long_call<T: Send + 'static>(
        &self,
        may_go_on: impl Fn() -> bool,
        idle: impl Fn(Duration),
        call: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let take_place = || {
            let mut state = self.pool().state();
            let has_room = state.long_calls < state.workers;
            state.long_calls += usize::from(has_room);
            has_room
        };
        while !take_place() {
            idle(POLL);
            may_go_on().then_some(())?;
        }
        let (pool, (sender, result)) = (self.pool().clone(), mpsc::channel());
        self.pool().runtime.spawn_blocking(Box::new(move || {
            let _ = sender.send(std::panic::catch_unwind(std::panic::AssertUnwindSafe(call)));
            pool.state().long_calls -= 1;
        }) as Box<dyn FnOnce() + Send>);
        loop {
            match result.recv_timeout(POLL) {
                Ok(result) => return Some(result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
                Err(RecvTimeoutError::Timeout) if may_go_on() => {}
                Err(_) => return None,
            }
        }
    }
}
