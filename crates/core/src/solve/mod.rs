//! Decides whether puzzles have no solution, one, or several, within a time budget.
//!
//! 9x9 puzzles and jigsaws are searched in `lanes`, if their extra rules only add `houses`. Other puzzles are
//! searched one at a time: in `variant` if they have extra rules, and else in `shapes`. A puzzle that takes too
//! many guesses starts over in the clause-learning solver, `clauses`, if that can apply its rules.
//!
//! Two things must stay true:
//!
//! - No solution is reported until it has passed the rule check. [`Answers`] sees to that.
//! - A puzzle gets the same answer whatever the CPU, the load, or the other puzzles in its batch.
//!   That is why the limits on guessing count guesses and not time.

mod answers;
mod batch;
mod budget;
mod clauses;
mod houses;
mod kernels;
mod lanes;
mod shapes;
mod solutions;
pub mod trace;
mod variant;

pub use self::answers::{Answer, Answers};
pub(crate) use self::batch::can_use_lanes;
pub use self::batch::{
    KnownSolution, solve_all, solve_all_by_clauses, solve_all_from, solve_all_on, solve_one, validate_all,
};
pub use self::budget::{Budget, Clock, TickLimit, Timer, WallClock};
pub use self::kernels::{instruction_set, levels};
pub(crate) use self::shapes::CellSet;
pub(crate) use self::solutions::{each_solution, true_candidates};
