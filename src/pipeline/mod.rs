//! The one pipeline that every command uses: files go in, and an [`Outcome`](crate::outcome::Outcome)
//! comes out.
//!
//! ```text
//!  feed  ------>  check  ------>  tally  ------>  sink
//!  cuts files     solves and      counts, and     sees every row,
//!  into chunks    audits them     finds repeats   for the results file
//!  (in order)     (side by side)  (in order)      (in order)
//! ```
//!
//! `run` drives these steps on the pool. Apart from timeouts, the outcome must not depend on the
//! number of workers, or on where the chunks were cut.

mod audit;
mod catalogue;
mod cause;
mod check;
mod clock;
mod duplicates;
mod extra_rules;
mod feed;
mod file;
mod identify;
mod judgement;
mod layouts;
mod load_catalogue;
mod mending;
mod metered;
mod options;
#[cfg_attr(not(feature = "photo"), path = "without_pictures.rs")]
mod pictures;
mod places;
mod problem_list;
mod problems;
mod proof;
mod rows;
mod run;
mod shard;
mod sink;
mod steps;
mod tally;
mod unread;

pub use self::audit::AuditOptions;
pub use self::catalogue::Catalogue;
pub use self::duplicates::{DuplicateMode, DuplicateTable, Fingerprint, Fingerprinter, Place};
pub use self::identify::{RowToIdentify, identify, look_up};
pub use self::layouts::BoxesSetting;
pub use self::load_catalogue::{CatalogueError, load_catalogue};
pub use self::options::{Goal, MendMode, PipelineOptions};
#[cfg(feature = "web")]
pub use self::proof::Evidence;
pub use self::rows::{ChunkSummary, Detail, RowIndex, Rows};
pub use self::run::{RunError, run};
pub use self::shard::Shard;
pub use self::sink::{Draft, DraftSpace, Duplicate, Sink};
#[cfg(feature = "web")]
pub use self::steps::study_lone_puzzle;
pub use self::tally::Tally;
