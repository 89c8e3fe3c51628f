//! What can be wrong with the things that a file says besides its grids: grades, ids, and which puzzles it holds.
//!
//! The names here are stored in reports, so they must not change.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClaimFault {
    WrongGrade,
    OddGrade,
    RepeatedId,
    MissingSolution,
    /// From here on, they say how an input differs from the puzzles that were expected.
    Missing,
    Unexpected,
    OutOfOrder,
    Misprint,
    WrongNumber,
}

impl ClaimFault {
    pub const ALL: [Self; 9] = [
        Self::WrongGrade,
        Self::OddGrade,
        Self::RepeatedId,
        Self::MissingSolution,
        Self::Missing,
        Self::Unexpected,
        Self::OutOfOrder,
        Self::Misprint,
        Self::WrongNumber,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::WrongGrade => "wrong_grade",
            Self::OddGrade => "odd_grade",
            Self::RepeatedId => "repeated_id",
            Self::MissingSolution => "missing_solution",
            Self::Missing => "missing",
            Self::Unexpected => "unexpected",
            Self::OutOfOrder => "out_of_order",
            Self::Misprint => "misprint",
            Self::WrongNumber => "wrong_number",
        }
    }

    /// These compare a puzzle with the others of its file, so they are known only at that file's end.
    pub fn is_warning(self) -> bool {
        matches!(self, Self::OddGrade | Self::RepeatedId | Self::MissingSolution)
    }
}

/// How many faults there are of each kind. A report has only the kinds that it counts some of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "BTreeMap<ClaimFault, u64>", from = "BTreeMap<String, u64>")]
pub struct ClaimCounts([u64; ClaimFault::ALL.len()]);

impl ClaimCounts {
    #[inline]
    pub fn add(&mut self, fault: ClaimFault, count: u64) {
        self.0[fault as usize] += count;
    }

    pub fn of(self, fault: ClaimFault) -> u64 {
        self.0[fault as usize]
    }

    /// The kinds that there are some of.
    pub fn found(self) -> impl Iterator<Item = ClaimFault> {
        ClaimFault::ALL.into_iter().filter(move |&fault| self.of(fault) > 0)
    }

    pub fn has_error(self) -> bool {
        self.found().any(|fault| !fault.is_warning())
    }
}

impl AddAssign for ClaimCounts {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, more)| *own += more);
    }
}

impl From<ClaimCounts> for BTreeMap<ClaimFault, u64> {
    fn from(counts: ClaimCounts) -> Self {
        counts.found().map(|fault| (fault, counts.of(fault))).collect()
    }
}

impl From<BTreeMap<String, u64>> for ClaimCounts {
    fn from(counts: BTreeMap<String, u64>) -> Self {
        Self(ClaimFault::ALL.map(|fault| counts.get(fault.name()).copied().unwrap_or(0)))
    }
}
