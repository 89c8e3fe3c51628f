//! Remembers where each puzzle was first seen. It must be shown the chunks in input order.

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::sync::Arc;

use super::table::{ChunkIds, KnownRow, NewIds, PuzzleId, TABLES};

/// Where a puzzle is: the number of a file and a line, or of a chunk and a row. They are packed into eight bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place(NonZeroU64);

const LINE_BITS: u32 = 38;

impl Place {
    #[inline]
    pub fn new(file: usize, line: u64) -> Self {
        // Adding 1 keeps the value from being 0, so that an `Option<Place>` is no larger.
        Self(NonZeroU64::MIN.saturating_add((file as u64) << LINE_BITS | line.min((1 << LINE_BITS) - 1)))
    }

    pub fn file(self) -> usize {
        ((self.0.get() - 1) >> LINE_BITS) as usize
    }

    pub fn line(self) -> u64 {
        (self.0.get() - 1) & ((1 << LINE_BITS) - 1)
    }
}

/// A row that repeats the one at `first`.
#[derive(Debug, PartialEq, Eq)]
pub struct Repeat {
    pub index: usize,
    pub first: Place,
}

/// Some consecutive ids, and the chunk that brought them into the table.
struct IdOwner {
    ids: NewIds,
    chunk: usize,
    rows: Arc<[u32]>,
}

impl IdOwner {
    fn place_of(&self, id: PuzzleId) -> Option<Place> {
        let row = self.rows[self.ids.rows.clone()].get((id.number - self.ids.first.number) as usize)?;
        Some(Place::new(self.chunk, (*row).into()))
    }
}

pub struct FirstPlaces {
    /// For each sub-table, in the order of the ids.
    owners: [Vec<IdOwner>; TABLES],
    /// The ids that a later chunk brought into the table, because its worker was quicker.
    overtaken: BTreeMap<PuzzleId, Place>,
}

impl Default for FirstPlaces {
    fn default() -> Self {
        Self { owners: std::array::from_fn(|_| Vec::new()), overtaken: BTreeMap::new() }
    }
}

impl FirstPlaces {
    /// Records the rows of the chunk with this number. Returns, in order, those that repeat an earlier one.
    pub fn record(&mut self, chunk: usize, ids: &ChunkIds) -> Vec<Repeat> {
        let mut repeats = Vec::new();
        for new in &ids.new_ids {
            let owner = IdOwner { ids: new.clone(), chunk, rows: ids.new_rows.clone() };
            let end = PuzzleId { number: new.first.number + new.rows.len() as u32, ..new.first };
            for (&id, &first) in self.overtaken.range(new.first..end) {
                repeats.extend(owner.place_of(id).map(|own| Repeat { index: own.line() as usize, first }));
            }
            let owners = &mut self.owners[usize::from(new.first.table)];
            let later = owners.iter().rev().take_while(|other| other.ids.first > new.first).count();
            owners.insert(owners.len() - later, owner);
        }
        for &KnownRow { row, id } in &ids.known {
            match self.find(id) {
                Some(first) => repeats.push(Repeat { index: row as usize, first }),
                None => _ = self.overtaken.insert(id, Place::new(chunk, row.into())),
            }
        }
        repeats.sort_by_key(|repeat| repeat.index);
        repeats
    }

    fn find(&self, id: PuzzleId) -> Option<Place> {
        let owners = &self.owners[usize::from(id.table)];
        let owner = || owners[..owners.partition_point(|owner| owner.ids.first <= id)].last();
        self.overtaken.get(&id).copied().or_else(|| owner()?.place_of(id))
    }
}
