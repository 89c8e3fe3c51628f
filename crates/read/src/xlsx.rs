//! Excel workbooks. Each sheet becomes tab-separated text, a line a row, and
//! goes on to the same readers as any text.

use std::fmt::{Display, Write};
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Xlsx};

use crate::limits::{Limits, as_len};
use crate::source::{ReadStop, too_large};

fn damaged(error: impl Display) -> ReadStop {
    ReadStop::bad(format!(
        "The workbook or zip archive is damaged or cut short ({error}). Copy or save it again."
    ))
}

pub fn sheets(bytes: &[u8], limits: &Limits) -> Result<Vec<Vec<u8>>, ReadStop> {
    check_archive(bytes, limits)?;
    // The library may panic on a damaged workbook; that is the file's fault, not the job's.
    std::panic::catch_unwind(|| read_sheets(bytes, limits))
        .unwrap_or_else(|_| Err(damaged("it makes no sense")))
}

fn check_archive(bytes: &[u8], limits: &Limits) -> Result<(), ReadStop> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let has = |name| archive.index_for_name(name).is_some();
    if !has("xl/workbook.xml") {
        return Err(ReadStop::bad(match () {
            () if has("word/document.xml") => "This is a Word file. Copy the puzzle into a plain text file.",
            () if has("content.xml") => "This is an OpenDocument file. Save it as xlsx, CSV or plain text.",
            () => "This is a zip archive. Unpack it, and use the files inside.",
        }));
    }
    // The sizes that an archive declares may lie, so unpack and count.
    let mut room = limits.document.0;
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(damaged)?;
        let size = member.size().max(if member.size() > room {
            0
        } else {
            io::copy(&mut member.take(room + 1), &mut io::sink()).map_err(damaged)?
        });
        room = room.checked_sub(size).ok_or_else(|| too_large(limits))?;
    }
    Ok(())
}

fn read_sheets(bytes: &[u8], limits: &Limits) -> Result<Vec<Vec<u8>>, ReadStop> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = Vec::new();
    let mut room = as_len(limits.document);
    for name in workbook.sheet_names() {
        let mut cells = match workbook.worksheet_cells_reader(&name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => continue,
            cells => cells.map_err(damaged)?,
        };
        let mut sheet = Sheet::default();
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let (row, column) = cell.get_position();
            if *cell.get_value() != DataRef::Empty || row < 100 && column < 26 {
                sheet.put(row as usize, column as usize, cell.get_value())?;
            }
            if sheet.text.len() > room {
                return Err(too_large(limits));
            }
        }
        let text = sheet.finish();
        room = room.checked_sub(text.len()).ok_or_else(|| too_large(limits))?;
        sheets.extend((!text.iter().all(u8::is_ascii_whitespace)).then_some(text));
    }
    Ok(sheets)
}

#[derive(Default)]
struct Sheet {
    text: String,
    row: usize,
    column: usize,
    widest: usize,
}

impl Sheet {
    fn put(&mut self, row: usize, column: usize, value: &DataRef) -> Result<(), ReadStop> {
        if (row, column) < (self.row, self.column) || row > 1 << 20 || column > 1 << 14 {
            return Err(damaged("its cells are out of order"));
        }
        if row > self.row {
            self.text.extend(std::iter::repeat_n('\n', row - self.row));
            self.column = 0;
        }
        self.text.extend(std::iter::repeat_n('\t', column - self.column));
        (self.row, self.column, self.widest) = (row, column, self.widest.max(column));
        // Writing to a `String` cannot fail.
        let _ = match value {
            DataRef::Empty => Ok(()),
            DataRef::Int(number) => write!(self.text, "{number}"),
            // Past fifteen digits, a spreadsheet has rounded the number.
            DataRef::Float(number) if number.abs() >= 1e15 => {
                self.text.write_str(&format!("{number:.5E}").replace('E', "E+"))
            }
            DataRef::Float(number) => write!(self.text, "{number}"),
            DataRef::Bool(flag) => write!(self.text, "{flag}"),
            DataRef::String(text) => self.text.write_str(&text.replace(['\t', '\r', '\n'], " ")),
            DataRef::SharedString(text) => self.text.write_str(&text.replace(['\t', '\r', '\n'], " ")),
            _ => self.text.write_str("date or error"),
        };
        Ok(())
    }

    /// A workbook leaves out empty cells. A sheet as narrow as a grid gets them back.
    fn finish(self) -> Vec<u8> {
        if !(3..32).contains(&self.widest) || self.row > 100_000 {
            return self.text.into_bytes();
        }
        let pad = |line: &str| format!("{line}{}\n", "\t".repeat(self.widest - line.matches('\t').count()));
        self.text.split('\n').flat_map(|line| pad(line).into_bytes()).collect()
    }
}
