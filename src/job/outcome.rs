//! What a run found. Reports are views of these types.

use std::ops::AddAssign;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::audit::{Census, Facts};
use crate::grid::{Layout, Puzzle, Unit};
use crate::read::{Alphabet, Excerpt, Format, Note, WarningKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Unique,
    Multiple,
    Unsolvable,
    Invalid,
    Malformed,
    Timeout,
}

impl Verdict {
    pub const ALL: [Self; 6] =
        [Self::Unique, Self::Multiple, Self::Unsolvable, Self::Invalid, Self::Malformed, Self::Timeout];

    #[inline]
    pub fn name(self) -> &'static str {
        ["unique", "multiple", "unsolvable", "invalid", "malformed", "timeout"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub puzzles: u64,
    pub unique: u64,
    pub multiple: u64,
    pub unsolvable: u64,
    pub invalid: u64,
    pub malformed: u64,
    pub timeout: u64,
    pub duplicate: u64,
    pub wrong_solution: u64,
}

impl Counts {
    #[inline]
    fn slot(&mut self, verdict: Verdict) -> &mut u64 {
        match verdict {
            Verdict::Unique => &mut self.unique,
            Verdict::Multiple => &mut self.multiple,
            Verdict::Unsolvable => &mut self.unsolvable,
            Verdict::Invalid => &mut self.invalid,
            Verdict::Malformed => &mut self.malformed,
            Verdict::Timeout => &mut self.timeout,
        }
    }

    pub fn of(mut self, verdict: Verdict) -> u64 {
        *self.slot(verdict)
    }

    #[inline]
    pub fn add(&mut self, verdict: Verdict, wrong_solution: bool) {
        self.puzzles += 1;
        *self.slot(verdict) += 1;
        self.wrong_solution += u64::from(wrong_solution);
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.puzzles += other.puzzles;
        self.duplicate += other.duplicate;
        self.wrong_solution += other.wrong_solution;
        for verdict in Verdict::ALL {
            *self.slot(verdict) += other.of(verdict);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    WrongSolution,
    Duplicate,
    Unreadable,
    Crashed,
    AuditTimeout,
    PleaseCheck,
    #[serde(untagged)]
    Verdict(Verdict),
    #[serde(untagged)]
    Reading(WarningKind),
}

impl ProblemKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::WrongSolution => "wrong_solution",
            Self::Duplicate => "duplicate",
            Self::Unreadable => "unreadable",
            Self::Crashed => "crashed",
            Self::PleaseCheck => "please_check",
            Self::AuditTimeout => "audit_timeout",
            Self::Verdict(verdict) => verdict.name(),
            Self::Reading(kind) => kind.name(),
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
pub struct Picture {
    pub givens: Vec<u8>,
    pub layout: Layout,
    /// The one unit that the problem is about.
    pub unit: Option<Unit>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Problem {
    pub file: String,
    /// `None` if the file could not be processed at all.
    pub line: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub id: String,
    pub kind: ProblemKind,
    pub severity: Severity,
    pub message: String,
    /// The cells that clash or are in doubt, as positions in the grid's string.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<Excerpt>,
    #[serde(skip)]
    pub picture: Option<Picture>,
}

impl Problem {
    pub fn new(file: &str, line: Option<u64>, kind: ProblemKind, message: String) -> Self {
        let severity = match kind {
            ProblemKind::Duplicate
            | ProblemKind::AuditTimeout
            | ProblemKind::PleaseCheck
            | ProblemKind::Reading(_) => Severity::Warning,
            _ => Severity::Error,
        };
        Self {
            file: file.into(),
            line,
            column: None,
            id: String::new(),
            kind,
            severity,
            message,
            cells: Vec::new(),
            excerpt: None,
            picture: None,
        }
    }

    pub fn from_note(file: &str, kind: ProblemKind, note: &Note) -> Self {
        Self {
            column: note.column,
            excerpt: note.excerpt.clone(),
            ..Self::new(file, Some(note.line), kind, note.message.clone())
        }
    }

    /// `file:line:column`, as compilers and editors write a place.
    pub fn place(&self) -> String {
        let numbers = self.line.into_iter().chain(self.column.map(u64::from));
        numbers.fold(self.file.clone(), |place, number| format!("{place}:{number}"))
    }
}

#[derive(Clone, Debug, Default)]
pub struct FileOutcome {
    pub input: String,
    pub box_map: Option<String>,
    pub format: Option<Format>,
    /// The boxes or maps that its puzzles were under, such as `3x3`.
    pub boxes: Vec<String>,
    pub counts: Counts,
    /// It could not be processed to the end.
    pub unprocessed: bool,
    /// It has a warning other than `multiple`.
    pub warned: bool,
    pub passed: bool,
    /// Known in a shard's run only.
    pub whole: Option<Whole>,
}

/// A file in full, of which a shard took only a share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Whole {
    pub puzzles: u64,
    /// Of its bytes and its map.
    pub hash: String,
}

/// A grid as it was found in a picture.
#[derive(Clone, Debug)]
pub struct Photo {
    /// Straightened and upright.
    pub jpeg: Vec<u8>,
    /// The likeliest digits, even if they were not good enough to solve.
    pub reading: Vec<u8>,
}

/// What came of looking at a picture, apart from its puzzle.
#[derive(Clone, Debug, Default)]
pub struct Sight {
    pub photo: Option<Photo>,
    pub warnings: Vec<Problem>,
    pub is_out_of_time: bool,
}

/// The only puzzle of a run, in full.
#[derive(Clone, Debug)]
pub struct Single {
    pub verdict: Verdict,
    /// `None` if it is malformed.
    pub layout: Option<Layout>,
    pub givens: Vec<u8>,
    pub solution: Option<Vec<u8>>,
    pub second_solution: Option<Vec<u8>>,
    pub alphabet: Alphabet,
    pub facts: Facts,
    pub photo: Option<Photo>,
}

impl Single {
    pub fn new(row: &super::Row, second_solution: Option<Vec<u8>>, alphabet: Alphabet) -> Self {
        Self {
            verdict: row.verdict,
            layout: row.puzzle.map(|puzzle| puzzle.layout.clone()),
            givens: row.puzzle.map(|puzzle| puzzle.givens.to_vec()).unwrap_or_default(),
            solution: row.solution.map(<[u8]>::to_vec),
            second_solution,
            alphabet,
            facts: row.facts.clone(),
            photo: None,
        }
    }

    pub fn puzzle(&self) -> Option<Puzzle<'_>> {
        Some(Puzzle { givens: &self.givens, layout: self.layout.as_ref()? })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub files: Vec<FileOutcome>,
    pub counts: Counts,
    /// In input order, up to [`super::MAX_PROBLEMS`].
    pub problems: Vec<Problem>,
    /// Some problems are not in the list.
    pub problems_cut: bool,
    pub single: Option<Single>,
    pub census: Census,
    pub passed: bool,
    pub elapsed: Duration,
}

impl Outcome {
    /// The outcome of a job that could not be run at all.
    pub fn unprocessed(input: &str, kind: ProblemKind, message: String) -> Self {
        Self {
            files: vec![FileOutcome { input: input.into(), unprocessed: true, ..FileOutcome::default() }],
            problems: vec![Problem::new(input, None, kind, message)],
            ..Self::default()
        }
    }

    pub fn has_page(&self) -> bool {
        self.is_collection() || self.files.iter().any(|file| file.format == Some(Format::Photo))
    }

    pub fn is_collection(&self) -> bool {
        self.counts.puzzles > 1
    }
}
