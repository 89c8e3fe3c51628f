//! The web page and the API.
//!
//! They only show the daemon's folders: an upload becomes a file in the inbox, and every verdict comes
//! from the outbox. The server has a thread of its own, so no client can hold up a job.

mod assets;
mod clean;
mod edited_grid;
mod freshness;
mod guard;
mod health;
mod hint;
mod inbox_name;
mod job_list;
mod listed_job;
mod name;
mod plan;
mod preview;
mod reply;
mod report_index;
mod reports;
mod routes;
mod rule_view;
mod search;
mod server;
mod state;
mod throttle;
mod upload;

pub use self::server::start;
