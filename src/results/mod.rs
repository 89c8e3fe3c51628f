//! Results files read back: as a baseline, and as the shards of one run.

mod baseline;
mod merge;
mod reader;
mod shard;

pub use baseline::{Baseline, Change, News};
pub use merge::Shards;
pub use shard::{ShardLog, manifest_path};

/// A results file that cannot serve.
#[derive(Debug, thiserror::Error)]
#[error("{path}: {reason}")]
pub struct Error {
    path: String,
    reason: String,
}

impl Error {
    fn new(path: &std::path::Path, reason: impl std::fmt::Display) -> Self {
        Self { path: crate::job::naming::display(path), reason: reason.to_string() }
    }
}
