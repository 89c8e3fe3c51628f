//! Reads a new file back before it takes its place. It must hold the puzzles that were kept, and nothing else.
//!
//! How a file is read may depend on what stood in the records that were cut out, so no edit is trusted.

use std::fs::File;
use std::io::{self, Seek};

use sudokud_core::grid::PuzzleRef;
use sudokud_read::{Batch, CompanionFiles, Entry, EntryBody, ReadOptions, Reader};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::error::go_on;
use super::record::regions_text;

/// Its buffers stay in the processor's cache.
const CHUNK_BYTES: usize = 256 << 10;

/// What a file must read as.
#[derive(Clone, Copy, Debug, Default)]
pub struct Expectation {
    /// The sum over its puzzles, each with its stated solution.
    checksum: u64,
    /// At most so many may have something that was not read, such as a rule that is only named.
    pub in_doubt: u64,
}

/// Of the givens, the regions and the rules.
#[inline]
pub fn checksum_of(PuzzleRef { givens, layout }: PuzzleRef) -> u64 {
    match layout.is_classic() {
        true => xxh3_64(givens),
        false => xxh3_64(&[givens, regions_text(layout).as_bytes(), layout.rule_text().as_bytes()].concat()),
    }
}

impl Expectation {
    #[inline]
    pub fn add(&mut self, puzzle: u64, stated: Option<&[u8]>) {
        self.checksum = self.checksum.wrapping_add(stated.map_or(puzzle, |it| xxh3_64_with_seed(it, puzzle)));
    }

    /// Returns false if it is no puzzle.
    #[inline(always)]
    pub fn add_entry(&mut self, entry: &Entry) -> bool {
        let EntryBody::Puzzle(puzzle) = entry.body else { return false };
        self.add(checksum_of(PuzzleRef { givens: puzzle.givens, layout: puzzle.layout }), puzzle.stated);
        self.in_doubt += u64::from(entry.warnings.iter().any(|warning| warning.unread.is_some()));
        true
    }

    pub fn join(&mut self, other: Self) {
        self.checksum = self.checksum.wrapping_add(other.checksum);
        self.in_doubt = self.in_doubt.saturating_add(other.in_doubt);
    }

    /// In a zip archive, only the members for which `counts` is true are looked at.
    pub fn is_met_by(
        self,
        file: &File,
        companions: CompanionFiles,
        options: &ReadOptions,
        counts: impl Fn(&str) -> bool,
    ) -> io::Result<bool> {
        let (mut input, file_len) = (file.try_clone()?, file.metadata()?.len());
        input.rewind()?;
        let held = options.supervision.held();
        let mut reader =
            Reader::open_file(input, None, companions, ReadOptions { file_len, ..options.clone() });
        let (mut found, mut batch, mut is_sound) = (Self::default(), Batch::default(), true);
        while !reader.is_done() && is_sound {
            batch = reader.next_chunk(CHUNK_BYTES, batch)?.parse();
            go_on(&options.supervision)?;
            let is_counted = batch.member.as_deref().is_none_or(&counts);
            is_sound = !is_counted || batch.entries().all(|entry| found.add_entry(&entry));
        }
        options.supervision.set_held(held);
        Ok(is_sound && found.checksum == self.checksum && found.in_doubt <= self.in_doubt)
    }
}
