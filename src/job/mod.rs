//! The one pipeline: files in, an [`Outcome`] out, on the bounded pool.
//!
//! Workers take chunks from the [`feed`], [`judge`] them side by side, and hand
//! them to the [`tally`] in input order.

mod clock;
mod explain;
mod feed;
mod input;
mod judge;
pub mod naming;
mod outcome;
mod pool;
mod rows;
mod run;
#[cfg(feature = "photo")]
mod sight;
mod tally;
mod walk;

use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

pub use input::{Bytes, Input, MapInput};
pub use outcome::{
    Counts, FileOutcome, Outcome, Picture, Problem, ProblemKind, Severity, Sight, Single, Verdict, Whole,
};
pub use pool::{Pool, Turn};
pub use rows::{Detail, Digest, Draft, Repeat, Row, Rows, Sink};
pub use run::{Abort, run};
pub use tally::{MAX_PROBLEMS, Tally};
pub use walk::{find_inputs, pair};

use crate::audit::{Duplicates, Wanted};
use crate::grid::BoxShape;
use crate::read;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Look at the filled cells only.
    Validate,
    /// One file. If it holds one puzzle, several solutions are only a warning.
    Solve,
    /// Any number of files, as one collection.
    Check,
}

/// The boxes of a puzzle that has no map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boxes {
    Auto,
    None,
    Shape(BoxShape),
}

/// One of `of` even shares of a run: every `of`th puzzle, starting with the `number`th.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Shard {
    pub number: u64,
    pub of: u64,
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text
            .split_once('/')
            .and_then(|(number, of)| Some(Self { number: number.parse().ok()?, of: of.parse().ok()? }));
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.number) && shard.of <= 1 << 20)
            .ok_or("use K/N with K from 1 to N, such as 2/8")
    }
}

/// Everything that shapes a run's outcome.
#[derive(Clone, Debug)]
pub struct Options {
    pub goal: Goal,
    pub read: read::Options,
    pub boxes: Boxes,
    pub duplicates: Duplicates,
    pub strict: bool,
    pub audit: Wanted,
    /// Whether to count the puzzles by clues and difficulty.
    pub census: bool,
    pub shard: Option<Shard>,
    pub puzzle_budget: Option<Duration>,
    /// For each file that holds several puzzles.
    pub collection_budget: Option<Duration>,
}

/// A run as others see and steer it.
#[derive(Debug, Default)]
pub struct Progress {
    /// Of the files as stored, before any unpacking.
    pub bytes: AtomicU64,
    pub puzzles: AtomicU64,
    pub cancelled: AtomicBool,
}
