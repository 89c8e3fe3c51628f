//! The verdict on one puzzle, the counts of verdicts, and whether a whole job passed.
//!
//! The names here are stored in reports, so they must not change.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::claim::ClaimCounts;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Unique,
    Multiple,
    /// No givens clash, but there is no solution.
    Unsolvable,
    /// Givens clash.
    Invalid,
    /// The puzzle or its map could not be read.
    Malformed,
    Timeout,
    /// Something that was not read could change the verdict.
    Unverified,
    /// No givens clash, and no search was asked for. Only `validate` gives this, and it is never stored.
    #[serde(skip)]
    Valid,
}

impl Verdict {
    /// The verdicts that reports count.
    pub const COUNTED: [Self; 7] = [
        Self::Unique,
        Self::Multiple,
        Self::Unsolvable,
        Self::Invalid,
        Self::Malformed,
        Self::Timeout,
        Self::Unverified,
    ];

    #[inline]
    pub fn name(self) -> &'static str {
        match self {
            Self::Unique => "unique",
            Self::Multiple => "multiple",
            Self::Unsolvable => "unsolvable",
            Self::Invalid => "invalid",
            Self::Malformed => "malformed",
            Self::Timeout => "timeout",
            Self::Unverified => "unverified",
            Self::Valid => "valid",
        }
    }
}

/// Whether a job, or a command, passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Ok,
    Error,
}

impl Status {
    pub fn of(passed: bool) -> Self {
        if passed { Self::Ok } else { Self::Error }
    }
}

/// Each puzzle counts under one verdict. It may also count under any of the fields after those.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub puzzles: u64,
    pub unique: u64,
    pub multiple: u64,
    pub unsolvable: u64,
    pub invalid: u64,
    pub malformed: u64,
    pub timeout: u64,
    #[serde(default)]
    pub unverified: u64,
    #[serde(skip)]
    pub valid: u64,
    /// It repeats an earlier puzzle of the run, and none of the catalogue.
    pub duplicate: u64,
    #[serde(default)]
    pub in_catalogue: u64,
    pub wrong_solution: u64,
    #[serde(default)]
    pub no_blanks: u64,
    #[serde(flatten)]
    pub claims: ClaimCounts,
    /// Those of `unique` that have a wrong stated solution or grade.
    #[serde(skip)]
    pub unique_but_wrong: u64,
    /// Those that were read, and have a blank.
    #[serde(skip)]
    pub part_filled: u64,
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
            Verdict::Unverified => &mut self.unverified,
            Verdict::Valid => &mut self.valid,
        }
    }

    pub fn of(mut self, verdict: Verdict) -> u64 {
        *self.slot(verdict)
    }

    #[inline]
    pub fn add(&mut self, verdict: Verdict, wrong_solution: bool) {
        self.puzzles += 1;
        *self.slot(verdict) += 1;
        if wrong_solution {
            self.wrong_solution += 1;
            self.unique_but_wrong += u64::from(verdict == Verdict::Unique);
        }
    }

    /// A file with no puzzle counts as one that is malformed, so those say nothing.
    pub fn has_puzzles(self) -> bool {
        self.puzzles > self.malformed
    }

    /// The puzzles that have one solution, and state no other, and no wrong grade.
    pub fn sound(self) -> u64 {
        self.unique.saturating_sub(self.unique_but_wrong)
    }

    /// A complete grid among puzzles is a slip. Among other such grids, it is most likely meant.
    pub fn fails_complete_grids(self) -> bool {
        self.part_filled > 0
    }

    pub fn faulty(self) -> u64 {
        self.puzzles.saturating_sub(self.sound())
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.puzzles += other.puzzles;
        self.valid += other.valid;
        self.duplicate += other.duplicate;
        self.in_catalogue += other.in_catalogue;
        self.no_blanks += other.no_blanks;
        self.part_filled += other.part_filled;
        self.wrong_solution += other.wrong_solution;
        self.claims += other.claims;
        self.unique_but_wrong += other.unique_but_wrong;
        for verdict in Verdict::COUNTED {
            *self.slot(verdict) += other.of(verdict);
        }
    }
}
