//! Why a stored results file cannot be used.

use std::fmt::Display;
use std::path::Path;

use crate::spell::path_text;

#[derive(Debug, thiserror::Error)]
#[error("{path}: {reason}")]
pub struct ResultsError {
    path: String,
    reason: String,
}

impl ResultsError {
    /// `reason` should end with what to do about it.
    pub fn new(path: &Path, reason: impl Display) -> Self {
        Self { path: path_text(path), reason: reason.to_string() }
    }
}
