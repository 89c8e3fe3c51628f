//! Numbers the places of rows, so that eight bytes can stand for a file, a line and an id.

use std::sync::Arc;

use super::duplicates::{DuplicateMode, Place, RowNames};
use super::rows::Rows;
use crate::outcome::{Likeness, Original, Part};

#[derive(Debug, Default)]
pub struct Places(Vec<NumberedRows>);

/// The rows of one chunk.
#[derive(Debug)]
struct NumberedRows {
    file: Arc<str>,
    /// It is empty unless they are in members, or on sheets or pages.
    parts: Vec<PartStart>,
    names: Arc<RowNames>,
}

#[derive(Debug)]
struct PartStart {
    row: usize,
    member: Box<str>,
    sheet: Box<str>,
    page: Option<u32>,
}

impl PartStart {
    fn part(&self) -> Part<'_> {
        Part { member: &self.member, sheet: &self.sheet, page: self.page }
    }
}

impl Places {
    /// Returns the number of the chunk. That and a row's index make the row's [`Place`].
    pub fn add(&mut self, file: &str, rows: &impl Rows) -> usize {
        let summary = rows.summary();
        let same_file = self.0.last().map(|last| &last.file).filter(|last| ***last == *file);
        let file = same_file.cloned().unwrap_or_else(|| file.into());
        let mut parts: Vec<PartStart> = Vec::new();
        for row in (0..summary.lines.len()).take_while(|_| summary.has_parts) {
            let part @ Part { member, sheet, page } = rows.part(row);
            if parts.last().is_none_or(|last| last.part() != part) {
                parts.push(PartStart { row, member: member.into(), sheet: sheet.into(), page });
            }
        }
        self.0.push(NumberedRows { file, parts, names: summary.names.clone() });
        self.0.len() - 1
    }

    /// The row at `place`, as the original of a row with this [`RowNames::exact_tag`].
    pub fn original(&self, place: Place, copy_tag: Option<u32>, mode: DuplicateMode) -> Original<'_> {
        let (NumberedRows { file, parts, names }, row) = (&self.0[place.file()], place.line() as usize);
        let likeness = match mode {
            _ if names.exact_tag(row) == copy_tag => Likeness::Exact,
            DuplicateMode::Solution => Likeness::BySolution,
            _ => Likeness::Disguised,
        };
        Original {
            file,
            line: names.line(row),
            part: parts[..parts.partition_point(|part| part.row <= row)]
                .last()
                .map(PartStart::part)
                .unwrap_or_default(),
            id: names.id(row),
            likeness,
            is_in_catalogue: false,
        }
    }
}
