//! Opens the files in order, and cuts them into chunks for the workers.

mod chunks;
mod metered;
#[cfg_attr(not(feature = "photo"), path = "without_pictures.rs")]
pub(super) mod pictures;
mod shard;

pub use self::chunks::{Feed, NumberedChunk};
