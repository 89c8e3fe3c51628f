//! Writes the results file.
//!
//! Formatting a row costs about as much as solving an easy puzzle. That is why the workers format rows
//! ahead of time, as drafts, and why this is written by hand and not with the `csv` crate.

use std::borrow::Cow;
use std::io::{self, Write};

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, u8x16};
use sudokud_core::Symmetry;
use sudokud_core::grid::{self, LayoutKind, PuzzleRef};

use super::field::csv_field;
use crate::outcome::{Facts, NO_FACTS, Part, Row, Verdict};
use crate::pipeline::{Draft, DraftSpace, Duplicate, RowIndex, Rows};

const HEADER: &str = "file,line,id,verdict,puzzle,solution,regions,clues,duplicate_of,message,symmetry,minimal,rating,technique,removable,wrong_solution,text,member,sheet,band,solutions,mended,canonical,rules,page,in_catalogue,item,removable_rules,stated_solution,stated_grade,kinds";
/// Every release has had at least so many of those columns.
const OLDEST_COLUMNS: usize = 17;
/// Text is gathered until there is this much to write.
const BUFFER: usize = 128 << 10;
/// A draft ends early at this size. A long file name is in every row, so the input's size is no bound.
const MAX_DRAFT: usize = 4 << 20;

/// Whether a results file of some release starts with this line. With a column of a user's own, it is theirs.
pub fn is_own_header(line: &str) -> bool {
    let columns: Vec<_> = line.trim_end_matches(",details").split(',').collect();
    columns.len() >= OLDEST_COLUMNS && HEADER.split(',').take(columns.len()).eq(columns)
}

pub trait ResultsOutput: Write {
    /// Passes over the next `len` bytes, which are written later. `None` if they must be written in order.
    fn keep_room(&mut self, len: usize) -> io::Result<Option<DraftSpace>>;
}

/// Joins drafts into a file.
pub struct ResultsWriter<W> {
    out: W,
    buffer: Vec<u8>,
    has_details: bool,
}

impl<W: ResultsOutput> ResultsWriter<W> {
    pub fn new(out: W) -> Self {
        Self { out, buffer: format!("{HEADER}\n").into(), has_details: false }
    }

    /// A shard's file has one more column, with what `merge` needs to list its problems.
    pub fn with_details(out: W) -> Self {
        Self { out, buffer: format!("{HEADER},details\n").into(), has_details: true }
    }

    /// Keeps room for a long draft that has no gap to fill. `None` if it must be added instead.
    pub fn keep_room(&mut self, draft: &Draft, duplicates: &[Duplicate]) -> io::Result<Option<DraftSpace>> {
        if draft.text.len() < BUFFER || !duplicates.is_empty() {
            return Ok(None);
        }
        self.out.write_all(&self.buffer)?;
        self.buffer.clear();
        self.out.keep_room(draft.text.len())
    }

    /// Writes a draft, and fills its gaps from those of `duplicates` that are among its rows.
    pub fn add(&mut self, draft: &Draft, duplicates: &[Duplicate]) -> io::Result<()> {
        let (mut done, mut place) = (0, Vec::new());
        let in_draft =
            duplicates.iter().filter(|duplicate| (draft.start..draft.end()).contains(&duplicate.index));
        for &Duplicate { index, original } in in_draft {
            let gap = draft.gaps[index - draft.start];
            self.put(&draft.text[done..gap])?;
            done = gap;
            place.clear();
            place.extend_from_slice(original.file.as_bytes());
            place.push(b':');
            write_number(&mut place, original.line);
            csv_field(&mut self.buffer, &place);
            if !self.has_details {
                // The last column has the kinds of the row's problems. No field has a line end in it.
                done += draft.text[gap..].iter().take_while(|&&byte| byte != b'\n').count();
                self.put(&draft.text[gap..done])?;
                self.put(if draft.text[done - 1] == b',' { b"duplicate" } else { b" duplicate" })?;
            }
        }
        self.put(&draft.text[done..])
    }

    fn put(&mut self, text: &[u8]) -> io::Result<()> {
        if self.buffer.len() + text.len() >= BUFFER {
            self.out.write_all(&self.buffer)?;
            self.buffer.clear();
        }
        if text.len() >= BUFFER { self.out.write_all(text) } else { self.buffer.write_all(text) }
    }

    /// Nothing reaches the writer before the buffer fills or this is called.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.write_all(&self.buffer)?;
        Ok(self.out)
    }
}

/// Gives a shard's last column for a row.
pub type DetailsColumn<'a> = &'a mut dyn FnMut(RowIndex) -> String;

/// Replaces `draft` with rows of `file`, from the one at `start`.
pub fn draft(file: &str, rows: &impl Rows, start: usize, details: Option<DetailsColumn>, draft: &mut Draft) {
    draft.start = start;
    draft.text.clear();
    draft.gaps.clear();
    dispatch!(Level::new(), simd => write_rows(simd, PlaceColumns::new(file), rows, details, draft));
}

#[inline(always)]
fn write_rows<S: Simd>(
    simd: S,
    mut places: PlaceColumns,
    rows: &impl Rows,
    mut details: Option<DetailsColumn>,
    draft: &mut Draft,
) {
    // The text is moved into a local, so that its length can stay in a register.
    let mut text = std::mem::take(&mut draft.text);
    let out = &mut text;
    // Most messages are the same as the one before, so its escaped form is kept.
    let (mut message, mut message_field) = (Cow::Borrowed(""), Vec::new());
    for row_index @ RowIndex { index, has_problems } in rows.summary().indexes().skip(draft.start) {
        let row = rows.row(index);
        places.write(out, row.line);
        let symmetry = write_puzzle(simd, out, &row);
        draft.gaps.push(out.len());
        out.push(b',');
        if has_problems {
            let next = rows.message(index);
            if next != message {
                message = next;
                message_field.clear();
                csv_field(&mut message_field, message.as_bytes());
            }
            out.extend_from_slice(&message_field);
        }
        match symmetry {
            Some(Symmetry::NONE) => out.extend_from_slice(b",none"),
            _ => {
                out.push(b',');
                out.extend_from_slice(symmetry.map_or("", Symmetry::name).as_bytes());
            }
        }
        match row.puzzle {
            Some(puzzle) if row.facts.is_audited() => write_facts(out, row.facts, puzzle.size()),
            _ => out.extend_from_slice(b",,,,,"),
        }
        if row.wrong_solution {
            out.extend_from_slice(b"true");
        }
        out.push(b',');
        csv_field(out, row.text.as_bytes());
        if rows.summary().has_parts {
            let Part { member, sheet, .. } = rows.part(index);
            for name in [member, sheet] {
                out.push(b',');
                csv_field(out, name.as_bytes());
            }
        } else {
            out.extend_from_slice(b",,");
        }
        match rows.summary().forms.get(index) {
            None if std::ptr::eq(row.facts, &NO_FACTS) => out.extend_from_slice(b",,,,"),
            form => write_findings(out, &row, form.map_or(&[], |form| form)),
        }
        out.push(b',');
        if !rows.summary().rules.is_empty()
            && let Some(rules) = row.puzzle.and_then(|puzzle| puzzle.layout.rules())
        {
            // Their text has nothing that needs an escape.
            out.extend_from_slice(rules.to_string().as_bytes());
        }
        out.push(b',');
        if rows.summary().has_parts
            && let Some(page) = rows.part(index).page
        {
            out.extend_from_slice(itoa::Buffer::new().format(page).as_bytes());
        }
        out.push(b',');
        if rows.summary().is_in_catalogue(index) {
            out.extend_from_slice(b"true");
        }
        out.push(b',');
        row.item.into_iter().for_each(|item| write_number(out, item));
        out.push(b',');
        if !row.facts.removable_rules.is_empty() {
            out.extend_from_slice(row.facts.removable_rule_names().join(" ").as_bytes());
        }
        out.extend_from_slice(match row.states_solution {
            Some(true) => b",true,",
            Some(false) => b",false,",
            None => b",,",
        });
        csv_field(out, row.grade.as_bytes());
        out.push(b',');
        if has_problems {
            out.extend_from_slice(rows.kinds(index).as_bytes());
        }
        if let Some(details) = &mut details {
            out.push(b',');
            csv_field(out, details(row_index).as_bytes());
        }
        out.push(b'\n');
        if out.len() > MAX_DRAFT {
            break;
        }
    }
    draft.text = text;
}

/// Writes the columns `file` and `line`. All but the line's last two digits are kept from row to row.
struct PlaceColumns {
    text: Vec<u8>,
    name_len: usize,
    hundreds: u64,
}

impl PlaceColumns {
    fn new(file: &str) -> Self {
        let mut text = Vec::new();
        csv_field(&mut text, file.as_bytes());
        text.push(b',');
        Self { name_len: text.len(), text, hundreds: 0 }
    }

    #[inline(always)]
    fn write(&mut self, out: &mut Vec<u8>, line: u64) {
        if line / 100 != self.hundreds {
            self.hundreds = line / 100;
            self.text.truncate(self.name_len);
            if self.hundreds > 0 {
                write_number(&mut self.text, self.hundreds);
            }
        }
        out.extend_from_slice(&self.text);
        if line < 10 { write_number(out, line) } else { write_two_digits(out, line % 100) }
    }
}

#[inline(always)]
fn write_two_digits(out: &mut Vec<u8>, number: u64) {
    out.extend_from_slice(&[b'0' + number as u8 / 10, b'0' + number as u8 % 10]);
}

fn write_number(out: &mut Vec<u8>, number: u64) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// The columns from `id` to `clues`, with the commas around them. Returns the symmetry of the clues.
#[inline(always)]
fn write_puzzle<S: Simd>(simd: S, out: &mut Vec<u8>, row: &Row) -> Option<Symmetry> {
    out.push(b',');
    csv_field(out, row.id);
    if row.verdict == Verdict::Unique {
        out.extend_from_slice(b",unique");
    } else {
        out.push(b',');
        out.extend_from_slice(row.verdict.name().as_bytes());
    }
    write_grid(simd, out, row.puzzle.map_or(&[], |puzzle| puzzle.givens));
    write_grid(simd, out, row.solution.unwrap_or_default());
    let Some(puzzle @ PuzzleRef { givens, layout }) = row.puzzle else {
        out.extend_from_slice(b",,,");
        return None;
    };
    out.push(b',');
    match layout.kind() {
        _ if layout.is_standard() => {}
        LayoutKind::Latin => out.extend_from_slice(b"none"),
        _ => out.extend(layout.regions().iter().map(|region| b'A' + region)),
    }
    out.push(b',');
    let (clues, symmetry) = match givens.try_into() {
        Ok(givens) if layout.rules().is_none() => {
            let clues = grid::clue_bits(simd, givens);
            (clues.count_ones().into(), Symmetry::of_nine(clues))
        }
        _ => (puzzle.clues() as u64, Symmetry::of(puzzle)),
    };
    if (10..100).contains(&clues) {
        write_two_digits(out, clues)
    } else {
        write_number(out, clues)
    }
    out.push(b',');
    Some(symmetry)
}

#[inline(always)]
fn write_grid<S: Simd>(simd: S, out: &mut Vec<u8>, cells: &[u8]) {
    let Ok(cells) = <&[u8; 81]>::try_from(cells) else {
        out.push(b',');
        return out.extend(cells.iter().map(|&digit| grid::symbol(digit)));
    };
    let symbols = u8x16::from_slice(simd, b".123456789ABCDEF");
    let mut text = [0; 80];
    for start in [0, 16, 32, 48, 64] {
        let digits = u8x16::from_slice(simd, &cells[start + 1..][..16]);
        symbols.swizzle_dyn_within_blocks(digits).store_slice(&mut text[start..][..16]);
    }
    out.extend_from_slice(&[b',', grid::symbol(cells[0])]);
    out.extend_from_slice(&text);
}

/// The columns from `minimal` to `removable`, with the commas around them.
fn write_facts(out: &mut Vec<u8>, facts: &Facts, size: usize) {
    let minimal = facts.is_minimal().map(|is_minimal| is_minimal.to_string()).unwrap_or_default();
    let rating = facts.rating.map_or(",".into(), |it| format!("{},{}", it.difficulty, it.technique.name()));
    let cells = facts.removable_names(size).unwrap_or_default();
    out.extend_from_slice(format!(",{minimal},{rating},{},", cells.join(" ")).as_bytes());
}

/// The columns from `band` to `canonical`, each after its comma.
fn write_findings(out: &mut Vec<u8>, row: &Row, form: &[u8]) {
    out.push(b',');
    csv_field(out, row.facts.band.as_deref().unwrap_or("").as_bytes());
    let solutions = row.facts.solutions.map(|count| count.to_string()).unwrap_or_default();
    let mended = row.facts.best_mend().map(|mend| grid::to_line(&mend.givens)).unwrap_or_default();
    let (givens, regions) = form.split_at(form.len().min(row.puzzle.map_or(0, |puzzle| puzzle.givens.len())));
    out.extend_from_slice(format!(",{solutions},{mended},{}", grid::to_line(givens)).as_bytes());
    // The regions of a form count from 1.
    out.extend(
        regions.first().map(|_| b' ').into_iter().chain(regions.iter().map(|region| b'A' + region - 1)),
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_spell_lines_in_any_order() {
        let mut places = PlaceColumns::new("a,b");
        for line in (1..1100).chain([7, 100_003, 100_099, 42, u64::MAX, 100]) {
            let mut out = Vec::new();
            places.write(&mut out, line);
            assert_eq!(String::from_utf8(out).unwrap(), format!("\"a,b\",{line}"));
        }
    }
}
