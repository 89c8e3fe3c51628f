//! The web page and the API.
//!
//! They only show the daemon's folders: an upload becomes a file in the inbox, and all that is shown comes
//! from the outbox. The server has a thread of its own, so no client can hold up a job.

mod assets;
mod guard;
mod job_list;
mod jobs;
mod metrics;
mod name;
mod reply;
mod reports;
mod routes;
mod server;
mod state;
mod upload;

pub use self::server::start;
