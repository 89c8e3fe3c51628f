//! Joins the rows of several tables into one.
//!
//! A CSV file has one header, and which that is cannot be known until the last row has come. So the rows wait
//! in a nameless file. If all have the same header, they are copied as they stand. Otherwise the columns are
//! joined by their names.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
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
    records_in(record, delimiter_of(record)).flatten().next().unwrap_or_default()
}

/// Consecutive rows that have the same header.
struct TableRun {
    /// It may be empty.
    header: Arc<[u8]>,
    delimiter: u8,
    /// The puzzle's column is always called `puzzle` here.
    names: Vec<String>,
    bytes: u64,
}

pub struct JoinedTable {
    rows: BufWriter<File>,
    runs: Vec<TableRun>,
}

impl JoinedTable {
    pub fn new(spool: File) -> Self {
        Self { rows: BufWriter::new(spool), runs: Vec::new() }
    }

    /// `puzzle` is that of the row, with dots for blanks.
    pub fn add(&mut self, header: &Arc<[u8]>, row: &[u8], puzzle: impl FnOnce() -> String) -> io::Result<()> {
        let continues = |run: &&mut TableRun| {
            run.header == *header && (!header.is_empty() || run.delimiter == delimiter_of(row))
        };
        match self.runs.last_mut().filter(continues) {
            Some(run) => run.bytes += row.len() as u64,
            None => self.runs.push(TableRun {
                header: header.clone(),
                delimiter: delimiter_of(if header.is_empty() { row } else { header }),
                names: column_names(header, row, &puzzle()),
                bytes: row.len() as u64,
            }),
        }
        self.rows.write_all(row)
    }

    /// `empty_header` is for a table with no rows.
    pub fn write_to(self, out: &mut impl Write, empty_header: &[u8]) -> io::Result<()> {
        let mut rows = self.rows.into_inner()?;
        rows.rewind()?;
        let Some(first) = self.runs.first() else { return out.write_all(empty_header) };
        if self.runs.iter().all(|run| {
            run.header.trim_ascii() == first.header.trim_ascii() && run.delimiter == first.delimiter
        }) {
            return io::copy(&mut first.header.chain(rows), out).map(drop);
        }
        let mut names: Vec<&String> = Vec::new();
        for name in self.runs.iter().flat_map(|run| &run.names) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(&names)?;
        for run in &self.runs {
            let columns: Vec<_> =
                names.iter().map(|&name| run.names.iter().position(|own| own == name)).collect();
            for row in records_in((&rows).take(run.bytes), run.delimiter) {
                let row = row?;
                writer.write_record(
                    columns.iter().map(|column| column.and_then(|it| row.get(it)).unwrap_or_default()),
                )?;
            }
        }
        writer.flush()
    }
}

/// They are all different, and there is one for each field of the row.
fn column_names(header: &[u8], row: &[u8], puzzle: &str) -> Vec<String> {
    let (given, fields) = (fields_of(header), fields_of(row));
    let holds_puzzle =
        |field: &[u8]| String::from_utf8_lossy(field).trim().replace(['0', '-', '_'], ".") == puzzle;
    let mut names: Vec<String> = Vec::new();
    for column in 0..given.len().max(fields.len()) {
        let name = String::from_utf8_lossy(given.get(column).unwrap_or_default().trim_ascii());
        let name =
            if fields.get(column).is_some_and(holds_puzzle) { "puzzle".into() } else { name.into_owned() };
        names.push(if name.is_empty() || names.contains(&name) {
            format!("{name} column {}", column + 1).trim().into()
        } else {
            name
        });
    }
    names
}
