//! A puzzle of the input beside the expected one that it is, and what can be wrong with its caption.

use super::list::ListedPuzzle;
use crate::outcome::ClaimFault;

pub struct CaptionFault {
    /// The puzzle's position in the input.
    pub at: usize,
    pub fault: ClaimFault,
    pub message: String,
}

/// A puzzle of the input, and the expected one that it is.
#[derive(Clone, Copy)]
pub struct MatchedPuzzle<'a> {
    pub at: usize,
    pub own: &'a ListedPuzzle,
    pub position: usize,
    pub wanted: &'a ListedPuzzle,
}

impl MatchedPuzzle<'_> {
    pub fn printed_number(&self) -> Option<&str> {
        self.own.printed.as_ref()?.own.as_deref()
    }
}
