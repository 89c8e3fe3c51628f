//! The rows of a baseline, sorted so that one with a given content is soon found, and is used only once.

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
    /// Like rows lie together. The first of them counts how many are matched.
    matched: u32,
}

impl EarlierRow {
    pub fn new(key: Fingerprint, health: Health, place: Place) -> Self {
        Self { key, health, place, has_twin: false, matched: 0 }
    }
}

#[derive(Default)]
pub struct EarlierRows {
    rows: Vec<EarlierRow>,
    /// If this is false, every row counts as one of file 0.
    is_by_file: bool,
}

/// What the rows are sorted by.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SortKey {
    key: Fingerprint,
    file: usize,
    health: Health,
}

impl EarlierRows {
    pub fn by_file(mut rows: Vec<EarlierRow>) -> Self {
        rows.sort_unstable_by_key(|row| (row.key, row.place.file(), row.health, row.place.line()));
        Self { rows, is_by_file: true }
    }

    /// The rows that are left. Among like ones, those of a file that `is_last` are matched last.
    pub fn across_files(self, is_last: impl Fn(usize) -> bool) -> Self {
        let mut rows = self.into_left();
        rows.sort_by_key(|row| (row.key, row.health, is_last(row.place.file())));
        Self { rows, is_by_file: false }
    }

    pub fn into_left(mut self) -> Vec<EarlierRow> {
        for twins in self.rows.chunk_by_mut(|one, next| one.key == next.key) {
            let has_twin = twins.iter().any(|row| row.has_twin || row.matched > 0);
            twins.iter_mut().for_each(|row| row.has_twin = has_twin);
        }
        let runs = self.rows.chunk_by(|one, next| self.sort_key(one) == self.sort_key(next));
        runs.flat_map(|run| &run[run[0].matched as usize..])
            .map(|&row| EarlierRow { matched: 0, ..row })
            .collect()
    }

    fn sort_key(&self, row: &EarlierRow) -> SortKey {
        SortKey { key: row.key, file: if self.is_by_file { row.place.file() } else { 0 }, health: row.health }
    }

    /// The start of a run of like rows whose health is `wanted`, and of which one is left.
    fn find(&self, key: Fingerprint, file: usize, wanted: impl Fn(Health) -> bool) -> Option<usize> {
        let mut start = self.rows.partition_point(|row| (row.key, self.sort_key(row).file) < (key, file));
        loop {
            let first =
                self.rows.get(start).filter(|row| row.key == key && self.sort_key(row).file == file)?;
            let is_alike = |row: &EarlierRow| self.sort_key(row) == self.sort_key(first);
            if wanted(first.health) && self.rows.get(start + first.matched as usize).is_some_and(is_alike) {
                return Some(start);
            }
            start += self.rows[start..].partition_point(is_alike);
        }
    }

    pub fn has(&self, key: Fingerprint, file: usize, wanted: impl Fn(Health) -> bool) -> bool {
        self.find(key, file, wanted).is_some()
    }

    /// Whether some file had such a row. It looks at only a few of those with this content.
    pub fn had_anywhere(&self, key: Fingerprint, health: Health) -> bool {
        let like = &self.rows[self.rows.partition_point(|row| row.key < key)..];
        like.iter().take(16).any(|row| row.key == key && row.health == health)
    }

    /// Uses up such a row, and returns its place.
    pub fn take(&mut self, key: Fingerprint, file: usize, wanted: impl Fn(Health) -> bool) -> Option<Place> {
        let start = self.find(key, file, wanted)?;
        self.rows[start].matched += 1;
        Some(self.rows[start + self.rows[start].matched as usize - 1].place)
    }
}
