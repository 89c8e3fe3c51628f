//! Searches 9x9 killers and pencil marks in 16 lanes, which are the 16 words of a vector.
//!
//! A vector holds one cell's candidates in every lane, so the rules take no branch. First each lane has a puzzle of
//! its own. One that takes many guesses then starts over with all the lanes, and with the sums that its cages imply.
//!
//! There are 16 lanes on any CPU, and no lane sees another's puzzle. So the same solutions are always found.
//! All hot code must be `#[inline(always)]`, because only inlined code gets to use the chosen instruction set.

#![expect(clippy::needless_range_loop, reason = "one index walks several arrays")]

mod board;
mod boxes;
mod cages;
mod lane;
mod own_cages;
mod search;
mod shared_rules;
mod start;
mod sums;
mod words;

pub use self::search::{can_search, solve_wide};
