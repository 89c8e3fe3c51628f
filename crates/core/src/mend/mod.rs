//! Suggests small repairs for a puzzle that has no solution, or several.
//!
//! Each repair is a puzzle of its own, and counts only if the solver proves that it has one solution.
//! Hundreds are tried at once, which fills the lanes.

mod additions;
mod conflict;
mod repairs;
mod rule_conflict;
mod slips;
mod trials;

pub use self::repairs::{Mend, MendKind, Repairs, suggest};
pub use self::rule_conflict::{Conflict, SuspectRule};
