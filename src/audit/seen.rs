//! Finds repeats among hundreds of millions of keys.
//!
//! A general hash map would take up to 85 bytes a key while it doubles. Here a
//! key takes 16 in `firsts`, and about 13 in `buckets` if the forecast holds; if
//! there is none, up to 20, and 30 for the moment of a doubling.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u32x8};

use super::{Key, Place};

const SLOTS: usize = 8;
/// How many keys have their buckets fetched at once.
const LOOKAHEAD: usize = 64;
const PAGE: usize = 1 << 16;

/// One cache line, filled from the front.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket {
    tags: [u32; SLOTS],
    /// Each key's index in `firsts`.
    numbers: [u32; SLOTS],
}

struct First {
    rest: u64,
    place: Place,
}

#[derive(Default)]
pub struct Seen {
    /// Tags map to buckets in rising order. A full bucket spills into the next.
    buckets: Vec<Bucket>,
    /// In pages, so that growing never copies more than the first.
    firsts: Vec<Vec<First>>,
    len: usize,
    forecast: usize,
}

impl Seen {
    /// Says how many times more keys there will be in the end than now.
    pub fn forecast(&mut self, factor: f64) {
        self.forecast = (self.len as f64 * factor).min(u32::MAX.into()) as usize;
    }

    /// Adds the keys in order. For each that was met before, `repeat` gets its index and that place.
    pub fn add(
        &mut self,
        keys: &[Option<Key>],
        place_of: impl Fn(usize) -> Place,
        mut repeat: impl FnMut(usize, Place),
    ) {
        dispatch!(Level::new(), simd => {
            self.make_room(simd, self.len + keys.iter().flatten().count());
            for (group, keys) in keys.chunks(LOOKAHEAD).enumerate() {
                self.fetch(keys);
                for (index, key) in (group * LOOKAHEAD..).zip(keys) {
                    if let Some(key) = key
                        && let Some(first) = self.add_one(simd, *key, place_of(index))
                    {
                        repeat(index, first);
                    }
                }
            }
        });
    }

    /// Loads that do not depend on each other overlap, which those of the inserts cannot.
    fn fetch(&self, keys: &[Option<Key>]) {
        let touch = |sum, key: &Key| sum ^ self.buckets[home(&self.buckets, key.tag.get())].tags[0];
        std::hint::black_box(keys.iter().flatten().fold(0, touch));
    }

    #[inline(always)]
    fn add_one<S: Simd>(&mut self, simd: S, key: Key, place: Place) -> Option<Place> {
        let first = |number: usize| &self.firsts[number / PAGE][number % PAGE];
        let is_same = |number| first(number).rest == key.rest;
        if let Some(earlier) = insert(simd, &mut self.buckets, key.tag.get(), self.len as u32, is_same) {
            return Some(first(earlier).place);
        }
        if self.len.is_multiple_of(PAGE) {
            self.firsts.push(Vec::with_capacity(if self.len == 0 { 0 } else { PAGE }));
        }
        self.firsts[self.len / PAGE].push(First { rest: key.rest, place });
        self.len += 1;
        None
    }

    /// Keeps the buckets under four fifths full.
    #[inline(always)]
    fn make_room<S: Simd>(&mut self, simd: S, keys: usize) {
        if keys * 5 <= self.buckets.len() * SLOTS * 4 {
            return;
        }
        // Each step rehashes, so go straight for the forecast, as far as it can be trusted yet.
        let least = (self.buckets.len() * 2).max(keys.div_ceil(6));
        let mut larger = vec![Bucket::default(); (self.forecast / 5).clamp(least, least * 16)];
        for Bucket { tags, numbers } in &self.buckets {
            for slot in (0..SLOTS).take_while(|&slot| tags[slot] != 0) {
                insert(simd, &mut larger, tags[slot], numbers[slot], |_| false);
            }
        }
        self.buckets = larger;
    }
}

#[inline(always)]
fn home(buckets: &[Bucket], tag: u32) -> usize {
    ((u64::from(tag) * buckets.len() as u64) >> 32) as usize
}

/// Stores `number` under `tag`, unless one there `is_same`: then it returns that one.
#[inline(always)]
fn insert<S: Simd>(
    simd: S,
    buckets: &mut [Bucket],
    tag: u32,
    number: u32,
    is_same: impl Fn(usize) -> bool,
) -> Option<usize> {
    let mut at = home(buckets, tag);
    loop {
        let Bucket { tags, numbers } = &mut buckets[at];
        let held = u32x8::from_slice(simd, tags);
        for slot in crate::grid::bits(held.simd_eq(tag).to_bitmask() as u32) {
            if is_same(numbers[slot] as usize) {
                return Some(numbers[slot] as usize);
            }
        }
        let free = held.simd_eq(0).to_bitmask().trailing_zeros() as usize;
        if free < SLOTS {
            (tags[free], numbers[free]) = (tag, number);
            return None;
        }
        at = if at + 1 == buckets.len() { 0 } else { at + 1 };
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::num::NonZeroU32;

    use super::*;
    use crate::sample::Rng;

    #[test]
    fn agrees_with_a_hash_map_even_when_tags_collide() {
        let mut rng = Rng::new(1);
        let (mut seen, mut firsts) = (Seen::default(), HashMap::new());
        for file in 0..90 {
            let key = |rng: &mut Rng| {
                let tag = NonZeroU32::new((rng.below(90_000) as u32).wrapping_mul(0x9e37_79b9))?;
                (rng.below(20) > 0).then(|| Key { tag, rest: rng.below(4) as u64 })
            };
            let keys: Vec<_> = (0..rng.below(1 + 3 * file * file)).map(|_| key(&mut rng)).collect();
            let place_of = |index| Place::new(file, index as u64);
            let mut found = Vec::new();
            seen.add(&keys, place_of, |index, first| found.push((index, first)));
            seen.forecast(rng.below(4) as f64);
            let expected = keys.iter().enumerate().filter_map(|(index, key)| {
                let first = *firsts.entry((*key)?).or_insert(place_of(index));
                (first != place_of(index)).then_some((index, first))
            });
            assert_eq!(found, expected.collect::<Vec<_>>());
        }
        assert!(firsts.len() > PAGE);
    }
}
