//! A sheet of a workbook as lines of text, with a tab between the cells. It is then read like any text.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::source::{ReadStop, Usage};
use crate::limits::{Limits, as_len};
use crate::note::{Note, Warning};
use crate::options::ReadOptions;

/// More empty rows or columns than this cannot be part of any grid, so they are left out.
const MAX_SPACE: u32 = 26;

#[derive(Debug, Default)]
pub struct Sheet {
    /// `None` for a text that is no sheet.
    pub name: Option<String>,
    pub lines: Vec<NumberedLine>,
    /// The columns of a sheet that have any cell, in order. Its lines have fewer empty fields between those.
    pub columns: Vec<FilledColumn>,
    /// In order. They are kept only for those who will write the sheet again.
    pub cells: Vec<SheetCell>,
    pub is_hidden: bool,
    /// Something is there that is not read, and may hold a puzzle.
    pub warning: Option<Warning>,
    /// Grids that are there, or should be, but are not among the lines.
    pub unread: Vec<Note>,
    /// The line of a web page's table whose digits are not all marked alike.
    pub mixed_table: Option<u64>,
    /// A class of such a table's cells that names a rule.
    pub rule_class: Option<NumberedLine>,
}

#[derive(Clone, Copy, Debug)]
pub struct FilledColumn {
    column: u32,
    /// The number of tabs before it.
    field: u32,
}

impl Sheet {
    /// The column that a field of its lines stands for.
    pub fn column_of(&self, field: u32) -> u32 {
        let nearest = self.columns.iter().min_by_key(|it| it.field.abs_diff(field));
        nearest.map_or(field, |it| (it.column + field).saturating_sub(it.field))
    }
}

#[derive(Debug)]
pub struct NumberedLine {
    pub number: u64,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct SheetCell {
    /// The number of its row.
    pub line: u64,
    pub column: u32,
    /// What it shows.
    pub text: SmolStr,
    pub value: CellValue,
}

/// What a cell stores.
#[derive(Clone, Debug, PartialEq)]
pub enum CellValue {
    /// The text that it shows.
    Text,
    Number(f64),
    /// A number that its format hides.
    Hidden(f64),
    Flag(bool),
    /// A number that is shown with zeros in front.
    Padded(f64),
    /// A formula whose result was not saved.
    Unsaved,
    /// A date, a time of day or both, as ISO 8601 writes them.
    DateTime(Box<str>),
    /// A length of time.
    Days(f64),
    /// A database's binary data. The text only stands for it.
    Bytes,
}

/// A line has a tab only between two cells.
pub fn on_one_line(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|symbol| if matches!(symbol, '\t' | '\r' | '\n') { ' ' } else { symbol })
}

/// Collects the cells of a workbook, within the limit on its size.
pub struct SheetBuilder<'a> {
    limits: &'a Limits,
    usage: &'a Usage,
    room: usize,
    /// What has been spent since the supervisor was last told.
    untold: usize,
    cells: Vec<SheetCell>,
    keeps_cells: bool,
    pub sheets: Vec<Sheet>,
}

/// A number as the spreadsheet shows it. Past fifteen digits, it has been rounded.
pub fn spell_number(number: f64) -> String {
    if number.abs() >= 1e15 { format!("{number:.5E}").replace('E', "E+") } else { number.to_string() }
}

impl<'a> SheetBuilder<'a> {
    pub fn new(options: &'a ReadOptions, usage: &'a Usage) -> Self {
        let limits = &options.limits;
        Self {
            keeps_cells: options.keeps_cells,
            limits,
            usage,
            untold: 0,
            room: as_len(limits.document),
            cells: Vec::new(),
            sheets: Vec::new(),
        }
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), ReadStop> {
        self.room = self.room.checked_sub(bytes).ok_or_else(|| ReadStop::too_large(self.limits))?;
        self.untold += bytes;
        // The cells, the room to sort them and their lines take a few times what is counted.
        if self.untold > 1 << 16 { self.usage.hold(5 * std::mem::take(&mut self.untold)) } else { Ok(()) }
    }

    /// Rows and columns count from 0.
    pub fn add(&mut self, row: u32, column: u32, text: &str, value: CellValue) -> Result<(), ReadStop> {
        if !text.is_empty() || self.keeps_cells && value != CellValue::Text {
            // A cell takes about as much memory as its tags take in a workbook.
            self.spend(text.len() + 16)?;
            self.cells.push(SheetCell { line: u64::from(row) + 1, column, text: text.into(), value });
        }
        Ok(())
    }

    pub fn end_sheet(&mut self, name: &str) -> Result<(), ReadStop> {
        let mut cells = std::mem::take(&mut self.cells);
        cells.sort_by_key(|cell| (cell.line, cell.column));
        let (mut columns, mut last) = (Vec::new(), FilledColumn { column: 0, field: 0 });
        for column in cells.iter().map(|cell| cell.column).collect::<BTreeSet<_>>() {
            last = FilledColumn { column, field: last.field + (column - last.column).min(MAX_SPACE) };
            columns.push(last);
        }
        let (mut lines, mut next_row) = (Vec::new(), 0);
        for cells in cells.chunk_by(|one, next| one.line == next.line) {
            let (row, mut text, mut written) = (cells[0].line - 1, String::new(), 0);
            let empty_rows = next_row.max(row.saturating_sub(MAX_SPACE.into()))..row;
            lines.extend(empty_rows.clone().map(|row| NumberedLine { number: row + 1, text: String::new() }));
            for cell in cells {
                let before = columns[columns.partition_point(|it| it.column < cell.column)].field;
                text.extend((written..before).map(|_| '\t').chain(on_one_line(&cell.text)));
                written = before;
            }
            self.spend(written as usize + empty_rows.count())?;
            lines.push(NumberedLine { number: row + 1, text });
            next_row = row + 1;
        }
        let cells = if self.keeps_cells { cells } else { Vec::new() };
        self.sheets.push(Sheet { name: Some(name.into()), lines, columns, cells, ..Sheet::default() });
        Ok(())
    }
}
