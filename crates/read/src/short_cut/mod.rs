//! The short cut for large collections: plan once, then run fast.
//!
//! Their records are all written alike, whatever the syntax. Once the general path has read two of them,
//! `learn` makes a [`Pattern`] of their text, with holes where records differ. `matcher` then reads the next
//! ones by comparing bytes. It takes a record only if the general path would surely read it the same way,
//! and leaves any other to that.

mod damaged;
mod learn;
mod matcher;
mod steps;

pub use self::damaged::read_damaged_lines;
pub use self::learn::{Backoff, learn};
pub use self::matcher::{MatchedRun, Position, end_of_record, read_run};
pub use self::steps::Pattern;
