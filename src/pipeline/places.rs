//! Numbers the places of rows, so that eight bytes can stand for a file, a line and an id.

use std::sync::Arc;

use super::duplicates::{DuplicateMode, Place, RowNames};
use super::rows::Rows;
use crate::outcome::{Likeness, Original, Part};

#[derive(Debug, Default)]
pub struct Places(Vec<NumberedPart>);

/// The rows of one chunk that are in one file, member or sheet.
#[derive(Debug)]
struct NumberedPart {
    file: Arc<str>,
    member: Box<str>,
    sheet: Box<str>,
    /// With these, a [`Place`] holds the row's index in place of its line.
    names: Option<Arc<RowNames>>,
}

impl NumberedPart {
    fn part(&self) -> Part<'_> {
        Part { member: &self.member, sheet: &self.sheet }
    }
}

impl Places {
    /// Shows `take` the index and the place of each row.
    #[inline(always)]
    pub fn number(&mut self, file: &str, rows: &impl Rows, mut take: impl FnMut(usize, Place)) {
        let summary = rows.summary();
        let same_file = self.0.last().map(|last| &last.file).filter(|last| ***last == *file);
        let file = same_file.cloned().unwrap_or_else(|| file.into());
        let (has_parts, has_names) = (summary.has_parts, summary.names.is_some());
        for (index, &line) in summary.lines.iter().enumerate() {
            if index == 0 || has_parts && self.0.last().is_some_and(|last| last.part() != rows.part(index)) {
                let (Part { member, sheet }, names) = (rows.part(index), summary.names.clone());
                self.0.push(NumberedPart {
                    file: file.clone(),
                    member: member.into(),
                    sheet: sheet.into(),
                    names,
                });
            }
            take(index, Place::new(self.0.len() - 1, if has_names { index as u64 } else { line }));
        }
    }

    /// The row at `place`, as the original of a row with this [`RowNames::exact_tag`].
    pub fn original(&self, place: Place, copy_tag: Option<u32>, mode: DuplicateMode) -> Original<'_> {
        let (part, row) = (&self.0[place.file()], place.line() as usize);
        let names = part.names.as_deref();
        let likeness = match mode {
            _ if names.and_then(|names| names.exact_tag(row)) == copy_tag => Likeness::Exact,
            DuplicateMode::Solution => Likeness::BySolution,
            _ => Likeness::Disguised,
        };
        Original {
            file: &part.file,
            line: names.map_or(place.line(), |names| names.line(row)),
            part: part.part(),
            id: names.map_or(&[], |names| names.id(row)),
            likeness,
            is_in_catalogue: false,
        }
    }
}
