//! `nightly`, which runs `check` into a dated folder, with the last run as its baseline.
//!
//! Nothing that an earlier run has left may keep this one from checking. What is amiss goes into the report.

mod alerts;
mod command;
mod earlier_run;
mod fault_dates;

pub use self::command::nightly;
