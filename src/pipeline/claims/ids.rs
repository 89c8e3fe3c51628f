//! Finds the ids that are used twice.
//!
//! A table of all ids would cost more than reading them. So a bit for each hash first rules out nearly all.

use std::collections::HashMap;
use std::ops::Range;

use sudokud_read::{Label, Role, is_usual_grade};

use super::findings::ClaimFindings;
use crate::outcome::ClaimFault;
use crate::pipeline::duplicates::{NO_ID, Place};
use crate::pipeline::matching::Places;
use crate::spell::grouped;

const BITS_PER_HASH: usize = 16;

/// Some rows of one chunk.
pub struct RowSpan {
    pub chunk: usize,
    pub rows: Range<usize>,
    /// Those that repeat a puzzle, in order. They have their warning.
    pub copies: Vec<usize>,
}

#[derive(Default)]
pub struct Ids(Vec<RowSpan>);

#[derive(Clone, Copy, PartialEq, Eq)]
struct HashedId {
    hash: u32,
    chunk: u32,
    row: u32,
}

impl HashedId {
    fn follows(self, other: Self) -> bool {
        if self.chunk == other.chunk {
            self.row == other.row + 1
        } else {
            self.chunk == other.chunk + 1 && self.row == 0
        }
    }
}

struct RepeatedId {
    own: HashedId,
    first: HashedId,
}

/// A set of hashes that keeps only two bits for each, so it may claim one that it never had.
struct HashBits(Vec<u64>);

impl HashBits {
    fn for_hashes(count: usize) -> Self {
        Self(vec![0; (count * BITS_PER_HASH / 64).next_power_of_two().min(1 << 26)])
    }

    #[inline(always)]
    fn word(&self, hash: u32) -> usize {
        (hash as usize / 64) & (self.0.len() - 1)
    }

    /// Two bits of one word are wrong far less often than one, and cost no more to reach.
    #[inline(always)]
    fn bits(hash: u32) -> u64 {
        1 << (hash % 64) | 1 << (hash >> 26)
    }

    #[inline(always)]
    fn has(&self, hash: u32) -> bool {
        !self.0[self.word(hash)] & Self::bits(hash) == 0
    }

    #[inline(always)]
    fn insert(&mut self, hash: u32) {
        let word = self.word(hash);
        self.0[word] |= Self::bits(hash);
    }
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

    /// Shows `take` the hash, the chunk and the row of each id.
    #[inline(always)]
    fn each(&self, places: &Places, pause: &dyn Fn(), mut take: impl FnMut(u32, usize, usize)) {
        for RowSpan { chunk, rows, copies } in &self.0 {
            let (hashes, mut start) = (places.names(*chunk).id_hashes(), rows.start);
            for &end in copies.iter().chain([&rows.end]) {
                for (row, &hash) in (start..).zip(&hashes[start..end]).filter(|&(_, &hash)| hash != NO_ID) {
                    take(hash, *chunk, row);
                }
                start = end + 1;
            }
            pause();
        }
    }

    /// How many ids there are, and those whose hash may be another's too, sorted by hash and then by place.
    fn suspects(&self, places: &Places, pause: &dyn Fn()) -> (usize, Vec<HashedId>) {
        let mut seen = HashBits::for_hashes(self.0.iter().map(|span| span.rows.len()).sum());
        let (mut ids, mut seen_again) = (0, Vec::new());
        self.each(places, pause, |hash, _, _| {
            ids += 1;
            if seen.has(hash) {
                seen_again.push(hash);
            }
            seen.insert(hash);
        });
        // Chance explains only a few of those, so most ids are repeats, and there is no need to count them.
        if ids > 1000 && seen_again.len() * 4 > ids * 3 {
            return (ids, Vec::new());
        }
        // This set is smaller, and so quicker. It goes by the other end of each hash.
        let mut again = HashBits::for_hashes(2 * seen_again.len());
        seen_again.iter().for_each(|hash| again.insert(hash.swap_bytes()));
        let mut suspects = Vec::new();
        self.each(places, pause, |hash, chunk, row| {
            if again.has(hash.swap_bytes()) {
                suspects.push(HashedId { hash, chunk: chunk as u32, row: row as u32 });
            }
        });
        suspects.sort_by_key(|it| it.hash);
        (ids, suspects)
    }

    /// Outside a table, numbers may start again in each list or chapter.
    pub fn find_repeats(self, is_table: bool, places: &Places, pause: &dyn Fn(), found: &mut ClaimFindings) {
        let (ids, suspects) = self.suspects(places, pause);
        let id_of = |it: &HashedId| places.names(it.chunk as usize).id(it.row as usize);
        let mut repeats = Vec::new();
        for alike in suspects.chunk_by(|one, next| one.hash == next.hash).filter(|alike| alike.len() > 1) {
            let mut firsts = HashMap::new();
            for own in alike {
                let first = *firsts.entry(id_of(own)).or_insert(own);
                if first != own && !is_title(&String::from_utf8_lossy(id_of(own))) {
                    repeats.push(RepeatedId { own: *own, first: *first });
                }
            }
        }
        repeats.sort_by_key(|it| (it.own.chunk, it.own.row));
        let place_of = |it: HashedId| places.whole(Place::new(it.chunk as usize, it.row.into()));
        let start = self.0.first().map(|span| (span.chunk as u32, span.rows.start as u32));
        let runs = repeats.chunk_by(|one, next| next.own.follows(one.own) && next.first.follows(one.first));
        let (restarts, others): (Vec<_>, Vec<_>) =
            runs.partition(|run| run.len() > 1 && Some((run[0].first.chunk, run[0].first.row)) == start);
        for run in restarts.into_iter().filter(|_| is_table) {
            found.add(ClaimFault::RepeatedId, || {
                let (count, first) = (grouped(run.len() as u64), place_of(run[0].first));
                (place_of(run[0].own), format!("The ids start again here, and {count} repeat those from {first} on. Give each its own."))
            });
        }
        // Names that mostly repeat are not meant as ids. They may be those of authors.
        if repeats.len() > 1 && repeats.len() * 2 >= ids {
            return;
        }
        for &RepeatedId { own, first } in others.into_iter().flatten() {
            found.add(ClaimFault::RepeatedId, || {
                (
                    place_of(own),
                    format!("Its id is also that of the puzzle at {}. Give each its own.", place_of(first)),
                )
            });
        }
    }
}
