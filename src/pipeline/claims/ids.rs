//! Finds the ids that are used twice.
//!
//! A table of all ids would cost more than reading them. So a bit for each hash first rules out nearly all.

use std::collections::HashMap;
use std::ops::Range;

use sudokud_read::{Label, Role, is_usual_grade};
use xxhash_rust::xxh3::xxh3_64;

use super::findings::ClaimFindings;
use crate::outcome::{ClaimFault, MAX_PROBLEMS};
use crate::pipeline::duplicates::Place;
use crate::pipeline::matching::Places;

const BITS_PER_ID: usize = 16;

/// Some rows of one chunk.
pub struct RowSpan {
    pub chunk: usize,
    pub rows: Range<usize>,
    /// Those that repeat a puzzle, in order. They have their warning.
    pub copies: Vec<usize>,
}

#[derive(Default)]
pub struct Ids(Vec<RowSpan>);

struct RepeatedId {
    place: Place,
    first: Place,
}

/// The text before a grid is read as its id, but `Easy`, `Made by hand` and `puzzle:` are not meant as one.
fn is_title(id: &str) -> bool {
    !id.contains(char::is_numeric)
        && (id.contains(' ')
            || !id.contains(char::is_alphabetic)
            || is_usual_grade(id)
            || Label::new(id).role != Role::Other)
}

impl Ids {
    pub fn add(&mut self, span: RowSpan) {
        self.0.push(span);
    }

    #[inline(always)]
    fn each<'a>(&self, places: &'a Places, pause: &dyn Fn(), mut take: impl FnMut(Place, &'a [u8])) {
        for RowSpan { chunk, rows, copies } in &self.0 {
            let (names, mut copies) = (places.names(*chunk), copies.iter().peekable());
            for row in rows.clone().filter(|row| copies.next_if_eq(&row).is_none()) {
                let id = names.id(row);
                if !id.is_empty() {
                    take(Place::new(*chunk, row as u64), id);
                }
            }
            pause();
        }
    }

    pub fn find_repeats(self, places: &Places, pause: &dyn Fn(), found: &mut ClaimFindings) {
        let rows: usize = self.0.iter().map(|span| span.rows.len()).sum();
        let bits = (rows * BITS_PER_ID).next_power_of_two().clamp(64, 1 << 31);
        let mut hashes = Vec::with_capacity(rows);
        self.each(places, pause, |_, id| hashes.push((xxh3_64(id) as usize & (bits - 1)) as u32));
        let (mut once, mut twice) = (vec![0u64; bits / 64], vec![0u64; bits / 64]);
        for &hash in &hashes {
            let (word, bit) = (hash as usize / 64, 1 << (hash % 64));
            twice[word] |= once[word] & bit;
            once[word] |= bit;
        }

        let (mut firsts, mut repeats, mut count) = (HashMap::new(), Vec::new(), 0);
        let mut may_repeat = hashes.iter().map(|&hash| twice[hash as usize / 64] >> (hash % 64) & 1 == 1);
        self.each(places, pause, |place, id| {
            if may_repeat.next() == Some(true) {
                let first = *firsts.entry(id).or_insert(place);
                if first != place && !is_title(&String::from_utf8_lossy(id)) {
                    repeats.extend((count < MAX_PROBLEMS).then_some(RepeatedId { place, first }));
                    count += 1;
                }
            }
        });
        // Names that mostly repeat are not meant as ids. They may be authors, or numbers within each chapter.
        if count > 1 && count * 2 >= hashes.len() {
            return;
        }
        for RepeatedId { place, first } in &repeats {
            found.add(ClaimFault::RepeatedId, || {
                let message = format!(
                    "Its id is also that of the puzzle at {}. Give each its own.",
                    places.whole(*first)
                );
                (places.whole(*place), message)
            });
        }
        found.counts.add(ClaimFault::RepeatedId, (count - repeats.len()) as u64);
    }
}
