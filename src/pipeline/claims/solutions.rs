//! Finds the puzzles that state no solution, where the others do.

use super::findings::ClaimFindings;
use crate::outcome::{ClaimFault, MAX_PROBLEMS};
use crate::pipeline::duplicates::Place;
use crate::pipeline::matching::Places;
use crate::spell::{counted, grouped};

#[derive(Default)]
pub struct StatedSolutions {
    stated: u64,
    lacking: u64,
    /// The first of those that lack one.
    places: Vec<Place>,
}

impl StatedSolutions {
    pub fn add(&mut self, rows: &[Option<bool>], place_of: impl Fn(usize) -> Place) {
        let count = |states: bool| rows.iter().filter(|&&it| it == Some(states)).count();
        let lacking = count(false);
        self.stated += count(true) as u64;
        self.lacking += lacking as u64;
        let room = lacking.min(MAX_PROBLEMS - self.places.len());
        self.places.extend((0..rows.len()).filter(|&at| rows[at] == Some(false)).take(room).map(place_of));
    }

    pub fn find_missing(self, places: &Places, found: &mut ClaimFindings) {
        let (fault, all) = (ClaimFault::MissingSolution, counted(self.stated + self.lacking, "puzzle"));
        let have = if self.stated == 1 { "has" } else { "have" };
        let message = |start: &str| {
            format!("{start} {} of the {all} here {have} one. Add what is missing.", grouped(self.stated))
        };
        if self.stated >= self.lacking {
            for &place in &self.places {
                found.add(fault, || (places.whole(place), message("It has no solution beside it, but")));
            }
            found.counts.add(fault, self.lacking - self.places.len() as u64);
        } else if self.stated > 0 {
            // A few answers may be meant as samples, so the others get one warning between them.
            found.add(fault, || {
                (places.whole(self.places[0]), message("It is the first with no solution beside it. Only"))
            });
        }
    }
}
