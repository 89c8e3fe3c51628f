//! sudokud watches a folder for Sudoku puzzles, then validates and solves them.
//!
//! The product is the command line and its reports, and [`main`] is this library's only stable item. To
//! solve puzzles from Rust, use the `sudokud-core` crate.

mod cli;
mod config;
mod daemon;
mod export;
mod generate;
mod hash;
mod hook;
mod input;
mod logging;
mod outcome;
mod page_cache;
mod pipeline;
mod pool;
mod report;
mod results;
mod spell;
mod store;
mod sync;
#[cfg(feature = "web")]
mod web;

#[doc(hidden)]
pub use self::cli::embedded;
pub use self::cli::main;
