//! What is kept of a chunk's rows, so that a later message can name one, and repeated ids can be found.

use xxhash_rust::xxh3::xxh3_64;

use super::fingerprint::Fingerprint;

/// The hash of a row that has no id.
pub const NO_ID: u32 = 0;

#[derive(Debug, Default)]
pub struct RowNames {
    first_line: u64,
    /// It is empty if each row is on the line after the one before.
    lines: Vec<u64>,
    ids: Vec<u8>,
    /// It is empty if no row has an id.
    id_ends: Vec<u32>,
    /// Likewise. With these, the tally need not read the ids to find those that repeat.
    id_hashes: Vec<u32>,
    /// Tells an exact copy from a disguised one. It is empty if every duplicate is exact.
    exact_tags: Vec<u32>,
}

impl RowNames {
    pub fn on_lines(lines: &[u64]) -> Self {
        let first_line = lines.first().copied().unwrap_or(0);
        let are_consecutive =
            lines.iter().zip(first_line..).fold(true, |all, (&line, next)| all & (line == next));
        Self { first_line, lines: if are_consecutive { Vec::new() } else { lines.into() }, ..Self::default() }
    }

    pub fn reserve(&mut self, rows: usize) {
        self.id_ends.reserve_exact(rows);
        self.id_hashes.reserve_exact(rows);
    }

    /// Either every row is pushed, or none is. And either all have an `exact` fingerprint here, or none has.
    #[inline]
    pub fn push(&mut self, id: &[u8], exact: Option<Fingerprint>) {
        self.ids.extend_from_slice(id);
        self.id_ends.push(self.ids.len() as u32);
        self.id_hashes.push(if id.is_empty() { NO_ID } else { (xxh3_64(id) as u32).max(NO_ID + 1) });
        self.exact_tags.extend(exact.map(|exact| exact.tag()));
    }

    pub fn finish(mut self) -> Self {
        self.ids.shrink_to_fit();
        self.id_ends.shrink_to_fit();
        self.id_hashes.shrink_to_fit();
        self.exact_tags.shrink_to_fit();
        self
    }

    pub fn bytes(&self) -> u64 {
        (8 * self.lines.len()
            + self.ids.len()
            + 4 * (self.id_ends.len() + self.id_hashes.len() + self.exact_tags.len())) as u64
    }

    pub fn has_ids(&self) -> bool {
        !self.ids.is_empty()
    }

    pub fn id_hashes(&self) -> &[u32] {
        &self.id_hashes
    }

    pub fn line(&self, row: usize) -> u64 {
        self.lines.get(row).copied().unwrap_or(self.first_line + row as u64)
    }

    #[inline]
    pub fn id(&self, row: usize) -> &[u8] {
        let end_of = |row: usize| self.id_ends.get(row).map_or(0, |&end| end as usize);
        &self.ids[row.checked_sub(1).map_or(0, end_of)..end_of(row)]
    }

    pub fn exact_tag(&self, row: usize) -> Option<u32> {
        self.exact_tags.get(row).copied()
    }
}
