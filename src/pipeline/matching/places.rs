//! Numbers the places of rows, so that eight bytes can stand for a file, a line and an id.

use std::sync::Arc;

use crate::outcome::{Likeness, Original, Part, WholePlace};
use crate::pipeline::duplicates::{DuplicateMode, Place, RowNames};
use crate::pipeline::rows::Rows;

#[derive(Debug, Default)]
pub struct Places(Vec<NumberedRows>);

/// The rows of one chunk.
#[derive(Debug)]
struct NumberedRows {
    file: Arc<str>,
    /// There is just one unless they are in members, or on sheets or pages.
    parts: Vec<PartStart>,
    names: Arc<RowNames>,
    /// How far the items of two rows are apart. A shard has every so many.
    item_step: u64,
}

#[derive(Debug)]
struct PartStart {
    row: usize,
    item: Option<u64>,
    member: Box<str>,
    sheet: Box<str>,
    page: Option<u32>,
}

impl PartStart {
    fn part(&self) -> Part<'_> {
        Part { member: &self.member, sheet: &self.sheet, page: self.page }
    }
}

impl NumberedRows {
    fn start_of(&self, row: usize) -> &PartStart {
        &self.parts[self.parts.partition_point(|part| part.row <= row) - 1]
    }

    fn item(&self, row: usize) -> Option<u64> {
        let start = self.start_of(row);
        start.item.map(|first| first + (row - start.row) as u64 * self.item_step)
    }
}

impl Places {
    /// Returns the number of the chunk. That and a row's index make the row's [`Place`].
    pub fn add(&mut self, file: &str, rows: &impl Rows) -> usize {
        let summary = rows.summary();
        let same_file = self.0.last().map(|last| &last.file).filter(|last| ***last == *file);
        let file = same_file.cloned().unwrap_or_else(|| file.into());
        let mut parts: Vec<PartStart> = Vec::new();
        for row in (0..summary.lines.len()).take_while(|&row| row == 0 || summary.has_parts) {
            let part @ Part { member, sheet, page } = rows.part(row);
            if parts.last().is_none_or(|last| last.part() != part) {
                parts.push(PartStart {
                    row,
                    item: rows.row(row).item,
                    member: member.into(),
                    sheet: sheet.into(),
                    page,
                });
            }
        }
        let item = |row: usize| (row < summary.lines.len()).then(|| rows.row(row).item).flatten();
        let item_step =
            item(0).zip(item(1)).and_then(|(first, second)| second.checked_sub(first)).unwrap_or(1).max(1);
        self.0.push(NumberedRows { file, parts, names: summary.names.clone(), item_step });
        self.0.len() - 1
    }

    pub fn whole(&self, place: Place) -> WholePlace {
        let (rows, row) = (&self.0[place.file()], place.line() as usize);
        let (part, names) = (rows.start_of(row).part(), &rows.names);
        WholePlace::new(&rows.file, part, names.line(row), rows.item(row), names.id(row))
    }

    pub fn names(&self, chunk: usize) -> &RowNames {
        &self.0[chunk].names
    }

    /// The row at `place`, as the original of a row with this [`RowNames::exact_tag`].
    pub fn original(&self, place: Place, copy_tag: Option<u32>, mode: DuplicateMode) -> Original<'_> {
        let (rows @ NumberedRows { file, parts, names, .. }, row) =
            (&self.0[place.file()], place.line() as usize);
        let likeness = match mode {
            _ if names.exact_tag(row) == copy_tag => Likeness::Exact,
            DuplicateMode::Solution => Likeness::BySolution,
            _ => Likeness::Disguised,
        };
        let (start, line, item) = (rows.start_of(row), names.line(row), rows.item(row));
        // The first row of the next part may have the same line.
        let is_beside = |other: usize| {
            other >= start.row
                && !parts.iter().any(|it| it.row == other && other > row)
                && names.line(other) == line
        };
        Original {
            file,
            line,
            item: item.filter(|&item| {
                item > line || is_beside(row + 1) || row.checked_sub(1).is_some_and(is_beside)
            }),
            part: start.part(),
            id: names.id(row),
            likeness,
            is_in_catalogue: false,
        }
    }
}
