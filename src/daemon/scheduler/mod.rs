//! Decides when each job runs.
//!
//! ```text
//!             settle               a free slot            reports in place
//!   Waiting ----------> Queued ---------------> Running -----------------> Done
//!      ^                                           |                         |
//!      +------- changed, too early, disk full -----+---- changed, reload ----+
//! ```
//!
//! It never waits itself. The service tells it what has happened, and asks it when to call again. A
//! file has at most one active job at a time.
//!
//! `state` has the [`Scheduler`]. The other files add its methods, and each uses only those above it here:
//!
//! - `observe` takes in events and scans.
//! - `dispatch` queues jobs and starts them.
//! - `archiving` moves finished inputs away.
//! - `finish` takes in how jobs ended.
//! - `timers` acts on what has fallen due.
//! - `describe` reports on it all.

mod archiving;
mod describe;
mod dispatch;
mod finish;
mod observe;
mod state;
mod timers;

pub use self::state::{JobEvent, Scheduler};
