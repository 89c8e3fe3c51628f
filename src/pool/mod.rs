//! The bounded pool, which shares the cores and the memory among jobs.
//!
//! Work runs on tokio's blocking threads, but only while it has one of a fixed number of workers. tokio
//! cannot interrupt such a thread, so all long work must call [`PoolJob::yield_if_due`] every few
//! milliseconds. `turns` then decides whose turn it is, and `memory` what a job may hold.

mod job;
#[cfg(feature = "photo")]
mod long_call;
mod memory;
mod progress;
mod shared;
mod turns;

pub use self::job::{JobMemory, JobRequest, PoolJob};
pub use self::progress::{BookProgress, Progress};
pub use self::shared::Pool;
pub use self::turns::{FIRST_SLICE, SHORT_JOB};
