//! Joins neighbouring grids: a puzzle, its box map and its stated solution.

use crate::batch::{Batch, ReadPurpose};
use crate::record::{Claim, Parsed, RawGrid, Record};

#[derive(Default)]
pub struct Pairing {
    /// The last puzzle, whose map or solution may yet follow.
    held: Option<Record>,
    /// A map that came first. It applies to every puzzle until the next map.
    leading: Option<RawGrid>,
    leading_is_used: bool,
}

impl Pairing {
    /// `titled_solution` says that the grid's title calls it a solution.
    pub fn push(&mut self, mut record: Record, titled_solution: bool, batch: &mut Batch) {
        let is_lone =
            record.map.is_none() && record.solution.is_none() && batch.purpose() == ReadPurpose::Puzzles;
        let grid = &record.givens;
        match &mut self.held {
            Some(held) if is_lone && grid.is_map_like() && held.map.is_none() => {
                held.map = Some(record.givens)
            }
            _ if is_lone && grid.is_map_like() => {
                self.finish(batch);
                (self.leading, self.leading_is_used) = (Some(record.givens), false);
            }
            Some(held)
                if is_lone
                    && held.solution.is_none()
                    && (titled_solution
                        || grid.is_full() && !held.givens.is_full() && grid.extends(&held.givens)) =>
            {
                held.solution = Some(Claim::Grid(record.givens));
            }
            _ => {
                self.release(batch);
                if record.map.is_none() {
                    (record.map, self.leading_is_used) = (self.leading.clone(), true);
                }
                self.held = Some(record);
            }
        }
    }

    /// A broken grid may have been the map of the puzzle before or after it,
    /// and that puzzle must then not be solved with plain boxes.
    pub fn push_malformed(&mut self, found: Parsed, may_be_map: bool, batch: &mut Batch) -> Option<Parsed> {
        let owner = self.held.take_if(|held| may_be_map && held.map.is_none());
        self.release(batch);
        self.leading_is_used = true;
        match owner {
            Some(owner) => batch.push(found.named(&owner.id)),
            None if may_be_map => return Some(found),
            None => batch.push(found),
        }
        None
    }

    fn release(&mut self, batch: &mut Batch) {
        if let Some(held) = self.held.take() {
            batch.push(held.into());
        }
    }

    /// A map with no puzzle is passed on as a puzzle, which then fails by itself.
    pub fn finish(&mut self, batch: &mut Batch) {
        self.release(batch);
        if let Some(map) = self.leading.take().filter(|_| !self.leading_is_used) {
            batch.push(Record::new(map).into());
        }
    }
}
