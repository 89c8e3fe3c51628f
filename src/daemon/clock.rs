//! The time as the scheduler sees it. A test can set it, and so need not wait.

use std::time::Instant;

#[derive(Clone, Debug)]
pub enum SchedulerClock {
    System,
    #[cfg(test)]
    Set(std::sync::Arc<std::sync::Mutex<Instant>>),
}

impl SchedulerClock {
    pub fn now(&self) -> Instant {
        match self {
            Self::System => Instant::now(),
            #[cfg(test)]
            Self::Set(now) => *crate::sync::lock(now),
        }
    }
}
