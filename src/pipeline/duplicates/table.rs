//! A concurrent hash table that gives each distinct fingerprint an id.
//!
//! A general hash map would take up to 85 bytes for each key while it doubles. Here a key and its first
//! place take 16. The buckets add 6 for each key that is expected, or up to 10 if more come than that. They are
//! kept small because each key costs a visit to a random one.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, u32x16};
use sudokud_core::grid::bits;

use super::fingerprint::Fingerprint;
use super::paged::PagedArray;
use crate::sync::lock;

/// The table is split into this many, each with its own lock, so that workers rarely wait.
pub const TABLES: usize = 32;
/// Keys in one bucket.
const SLOTS: usize = 16;

/// Stands for one fingerprint. The numbers in each sub-table count up from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PuzzleId {
    pub(super) table: u8,
    pub(super) number: u32,
}

/// The ids that were new in one sub-table. They have consecutive numbers.
#[derive(Clone, Debug)]
pub struct NewIds {
    pub(super) first: PuzzleId,
    /// Where their rows are in [`ChunkIds::new_rows`].
    pub(super) rows: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct KnownRow {
    pub(super) row: u32,
    pub(super) id: PuzzleId,
}

/// The ids of a chunk's rows.
#[derive(Debug, Default)]
pub struct ChunkIds {
    pub(super) new_ids: Vec<NewIds>,
    pub(super) new_rows: Arc<[u32]>,
    /// The rows whose fingerprints the table already had, in order.
    pub(super) known: Vec<KnownRow>,
}

pub struct DuplicateTable([Mutex<SubTable>; TABLES]);

impl Default for DuplicateTable {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Mutex::default()))
    }
}

impl DuplicateTable {
    /// Gives each key an id. The whole run is expected to have `expected_growth` times as many keys as have come
    /// so far.
    pub fn assign_ids(&self, keys: &[Option<Fingerprint>], expected_growth: f64) -> ChunkIds {
        let (mut new_ids, mut new_rows, mut known) = (Vec::new(), Vec::with_capacity(keys.len()), Vec::new());
        let mut groups: [Vec<PendingKey>; TABLES] =
            std::array::from_fn(|_| Vec::with_capacity(keys.len() / 24));
        for (index, key) in (0..).zip(keys) {
            if let Some(Fingerprint { tag, rest }) = *key {
                groups[rest as usize % TABLES].push(PendingKey {
                    key: StoredKey([tag.get(), (rest >> 32) as u32, rest as u32]),
                    index,
                });
            }
        }
        // A table that is busy may be growing, so it is left for last.
        for may_wait in [false, true] {
            for (table, group) in groups.iter_mut().enumerate().filter(|(_, group)| !group.is_empty()) {
                let held = if may_wait { Some(lock(&self.0[table])) } else { self.0[table].try_lock().ok() };
                let Some(mut held) = held else { continue };
                let id = |number| PuzzleId { table: table as u8, number };
                let (first, start) = (id(held.len), new_rows.len());
                dispatch!(Level::new(), simd => {
                    held.prepare(simd, group, expected_growth);
                    for key in group.drain(..) {
                        match held.find_or_add(simd, key.key) {
                            None => new_rows.push(key.index),
                            Some(number) => known.push(KnownRow { row: key.index, id: id(number) }),
                        }
                    }
                });
                new_ids.extend(
                    (new_rows.len() > start).then_some(NewIds { first, rows: start..new_rows.len() }),
                );
            }
        }
        known.sort_unstable_by_key(|known| known.row);
        ChunkIds { new_ids, new_rows: new_rows.into(), known }
    }
}

/// A fingerprint. Its first word picks a bucket, its second tells it from the others there, and its third has
/// picked the sub-table.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct StoredKey([u32; 3]);

/// A key, and its index among those that are being looked up.
#[derive(Clone, Copy)]
struct PendingKey {
    key: StoredKey,
    index: u32,
}

/// A bucket is one cache line, and is filled from the front. A free slot is 0. Any other has a key's number plus 1
/// in its low bits, and as much of the key's second word as fits above that.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([u32; SLOTS]);

#[derive(Default)]
#[repr(align(64))]
struct SubTable {
    /// A full bucket spills into the next.
    buckets: Vec<Bucket>,
    /// The bits of a slot that hold the number.
    number_bits: u32,
    /// By number.
    keys: PagedArray<StoredKey>,
    len: u32,
}

impl SubTable {
    /// Makes room for a group of keys, and loads their buckets into the cache. These loads do not depend
    /// on each other, so the CPU overlaps them. It could not do so during the inserts.
    #[inline(always)]
    fn prepare<S: Simd>(&mut self, simd: S, group: &[PendingKey], expected_growth: f64) {
        let keys = self.len as usize + group.len();
        if keys > self.buckets.len() * 13 {
            // Growing places every key again, so grow straight to the expected size. An early estimate may be
            // far too high, which is why one step is limited to 16 times.
            let least = (self.buckets.len() * 2).max(keys.div_ceil(12));
            let len = ((keys as f64 * expected_growth / 10.5) as usize).clamp(least, least * 16);
            self.buckets = Vec::new();
            self.buckets.resize(len, Bucket::default());
            self.number_bits = ((len * SLOTS + 1).next_power_of_two() - 1) as u32;
            for number in 0..self.len {
                let key = *self.keys.at(number);
                self.find_or_place(simd, key, number);
            }
        }
        let touch = |sum, pending: &PendingKey| sum ^ self.buckets[self.first_bucket(pending.key)].0[0];
        std::hint::black_box(group.iter().fold(0, touch));
    }

    #[inline(always)]
    fn first_bucket(&self, key: StoredKey) -> usize {
        ((u64::from(key.0[0]) * self.buckets.len() as u64) >> 32) as usize
    }

    /// `None` if the key is new, and has got the next number.
    #[inline(always)]
    fn find_or_add<S: Simd>(&mut self, simd: S, key: StoredKey) -> Option<u32> {
        let found = self.find_or_place(simd, key, self.len);
        if found.is_none() {
            *self.keys.at(self.len) = key;
            self.len += 1;
        }
        found
    }

    /// Returns the key's number if a bucket has it, and else puts `new` in one.
    #[inline(always)]
    fn find_or_place<S: Simd>(&mut self, simd: S, key: StoredKey, new: u32) -> Option<u32> {
        let (mut at, high_bits) = (self.first_bucket(key), key.0[1] & !self.number_bits);
        loop {
            let Bucket(slots) = &mut self.buckets[at];
            let held = u32x16::from_slice(simd, slots);
            let free = held.simd_eq(0).to_bitmask() as u32;
            for slot in bits((held & !self.number_bits).simd_eq(high_bits).to_bitmask() as u32 & !free) {
                let number = (slots[slot] & self.number_bits) - 1;
                if *self.keys.at(number) == key {
                    return Some(number);
                }
            }
            if let Some(slot) = slots.get_mut(free.trailing_zeros() as usize) {
                *slot = high_bits | (new + 1);
                return None;
            }
            at = if at + 1 == self.buckets.len() { 0 } else { at + 1 };
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::num::NonZeroU32;

    use sudokud_samples::Rng;

    use super::*;
    use crate::pipeline::duplicates::paged::PAGE;
    use crate::pipeline::duplicates::{FirstPlaces, Place, Repeat};

    #[test]
    fn agrees_with_a_hash_map_in_any_order_of_entry_and_when_tags_collide() {
        let mut rng = Rng::new(1);
        let key = |rng: &mut Rng| {
            let tag = NonZeroU32::new((rng.below(8000) as u32).wrapping_mul(0x9e37_79b9))?;
            (rng.below(20) > 0).then(|| Fingerprint { tag, rest: 16 * rng.below(16) as u64 })
        };
        let chunks: Vec<Vec<_>> = (0..60)
            .map(|chunk| (0..rng.below(1 + 3 * chunk * chunk)).map(|_| key(&mut rng)).collect())
            .collect();
        let table = DuplicateTable::default();
        let mut ids: Vec<_> = chunks.iter().map(|_| ChunkIds::default()).collect();
        std::thread::scope(|scope| {
            for (keys, ids) in chunks.iter().zip(&mut ids).rev() {
                let (table, expected_growth) = (&table, rng.below(4) as f64);
                scope.spawn(move || *ids = table.assign_ids(keys, expected_growth));
            }
        });
        let (mut first_places, mut expected) = (FirstPlaces::default(), HashMap::new());
        // A chunk that is cut short has ids, but never comes to the tally.
        for (chunk, (keys, ids)) in chunks.iter().zip(ids).enumerate().filter(|(chunk, _)| chunk % 7 != 3) {
            let repeat = |(index, key): (usize, &Option<Fingerprint>)| {
                let place = Place::new(chunk, index as u64);
                let first = *expected.entry((*key)?).or_insert(place);
                (first != place).then_some(Repeat { index, first })
            };
            let repeats: Vec<_> = keys.iter().enumerate().filter_map(repeat).collect();
            assert_eq!(first_places.record(chunk, &ids), repeats);
        }
        assert!(expected.len() > 8 * PAGE);
    }
}
