//! A concurrent hash table that gives each distinct fingerprint an id.
//!
//! A general hash map would take up to 85 bytes for each key while it doubles. Here a key and its first
//! place take 12. The buckets add 13 for each key that is expected, or up to 20 if more come than that.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, u32x8};
use sudokud_core::grid::bits;

use super::fingerprint::Fingerprint;
use super::paged::PagedArray;
use crate::sync::lock;

/// The table is split into this many, each with its own lock, so that workers rarely wait.
pub const TABLES: usize = 64;
/// Keys in one bucket.
const SLOTS: usize = 8;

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
            std::array::from_fn(|_| Vec::with_capacity(keys.len() / 48));
        for (index, key) in (0..).zip(keys) {
            if let Some(Fingerprint { tag, rest }) = *key {
                groups[rest as usize % TABLES].push(PendingKey { tag: tag.get(), index, rest });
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
                        match held.find_or_add(simd, key) {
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

/// A fingerprint, and its index among those that are being looked up.
#[derive(Clone, Copy)]
struct PendingKey {
    tag: u32,
    index: u32,
    rest: u64,
}

/// A bucket is one cache line, and is filled from the front.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket {
    tags: [u32; SLOTS],
    numbers: [u32; SLOTS],
}

#[derive(Default)]
#[repr(align(64))]
struct SubTable {
    /// Tags map to buckets in rising order. A full bucket spills into the next.
    buckets: Vec<Bucket>,
    /// The rest of each fingerprint, by its number.
    rests: PagedArray<u64>,
    len: u32,
}

impl SubTable {
    /// Makes room for a group of keys, and loads their buckets into the cache. These loads do not depend
    /// on each other, so the CPU overlaps them. It could not do so during the inserts.
    #[inline(always)]
    fn prepare<S: Simd>(&mut self, simd: S, group: &[PendingKey], expected_growth: f64) {
        let keys = self.len as usize + group.len();
        if keys * 5 > self.buckets.len() * SLOTS * 4 {
            // Growing moves every key, so grow straight to the expected size. An early estimate may be
            // far too high, which is why one step is limited to 16 times.
            let least = (self.buckets.len() * 2).max(keys.div_ceil(6));
            let len = ((keys as f64 * expected_growth / 5.0) as usize).clamp(least, least * 16);
            for Bucket { tags, numbers } in std::mem::replace(&mut self.buckets, vec![Bucket::default(); len])
            {
                for slot in (0..SLOTS).take_while(|&slot| tags[slot] != 0) {
                    insert(simd, &mut self.buckets, tags[slot], numbers[slot], |_| false);
                }
            }
        }
        let touch = |sum, key: &PendingKey| sum ^ self.buckets[first_bucket(&self.buckets, key.tag)].tags[0];
        std::hint::black_box(group.iter().fold(0, touch));
    }

    /// `None` if the key is new, and has got the next number.
    #[inline(always)]
    fn find_or_add<S: Simd>(&mut self, simd: S, PendingKey { tag, rest, .. }: PendingKey) -> Option<u32> {
        let number = insert(simd, &mut self.buckets, tag, self.len, |number| *self.rests.at(number) == rest);
        if number < self.len {
            return Some(number);
        }
        *self.rests.at(number) = rest;
        self.len += 1;
        None
    }
}

#[inline(always)]
fn first_bucket(buckets: &[Bucket], tag: u32) -> usize {
    ((u64::from(tag) * buckets.len() as u64) >> 32) as usize
}

/// Returns the number that is stored under `tag` and for which `is_same` holds. If there is none, stores
/// `new` and returns that.
#[inline(always)]
fn insert<S: Simd>(
    simd: S,
    buckets: &mut [Bucket],
    tag: u32,
    new: u32,
    mut is_same: impl FnMut(u32) -> bool,
) -> u32 {
    let mut at = first_bucket(buckets, tag);
    loop {
        let Bucket { tags, numbers } = &mut buckets[at];
        let held = u32x8::from_slice(simd, tags);
        for slot in bits(held.simd_eq(tag).to_bitmask() as u32) {
            if is_same(numbers[slot]) {
                return numbers[slot];
            }
        }
        let free = held.simd_eq(0).to_bitmask().trailing_zeros() as usize;
        if free < SLOTS {
            (tags[free], numbers[free]) = (tag, new);
            return new;
        }
        at = if at + 1 == buckets.len() { 0 } else { at + 1 };
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::num::NonZeroU32;

    use sudokud_core::sample::Rng;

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
