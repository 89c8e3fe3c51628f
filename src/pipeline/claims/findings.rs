//! The warnings about one file's claims.

use crate::outcome::{ClaimCounts, ClaimFault, GradeScale, MAX_PROBLEMS, Problem, WholePlace};

#[derive(Debug, Default)]
pub struct ClaimFindings {
    /// Up to [`MAX_PROBLEMS`] of each kind.
    pub problems: Vec<Problem>,
    pub counts: ClaimCounts,
    pub grades: Option<GradeScale>,
}

impl ClaimFindings {
    /// `describe` gives the place and the message, and is called only if there is room to list them.
    pub(super) fn add(&mut self, fault: ClaimFault, describe: impl FnOnce() -> (WholePlace, String)) {
        if self.counts.of(fault) < MAX_PROBLEMS as u64 {
            let (place, message) = describe();
            self.problems.push(Problem::of_claim(place, fault, message));
        }
        self.counts.add(fault, 1);
    }
}
