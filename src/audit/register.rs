//! Finds repeats among hundreds of millions of keys, in two steps.
//!
//! Workers enter keys in the [`Register`] side by side and in any order, and get
//! the same [`Ticket`] for the same key. Only [`Firsts`] has to see the tickets in
//! input order, and that takes no search.
//!
//! A general hash map would take up to 85 bytes a key while it doubles. Here a key
//! takes 16, and the buckets 13 for each key of the forecast, or up to 20 a key if
//! the forecast falls short.

use std::sync::Mutex;

use fearless_simd::{Level, Simd, dispatch, prelude::*, u32x8};

use super::{Key, Place};
use crate::sync::lock;

/// The register has this many tables, each with a lock of its own.
const TABLES: usize = 64;
const SLOTS: usize = 8;
const PAGE: usize = 1024;

/// Stands for one key of a [`Register`].
#[derive(Clone, Copy, Debug)]
pub struct Ticket {
    table: u8,
    number: u32,
}

pub struct Register([Mutex<Table>; TABLES]);

impl Default for Register {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Mutex::default()))
    }
}

impl Register {
    /// Replaces `tickets` with one for each key. The input as a whole is
    /// likely to have `forecast` times the keys that are in so far.
    pub fn enter(&self, keys: &[Option<Key>], forecast: f64, tickets: &mut Vec<Option<Ticket>>) {
        tickets.clear();
        tickets.resize(keys.len(), None);
        let mut lots: [Vec<Entrant>; TABLES] = std::array::from_fn(|_| Vec::with_capacity(keys.len() / 48));
        for (index, key) in (0..).zip(keys) {
            if let Some(Key { tag, rest }) = *key {
                lots[rest as usize % TABLES].push(Entrant { tag: tag.get(), index, rest });
            }
        }
        // A table that is busy may be growing, so it is left for last.
        for may_wait in [false, true] {
            for (table, lot) in lots.iter_mut().enumerate().filter(|(_, lot)| !lot.is_empty()) {
                let held = if may_wait { Some(lock(&self.0[table])) } else { self.0[table].try_lock().ok() };
                let Some(mut held) = held else { continue };
                dispatch!(Level::new(), simd => {
                    held.prepare(simd, lot, forecast);
                    for entrant in lot.drain(..) {
                        let number = held.enter(simd, entrant);
                        tickets[entrant.index as usize] = Some(Ticket { table: table as u8, number });
                    }
                });
            }
        }
    }
}

/// Where each ticket was first met.
pub struct Firsts([Pages<Option<Place>>; TABLES]);

impl Default for Firsts {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Pages::default()))
    }
}

impl Firsts {
    /// The earlier place, if there is one.
    #[inline]
    pub fn meet(&mut self, ticket: Ticket, place: Place) -> Option<Place> {
        let first = self.0[usize::from(ticket.table) % TABLES].at(ticket.number);
        let earlier = *first;
        *first = earlier.or(Some(place));
        earlier
    }
}

/// An array that grows on demand, and never copies.
#[derive(Default)]
struct Pages<T>(Vec<Box<[T; PAGE]>>);

impl<T: Copy + Default> Pages<T> {
    #[inline(always)]
    fn at(&mut self, index: u32) -> &mut T {
        let page = index as usize / PAGE;
        if page >= self.0.len() {
            self.0.resize_with(page + 1, || Box::new([T::default(); PAGE]));
        }
        &mut self.0[page][index as usize % PAGE]
    }
}

/// A key, and its place among those being entered.
#[derive(Clone, Copy)]
struct Entrant {
    tag: u32,
    index: u32,
    rest: u64,
}

/// One cache line, filled from the front.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket {
    tags: [u32; SLOTS],
    numbers: [u32; SLOTS],
}

#[derive(Default)]
#[repr(align(64))]
struct Table {
    /// Tags map to buckets in rising order. A full bucket spills into the next.
    buckets: Vec<Bucket>,
    /// By number.
    rests: Pages<u64>,
    len: u32,
}

impl Table {
    /// Makes room for the lot, and pulls its buckets into the cache. Loads that
    /// do not depend on each other overlap, which those of the inserts cannot.
    #[inline(always)]
    fn prepare<S: Simd>(&mut self, simd: S, lot: &[Entrant], forecast: f64) {
        let keys = self.len as usize + lot.len();
        if keys * 5 > self.buckets.len() * SLOTS * 4 {
            // Each step rehashes, so go straight for the forecast, as far as it can be trusted yet.
            let least = (self.buckets.len() * 2).max(keys.div_ceil(6));
            let len = ((keys as f64 * forecast / 5.0) as usize).clamp(least, least * 16);
            for Bucket { tags, numbers } in std::mem::replace(&mut self.buckets, vec![Bucket::default(); len])
            {
                for slot in (0..SLOTS).take_while(|&slot| tags[slot] != 0) {
                    insert(simd, &mut self.buckets, tags[slot], numbers[slot], |_| false);
                }
            }
        }
        let touch = |sum, entrant: &Entrant| sum ^ self.buckets[home(&self.buckets, entrant.tag)].tags[0];
        std::hint::black_box(lot.iter().fold(0, touch));
    }

    #[inline(always)]
    fn enter<S: Simd>(&mut self, simd: S, Entrant { tag, rest, .. }: Entrant) -> u32 {
        let number = insert(simd, &mut self.buckets, tag, self.len, |number| *self.rests.at(number) == rest);
        if number == self.len {
            *self.rests.at(number) = rest;
            self.len += 1;
        }
        number
    }
}

#[inline(always)]
fn home(buckets: &[Bucket], tag: u32) -> usize {
    ((u64::from(tag) * buckets.len() as u64) >> 32) as usize
}

/// The number under `tag` that `is_same`, or else `new`, which is then stored.
#[inline(always)]
fn insert<S: Simd>(
    simd: S,
    buckets: &mut [Bucket],
    tag: u32,
    new: u32,
    mut is_same: impl FnMut(u32) -> bool,
) -> u32 {
    let mut at = home(buckets, tag);
    loop {
        let Bucket { tags, numbers } = &mut buckets[at];
        let held = u32x8::from_slice(simd, tags);
        for slot in crate::grid::bits(held.simd_eq(tag).to_bitmask() as u32) {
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

    use super::*;
    use crate::sample::Rng;

    #[test]
    fn agrees_with_a_hash_map_in_any_order_of_entry_and_when_tags_collide() {
        let mut rng = Rng::new(1);
        let key = |rng: &mut Rng| {
            let tag = NonZeroU32::new((rng.below(8000) as u32).wrapping_mul(0x9e37_79b9))?;
            (rng.below(20) > 0).then(|| Key { tag, rest: 16 * rng.below(16) as u64 })
        };
        let pieces: Vec<Vec<_>> = (0..60)
            .map(|piece| (0..rng.below(1 + 3 * piece * piece)).map(|_| key(&mut rng)).collect())
            .collect();
        let register = Register::default();
        let mut tickets = vec![Vec::new(); pieces.len()];
        std::thread::scope(|scope| {
            for (keys, tickets) in pieces.iter().zip(&mut tickets).rev() {
                let (register, forecast) = (&register, rng.below(4) as f64);
                scope.spawn(move || register.enter(keys, forecast, tickets));
            }
        });
        let (mut firsts, mut expected) = (Firsts::default(), HashMap::new());
        for (file, (keys, tickets)) in pieces.iter().zip(tickets).enumerate() {
            for (line, (key, ticket)) in (0..).zip(keys.iter().zip(tickets)) {
                let place = Place::new(file, line);
                let first = key.map(|key| *expected.entry(key).or_insert(place));
                assert_eq!(ticket.map(|ticket| firsts.meet(ticket, place).unwrap_or(place)), first);
            }
        }
        assert!(expected.len() > 8 * PAGE);
    }
}
