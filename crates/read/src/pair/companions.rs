//! The solutions or the maps of one section, which wait there to be paired with its puzzles.
//!
//! They pair by id or number where both sides have one, and else by order.

use std::collections::{HashMap, VecDeque};

use super::item::{Item, Nesting};
use crate::words::PairingKey;

#[derive(Debug)]
struct Companion {
    /// `None` once it is taken, and for an empty place in a list.
    item: Option<Box<Item>>,
    /// How many of the section's puzzles came before it.
    after: u64,
}

#[derive(Debug, Default)]
struct CompanionIndex {
    by_key: HashMap<PairingKey, VecDeque<usize>>,
    by_order: HashMap<u64, usize>,
}

#[derive(Debug, Default)]
pub struct Companions {
    list: Vec<Companion>,
    index: Option<Box<CompanionIndex>>,
}

impl Companions {
    pub fn push(&mut self, item: Option<Box<Item>>, after: u64) {
        self.list.push(Companion { item, after });
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn has_grid(&self) -> bool {
        self.list.iter().any(|companion| companion.item.is_some())
    }

    /// Whether they stand in front of their puzzles.
    pub fn lead(&self) -> bool {
        self.list.first().is_some_and(|first| first.after == 0)
    }

    /// Whether there is just one, and it follows all of `total` puzzles.
    pub fn is_one_after(&self, total: u64) -> bool {
        matches!(self.list[..], [Companion { after, .. }] if after == total)
    }

    /// Those that were not taken, with the empty places between them.
    pub fn drain(&mut self) -> impl Iterator<Item = Option<Box<Item>>> + use<> {
        std::mem::take(&mut self.list).into_iter().map(|companion| companion.item)
    }

    /// The best one for a section with just one puzzle.
    pub fn take_best(&mut self) -> Option<Box<Item>> {
        let rank = |item: &Item| (item.label.is_chosen, item.label.is_exact, item.is_nearly_full());
        let best = self.list.iter_mut().rev().max_by_key(|companion| companion.item.as_deref().map(rank));
        best?.item.take()
    }

    /// The one for the section's puzzle with this id, which has `number` puzzles before it.
    pub fn take(&mut self, number: u64, id: &str) -> Option<Box<Item>> {
        if self.list.is_empty() {
            return None;
        }
        let leads = self.lead();
        let index = self.index.get_or_insert_with(|| Box::new(index_of(&self.list, leads)));
        let key = PairingKey::of(id).filter(|_| !index.by_key.is_empty());
        let mut by_key = |key: Option<PairingKey>| {
            let waiting = index.by_key.get_mut(&key?)?;
            std::iter::from_fn(|| waiting.pop_front()).find_map(|at| self.list[at].item.take())
        };
        if let Some(item) = by_key(key).or_else(|| by_key(key?.shortened())) {
            return Some(item);
        }
        let is_for_another =
            |item: &Item| key.zip(PairingKey::of(&item.id)).is_some_and(|(a, b)| a.contradicts(b));
        self.list[*index.by_order.get(&number)?].item.take_if(|item| !is_for_another(item))
    }
}

fn index_of(list: &[Companion], leads: bool) -> CompanionIndex {
    let mut index = CompanionIndex::default();
    let (mut at, mut first_puzzle) = (0, 0);
    for run in list.chunk_by(|one, next| one.after == next.after) {
        // One alone goes with the puzzle before it. Several go with the puzzles since the last of them.
        let first = match run {
            [Companion { after, .. }, ..] if leads => *after,
            [Companion { item: Some(item), after }] if item.nesting != Nesting::Listed => after - 1,
            _ => first_puzzle,
        };
        for (number, companion) in (first..).zip(run) {
            if let Some(key) = companion.item.as_ref().and_then(|item| PairingKey::of(&item.id)) {
                index.by_key.entry(key).or_default().push_back(at);
            }
            index.by_order.insert(number, at);
            at += 1;
        }
        first_puzzle = run[0].after;
    }
    index
}
