//! The warnings about claims that a baseline's run had. No row stores them, so they are found again from its rows.

use std::collections::HashMap;

use super::reader::StoredRow;
use super::stored_chunk::{CHUNK_ROWS, StoredChunk};
use crate::outcome::{ClaimFault, Problem, ProblemKind, WholePlace};
use crate::pipeline::{ClaimFindings, DuplicateMode, FileClaims};

/// Such a warning is known by its kind and its puzzle's id.
#[derive(PartialEq, Eq, Hash)]
struct ClaimKey {
    fault: ClaimFault,
    /// `None` for those that were only counted.
    id: Option<String>,
}

#[derive(Default)]
pub struct EarlierClaims {
    counts: HashMap<ClaimKey, u64>,
    /// Releases before 0.3.0 stored only the ids, so they cannot tell whether the other warnings are new.
    pub has_only_ids: bool,
    file: String,
    claims: FileClaims,
    chunk: StoredChunk,
}

/// Those of this run.
#[derive(Default)]
pub struct ComparedClaims {
    pub new: Vec<WholePlace>,
    pub old: u64,
}

/// Shows `take` the key of each warning, a problem that stands for it, and how many there are.
fn each_key<'a>(found: &'a ClaimFindings, mut take: impl FnMut(ClaimKey, &'a Problem, u64)) {
    for fault in found.counts.found() {
        let listed: Vec<_> =
            found.problems.iter().filter(|it| it.kind == ProblemKind::Claim(fault)).collect();
        listed
            .iter()
            .for_each(|problem| take(ClaimKey { fault, id: Some(problem.place.id.clone()) }, problem, 1));
        let unlisted = found.counts.of(fault) - listed.len() as u64;
        listed.last().inspect(|last| take(ClaimKey { fault, id: None }, last, unlisted));
    }
}

impl EarlierClaims {
    pub fn add_row(&mut self, row: StoredRow) {
        if row.file != self.file {
            self.end_file();
            self.file = row.file.clone();
        } else if self.chunk.rows.len() as u64 == CHUNK_ROWS {
            self.end_chunk();
        }
        self.chunk.push(row);
    }

    fn end_chunk(&mut self) {
        let mut chunk = std::mem::take(&mut self.chunk);
        chunk.identify(DuplicateMode::None, None);
        let copies: Vec<_> = (0..chunk.rows.len()).filter(|&index| chunk.rows[index].is_duplicate).collect();
        self.claims.add_rows(&self.file, &chunk, Some(&copies));
    }

    /// It must be called after the last row too.
    pub fn end_file(&mut self) {
        self.end_chunk();
        let found = std::mem::take(&mut self.claims).finish(None, false, &|| {});
        each_key(&found, |key, _, count| *self.counts.entry(key).or_default() += count);
    }

    /// Each earlier warning is matched once.
    pub fn compare(&mut self, found: &ClaimFindings) -> ComparedClaims {
        let mut compared = ComparedClaims::default();
        each_key(found, |key, problem, count| {
            let cannot_tell = self.has_only_ids && key.fault != ClaimFault::RepeatedId;
            let earlier = self.counts.entry(key).or_default();
            let old = if cannot_tell { count } else { count.min(*earlier) };
            *earlier = earlier.saturating_sub(old);
            compared.old += old;
            compared.new.extend((old < count).then(|| problem.place.clone()));
        });
        compared
    }
}
