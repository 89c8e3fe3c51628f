//! Takes the rows of one file, and keeps what is needed to judge their claims at its end.

use std::cell::LazyCell;

use sudokud_read::Format;

use super::findings::ClaimFindings;
use super::grades::StatedGrades;
use super::ids::{Ids, RowSpan};
use super::solutions::StatedSolutions;
use crate::outcome::Part;
use crate::pipeline::duplicates::Place;
use crate::pipeline::matching::Places;
use crate::pipeline::rows::Rows;

/// Each member of an archive, and each sheet, has ids of its own, and has solutions or none.
#[derive(Default)]
struct PartClaims {
    member: String,
    sheet: String,
    ids: Ids,
    solutions: StatedSolutions,
}

#[derive(Default)]
pub struct FileClaims {
    /// Only the chunks that a message may point into are here.
    places: Places,
    parts: Vec<PartClaims>,
    grades: StatedGrades,
}

impl FileClaims {
    /// `duplicates` are the indexes of the rows that repeat a puzzle, in order. With `None` those are not looked
    /// for, and neither are repeated ids, since both take memory for each row.
    pub fn add_rows(&mut self, file: &str, rows: &impl Rows, duplicates: Option<&[usize]>) {
        let summary = rows.summary();
        let chunk = LazyCell::new(|| self.places.add(file, rows));
        let place = |index: usize| Place::new(*chunk, index as u64);
        let (mut start, len) = (0, summary.lines.len());
        while start < len {
            let Part { member, sheet, .. } = rows.part(start);
            let is_elsewhere =
                |&index: &usize| (rows.part(index).member, rows.part(index).sheet) != (member, sheet);
            let end = (start..len).take_while(|_| summary.has_parts).find(is_elsewhere).unwrap_or(len);
            let same = self.parts.pop_if(|last| last.member == member && last.sheet == sheet);
            let mut part = same.unwrap_or(PartClaims {
                member: member.into(),
                sheet: sheet.into(),
                ..PartClaims::default()
            });
            if let Some(duplicates) = duplicates.filter(|_| summary.names.has_ids()) {
                let copies =
                    duplicates.iter().copied().filter(|index| (start..end).contains(index)).collect();
                part.ids.add(RowSpan { chunk: *chunk, rows: start..end, copies });
            }
            part.solutions.add(&summary.stated_solutions[start..end], |at| place(start + at));
            self.parts.push(part);
            start = end;
        }
        for index in (0..len).take_while(|_| summary.has_rated_grades) {
            let row = rows.row(index);
            if let Some(rating) = row.facts.rating.filter(|_| !row.grade.is_empty()) {
                self.grades.add(row.grade, rating.difficulty, || place(index));
            }
        }
    }

    /// With `has_bands`, each grade has been judged by those. `pause` is called now and then, to let other work run.
    pub fn finish(self, format: Option<Format>, has_bands: bool, pause: &dyn Fn()) -> ClaimFindings {
        let mut found = ClaimFindings::default();
        let is_table = format.is_none_or(|it| {
            it.is_workbook() || matches!(it, Format::Csv | Format::JsonLines | Format::Sqlite)
        });
        for part in self.parts {
            part.ids.find_repeats(is_table, &self.places, pause, &mut found);
            part.solutions.find_missing(&self.places, &mut found);
        }
        self.grades.judge(has_bands, &self.places, &mut found);
        found
    }
}
