//! Reports for people to read, on a terminal or in a file.
//!
//! Scripts match the `SUCCESS!` and `ERROR:` lines, so those must not change.

mod collection;
mod job;
mod lone;
mod palette;
mod problems;

pub use self::collection::collection;
pub use self::job::{job, validation};
pub use self::palette::Palette;
