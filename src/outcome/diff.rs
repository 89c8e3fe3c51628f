//! What has changed since a baseline. Its fields are those of the JSON report.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::place::WholePlace;
use super::problem::MAX_PROBLEMS;
use super::verdict::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    /// It fails now, and did not fail in this way before.
    NewlyBroken,
    /// It was broken, and now passes, or was edited or removed.
    Fixed,
    Added,
    Gone,
}

impl ChangeKind {
    pub const ALL: [Self; 4] = [Self::NewlyBroken, Self::Fixed, Self::Added, Self::Gone];

    pub fn title(self) -> &'static str {
        match self {
            Self::NewlyBroken => "newly broken",
            Self::Fixed => "fixed",
            Self::Added => "added",
            Self::Gone => "gone",
        }
    }
}

/// A puzzle that has changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    #[serde(flatten)]
    pub place: WholePlace,
    pub verdict: Verdict,
    /// What is wrong with it, where its verdict does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flaw: Option<Flaw>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flaw {
    WrongSolution,
    InCatalogue,
    NoBlanks,
    WrongGrade,
    /// That is a fault only under `--strict`.
    Warning,
}

impl Change {
    /// Its fault, or else its verdict, by the name that reports store.
    pub fn reason(&self) -> &'static str {
        match self.flaw.filter(|_| self.verdict == Verdict::Unique) {
            Some(Flaw::WrongSolution) => "wrong_solution",
            Some(Flaw::InCatalogue) => "in_catalogue",
            Some(Flaw::NoBlanks) => "no_blanks",
            Some(Flaw::WrongGrade) => "wrong_grade",
            Some(Flaw::Warning) => "warning",
            None => self.verdict.name(),
        }
    }
}

/// All changes of one kind.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Changes {
    pub count: u64,
    /// The first [`MAX_PROBLEMS`] of them.
    pub listed: Vec<Change>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShrunkFile {
    pub file: String,
    /// How many puzzles it had, and how many of those are now in no file.
    pub before: u64,
    pub lost: u64,
    /// That is more than `max_loss`.
    pub fails: bool,
}

/// A broken puzzle of this run.
#[derive(Clone, Copy, Debug)]
pub struct TrackedFault {
    /// The same puzzle has the same id in every run.
    pub id: u64,
    pub is_new: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BaselineDiff {
    /// The path of the earlier results.
    #[serde(skip)]
    pub source: String,
    /// At least one of those could be read.
    #[serde(skip)]
    pub had_puzzles: bool,
    newly_broken: Changes,
    fixed: Changes,
    added: Changes,
    gone: Changes,
    /// Files whose name is gone, along with some of their content.
    pub vanished_files: Vec<String>,
    /// Files that are still there, but have lost many of their puzzles.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shrunk_files: Vec<ShrunkFile>,
    /// How many puzzles are broken just as they were.
    #[serde(default)]
    pub standing: u64,
    /// The day on which the oldest of those was first seen. Only `nightly` knows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub standing_since: Option<String>,
    #[serde(skip)]
    pub faults: Vec<TrackedFault>,
    /// Every file with a newly broken puzzle, even if that puzzle is not listed.
    #[serde(skip)]
    pub broken_files: BTreeSet<String>,
}

impl BaselineDiff {
    pub fn changes(&self, kind: ChangeKind) -> &Changes {
        match kind {
            ChangeKind::NewlyBroken => &self.newly_broken,
            ChangeKind::Fixed => &self.fixed,
            ChangeKind::Added => &self.added,
            ChangeKind::Gone => &self.gone,
        }
    }

    /// `change` is called only if there is room to list it.
    pub fn add(&mut self, kind: ChangeKind, file: &str, change: impl FnOnce() -> Change) {
        let changes = match kind {
            ChangeKind::NewlyBroken => &mut self.newly_broken,
            ChangeKind::Fixed => &mut self.fixed,
            ChangeKind::Added => &mut self.added,
            ChangeKind::Gone => &mut self.gone,
        };
        changes.count += 1;
        if changes.listed.len() < MAX_PROBLEMS {
            changes.listed.push(change());
        }
        if kind == ChangeKind::NewlyBroken && !self.broken_files.contains(file) {
            self.broken_files.insert(file.into());
        }
    }

    pub fn add_fault(&mut self, fault: TrackedFault) {
        self.standing += u64::from(!fault.is_new);
        self.faults.push(fault);
    }

    pub fn has_failures(&self) -> bool {
        self.newly_broken.count > 0
            || !self.vanished_files.is_empty()
            || self.shrunk_files.iter().any(|file| file.fails)
    }

    /// Whether a problem at this place is new. One with no line is about the whole file, and always is.
    pub fn is_new(&self, place: &WholePlace) -> bool {
        place.line.is_none()
            || self.newly_broken.listed.iter().any(|change| change.place.is_same_puzzle(place))
    }
}
