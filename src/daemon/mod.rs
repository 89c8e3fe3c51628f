//! The inbox daemon.
//!
//! The outbox is a function of the inbox: a job is due whenever no complete report carries the hash of
//! its files and of the settings. Start-up, crashes, lost events and late maps are therefore all the
//! same case, and the daemon needs no database. That must stay true: the `receipts` only save time.
//!
//! The `watcher` and the `scan` only say which files to look at. The `scheduler` decides when each job
//! runs, a `task` runs one, and the `service` is the loop around them all.

mod archive;
mod catalogues;
mod clean;
#[cfg_attr(not(feature = "web"), expect(dead_code, reason = "only the web page asks"))]
mod clean_request;
mod clock;
mod crash_guard;
mod current;
mod folders;
#[cfg_attr(not(feature = "web"), expect(dead_code, reason = "only the web page asks"))]
mod handle;
mod hooks;
mod index;
mod mode;
mod prune;
mod receipts;
mod recognition;
mod scan;
mod scheduler;
mod service;
mod source_hash;
mod status;
mod summary;
mod systemd;
mod task;
mod watcher;
mod writers;

#[cfg(feature = "web")]
pub use self::clean_request::CleanRefusal;
pub use self::handle::DaemonHandle;
#[cfg(feature = "web")]
pub use self::handle::{DaemonQuery, DaemonState, KnownJob, OutboxChange, UnfinishedJob};
#[cfg(feature = "web")]
pub use self::index::InboxPath;
pub use self::mode::RunMode;
pub use self::recognition::confirm as confirm_folders;
pub use self::service::run;
pub use self::status::DaemonStatus;
#[cfg(feature = "web")]
pub use self::status::{StatusSnapshot, Watching};
