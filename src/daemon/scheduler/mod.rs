//! Decides when each job runs.
//!
//! ```text
//!             settle               a free slot            reports in place
//!   Waiting ----------> Queued ---------------> Running -----------------> Done
//!      ^                   ^                     | |                         |
//!      |                   +----- put back ------+ |                         |
//!      +------- changed, too early, disk full -----+---- changed, reload ----+
//! ```
//!
//! It never waits itself. The service tells it what has happened, and asks it when to call again. A
//! file has at most one active job at a time.
//!
//! `state` has the [`Scheduler`], and `queue`, `crowds` and `faults` are parts of it. The other files add its methods, and each uses only those above it here:
//!
//! - `launch` starts one job on the pool.
//! - `rechecks` has many old reports compared with their files in one job. Those that are still right go straight to Done.
//! - `observe` takes in events and scans.
//! - `dispatch` decides which jobs are in the pool.
//! - `archiving` moves finished inputs away.
//! - `finish` takes in how jobs ended.
//! - `timers` acts on what has fallen due.
//! - `describe` reports on it all.

mod archiving;
mod crowds;
mod describe;
mod dispatch;
mod faults;
mod finish;
mod launch;
mod observe;
mod queue;
mod rechecks;
mod state;
#[cfg(test)]
mod tests;
mod timers;

pub use self::state::{JobEvent, Scheduler};
