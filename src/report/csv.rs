//! The results file: a row for every puzzle. It is written by hand because a
//! row costs about as much as solving an easy puzzle does.

use std::io::{self, Write};

use super::escape::csv_field;
use crate::audit::Symmetry;
use crate::grid::{self, LayoutKind};
use crate::job::{Origin, Row};

const HEADER: &str = "file,line,id,verdict,puzzle,solution,regions,clues,duplicate_of,message,symmetry,minimal,rating,technique,removable,wrong_solution,text";
/// Small enough to stay in the cache until the system copies it.
const BUFFER: usize = 128 << 10;

pub struct Results<W> {
    out: W,
    buffer: Vec<u8>,
    /// The current file's name as a field.
    file: Vec<u8>,
    has_details: bool,
}

impl<W: Write> Results<W> {
    pub fn new(out: W) -> Self {
        Self { out, buffer: format!("{HEADER}\n").into(), file: Vec::new(), has_details: false }
    }

    /// A shard's file has one more column, with what `merge` needs to list its problems.
    pub fn with_details(out: W) -> Self {
        Self { buffer: format!("{HEADER},details\n").into(), has_details: true, ..Self::new(out) }
    }

    pub fn start_file(&mut self, name: &str) {
        self.file.clear();
        csv_field(&mut self.file, name.as_bytes());
    }

    #[inline]
    pub fn row(
        &mut self,
        row: &Row,
        duplicate_of: Option<Origin>,
        message: &str,
        details: &str,
    ) -> io::Result<()> {
        let out = &mut self.buffer;
        let mut number = itoa::Buffer::new();
        out.extend_from_slice(&self.file);
        out.push(b',');
        out.extend_from_slice(number.format(row.line).as_bytes());
        out.push(b',');
        csv_field(out, row.id);
        out.push(b',');
        out.extend_from_slice(row.verdict.name().as_bytes());
        for cells in [row.puzzle.map(|puzzle| puzzle.givens), row.solution] {
            out.push(b',');
            match <&[u8; 81]>::try_from(cells.unwrap_or_default()) {
                Ok(cells) => {
                    out.extend_from_slice(&std::array::from_fn::<_, 81, _>(|cell| grid::symbol(cells[cell])))
                }
                Err(_) => out.extend(cells.unwrap_or_default().iter().map(|&digit| grid::symbol(digit))),
            }
        }
        out.push(b',');
        match row.puzzle.map(|puzzle| puzzle.layout).filter(|layout| !layout.is_standard()) {
            Some(layout) if layout.kind() == LayoutKind::Latin => out.extend_from_slice(b"none"),
            Some(layout) => out.extend(layout.regions().iter().map(|region| b'A' + region)),
            None => {}
        }
        out.push(b',');
        if let Some(puzzle) = row.puzzle {
            out.extend_from_slice(number.format(puzzle.clues()).as_bytes());
        }
        out.push(b',');
        if let Some(origin) = duplicate_of {
            csv_field(out, format!("{}:{}", origin.file, origin.line).as_bytes());
        }
        out.push(b',');
        csv_field(out, message.as_bytes());
        write_audit(out, row)?;
        out.extend_from_slice(if row.wrong_solution { b",true," } else { b",," });
        csv_field(out, row.text.as_bytes());
        if self.has_details {
            out.push(b',');
            csv_field(out, details.as_bytes());
        }
        out.push(b'\n');
        if out.len() >= BUFFER {
            self.out.write_all(out)?;
            out.clear();
        }
        Ok(())
    }

    /// Nothing reaches the writer before the buffer fills or this is called.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.write_all(&self.buffer)?;
        Ok(self.out)
    }
}

#[inline]
fn write_audit(out: &mut Vec<u8>, row: &Row) -> io::Result<()> {
    let Some(puzzle) = row.puzzle else { return out.write_all(b",,,,,") };
    match Symmetry::of(puzzle) {
        symmetry if symmetry.is_none() => out.extend_from_slice(b",none,"),
        symmetry => write!(out, ",{symmetry},")?,
    }
    if let Some(is_minimal) = row.facts.is_minimal() {
        write!(out, "{is_minimal}")?;
    }
    match row.facts.rating {
        Some(rating) => write!(out, ",{},{},", rating.difficulty, rating.technique.name())?,
        None => out.extend_from_slice(b",,,"),
    }
    for (index, &cell) in row.facts.removable.iter().flatten().enumerate() {
        write!(out, "{}{}", if index == 0 { "" } else { " " }, grid::cell_name(cell, puzzle.size()))?;
    }
    Ok(())
}
