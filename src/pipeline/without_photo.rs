//! Stands in for `photo` in a build without that feature. A picture is reported as malformed.

use sudokud_core::solve::Budget;
use sudokud_read::{Batch, EntryBody, ReadOptions};

use super::clock::ChunkClock;
use super::file::FileContext;
use crate::outcome::PhotoOutcome;

pub fn read_picture(
    batch: &mut Batch,
    _: &FileContext,
    _: &ReadOptions,
    _: &ChunkClock,
    _: Budget,
) -> PhotoOutcome {
    if batch.entries().take(1).any(|entry| matches!(entry.body, EntryBody::Picture(_))) {
        batch.replace_with_fault(
            "This is a picture, and this build has no `photo` feature. Type the puzzle into a text file.",
        );
    }
    PhotoOutcome::default()
}
