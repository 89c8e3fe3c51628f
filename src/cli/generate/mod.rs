//! `generate`: makes puzzles, and has `export` check and write them.

mod command;
mod wish;

pub use self::command::generate;
pub use self::wish::{blank_puzzle, load_settings, plan, shortfall};
