//! Solves and audits the puzzles of one chunk, and makes rows and problems of them. Workers do this side by side.

mod audit;
mod cause;
mod checker;
mod judgement;
mod mending;
mod problems;
mod proof;
pub(super) mod steps;
mod typos;

pub use self::checker::{CheckedChunk, Checker, ChunkBuffers};
#[cfg(feature = "web")]
pub use self::proof::Evidence;
#[cfg(feature = "web")]
pub use self::steps::study_lone_puzzle;
