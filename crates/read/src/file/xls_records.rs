//! One walk over the records of an xls workbook, to learn what the workbook library does not tell.
//!
//! Such a file has no checksum, and the library passes over records that make no sense. So the sheets that the
//! file lists are compared here with those that it holds.

const PART_START: u64 = 0x809;
const PART_END: u64 = 0x0a;
const LISTED_SHEET: u64 = 0x85;
const SHARED_TEXT_CELL: u64 = 0xfd;
const NUMBER_RUN: u64 = 0xbd;
const CELLS: [u64; 9] = [0x06, NUMBER_RUN, 0xd6, SHARED_TEXT_CELL, 0x203, 0x204, 0x205, 0x27e, 0x406];

#[derive(Default)]
pub struct XlsSurvey {
    /// How many cells the library will make room for: on each sheet, all from its first to its last.
    pub area: u64,
    /// How many cells have one of the shared texts. The library drops those whose text it did not find.
    pub text_cells: usize,
    pub is_damaged: bool,
}

pub fn survey(records: &[u8]) -> XlsSurvey {
    let word = |at: usize| records.get(at..at + 2).map(|word| u64::from(word[0]) | u64::from(word[1]) << 8);
    let mut survey = XlsSurvey::default();
    let (mut at, mut rows, mut columns) = (0, 0, 0);
    // The first part lists the others, which are sheets. A chart on a sheet is a part within a part.
    let (mut listed, mut found, mut open_parts) = (vec![0], Vec::new(), 0u32);
    // A record is its kind, its length, and for a cell its row and its column.
    while let Some((kind, len)) = word(at).zip(word(at + 2)) {
        let [first, second] = [at + 4, at + 6].map(|at| word(at).unwrap_or(0));
        match kind {
            PART_START => {
                found.extend((open_parts == 0).then_some(at as u64));
                open_parts += 1;
                (survey.area, rows, columns) = (survey.area + rows * columns, 0, 0);
            }
            PART_END => open_parts = open_parts.saturating_sub(1),
            LISTED_SHEET => listed.push(first | second << 16),
            // Zeros may pad the stream, but no part.
            0 => survey.is_damaged |= open_parts > 0,
            _ if CELLS.contains(&kind) => {
                // A run has six bytes for each number, and ends with its last column.
                let run = if kind == NUMBER_RUN { len.saturating_sub(6) / 6 } else { 1 };
                let ends_right = word(at + 2 + len as usize).is_some_and(|last| last + 1 == second + run);
                survey.is_damaged |= kind == NUMBER_RUN && !ends_right;
                (rows, columns) = (rows.max(first + 1), columns.max(second + run));
                survey.text_cells += usize::from(kind == SHARED_TEXT_CELL && open_parts == 1);
            }
            _ => {}
        }
        at += 4 + len as usize;
    }
    listed.sort();
    survey.area += rows * columns;
    survey.is_damaged |= open_parts > 0 || listed != found;
    survey
}
