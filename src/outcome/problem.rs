//! A problem: one thing that is wrong, and where.
//!
//! Its fields are those of the JSON report and of a shard's files, so they must not change.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sudokud_core::grid::{Alphabet, Layout, PuzzleRef, Unit};
use sudokud_faults::{Fix, Message, Sentence};
use sudokud_read::{Excerpt, Note, PhotoGrid, Warning, WarningKind};

use super::claim::ClaimFault;
use super::place::{Part, WholePlace};
use super::row::Row;
use super::verdict::Verdict;

/// A report lists no more problems than this. Its counts are complete all the same.
pub const MAX_PROBLEMS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    WrongSolution,
    Duplicate,
    NoBlanks,
    Unreadable,
    Crashed,
    OutOfMemory,
    CatalogueUnreadable,
    AuditTimeout,
    #[serde(untagged)]
    Verdict(Verdict),
    #[serde(untagged)]
    Reading(WarningKind),
    #[serde(untagged)]
    Claim(ClaimFault),
}

impl ProblemKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::WrongSolution => "wrong_solution",
            Self::Duplicate => "duplicate",
            Self::NoBlanks => "no_blanks",
            Self::Unreadable => "unreadable",
            Self::Crashed => "crashed",
            Self::OutOfMemory => "out_of_memory",
            Self::CatalogueUnreadable => "catalogue_unreadable",
            Self::AuditTimeout => "audit_timeout",
            Self::Verdict(verdict) => verdict.name(),
            Self::Reading(kind) => kind.name(),
            Self::Claim(fault) => fault.name(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Warning,
    Error,
}

/// A grid to draw beside a problem.
#[derive(Clone, Debug)]
pub struct ProblemGrid {
    pub givens: Vec<u8>,
    pub layout: Layout,
    pub alphabet: Alphabet,
    /// The unit that the problem is about, if it is about just one.
    pub unit: Option<Unit>,
}

impl ProblemGrid {
    pub fn new(puzzle: PuzzleRef, alphabet: Alphabet, unit: Option<Unit>) -> Self {
        Self { givens: puzzle.givens.to_vec(), layout: puzzle.layout.clone(), alphabet, unit }
    }

    pub fn puzzle(&self) -> PuzzleRef<'_> {
        PuzzleRef { givens: &self.givens, layout: &self.layout }
    }
}

/// The part of a picture that a problem is about.
#[derive(Clone, Debug)]
pub struct ProblemPicture {
    pub seen: Arc<PhotoGrid>,
    /// It is the printed answer, and not the puzzle.
    pub is_answer: bool,
    pub cells: Vec<usize>,
}

/// A repair that leaves one solution.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedMend {
    pub givens: String,
    /// Those that it changes.
    pub cells: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FaultLine {
    pub file: String,
    pub line: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Problem {
    #[serde(flatten)]
    pub place: WholePlace,
    /// Where the text to correct is, if not at its puzzle: a solution that stands apart, or a file of cages.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault_at: Option<FaultLine>,
    pub kind: ProblemKind,
    pub severity: Severity,
    #[serde(flatten)]
    pub message: Message,
    /// The cells that clash or are in doubt, as positions in the grid's string.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<usize>,
    /// The walls of a picture that are in doubt, each as the two cells beside it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub walls: Vec<[usize; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<Excerpt>,
    /// Sentences that name the cells at fault.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub advice: Vec<String>,
    /// The likeliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mends: Vec<ListedMend>,
    /// Something picks the first mend from the others. Without this, any of them may be the right one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_first_mend_probable: bool,
    #[serde(skip)]
    pub grid: Option<ProblemGrid>,
    #[serde(skip)]
    pub picture: Option<ProblemPicture>,
}

impl Problem {
    pub fn new(file: &str, line: Option<u64>, kind: ProblemKind, message: impl Into<Message>) -> Self {
        let severity = match kind {
            ProblemKind::Duplicate
            | ProblemKind::AuditTimeout
            | ProblemKind::NoBlanks
            | ProblemKind::Reading(_) => Severity::Warning,
            ProblemKind::Claim(fault) if fault.is_warning() => Severity::Warning,
            _ => Severity::Error,
        };
        Self {
            place: WholePlace { file: file.into(), line, ..WholePlace::default() },
            fault_at: None,
            kind,
            severity,
            message: message.into(),
            cells: Vec::new(),
            walls: Vec::new(),
            excerpt: None,
            advice: Vec::new(),
            mends: Vec::new(),
            is_first_mend_probable: false,
            grid: None,
            picture: None,
        }
    }

    pub fn of_claim(place: WholePlace, fault: ClaimFault, message: String) -> Self {
        Self { place, ..Self::new("", None, ProblemKind::Claim(fault), message) }
    }

    pub fn from_note(file: &str, kind: ProblemKind, note: &Note) -> Self {
        let mut problem = Self::new(file, Some(note.line), kind, note.fault.message());
        (problem.place.column, problem.excerpt) = (note.column, note.excerpt.clone());
        problem
    }

    pub fn from_warning(file: &str, warning: &Warning) -> Self {
        Self {
            cells: warning.cells.clone(),
            walls: warning.walls.clone(),
            ..Self::from_note(file, ProblemKind::Reading(warning.kind), &warning.note)
        }
    }

    pub fn has_fix(&self, fix: Fix) -> bool {
        self.message.sentences.contains(&Sentence::Fix(fix))
    }

    pub fn in_part(mut self, part: Part) -> Self {
        self.place.set_part(part);
        self
    }

    pub fn of_row(mut self, row: &Row, part: Part) -> Self {
        (self.place.item, self.place.id) = (row.item, String::from_utf8_lossy(row.id).into());
        self.in_part(part)
    }
}
