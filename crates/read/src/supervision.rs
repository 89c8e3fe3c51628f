//! How the caller keeps the reading of a file within its time and its memory.
//!
//! Every long loop asks now and then whether to go on, and every large buffer is announced before it is
//! filled. Once the answer is no, the entries that follow mean nothing, and the caller must drop them.

use std::fmt::Debug;
use std::sync::Arc;

pub trait Supervisor: Debug + Send + Sync {
    /// It may block, to let other work run. Once it has said no, it always does.
    fn may_go_on(&self) -> bool;
    /// Calls `wait`, which blocks, and lets other work run meanwhile.
    fn idle(&self, wait: &mut dyn FnMut());
    /// The bytes of memory that the reading holds.
    fn held(&self) -> u64;
    /// Changes that number. If it returns false, the reading may not go on.
    fn set_held(&self, bytes: u64) -> bool;
}

/// With no supervisor, everything is allowed.
#[derive(Clone, Debug, Default)]
pub struct Supervision(pub Option<Arc<dyn Supervisor>>);

impl Supervision {
    pub fn may_go_on(&self) -> bool {
        self.0.as_ref().is_none_or(|supervisor| supervisor.may_go_on())
    }

    pub(crate) fn idle(&self, mut wait: impl FnMut()) {
        match &self.0 {
            Some(supervisor) => supervisor.idle(&mut wait),
            None => wait(),
        }
    }

    pub fn held(&self) -> u64 {
        self.0.as_ref().map_or(0, |supervisor| supervisor.held())
    }

    pub fn set_held(&self, bytes: u64) -> bool {
        self.0.as_ref().is_none_or(|supervisor| supervisor.set_held(bytes) && supervisor.may_go_on())
    }

    pub fn hold_more(&self, bytes: usize) -> bool {
        self.set_held(self.held().saturating_add(bytes as u64))
    }
}
