//! A bank with columns. Which those are is known only after its last row, so the rows wait in a spool.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufWriter, Write};

use rusqlite::types::Value;
use rusqlite::{Connection, MAIN_DB, params_from_iter};
use serde::{Deserialize, Serialize};
use sudokud_read::{CellValue, Format, SheetCell, quoted_name};

use super::carry::{MOST_FIELDS, PAST_THE_COLUMNS};
use super::workbook::WorkbookWriter;
use crate::export::error::{go_on, hold};
use crate::export::fields::{Field, ValueKind};
use crate::export::ledger::Ledger;
use crate::export::route::BankFormat;
use crate::export::source::PartWork;
use crate::export::spool::Spool;

/// A spreadsheet rounds a number with more digits.
const MOST_DIGITS: usize = 15;

#[derive(Clone, Default, Serialize, Deserialize)]
struct TableCell<'a> {
    kind: ValueKind,
    text: Cow<'a, str>,
}

/// A row of CSV, which lacks the columns that came after it.
#[derive(Serialize, Deserialize)]
struct TextRow<'a> {
    columns: usize,
    text: Cow<'a, str>,
}

pub struct TableWriter<'a> {
    format: BankFormat,
    delimiter: u8,
    work: PartWork<'a>,
    /// Names that differ only in their letter case are one column.
    columns: Vec<String>,
    rows: Spool,
    /// The row that is being written.
    text: String,
}

/// A text that a spreadsheet would run as a formula gets a `'` in front. A negative number stays as it is.
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    let is_negative_number = || {
        text.strip_prefix('-').is_some_and(|it| {
            it.starts_with(|it: char| it.is_ascii_digit()) && it.replace(',', ".").parse::<f64>().is_ok()
        })
    };
    let would_run = text.trim_start().starts_with(['=', '+', '-', '@']) && !is_negative_number();
    if would_run { format!("'{text}").into() } else { text.into() }
}

fn write_row<'a>(texts: impl Iterator<Item = &'a str>, delimiter: u8, out: &mut String) {
    for (column, text) in texts.map(spreadsheet_text).enumerate() {
        out.extend((column > 0).then_some(char::from(delimiter)));
        // A spreadsheet may take either mark for the delimiter, and what follows it for a formula.
        match text
            .bytes()
            .fold(false, |any, byte| any | matches!(byte, b',' | b';' | b'"' | b'\t' | b'\n' | b'\r'))
        {
            true => out.extend(["\"", &text.replace('"', "\"\""), "\""]),
            false => out.push_str(&text),
        }
    }
}

impl<'a> TableWriter<'a> {
    pub fn new(format: BankFormat, delimiter: u8, work: PartWork<'a>) -> Self {
        Self {
            format,
            delimiter,
            work,
            columns: Vec::new(),
            rows: Spool::new(&work.options().spool),
            text: String::new(),
        }
    }

    pub fn add(&mut self, row: &[Field], ledger: &mut Ledger) -> io::Result<()> {
        let mut cells = vec![TableCell::default(); self.columns.len()];
        for (at, field) in row.iter().enumerate() {
            let is_it = |&column: &usize| {
                self.columns.get(column).is_some_and(|name| name.eq_ignore_ascii_case(&field.name))
            };
            let cell = TableCell { kind: field.kind, text: Cow::from(&*field.text) };
            match [at].into_iter().chain(0..self.columns.len()).find(is_it) {
                Some(column) => cells[column] = cell,
                None if self.columns.len() < MOST_FIELDS
                    || ["puzzle", "solution"].contains(&&*field.name) =>
                {
                    self.columns.push(field.name.to_string());
                    cells.push(cell);
                }
                None => ledger.note_not_carried(PAST_THE_COLUMNS),
            }
        }
        if !matches!(self.format, BankFormat::Csv | BankFormat::Tsv) {
            return self.rows.push(&cells);
        }
        self.text.clear();
        write_row(cells.iter().map(|cell| &*cell.text), self.delimiter, &mut self.text);
        self.rows.push(&TextRow { columns: cells.len(), text: Cow::from(&self.text) })
    }

    /// The row of names comes first.
    fn all_rows(&self) -> impl Iterator<Item = io::Result<Vec<TableCell<'_>>>> {
        let names = self.columns.iter().map(|name| TableCell { kind: ValueKind::Text, text: name.into() });
        let rows =
            self.rows.values::<Vec<TableCell>>(0..self.rows.position()).enumerate().map(|(count, row)| {
                let mut row =
                    if count % 256 == 0 { go_on(&self.work.read.supervision).and(row) } else { row }?;
                row.resize(self.columns.len(), TableCell::default());
                Ok(row)
            });
        [Ok(names.collect())].into_iter().chain(rows)
    }

    pub fn write_to(&self, out: &File) -> io::Result<()> {
        match self.format {
            BankFormat::Xlsx => self.write_workbook(Format::Xlsx, out),
            BankFormat::Ods => self.write_workbook(Format::Ods, out),
            BankFormat::Sqlite => self.write_database(out),
            _ => self.write_text(out),
        }
    }

    fn write_text(&self, out: &File) -> io::Result<()> {
        let (mut out, mut names) = (BufWriter::with_capacity(256 << 10, out), String::new());
        write_row(self.columns.iter().map(String::as_str), self.delimiter, &mut names);
        let header = TextRow { columns: self.columns.len(), text: names.into() };
        for (count, row) in
            [Ok(header)].into_iter().chain(self.rows.values(0..self.rows.position())).enumerate()
        {
            let row = if count % 256 == 0 { go_on(&self.work.read.supervision).and(row) } else { row }?;
            out.write_all(row.text.as_bytes())?;
            (row.columns..self.columns.len()).try_for_each(|_| out.write_all(&[self.delimiter]))?;
            out.write_all(b"\n")?;
        }
        out.flush()
    }

    fn write_workbook(&self, format: Format, out: &File) -> io::Result<()> {
        let mut writer = WorkbookWriter::new(format, out, &self.work.options().spool)?;
        writer.start_sheet("Puzzles", false)?;
        for (line, row) in (1..).zip(self.all_rows()) {
            for (column, TableCell { kind, text }) in
                (0..).zip(row?).filter(|(_, cell)| !cell.text.is_empty())
            {
                let value = match (kind, text.parse::<f64>()) {
                    (ValueKind::Number, Ok(number))
                        if number.is_finite() && (text.len() <= MOST_DIGITS || number.fract() != 0.0) =>
                    {
                        CellValue::Number(number)
                    }
                    (ValueKind::Flag, _) => CellValue::Flag(text == "true"),
                    _ => CellValue::Text,
                };
                writer.add(&SheetCell { line, column, text: text.into(), value })?;
            }
        }
        writer.finish()
    }

    fn write_database(&self, mut out: &File) -> io::Result<()> {
        hold(&self.work.read.supervision, 3 * self.rows.position() as usize)?;
        let mut connection = Connection::open_in_memory().map_err(io::Error::other)?;
        let names: Vec<_> = self.columns.iter().map(|name| quoted_name(name)).collect();
        // A column with no type keeps each value as it is, so that no grid is rounded to a number.
        connection
            .execute_batch(&format!("CREATE TABLE puzzles ({}); BEGIN", names.join(", ")))
            .map_err(io::Error::other)?;
        let mut insert = connection
            .prepare(&format!("INSERT INTO puzzles VALUES ({})", vec!["?"; names.len()].join(", ")))
            .map_err(io::Error::other)?;
        for row in self.all_rows().skip(1) {
            let value = |TableCell { kind, text }| match (kind, text.parse(), text.parse()) {
                _ if text.is_empty() => Value::Null,
                (ValueKind::Number, Ok(whole), _) => Value::Integer(whole),
                (ValueKind::Number, _, Ok(number)) if text.contains('.') => Value::Real(number),
                _ => Value::Text(text.into()),
            };
            insert.execute(params_from_iter(row?.into_iter().map(value))).map_err(io::Error::other)?;
        }
        drop(insert);
        connection.execute_batch("COMMIT").map_err(io::Error::other)?;
        out.write_all(&connection.serialize(MAIN_DB).map_err(io::Error::other)?)
    }
}
