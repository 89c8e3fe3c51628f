//! Takes one share of a run, for `check --shard`.
//!
//! The puzzles of all files are dealt out in turn, like cards. `merge` deals them back in the same
//! order, so that rule must not change.

use std::str::FromStr;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use sudokud_read::Batch;
use xxhash_rust::xxh3::Xxh3;

use super::file::FileEnd;
use crate::hash::ContentHash;
use crate::outcome::FileDigest;
use crate::sync::lock;

/// Every `of`th puzzle of a run, starting with the `number`th. Numbers start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub number: u64,
    pub of: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text
            .split_once('/')
            .and_then(|(number, of)| Some(Self { number: number.parse().ok()?, of: of.parse().ok()? }));
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.number) && shard.of <= 1 << 20)
            .ok_or("use K/N with K from 1 to N, such as 2/8")
    }
}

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
