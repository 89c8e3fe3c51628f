//! What is kept of a chunk's rows, so that the message about a later duplicate can describe its original.

use super::fingerprint::Fingerprint;

#[derive(Debug, Default)]
pub struct RowNames {
    lines: Vec<u64>,
    ids: Vec<u8>,
    id_ends: Vec<u32>,
    /// Tells an exact copy from a disguised one. It is empty if every duplicate is exact.
    exact_tags: Vec<u32>,
}

impl RowNames {
    /// Either every row has an `exact` fingerprint here, or none has.
    #[inline]
    pub fn push(&mut self, line: u64, id: &[u8], exact: Option<Fingerprint>) {
        self.lines.push(line);
        self.ids.extend_from_slice(id);
        self.id_ends.push(self.ids.len() as u32);
        self.exact_tags.extend(exact.map(|exact| exact.tag.get()));
    }

    pub fn finish(mut self) -> Self {
        self.lines.shrink_to_fit();
        self.ids.shrink_to_fit();
        self.id_ends.shrink_to_fit();
        self.exact_tags.shrink_to_fit();
        self
    }

    pub fn bytes(&self) -> u64 {
        (12 * self.lines.len() + self.ids.len() + 4 * self.exact_tags.len()) as u64
    }

    pub fn line(&self, row: usize) -> u64 {
        self.lines[row]
    }

    pub fn id(&self, row: usize) -> &[u8] {
        let start = row.checked_sub(1).map_or(0, |before| self.id_ends[before]);
        &self.ids[start as usize..self.id_ends[row] as usize]
    }

    pub fn exact_tag(&self, row: usize) -> Option<u32> {
        self.exact_tags.get(row).copied()
    }
}
