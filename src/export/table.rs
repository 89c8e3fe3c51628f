//! Joins the rows of several tables into one.
//!
//! A CSV file has one header, and which that is cannot be known until the last row has come. So the rows wait
//! in a nameless file. If all have the same header, they are copied as they stand. Otherwise the columns are
//! joined by their names. That takes rows with one puzzle in one field, so the others wait in a plain form too.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

fn delimiter_of(record: &[u8]) -> u8 {
    let count = |delimiter: &u8| record.iter().filter(|&byte| byte == delimiter).count();
    [b'|', b';', b'\t', b','].into_iter().max_by_key(count).unwrap_or(b',')
}

fn records_in<R: Read>(text: R, delimiter: u8) -> impl Iterator<Item = csv::Result<csv::ByteRecord>> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text)
        .into_byte_records()
}

pub fn fields_of(record: &[u8]) -> csv::ByteRecord {
    split(record, delimiter_of(record))
}

fn split(record: &[u8], delimiter: u8) -> csv::ByteRecord {
    // Setting up the library's reader takes longer than solving the puzzle.
    if !record.contains(&b'"') {
        return record.trim_ascii_end().split(|&byte| byte == delimiter).collect();
    }
    records_in(record, delimiter).flatten().next().unwrap_or_default()
}

/// A row for the table, and the same puzzles as rows under the plain header.
pub struct TableRow<'a> {
    pub header: &'a Arc<[u8]>,
    pub text: &'a [u8],
    /// With dots for blanks.
    pub puzzles: &'a [&'a str],
    pub plain_rows: &'a dyn Fn() -> Vec<u8>,
}

/// Consecutive rows that have the same columns.
struct TableRun {
    /// It may be empty.
    header: Arc<[u8]>,
    delimiter: u8,
    /// The puzzle's column is always called `puzzle` here. `None` if the rows have no one such column.
    names: Option<Vec<String>>,
    bytes: u64,
    plain_bytes: u64,
    puzzles: u64,
}

pub struct JoinedTable {
    plain_header: Arc<[u8]>,
    rows: BufWriter<File>,
    plain_rows: BufWriter<File>,
    runs: Vec<TableRun>,
}

impl JoinedTable {
    /// Its rows wait in `folder`.
    pub fn new(plain_header: Arc<[u8]>, folder: &Path) -> io::Result<Self> {
        let spool = || tempfile::tempfile_in(folder).map(BufWriter::new);
        Ok(Self { plain_header, rows: spool()?, plain_rows: spool()?, runs: Vec::new() })
    }

    pub fn add(&mut self, row: TableRow) -> io::Result<()> {
        let TableRow { header, text, puzzles, plain_rows } = row;
        let delimiter = delimiter_of(if header.is_empty() { text } else { header });
        let names =
            if let [puzzle] = puzzles { column_names(header, &split(text, delimiter), puzzle) } else { None };
        let plain = if names.is_none() { plain_rows() } else { Vec::new() };
        if self
            .runs
            .last()
            .is_none_or(|run| (&run.header, run.delimiter, &run.names) != (header, delimiter, &names))
        {
            self.runs.push(TableRun {
                header: header.clone(),
                delimiter,
                names,
                bytes: 0,
                plain_bytes: 0,
                puzzles: 0,
            });
        }
        if let Some(run) = self.runs.last_mut() {
            run.bytes += text.len() as u64;
            run.plain_bytes += plain.len() as u64;
            run.puzzles += puzzles.len() as u64;
        }
        self.plain_rows.write_all(&plain)?;
        self.rows.write_all(text)
    }

    /// Returns how many puzzles had to be written in the plain form.
    pub fn write_to(self, out: &mut impl Write) -> io::Result<u64> {
        let (mut rows, mut plain_rows) = (self.rows.into_inner()?, self.plain_rows.into_inner()?);
        rows.rewind()?;
        plain_rows.rewind()?;
        let Some(first) = self.runs.first() else { return out.write_all(&self.plain_header).map(|()| 0) };
        if self.runs.iter().all(|run| {
            run.header.trim_ascii() == first.header.trim_ascii() && run.delimiter == first.delimiter
        }) {
            return io::copy(&mut first.header.chain(rows), out).map(|_| 0);
        }
        let plain_names: Vec<String> =
            fields_of(&self.plain_header).iter().map(|name| String::from_utf8_lossy(name).into()).collect();
        let mut names: Vec<&String> = Vec::new();
        for name in self.runs.iter().flat_map(|run| run.names.as_ref().unwrap_or(&plain_names)) {
            names.extend(names.iter().all(|known| !known.eq_ignore_ascii_case(name)).then_some(name));
        }
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(&names)?;
        for run in &self.runs {
            let (own_names, text, delimiter) = match &run.names {
                Some(own_names) => (own_names, (&rows).take(run.bytes), run.delimiter),
                None => {
                    (&rows).seek_relative(run.bytes as i64)?;
                    (&plain_names, (&plain_rows).take(run.plain_bytes), b',')
                }
            };
            let columns: Vec<_> = names
                .iter()
                .map(|name| own_names.iter().position(|own| own.eq_ignore_ascii_case(name)))
                .collect();
            for row in records_in(text, delimiter) {
                let row = row?;
                writer.write_record(
                    columns.iter().map(|column| column.and_then(|it| row.get(it)).unwrap_or_default()),
                )?;
            }
        }
        writer.flush()?;
        Ok(self.runs.iter().filter(|run| run.names.is_none()).map(|run| run.puzzles).sum())
    }
}

/// They are all different, and there is one for each field of the row. `None` if no field is the puzzle.
fn column_names(header: &[u8], fields: &csv::ByteRecord, puzzle: &str) -> Option<Vec<String>> {
    let given = fields_of(header);
    let is_cell = |(&typed, cell): (&u8, u8)| typed == cell || cell == b'.' && b"0-_".contains(&typed);
    let holds_puzzle =
        |field: &[u8]| field.len() == puzzle.len() && field.iter().zip(puzzle.bytes()).all(is_cell);
    let puzzle_column = fields.iter().position(|field| holds_puzzle(field.trim_ascii()))?;
    let mut names: Vec<String> = Vec::new();
    for column in 0..given.len().max(fields.len()) {
        let name = String::from_utf8_lossy(given.get(column).unwrap_or_default().trim_ascii());
        let is_taken = name.is_empty()
            || names.iter().map(String::as_str).chain(["puzzle"]).any(|it| it.eq_ignore_ascii_case(&name));
        names.push(match () {
            () if column == puzzle_column => "puzzle".into(),
            () if is_taken => format!("column {}", column + 1),
            () => name.into(),
        });
    }
    Some(names)
}
