//! Finds repeats among hundreds of millions of puzzles, by 96-bit fingerprint.

use std::hash::{BuildHasher, RandomState};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::canonical;
use crate::grid::Puzzle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duplicates {
    None,
    /// The same size, givens and regions.
    Exact,
    /// The same but for relabelling and the symmetries of the grid.
    Equivalent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    tag: u32,
    rest: u64,
}

/// Makes the keys of one run. Its seed is random, so that no file can be built to collide.
#[derive(Clone, Copy, Debug)]
pub struct Keyer {
    seed: u64,
    mode: Duplicates,
}

impl Keyer {
    pub fn new(mode: Duplicates) -> Self {
        Self { seed: RandomState::new().hash_one(0), mode }
    }

    #[inline]
    pub fn key(&self, puzzle: Puzzle) -> Option<Key> {
        match self.mode {
            Duplicates::None => None,
            Duplicates::Equivalent if puzzle.layout.is_classic() => {
                Some(self.hash(canonical::classic(puzzle.givens).as_flattened(), 0))
            }
            Duplicates::Equivalent => Some(self.hash(&canonical::general(puzzle), puzzle.size() as u64)),
            Duplicates::Exact if puzzle.layout.is_standard() => Some(self.hash(puzzle.givens, 0)),
            Duplicates::Exact => Some(self.hash(puzzle.givens, xxh3_64(puzzle.layout.regions()))),
        }
    }

    #[inline]
    pub fn hash(&self, bytes: &[u8], salt: u64) -> Key {
        let hash = xxh3_128_with_seed(bytes, self.seed ^ salt);
        Key { tag: (hash >> 96) as u32, rest: hash as u64 }
    }
}

/// Where a puzzle stands: a file's number in the run, and a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place(u64);

const LINE_BITS: u32 = 38;

impl Place {
    #[inline]
    pub fn new(file: usize, line: u64) -> Self {
        Self((file as u64) << LINE_BITS | line.min((1 << LINE_BITS) - 1))
    }

    pub fn file(self) -> usize {
        (self.0 >> LINE_BITS) as usize
    }

    pub fn line(self) -> u64 {
        self.0 & ((1 << LINE_BITS) - 1)
    }
}

struct First {
    rest: u64,
    place: Place,
}

/// The keys met so far.
///
/// A general hash map would take up to 85 bytes a key while it doubles. Here a
/// key takes 16 in `firsts`, and about 14 in `slots` if the forecast holds; if there
/// is none, up to 20, and 30 for the moment of a doubling.
#[derive(Default)]
pub struct Seen {
    /// Open addressing. A slot has a tag in its top half and, in the other, an
    /// index into `firsts`. Tags map to slots in rising order.
    slots: Vec<u64>,
    /// In pages, so that growing never copies.
    firsts: Vec<Vec<First>>,
    len: usize,
    forecast: usize,
}

/// Not 0: pages of zeros would fault twice, once when read and once when written.
const FREE: u64 = u64::MAX;
const PAGE: usize = 1 << 16;

impl Seen {
    /// Makes room for these keys and pulls their slots into the cache. Loads
    /// that do not depend on each other overlap, which a plain insert's cannot.
    pub fn expect(&mut self, keys: &[Option<Key>]) {
        while (self.len + keys.len()) * 10 > self.slots.len() * 8 {
            self.grow();
        }
        let touched = keys.iter().flatten().fold(0, |sum, key| sum ^ self.slots[self.home(key.tag)]);
        std::hint::black_box(touched);
    }

    #[inline]
    fn home(&self, tag: u32) -> usize {
        ((u64::from(tag) * self.slots.len() as u64) >> 32) as usize
    }

    fn grow(&mut self) {
        // Each step rehashes, so go straight for the forecast, as far as it can be trusted yet.
        let doubled = (self.slots.len() * 2).max(32);
        let len = (self.forecast * 7 / 4).clamp(doubled, doubled * 16);
        for slot in
            std::mem::replace(&mut self.slots, vec![FREE; len]).into_iter().filter(|&slot| slot != FREE)
        {
            let mut at = self.home((slot >> 32) as u32);
            while self.slots[at] != FREE {
                at = self.after(at);
            }
            self.slots[at] = slot;
        }
    }

    #[inline]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.slots.len() { 0 } else { at + 1 }
    }

    /// Says how many times more keys there will be in the end than now.
    pub fn forecast(&mut self, factor: f64) {
        self.forecast = (self.len as f64 * factor).min(u32::MAX.into()) as usize;
    }

    /// Where the key was first met, if it was. It must have been passed to [`Seen::expect`].
    #[inline]
    pub fn insert(&mut self, key: Key, place: Place) -> Option<Place> {
        let mut at = self.home(key.tag);
        while self.slots[at] != FREE {
            if (self.slots[at] >> 32) as u32 == key.tag {
                let index = self.slots[at] as u32 as usize;
                let first = &self.firsts[index / PAGE][index % PAGE];
                if first.rest == key.rest {
                    return Some(first.place);
                }
            }
            at = self.after(at);
        }
        if self.len.is_multiple_of(PAGE) {
            self.firsts.push(Vec::with_capacity(if self.len == 0 { 0 } else { PAGE }));
        }
        self.firsts[self.len / PAGE].push(First { rest: key.rest, place });
        self.slots[at] = u64::from(key.tag) << 32 | self.len as u64;
        self.len += 1;
        None
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::sample::Rng;

    #[test]
    fn agrees_with_a_hash_map_even_when_tags_collide() {
        let mut rng = Rng::new(1);
        let (mut seen, mut expected) = (Seen::default(), HashMap::new());
        for line in 0..150_000 {
            let key =
                Key { tag: (rng.below(40_000) as u32).wrapping_mul(0x9e37_79b9), rest: rng.below(4) as u64 };
            let place = Place::new(3, line);
            seen.expect(&[Some(key)]);
            assert_eq!(seen.insert(key, place), expected.get(&key).copied());
            expected.entry(key).or_insert(place);
        }
        assert!(expected.len() > PAGE);
    }
}
