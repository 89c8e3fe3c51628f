//! Faults and warnings, each at its place in a file.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sudokud_faults::Fault;

use crate::words::UnappliedRules;

/// What is wrong, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub line: u64,
    /// Counted in characters, from 1.
    pub column: Option<u32>,
    pub fault: Fault,
    pub excerpt: Option<Excerpt>,
    /// The box map or the cage file that it is in, if it is not in the puzzle's own file.
    pub companion: Option<Arc<str>>,
}

/// The offending line, or the part of it around the spot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    pub text: String,
    /// Characters of `text` before the spot.
    pub caret: Option<usize>,
}

const EXCERPT_WIDTH: usize = 100;

impl Note {
    pub fn at_line(line: u64, fault: impl Into<Fault>) -> Self {
        Self { line, column: None, fault: fault.into(), excerpt: None, companion: None }
    }

    /// For a text that is no line of the file, so that the column says nothing about it.
    pub(crate) fn quoting_value(self, text: &str) -> Self {
        let excerpt = Self { column: None, ..self.clone() }.quoting(text).excerpt;
        Self { excerpt: excerpt.filter(|_| !text.is_empty()), ..self }
    }

    pub(crate) fn quoting(mut self, line: &str) -> Self {
        let spot = self.column.map(|column| column.saturating_sub(1) as usize);
        let skip = spot.filter(|&spot| spot >= EXCERPT_WIDTH).map_or(0, |spot| spot - EXCERPT_WIDTH / 2);
        let shown = |c: char| {
            if c == '\t' {
                ' '
            } else if c.is_control() {
                '\u{fffd}'
            } else {
                c
            }
        };
        let text = line.chars().skip(skip).take(EXCERPT_WIDTH).map(shown).collect();
        self.excerpt = Some(Excerpt { text, caret: spot.map(|spot| spot - skip) });
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WarningKind {
    PaddedRows,
    SplitRegion,
    CountMismatch,
    AmbiguousFormat,
    MixedSizes,
    IgnoredField,
    PossibleVariant,
    PleaseCheck,
}

impl WarningKind {
    pub fn at(self, note: Note) -> Warning {
        Warning { kind: self, note, cells: Vec::new(), walls: Vec::new(), page: None, unread: None }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::PaddedRows => "padded_rows",
            Self::SplitRegion => "split_region",
            Self::CountMismatch => "count_mismatch",
            Self::AmbiguousFormat => "ambiguous_format",
            Self::MixedSizes => "mixed_sizes",
            Self::IgnoredField => "ignored_field",
            Self::PossibleVariant => "possible_variant",
            Self::PleaseCheck => "please_check",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub kind: WarningKind,
    pub note: Note,
    /// The cells that are in doubt.
    pub cells: Vec<usize>,
    /// The walls that are in doubt, each as the two cells beside it.
    pub walls: Vec<[usize; 2]>,
    /// The page of a PDF, for a warning that is about no entry.
    pub page: Option<u32>,
    /// If this is set, its puzzle passes only with a proof that this cannot change the verdict.
    pub unread: Option<Unread>,
}

/// Something about a puzzle that was not read, or not surely.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unread {
    /// Rules that are only named, described or drawn.
    Rules(UnappliedRules),
    /// The filled cells fall into classes, which may be givens and a player's digits.
    CellClasses,
    /// The digits in the warning's cells.
    Digits {
        /// The givens may differ from the printed ones even if the verdict is sure, so the user is told anyway.
        is_always_told: bool,
    },
    /// The digits in the warning's cells of the printed answer.
    AnswerDigits,
    Walls,
}

impl Unread {
    pub fn at(self, note: Note) -> Warning {
        let kind = if matches!(self, Self::Rules(_)) {
            WarningKind::PossibleVariant
        } else {
            WarningKind::PleaseCheck
        };
        Warning { unread: Some(self), ..kind.at(note) }
    }
}
