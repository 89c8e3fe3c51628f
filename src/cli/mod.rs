//! The commands. Each parses its arguments, calls the pipeline or the daemon, and prints a report.
//!
//! Commands, flags and exit codes must keep working from one release to the next. Reports go to
//! standard output, and everything else to standard error.

mod allocator;
mod args;
mod check;
mod console;
mod daemon;
pub mod embedded;
mod export;
mod flags;
mod generate;
mod nightly;
mod outputs;
mod run;
mod solve;
mod workers;

pub use self::run::main;
