//! Takes one share of a run, for `check --shard`.
//!
//! The puzzles of all files are dealt out in turn, like cards. `merge` deals them back in the same
//! order, so that rule must not change.

use std::sync::{Arc, Mutex};

use sudokud_read::Batch;
use xxhash_rust::xxh3::Xxh3;

use crate::hash::ContentHash;
use crate::outcome::FileDigest;
use crate::pipeline::file::FileEnd;
use crate::pipeline::options::Shard;
use crate::sync::lock;

/// Keeps a shard's own puzzles, and takes a digest of each whole file.
pub struct ShardFilter {
    shard: Shard,
    puzzles_in_run: u64,
    puzzles_in_file: u64,
    /// The feed adds every byte that it reads of the current file and its map.
    pub hasher: Arc<Mutex<Xxh3>>,
}

impl ShardFilter {
    pub fn new(shard: Shard) -> Self {
        Self { shard, puzzles_in_run: 0, puzzles_in_file: 0, hasher: Arc::default() }
    }

    /// Chunks must come in order, because a puzzle's shard depends on how many came before it.
    pub fn apply(&mut self, batch: &mut Batch, end: Option<&mut FileEnd>) {
        let Shard { number, of } = self.shard;
        let first = (number - 1 + of - self.puzzles_in_run % of) % of;
        self.puzzles_in_run += batch.len() as u64;
        self.puzzles_in_file += batch.len() as u64;
        batch.keep_every(first as usize, of as usize);
        if let Some(end) = end {
            let hash = ContentHash::of(&std::mem::take(&mut *lock(&self.hasher)));
            end.digest = Some(FileDigest { puzzles: std::mem::take(&mut self.puzzles_in_file), hash });
        }
    }
}
