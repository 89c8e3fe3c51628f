//! Everything that shapes the outcome of a run.

use std::sync::Arc;
use std::time::Duration;

use sudokud_read::ReadOptions;

use super::audit::AuditOptions;
use super::catalogue::Catalogue;
use super::duplicates::DuplicateMode;
use super::layouts::BoxesSetting;
use super::shard::Shard;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Look for clashes among the filled cells, with no search.
    Validate,
    /// Solve one file. If it holds just one puzzle, several solutions are only a warning.
    Solve,
    /// Check any number of files as one collection.
    Check,
}

/// Which faulty puzzles get suggestions for their repair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MendMode {
    Never,
    /// The only puzzle of a run.
    Lone,
    Always,
}

#[derive(Clone, Debug)]
pub struct PipelineOptions {
    pub goal: Goal,
    pub read: ReadOptions,
    pub boxes: BoxesSetting,
    pub duplicates: DuplicateMode,
    /// Which puzzles match one of a catalogue.
    pub catalogue_matches: DuplicateMode,
    /// Whether an unverified puzzle is judged as it was read.
    pub accept_unverified: bool,
    /// Whether warnings fail too.
    pub strict: bool,
    pub audit: AuditOptions,
    pub mend: MendMode,

    pub catalogue: Option<Arc<Catalogue>>,
    /// Whether to count the puzzles by their clues and difficulty.
    pub census: bool,
    /// Whether to trace the search of a lone puzzle.
    pub trace: bool,
    /// Whether to find the steps that a player could take in a lone puzzle.
    pub explain: bool,
    pub shard: Option<Shard>,
    pub puzzle_budget: Option<Duration>,
    /// The budget of each file that holds several puzzles.
    pub collection_budget: Option<Duration>,
    /// The part of each file's budget that has been used before the run.
    pub time_spent: Duration,
}
