//! The puzzles that were published before. It is made once, and any number of runs then look puzzles up in it.

use super::places::Places;
use crate::pipeline::duplicates::{DuplicateMode, Fingerprint, Place};

#[derive(Clone, Copy, Debug)]
pub struct CatalogueEntry {
    pub fingerprint: Fingerprint,
    pub place: Place,
}

#[derive(Debug)]
pub struct Catalogue {
    /// What its fingerprints stand for.
    pub mode: DuplicateMode,
    pub places: Places,
    /// Sorted by fingerprint.
    entries: Vec<CatalogueEntry>,
    /// For each value of a fingerprint's top bits, where its entries start. Only a few share a value.
    starts: Vec<usize>,
    top_bits: u32,
    /// What every report says about entries that could not be used.
    pub note: Option<String>,
    /// About the memory that it holds.
    pub bytes: u64,
}

impl Catalogue {
    pub fn new(
        mode: DuplicateMode,
        places: Places,
        mut entries: Vec<CatalogueEntry>,
        name_bytes: u64,
        note: Option<String>,
    ) -> Self {
        entries.shrink_to_fit();
        entries.sort_unstable_by_key(|entry| entry.fingerprint);
        let top_bits = (entries.len() / 4).max(1).ilog2().min(31);
        let mut starts = vec![0; (1 << top_bits) + 1];
        entries.iter().for_each(|entry| starts[entry.fingerprint.top_bits(top_bits) + 1] += 1);
        (1..starts.len()).for_each(|value| starts[value] += starts[value - 1]);
        let bytes = name_bytes + (size_of_val(&entries[..]) + size_of_val(&starts[..])) as u64;
        Self { mode, places, entries, starts, top_bits, note, bytes }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    fn near(&self, fingerprint: Fingerprint) -> &[CatalogueEntry] {
        let value = fingerprint.top_bits(self.top_bits);
        &self.entries[self.starts[value]..self.starts[value + 1]]
    }

    /// Loads what [`Self::find`] will need into the cache. These loads do not depend on each other, so the CPU overlaps
    /// them. It could not do so during the searches.
    pub fn prepare(&self, fingerprints: &[Option<Fingerprint>]) {
        let lists: Vec<_> = fingerprints.iter().flatten().map(|&it| self.near(it)).collect();
        let touch = |entry: Option<&CatalogueEntry>| entry.map_or(0, |it| it.fingerprint.tag());
        std::hint::black_box(
            lists.iter().fold(0, |sum, near| sum ^ touch(near.first()) ^ touch(near.last())),
        );
    }

    #[inline]
    pub fn find(&self, fingerprint: Fingerprint) -> Option<Place> {
        self.near(fingerprint).iter().find(|entry| entry.fingerprint == fingerprint).map(|entry| entry.place)
    }
}
