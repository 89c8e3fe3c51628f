//! The rows of a baseline. One with a given content is soon found, and is used only once.

use crate::outcome::{Flaw, Verdict};
use crate::pipeline::{Fingerprint, Place};

/// How a puzzle fared. If it was broken and is now broken in another way, that counts as newly broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Health {
    pub verdict: Verdict,
    pub flaw: Option<Flaw>,
}

impl Health {
    pub fn is_broken(self) -> bool {
        self.verdict != Verdict::Unique || self.flaw.is_some()
    }
}

#[derive(Clone, Copy)]
pub struct EarlierRow {
    key: Fingerprint,
    pub health: Health,
    pub place: Place,
    /// This run has the same content, if not as often.
    pub has_twin: bool,
    is_matched: bool,
    /// Another row has the same content.
    is_repeated: bool,
}

impl EarlierRow {
    pub fn new(key: Fingerprint, health: Health, place: Place) -> Self {
        Self { key, health, place, has_twin: false, is_matched: false, is_repeated: false }
    }
}

/// A part of a row's key above the row's number. Plain numbers sort much sooner than rows would.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HashedRow(u64);

impl HashedRow {
    const ROW_BITS: u32 = 36;

    fn new(key: Fingerprint, row: usize) -> Self {
        Self(u64::from(key.tag()) << 32 >> Self::ROW_BITS << Self::ROW_BITS | row as u64)
    }

    fn hash(self) -> u64 {
        self.0 >> Self::ROW_BITS
    }

    fn row(self) -> usize {
        (self.0 & ((1 << Self::ROW_BITS) - 1)) as usize
    }
}

#[derive(Default)]
pub struct EarlierRows {
    rows: Vec<EarlierRow>,
    /// In the order of the rows' [`SortKey`]s. Like rows are matched from the first on.
    index: Vec<HashedRow>,
    /// The row after the one that was matched last. Most runs have their puzzles in the same order, so it is tried first.
    next: usize,
    /// If this is false, every row counts as one of file 0.
    is_by_file: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SortKey {
    key: Fingerprint,
    file: usize,
    health: Health,
}

impl EarlierRows {
    pub fn by_file(rows: Vec<EarlierRow>) -> Self {
        Self::new(rows, true)
    }

    /// The rows that are left. Among like ones, those of a file that `is_last` are matched last.
    pub fn across_files(self, is_last: impl Fn(usize) -> bool) -> Self {
        let mut rows = self.into_left();
        rows.sort_by_key(|row| (is_last(row.place.file()), row.place.file()));
        Self::new(rows, false)
    }

    fn new(rows: Vec<EarlierRow>, is_by_file: bool) -> Self {
        let mut index: Vec<_> =
            rows.iter().enumerate().map(|(at, row)| HashedRow::new(row.key, at)).collect();
        index.sort_unstable();
        let mut this = Self { rows, is_by_file, ..Self::default() };
        for near in index.chunk_by_mut(|one, next| one.hash() == next.hash()).filter(|near| near.len() > 1) {
            near.sort_by_key(|&entry| this.sort_key(entry));
            for &[one, next] in near.array_windows() {
                if this.row(one).key == this.row(next).key {
                    (this.rows[one.row()].is_repeated, this.rows[next.row()].is_repeated) = (true, true);
                }
            }
        }
        Self { index, ..this }
    }

    pub fn into_left(mut self) -> Vec<EarlierRow> {
        for near in self.index.chunk_by(|one, next| one.hash() == next.hash()).filter(|near| near.len() > 1) {
            let mut rest = near;
            while let Some(&first) = rest.first() {
                let twins;
                (twins, rest) =
                    rest.split_at(rest.partition_point(|&it| self.row(it).key == self.row(first).key));
                let has_twin = twins.iter().any(|&it| self.row(it).has_twin || self.row(it).is_matched);
                twins.iter().for_each(|it| self.rows[it.row()].has_twin = has_twin);
            }
        }
        self.rows.retain(|row| !row.is_matched);
        self.rows
    }

    fn row(&self, entry: HashedRow) -> &EarlierRow {
        &self.rows[entry.row()]
    }

    fn file_of(&self, row: &EarlierRow) -> usize {
        if self.is_by_file { row.place.file() } else { 0 }
    }

    fn sort_key(&self, entry: HashedRow) -> SortKey {
        let row = self.row(entry);
        SortKey { key: row.key, file: self.file_of(row), health: row.health }
    }

    /// The entries from the first whose row has this content, in this file or a later one.
    fn entries_from(&self, key: Fingerprint, file: usize) -> &[HashedRow] {
        let hash = HashedRow::new(key, 0).hash();
        let is_before = |&entry: &HashedRow| {
            let row = || (self.row(entry).key, self.file_of(self.row(entry)));
            entry.hash() < hash || entry.hash() == hash && row() < (key, file)
        };
        &self.index[self.index.partition_point(is_before)..]
    }

    /// The number of the first such row that is left.
    #[inline(always)]
    fn find(&self, key: Fingerprint, file: usize, wanted: impl Fn(Health) -> bool) -> Option<usize> {
        let is_like = |row: &EarlierRow| row.key == key && self.file_of(row) == file;
        if let Some(row) = self.rows.get(self.next).filter(|row| is_like(row) && !row.is_repeated) {
            return (wanted(row.health) && !row.is_matched).then_some(self.next);
        }
        let mut rest = self.entries_from(key, file);
        while let Some(&first) = rest.first().filter(|&&first| is_like(self.row(first))) {
            let is_alike =
                |&it: &HashedRow| it.hash() == first.hash() && self.sort_key(it) == self.sort_key(first);
            let alike;
            (alike, rest) =
                rest.split_at(if self.row(first).is_repeated { rest.partition_point(is_alike) } else { 1 });
            let left = alike.get(alike.partition_point(|&it| self.row(it).is_matched));
            if let Some(left) = left.filter(|_| wanted(self.row(first).health)) {
                return Some(left.row());
            }
        }
        None
    }

    pub fn has(&self, key: Fingerprint, file: usize, wanted: impl Fn(Health) -> bool) -> bool {
        self.find(key, file, wanted).is_some()
    }

    /// Whether some file had such a row. It looks at only a few of those with this content.
    pub fn had_anywhere(&self, key: Fingerprint, health: Health) -> bool {
        let like = self.entries_from(key, 0).iter().map(|&it| self.row(it)).take_while(|row| row.key == key);
        like.take(16).any(|row| row.health == health)
    }

    /// Uses up such a row, and returns its place.
    #[inline(always)]
    pub fn take(&mut self, key: Fingerprint, file: usize, wanted: impl Fn(Health) -> bool) -> Option<Place> {
        let found = self.find(key, file, wanted)?;
        (self.rows[found].is_matched, self.next) = (true, found + 1);
        Some(self.rows[found].place)
    }
}

#[cfg(test)]
mod tests {
    use sudokud_samples::Rng;

    use super::*;
    use crate::pipeline::Fingerprinter;

    #[test]
    fn it_matches_the_rows_that_a_plain_search_would() {
        let mut rng = Rng::new(1);
        for contents in [3, 40, 400, 40_000] {
            let random_row = |rng: &mut Rng, line: u64| {
                let key = Fingerprinter::new().of_bytes(&rng.below(contents).to_le_bytes(), 0);
                let verdict = [Verdict::Unique, Verdict::Multiple][rng.below(2)];
                EarlierRow::new(key, Health { verdict, flaw: None }, Place::new(rng.below(2), line))
            };
            let mut plain: Vec<_> = (0..400).map(|line| random_row(&mut rng, line)).collect();
            let (mut earlier, mut matched_keys) = (EarlierRows::by_file(plain.clone()), Vec::new());
            for old in plain.clone() {
                let EarlierRow { key, health, place, .. } =
                    if rng.below(4) == 0 { random_row(&mut rng, 0) } else { old };
                let like = plain
                    .iter()
                    .position(|it| (it.key, it.health, it.place.file()) == (key, health, place.file()));
                matched_keys.extend(like.map(|_| key));
                assert_eq!(
                    earlier.take(key, place.file(), |it| it == health),
                    like.map(|at| plain.remove(at).place)
                );
            }
            let left: Vec<_> = earlier.into_left().iter().map(|row| (row.place, row.has_twin)).collect();
            assert_eq!(
                left,
                Vec::from_iter(plain.iter().map(|row| (row.place, matched_keys.contains(&row.key))))
            );
        }
    }
}
