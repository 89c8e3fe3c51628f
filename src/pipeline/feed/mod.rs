//! Opens the files in order, and cuts them into chunks for the workers.

mod chunks;
mod metered;
#[cfg(feature = "photo")]
mod pictures;
mod shard;

pub use self::chunks::{ChunkCost, Feed, NumberedChunk};
