//! What has changed since an earlier run. Puzzles are matched by content, so
//! moved lines and renamed files are no news.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use serde::Serialize;

use super::Error;
use super::reader::Reader;
use crate::audit::{Duplicates, Key, Keyer, Place};
use crate::job::{MAX_PROBLEMS, Row, Rows, Verdict};
use crate::report::{counted, grouped, printable};

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub file: String,
    pub line: u64,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Changes {
    pub count: u64,
    /// The first 1,000.
    pub listed: Vec<Change>,
}

impl Changes {
    fn add(&mut self, file: &str, line: u64, verdict: Verdict) {
        self.count += 1;
        if self.listed.len() < MAX_PROBLEMS {
            self.listed.push(Change { file: file.into(), line, verdict });
        }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct News {
    pub newly_broken: Changes,
    /// Was broken, and now passes, or was mended or removed.
    pub fixed: Changes,
    pub added: Changes,
    pub gone: Changes,
    pub vanished_files: Vec<String>,
    #[serde(skip)]
    pub broken_files: BTreeSet<String>,
}

impl News {
    pub fn is_alarming(&self) -> bool {
        self.newly_broken.count > 0 || !self.vanished_files.is_empty()
    }

    pub fn is_new(&self, file: &str, line: Option<u64>) -> bool {
        line.is_none_or(|line| {
            self.newly_broken.listed.iter().any(|change| change.line == line && change.file == file)
        })
    }

    pub fn sections(&self) -> [(&'static str, &Changes); 4] {
        [
            ("newly broken", &self.newly_broken),
            ("fixed", &self.fixed),
            ("added", &self.added),
            ("gone", &self.gone),
        ]
    }

    pub fn summary(&self) -> String {
        let parts = self.sections().map(|(title, changes)| format!("{} {title}", grouped(changes.count)));
        format!("{}, {} vanished", parts.join(", "), counted(self.vanished_files.len() as u64, "file"))
    }
}

/// How a puzzle fared. A change from one kind of broken to another is news too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Health {
    verdict: u8,
    /// A wrong solution, or under `--strict` a warning.
    is_flawed: bool,
}

impl Health {
    fn is_broken(self) -> bool {
        self.verdict != Verdict::Unique as u8 || self.is_flawed
    }
}

struct Earlier {
    key: Key,
    health: Health,
    place: Place,
    /// In the first of a run of equal entries: how many of the run are matched.
    matched: u32,
}

pub struct Baseline {
    keyer: Keyer,
    strict: bool,
    files: Vec<String>,
    /// Which of `files` are not in this run.
    is_absent: Vec<bool>,
    /// By key and health. Those of files that are still there come first, and so are matched first.
    earlier: Vec<Earlier>,
    news: News,
}

impl Baseline {
    pub fn load<'a>(path: &Path, inputs: impl Iterator<Item = &'a str>, strict: bool) -> Result<Self, Error> {
        let keyer = Keyer::new(Duplicates::Exact);
        let mut baseline = Self {
            keyer,
            strict,
            files: Vec::new(),
            is_absent: Vec::new(),
            earlier: Vec::new(),
            news: News::default(),
        };
        let mut reader = Reader::open(path)?;
        while let Some(stored) = reader.next_row()? {
            if baseline.files.last() != Some(&stored.file) {
                baseline.files.push(stored.file.clone());
            }
            let (key, health) = baseline.describe(&stored.row(), stored.is_duplicate, &stored.message);
            baseline.earlier.push(Earlier {
                key,
                health,
                place: Place::new(baseline.files.len() - 1, stored.line),
                matched: 0,
            });
        }
        let present: HashSet<_> = inputs.map(printable).collect();
        baseline.is_absent = baseline.files.iter().map(|file| !present.contains(file.as_str())).collect();
        baseline
            .earlier
            .sort_by_key(|earlier| (earlier.key, earlier.health, baseline.is_absent[earlier.place.file()]));
        Ok(baseline)
    }

    /// A malformed puzzle has no content but its text and what is wrong with it.
    fn describe(&self, row: &Row, is_duplicate: bool, message: &str) -> (Key, Health) {
        let by_text = || self.keyer.hash(printable(&format!("{message} {}", row.text)).as_bytes(), 1);
        let has_warning =
            self.strict && row.verdict == Verdict::Unique && (is_duplicate || !message.is_empty());
        let health = Health { verdict: row.verdict as u8, is_flawed: row.wrong_solution || has_warning };
        (row.puzzle.and_then(|puzzle| self.keyer.key(puzzle)).unwrap_or_else(by_text), health)
    }

    /// Matches an earlier puzzle with this key whose health is `wanted`.
    fn take(&mut self, key: Key, wanted: impl Fn(Health) -> bool) -> bool {
        let mut start = self.earlier.partition_point(|earlier| earlier.key < key);
        while let Some(&Earlier { health, matched, .. }) =
            self.earlier.get(start).filter(|earlier| earlier.key == key)
        {
            let is_alike = |earlier: &Earlier| (earlier.key, earlier.health) == (key, health);
            if wanted(health) && self.earlier.get(start + matched as usize).is_some_and(is_alike) {
                self.earlier[start].matched += 1;
                return true;
            }
            start += self.earlier[start..].partition_point(is_alike);
        }
        false
    }

    pub fn add_rows(&mut self, file: &str, rows: &impl Rows, duplicates: impl Iterator<Item = usize>) {
        let mut duplicates = duplicates.peekable();
        for (index, is_notable) in rows.digest().indexes() {
            let message = if is_notable { rows.message(index) } else { "".into() };
            self.add_row(file, &rows.row(index), duplicates.next_if_eq(&index).is_some(), &message);
        }
    }

    fn add_row(&mut self, file: &str, row: &Row, is_duplicate: bool, message: &str) {
        let (key, health) = self.describe(row, is_duplicate, message);
        // Running out of time on a puzzle that was broken anyway says nothing new.
        if self.take(key, |earlier| earlier == health)
            || row.verdict == Verdict::Timeout && self.take(key, Health::is_broken)
        {
            return;
        }
        let was_there = self.take(key, |_| true);
        let changes = match (health.is_broken(), was_there) {
            (true, _) => &mut self.news.newly_broken,
            (false, true) => &mut self.news.fixed,
            (false, false) => &mut self.news.added,
        };
        changes.add(file, row.line, row.verdict);
        if health.is_broken() && !self.news.broken_files.contains(file) {
            self.news.broken_files.insert(file.into());
        }
    }

    pub fn finish(mut self) -> News {
        let runs = self.earlier.chunk_by(|a, b| (a.key, a.health) == (b.key, b.health));
        let mut left: Vec<_> = runs.flat_map(|run| &run[run[0].matched as usize..]).collect();
        left.sort_by_key(|earlier| (earlier.place.file(), earlier.place.line()));
        for earlier in left {
            let (file, is_absent) = (&self.files[earlier.place.file()], self.is_absent[earlier.place.file()]);
            let changes = if earlier.health.is_broken() && !is_absent {
                &mut self.news.fixed
            } else {
                &mut self.news.gone
            };
            changes.add(file, earlier.place.line(), Verdict::ALL[usize::from(earlier.health.verdict)]);
            if is_absent && self.news.vanished_files.last() != Some(file) {
                self.news.vanished_files.push(file.clone());
            }
        }
        self.news
    }
}
