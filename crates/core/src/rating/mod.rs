//! Rates a puzzle by solving it as people do.
//!
//! Each round uses the easiest technique that makes progress, and the rating is that of the hardest
//! technique that was needed. A round applies everything that its technique finds, and so makes no
//! choice. That must stay true: it is why equivalent puzzles get the same rating.

mod areas;
mod board;
mod cage;
mod chains;
mod deductions;
mod extra_links;
mod hint;
mod killer;
mod links;
mod patterns;
mod rater;
mod reach;
mod set_filter;
mod sets;
mod singles;
mod sums;
mod technique;
mod uniqueness;
mod variant;

pub use self::board::Board;
pub use self::deductions::{Action, Deductions, SolvingStep};
pub use self::hint::hint;
pub use self::rater::{Explanation, explain, look_for, rate};
pub use self::technique::{Difficulty, Rating, Technique};
pub use self::variant::can_rate;
