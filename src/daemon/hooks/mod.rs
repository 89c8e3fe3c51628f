//! The programs that `on_failure` and `on_done` name.
//!
//! A hook runs at least once for each new report. For that, `pending` records it before the report is
//! published, and the record is removed only after the hook has run. The record names the report, and never
//! the program, which comes from the settings file alone. `runner` runs the hooks beside the jobs.

mod pending;

mod runner;

pub use self::pending::PendingHook;
pub use self::runner::HookRunner;
