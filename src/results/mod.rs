//! The results file: a CSV with a row for every puzzle. It is written as a run goes, and read back as a
//! baseline or as one of a run's shards.
//!
//! Stored files must stay readable. Columns are found by name, so new ones may be added at the end.

mod baseline;
mod columns;
mod earlier;
mod earlier_claims;
mod error;
mod field;
mod merge;
mod place_list;
mod reader;
mod record;
mod shard;
mod sinks;
mod stored_chunk;
mod writer;

pub use self::baseline::Baseline;
pub use self::field::csv_field;
pub use self::merge::ShardSet;
pub use self::shard::{ShardRecorder, manifest_path};
pub use self::sinks::Sinks;
pub use self::writer::{ResultsOutput, ResultsWriter, is_own_header};
