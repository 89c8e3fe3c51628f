//! The outcome of a whole run, and of each file in it. Every report is a view of an [`Outcome`].

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sudokud_core::grid::RuleKinds;
use sudokud_faults::Message;
use sudokud_read::Format;

use super::diff::BaselineDiff;
use super::facts::Census;
use super::grade_scale::GradeScale;
use super::layouts::LayoutKinds;
use super::lone::{DrawnPuzzle, LonePuzzle, Steps};
use super::problem::{Problem, ProblemKind};
use super::verdict::{Counts, Status};
use crate::hash::ContentHash;

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub files: Vec<FileOutcome>,
    /// The run was over a folder or several paths, so its JSON report lists files, however many it found.
    pub lists_files: bool,
    pub counts: Counts,
    /// In input order, up to [`MAX_PROBLEMS`](super::MAX_PROBLEMS).
    pub problems: Vec<Problem>,
    /// There were more problems than are listed.
    pub problems_cut: bool,
    /// Set if the run had just one file, with just one puzzle.
    pub lone: Option<LonePuzzle>,
    /// Every puzzle of a run that has no more than [`MAX_DRAWN`](super::MAX_DRAWN), or the first ones of a book.
    pub few: Vec<DrawnPuzzle>,
    /// Set if the steps were asked for.
    pub steps: Option<Steps>,
    pub census: Census,
    /// Set if the run was compared with a baseline.
    pub baseline: Option<BaselineDiff>,
    /// Sentences about the run itself, such as that its baseline was damaged.
    pub notes: Vec<String>,
    /// When the run ended. A report that was read back has no time.
    pub finished: Option<jiff::Timestamp>,
    pub passed: bool,
    pub elapsed: Duration,
}

impl Outcome {
    /// The outcome of a job that could not be run at all.
    pub fn unprocessed(input: &str, kind: ProblemKind, message: Message) -> Self {
        Self {
            files: vec![FileOutcome { input: input.into(), unprocessed: true, ..FileOutcome::default() }],
            problems: vec![Problem::new(input, None, kind, message)],
            ..Self::default()
        }
    }

    pub fn is_collection(&self) -> bool {
        self.counts.puzzles > 1
    }

    pub fn status(&self) -> Status {
        Status::of(self.passed)
    }

    /// With a baseline, only what has changed for the worse fails the run.
    pub fn set_baseline(&mut self, diff: BaselineDiff) {
        // A file that cannot be read leaves no rows to compare, so it always fails. So does a wrong proof.
        let has_lost_all = self.files.is_empty() || diff.had_puzzles && !self.counts.has_puzzles();
        self.passed = !diff.has_failures()
            && !has_lost_all
            && self.files.iter().all(|file| !file.unprocessed && !file.differs);
        self.baseline = Some(diff);
    }
}

#[derive(Clone, Debug, Default)]
pub struct FileOutcome {
    pub input: String,
    pub box_map: Option<String>,
    pub format: Option<Format>,
    pub boxes: LayoutKinds,
    /// The extra rules that any of its puzzles was checked with.
    pub rules: RuleKinds,
    pub counts: Counts,
    /// Set if it states grades, and was rated.
    pub grades: Option<GradeScale>,
    /// It is not what was expected.
    pub differs: bool,
    /// It could not be processed to its end.
    pub unprocessed: bool,
    /// It has a warning other than `multiple`.
    pub warned: bool,
    /// Its warnings make it fail.
    pub fails_strict: bool,
    /// One of its malformed puzzles stands for a part of it that was not read.
    pub has_unread_part: bool,
    pub passed: bool,
    /// Set only in the run of a shard.
    pub digest: Option<FileDigest>,
}

/// Identifies a whole file, so that `merge` can tell that all shards saw the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileDigest {
    /// The number of puzzles in all shards together.
    pub puzzles: u64,
    /// The hash of the file and its map.
    pub hash: ContentHash,
}
