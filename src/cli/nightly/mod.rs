//! `nightly`, which runs `check` into a dated folder, with the last run as its baseline.
//!
//! Nothing that an earlier run has left may keep this one from checking. What is amiss goes into the report.

mod command;
mod fault_dates;
mod folders;

pub use self::command::nightly;
