//! sudokud watches a folder for Sudoku puzzles, then validates and solves them.
//!
//! The product is the command line and its reports. [`main`] is the library's
//! only stable item; the hidden modules are public for this crate's own tests,
//! benchmarks and fuzz targets, and may change in any release.

mod audit;
mod cli;
mod config;
mod daemon;
#[doc(hidden)]
pub mod grid;
mod job;
#[cfg(feature = "photo")]
#[doc(hidden)]
pub mod photo;
#[doc(hidden)]
pub mod read;
mod report;
mod results;
#[doc(hidden)]
pub mod sample;
#[doc(hidden)]
pub mod solve;
mod sync;
#[cfg(feature = "web")]
mod web;

pub use cli::main;
