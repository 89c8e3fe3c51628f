//! Moves a job's files to the archive. The daemon decides whether they may go.
//!
//! `names` finds names under which they pair there as they did in the inbox. `plan` records the move, so that
//! a kill cannot part them, and `moves` takes each file over.

mod moves;
mod names;
mod plan;

pub use self::plan::{ArchiveRequest, LeavingFile, UnfinishedMove, archive};
