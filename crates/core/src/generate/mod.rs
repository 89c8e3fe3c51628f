//! Makes puzzles: `fill` finds random solutions, and `dig` takes clues away while the solution stays the only one.
//!
//! Thousands of puzzles are made side by side, so that their searches fill the lanes. Each has random numbers of its
//! own, and a verdict does not depend on how it was found. So a puzzle is the same in any batch and on any CPU.

mod dig;
mod fill;
mod glance;
mod limits;
mod orbits;

pub use self::dig::{DigPlan, dig};
pub use self::fill::fill;
pub use self::limits::{fewest_clues, most_minimal_clues};
pub use self::orbits::Orbits;
