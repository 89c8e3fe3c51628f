//! `export`, which writes the puzzles that pass, and says what it left out.

mod command;
mod destination;
mod summary;

pub use self::command::{export, filter, write_bank};
pub use self::destination::Destination;
