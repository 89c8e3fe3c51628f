//! Everything that shapes the outcome of a run.

use std::sync::Arc;
use std::time::Duration;

use sudokud_read::ReadOptions;

use super::duplicates::DuplicateMode;
use super::expected::ExpectedPuzzles;
use super::matching::Catalogue;
use crate::outcome::Bands;
use serde::{Deserialize, Serialize};
use std::str::FromStr;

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
    pub duplicates: DuplicateMode,
    /// Which puzzles match one of a catalogue.
    pub catalogue_matches: DuplicateMode,
    /// Whether an unverified puzzle is judged as it was read.
    pub accept_unverified: bool,
    /// Whether warnings fail too.
    pub strict: bool,
    pub audit: AuditOptions,
    pub bands: Arc<Bands>,
    pub mend: MendMode,
    /// Whether a typo whose mend is certain is corrected, so that the mended puzzle is judged.
    pub corrects_typos: bool,
    pub catalogue: Option<Arc<Catalogue>>,
    /// The input must hold just these, in this order.
    pub expected: Option<Arc<ExpectedPuzzles>>,
    /// Whether to count the puzzles by their clues and difficulty.
    pub census: bool,
    /// Whether to trace the search of a lone puzzle.
    pub trace: bool,
    pub lone_searches: LoneSearches,
    pub shard: Option<Shard>,
    pub puzzle_budget: Option<Duration>,
    /// The budget of each file that holds several puzzles.
    pub collection_budget: Option<Duration>,
    /// The part of each file's budget that has been used before the run.
    pub time_spent: Duration,
}

impl PipelineOptions {
    /// For the files that the input is compared with. Their puzzles are not judged.
    pub(super) fn for_reading_only(&self) -> Self {
        Self {
            // A doubt about a published puzzle must not let its copy pass.
            accept_unverified: true,
            audit: AuditOptions::default(),
            mend: MendMode::Never,
            census: false,
            trace: false,
            lone_searches: LoneSearches::default(),
            shard: None,
            catalogue: None,
            expected: None,
            // The budgets are those of the files that are checked. Only a search needs one here.
            puzzle_budget: Some(Duration::from_secs(60)),
            collection_budget: None,
            ..self.clone()
        }
    }
}

/// What to find besides the verdict, if the run has just one puzzle.
#[derive(Clone, Copy, Debug, Default)]
pub struct LoneSearches {
    /// The steps that a player could take.
    pub explain: bool,
    /// Up to so many solutions.
    pub list: Option<usize>,
    pub candidates: bool,
}

/// Which facts a run asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AuditOptions {
    pub rate: bool,
    pub minimal: bool,
    /// How far to count solutions.
    pub count: Option<u64>,
}

/// Every `of`th puzzle of a run, starting with the `number`th. Numbers start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub number: u64,
    pub of: u64,
}

impl FromStr for Shard {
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
