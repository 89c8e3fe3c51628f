//! The places of a baseline's rows. There may be millions, and most follow on from the one before.

use crate::outcome::{Part, Row, WholePlace};

#[derive(Default)]
pub struct PlaceList {
    runs: Vec<PlaceRun>,
    /// Those of all rows, joined.
    ids: Vec<u8>,
    /// It ends with the last row that has an id.
    id_ends: Vec<usize>,
    /// Each has no file, line or item.
    parts: Vec<WholePlace>,
    len: u64,
}

/// Rows of one part whose items count up, and whose lines go up by one step.
#[derive(Clone, Copy)]
struct PlaceRun {
    first_row: u64,
    line: u64,
    step: u64,
    item: Option<u64>,
    part: usize,
}

impl PlaceList {
    /// Returns the number of the row.
    #[inline(always)]
    pub fn push(&mut self, row: &Row, part: Part) -> u64 {
        if self.parts.last().is_none_or(|last| last.part() != part) {
            self.parts.push_mut(WholePlace::default()).set_part(part);
        }
        let (number, part) = (self.len, self.parts.len() - 1);
        let goes_on = self.runs.last_mut().is_some_and(|run| {
            let count = number - run.first_row;
            if count == 1 {
                run.step = row.line.wrapping_sub(run.line);
            }
            run.part == part && run.line_at(count) == row.line && run.item_at(count) == row.item
        });
        self.runs.extend((!goes_on).then_some(PlaceRun {
            first_row: number,
            line: row.line,
            step: 0,
            item: row.item,
            part,
        }));
        if !row.id.is_empty() {
            self.id_ends.resize(number as usize, self.ids.len());
            self.ids.extend_from_slice(row.id);
            self.id_ends.push(self.ids.len());
        }
        self.len += 1;
        number
    }

    #[inline]
    pub fn id(&self, number: u64) -> &[u8] {
        let end_before = |row: usize| {
            row.checked_sub(1).map_or(0, |last| self.id_ends.get(last).copied().unwrap_or(self.ids.len()))
        };
        &self.ids[end_before(number as usize)..end_before(number as usize + 1)]
    }

    pub fn get(&self, file: &str, number: u64) -> WholePlace {
        let run = self.runs[self.runs.partition_point(|run| run.first_row <= number) - 1];
        let count = number - run.first_row;
        WholePlace {
            file: file.into(),
            line: Some(run.line_at(count)),
            item: run.item_at(count),
            id: String::from_utf8_lossy(self.id(number)).into(),
            ..self.parts[run.part].clone()
        }
    }
}

impl PlaceRun {
    fn line_at(self, count: u64) -> u64 {
        self.line.wrapping_add(self.step.wrapping_mul(count))
    }

    fn item_at(self, count: u64) -> Option<u64> {
        self.item.map(|first| first.wrapping_add(count))
    }
}
