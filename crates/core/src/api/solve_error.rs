//! Why a search has no answer to give.

use super::grid::Grid;
use crate::grid::{Clash, ExtraRule};

/// Why a puzzle has no single solution, or no rating, to give.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// Some givens clash. This is the first clash, in the order of rows, columns and regions.
    #[error(transparent)]
    Invalid(#[from] Clash),
    /// No givens clash, but they break this extra rule, or no digits could obey it.
    #[error("the rule {0} cannot be kept with these givens")]
    BrokenRule(ExtraRule),
    /// The givens break no rule, but there is no solution.
    #[error("the puzzle has no solution")]
    Unsolvable,
    /// There is more than one solution.
    #[error("the puzzle has more than one solution")]
    Multiple {
        /// One solution.
        first: Grid,
        /// Another.
        second: Grid,
    },
    /// The puzzle has one solution, but the techniques do not know all its rules. They know killer cages, and the
    /// rules that only add houses or pairs of differing cells.
    #[error("the puzzle has a rule that cannot be rated")]
    Unrated,
    /// The deadline passed first.
    #[error("{TimedOut}")]
    TimedOut,
}

/// The solver's deadline passed before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the deadline passed before the puzzle was decided")]
pub struct TimedOut;

impl From<TimedOut> for SolveError {
    fn from(_: TimedOut) -> Self {
        Self::TimedOut
    }
}
