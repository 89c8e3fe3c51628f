//! Compares a run with the results file of an earlier one.
//!
//! Puzzles are matched by their content, so moved lines and renamed files are not changes. Each earlier
//! row is matched at most once.

use std::collections::HashSet;
use std::path::Path;

use super::error::ResultsError;
use super::reader::ResultsReader;
use crate::outcome::{BaselineDiff, ChangeKind, Row, Verdict};
use crate::pipeline::{Duplicate, DuplicateMode, Fingerprint, Fingerprinter, Place, RowIndex, Rows};
use crate::spell::printable;

/// How a puzzle fared. If it was broken and is now broken in another way, that counts as newly broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Health {
    verdict: Verdict,
    /// It has a wrong stated solution, or a warning under `--strict`.
    is_flawed: bool,
}

impl Health {
    fn is_broken(self) -> bool {
        self.verdict != Verdict::Unique || self.is_flawed
    }
}

struct BaselineRow {
    key: Fingerprint,
    health: Health,
    place: Place,
    /// Rows with the same key and health lie together. The first of them counts how many are matched.
    matched: u32,
}

pub struct Baseline {
    fingerprinter: Fingerprinter,
    strict: bool,
    files: Vec<String>,
    /// Which of `files` are not in this run.
    is_absent: Vec<bool>,
    /// Sorted by key and health. Among equals, the rows of files that still exist are matched first.
    earlier: Vec<BaselineRow>,
    diff: BaselineDiff,
}

impl Baseline {
    pub fn load<'a>(
        path: &Path,
        inputs: impl Iterator<Item = &'a str>,
        strict: bool,
    ) -> Result<Self, ResultsError> {
        let fingerprinter = Fingerprinter::new(DuplicateMode::Exact);
        let mut baseline = Self {
            fingerprinter,
            strict,
            files: Vec::new(),
            is_absent: Vec::new(),
            earlier: Vec::new(),
            diff: BaselineDiff::default(),
        };
        let mut reader = ResultsReader::open(path)?;
        while let Some(stored) = reader.next_row()? {
            if baseline.files.last() != Some(&stored.file) {
                baseline.files.push(stored.file.clone());
            }
            let (key, health) = baseline.describe(&stored.row(), stored.is_duplicate, &stored.message);
            baseline.earlier.push(BaselineRow {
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

    /// A malformed puzzle has no grid, so its text and its message identify it.
    fn describe(&self, row: &Row, is_duplicate: bool, message: &str) -> (Fingerprint, Health) {
        let by_text =
            || self.fingerprinter.of_bytes(printable(&format!("{message} {}", row.text)).as_bytes(), 1);
        let has_warning =
            self.strict && row.verdict == Verdict::Unique && (is_duplicate || !message.is_empty());
        // The results of release 0.1.1 also flag the stated solution of an invalid puzzle.
        let has_wrong_solution = row.wrong_solution && row.verdict != Verdict::Invalid;
        let health = Health { verdict: row.verdict, is_flawed: has_wrong_solution || has_warning };
        (row.puzzle.and_then(|puzzle| self.fingerprinter.of_puzzle(puzzle)).unwrap_or_else(by_text), health)
    }

    /// Uses up an earlier row with this key whose health is `wanted`. Returns whether there was one.
    fn take(&mut self, key: Fingerprint, wanted: impl Fn(Health) -> bool) -> bool {
        let mut start = self.earlier.partition_point(|earlier| earlier.key < key);
        while let Some(&BaselineRow { health, matched, .. }) =
            self.earlier.get(start).filter(|earlier| earlier.key == key)
        {
            let is_alike = |earlier: &BaselineRow| (earlier.key, earlier.health) == (key, health);
            if wanted(health) && self.earlier.get(start + matched as usize).is_some_and(is_alike) {
                self.earlier[start].matched += 1;
                return true;
            }
            start += self.earlier[start..].partition_point(is_alike);
        }
        false
    }

    pub fn add_rows(&mut self, file: &str, rows: &impl Rows, duplicates: &[Duplicate]) {
        let mut duplicates = duplicates.iter().map(|duplicate| duplicate.index).peekable();
        for RowIndex { index, has_problems } in rows.summary().indexes() {
            let message = if has_problems { rows.message(index) } else { "".into() };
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
        let kind = match (health.is_broken(), was_there) {
            (true, _) => ChangeKind::NewlyBroken,
            (false, true) => ChangeKind::Fixed,
            (false, false) => ChangeKind::Added,
        };
        self.diff.add(kind, file, row.line, row.verdict);
    }

    /// The earlier rows that nothing has matched are fixed or gone.
    pub fn finish(mut self) -> BaselineDiff {
        let runs = self.earlier.chunk_by(|a, b| (a.key, a.health) == (b.key, b.health));
        let mut left: Vec<_> = runs.flat_map(|run| &run[run[0].matched as usize..]).collect();
        left.sort_by_key(|earlier| (earlier.place.file(), earlier.place.line()));
        for earlier in left {
            let (file, is_absent) = (&self.files[earlier.place.file()], self.is_absent[earlier.place.file()]);
            let kind =
                if earlier.health.is_broken() && !is_absent { ChangeKind::Fixed } else { ChangeKind::Gone };
            self.diff.add(kind, file, earlier.place.line(), earlier.health.verdict);
            if is_absent && self.diff.vanished_files.last() != Some(file) {
                self.diff.vanished_files.push(file.clone());
            }
        }
        self.diff
    }
}
