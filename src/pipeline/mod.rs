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

mod check;
mod claims;
mod clock;
mod duplicates;
mod expected;
mod feed;
mod file;
mod load_catalogue;
mod load_expected;
mod matching;
mod options;
mod rows;
mod run;
mod sink;
mod tally;

#[cfg(feature = "web")]
pub use self::check::Evidence;
#[cfg(feature = "web")]
pub use self::check::study_lone_puzzle;
pub use self::claims::{ClaimFindings, FileClaims};
pub use self::clock::supervision_of;
pub use self::duplicates::{DuplicateMode, DuplicateTable, Fingerprint, Fingerprinter, Place};
pub use self::load_catalogue::{CatalogueError, load_catalogue};
pub use self::load_expected::{ExpectedError, load_expected};
pub use self::matching::Catalogue;
pub use self::matching::{RowToIdentify, identify, look_up};
pub use self::options::AuditOptions;
pub use self::options::Shard;
pub use self::options::{Goal, LoneSearches, MendMode, PipelineOptions};
pub use self::rows::{ChunkSummary, Detail, RowIndex, Rows};
pub use self::run::{RunError, run};
pub use self::sink::{Draft, DraftSpace, Duplicate, Sink, SinkPair};
pub use self::tally::Tally;
