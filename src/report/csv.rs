//! The results file: a row for every puzzle. It is written by hand because a
//! row costs about as much as solving an easy puzzle does.

use std::io::{self, Write};

use super::escape::csv_field;
use crate::audit::{Facts, NO_FACTS, Symmetry};
use crate::grid::{self, LayoutKind};
use crate::job::{Draft, DraftRow, Repeat, Row, Rows};

const HEADER: &str = "file,line,id,verdict,puzzle,solution,regions,clues,duplicate_of,message,symmetry,minimal,rating,technique,removable,wrong_solution,text";
/// Small enough to stay in the cache until the system copies it. Writes of exactly
/// this size let the system use its largest pages.
const BUFFER: usize = 128 << 10;

/// Puts drafts together into a file.
pub struct Results<W> {
    out: W,
    buffer: Vec<u8>,
}

impl<W: Write> Results<W> {
    pub fn new(out: W) -> Self {
        Self { out, buffer: format!("{HEADER}\n").into() }
    }

    /// A shard's file has one more column, with what `merge` needs to list its problems.
    pub fn with_details(out: W) -> Self {
        Self { out, buffer: format!("{HEADER},details\n").into() }
    }

    pub fn add<'a>(
        &mut self,
        file: &str,
        draft: &Draft,
        repeats: impl Iterator<Item = Repeat<'a>>,
    ) -> io::Result<()> {
        let mut name = Vec::new();
        csv_field(&mut name, file.as_bytes());
        let (mut repeats, mut done, mut place) = (repeats.peekable(), 0, Vec::new());
        for (index, &DraftRow { gap, end }) in draft.rows.iter().enumerate() {
            self.buffer.extend_from_slice(&name);
            if let Some(Repeat { file, line, .. }) = repeats.next_if(|repeat| repeat.index == index) {
                self.buffer.extend_from_slice(&draft.text[done..gap]);
                done = gap;
                place.clear();
                place.extend_from_slice(file.as_bytes());
                place.push(b':');
                number(&mut place, line);
                csv_field(&mut self.buffer, &place);
            }
            self.buffer.extend_from_slice(&draft.text[done..end]);
            done = end;
            while let Some(full) = self.buffer.get(..BUFFER) {
                self.out.write_all(full)?;
                self.buffer.drain(..BUFFER);
            }
        }
        Ok(())
    }

    /// Nothing reaches the writer before the buffer fills or this is called.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.write_all(&self.buffer)?;
        Ok(self.out)
    }
}

/// Replaces `draft` with these rows. `details` gets each row's index
/// and whether it is notable, and gives its last column if the file has that one.
pub fn draft(rows: &impl Rows, mut details: impl FnMut(usize, bool) -> Option<String>, draft: &mut Draft) {
    let out = &mut draft.text;
    out.clear();
    draft.rows.clear();
    for (index, is_notable) in rows.digest().indexes() {
        let row = rows.row(index);
        write_puzzle(out, &row);
        let gap = out.len();
        out.push(b',');
        if is_notable {
            csv_field(out, rows.message(index).as_bytes());
        }
        out.push(b',');
        match row.puzzle {
            Some(puzzle) => {
                out.extend_from_slice(Symmetry::of(puzzle).name().as_bytes());
                write_facts(out, row.facts, puzzle.size());
            }
            None => write_facts(out, &NO_FACTS, 0),
        }
        if row.wrong_solution {
            out.extend_from_slice(b"true");
        }
        out.push(b',');
        csv_field(out, row.text.as_bytes());
        if let Some(details) = details(index, is_notable) {
            out.push(b',');
            csv_field(out, details.as_bytes());
        }
        out.push(b'\n');
        draft.rows.push(DraftRow { gap, end: out.len() });
    }
}

#[inline(always)]
fn number(out: &mut Vec<u8>, number: u64) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// The columns from `line` to `clues`, with the commas around them.
#[inline(always)]
fn write_puzzle(out: &mut Vec<u8>, row: &Row) {
    out.push(b',');
    number(out, row.line);
    out.push(b',');
    csv_field(out, row.id);
    out.push(b',');
    out.extend_from_slice(row.verdict.name().as_bytes());
    write_grid(out, row.puzzle.map_or(&[], |puzzle| puzzle.givens));
    write_grid(out, row.solution.unwrap_or_default());
    out.push(b',');
    match row.puzzle.map(|puzzle| puzzle.layout).filter(|layout| !layout.is_standard()) {
        Some(layout) if layout.kind() == LayoutKind::Latin => out.extend_from_slice(b"none"),
        Some(layout) => out.extend(layout.regions().iter().map(|region| b'A' + region)),
        None => {}
    }
    out.push(b',');
    if let Some(puzzle) = row.puzzle {
        number(out, puzzle.clues() as u64);
    }
    out.push(b',');
}

#[inline(always)]
fn write_grid(out: &mut Vec<u8>, cells: &[u8]) {
    out.push(b',');
    let Ok(cells) = <&[u8; 81]>::try_from(cells) else {
        return out.extend(cells.iter().map(|&digit| grid::symbol(digit)));
    };
    // Left to itself, the compiler would do the last 17 cells one by one.
    let mut text = [grid::symbol(cells[80]); 81];
    for (text, group) in text.as_chunks_mut::<16>().0.iter_mut().zip(cells.as_chunks::<16>().0) {
        *text = group.map(grid::symbol);
    }
    out.extend_from_slice(&text);
}

/// The columns from `minimal` to `removable`, with the commas around them.
#[inline(always)]
fn write_facts(out: &mut Vec<u8>, facts: &Facts, size: usize) {
    if facts.rating.is_none() && facts.removable.is_none() {
        return out.extend_from_slice(b",,,,,");
    }
    let minimal = facts.is_minimal().map(|is_minimal| is_minimal.to_string()).unwrap_or_default();
    let rating = facts.rating.map_or(",".into(), |it| format!("{},{}", it.difficulty, it.technique.name()));
    let cells: Vec<_> = facts.removable.iter().flatten().map(|&cell| grid::cell_name(cell, size)).collect();
    out.extend_from_slice(format!(",{minimal},{rating},{},", cells.join(" ")).as_bytes());
}
