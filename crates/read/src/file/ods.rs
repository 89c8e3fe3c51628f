//! The cells of an OpenDocument spreadsheet.
//!
//! It stores a run of like cells or rows once, with a count. The workbook library spells out every empty
//! one, which takes gigabytes for two cells that lie far apart.

use std::io::{BufReader, Read};

use quick_xml::events::{BytesStart, Event};
use sudokud_faults::{FileFault, ForeignFormat};

use super::sheet::{CellValue, SheetBuilder, spell_number};
use super::source::ReadStop;
use crate::grid::alphabet::UNSAVED_FORMULA;
use quick_xml::name::QName;

/// The same text in some cells of a row.
#[derive(Default)]
struct CellRun {
    first: u32,
    count: u32,
    text: String,
    /// The text is its stored value, and not what the cell shows.
    has_value: bool,
    /// `None` for a text.
    stored: Option<CellValue>,
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found =
        tag.attributes().with_checks(false).flatten().find(|it| it.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(quick_xml::XmlVersion::Implicit1_0).ok()?.into())
}

fn count(tag: &BytesStart, name: &str) -> u32 {
    attribute(tag, name).and_then(|count| count.parse().ok()).unwrap_or(1)
}

fn stored_value(tag: &BytesStart) -> Option<CellValue> {
    let number = attribute(tag, "value").and_then(|value| value.parse().ok()).map(CellValue::Number);
    number
        .or_else(|| Some(CellValue::DateTime(attribute(tag, "date-value")?.into())))
        .or_else(|| Some(CellValue::Flag(attribute(tag, "boolean-value")? == "true")))
}

fn is_floating(name: QName) -> bool {
    name.local_name().as_ref() == "annotation"
        || name.prefix().is_some_and(|prefix| prefix.as_ref() == "draw")
}

pub fn read(content: impl Read, sheets: &mut SheetBuilder) -> Result<(), ReadStop> {
    let mut parser = quick_xml::Reader::from_reader(BufReader::new(content));
    parser.config_mut().expand_empty_elements = true;
    let (mut buffer, mut name, mut runs) = (Vec::new(), String::new(), Vec::<CellRun>::new());
    let (mut row, mut rows, mut cell) = (0u32, 1, CellRun::default());
    let (mut is_shown, mut is_spreadsheet) = (false, false);
    // How many comments, text boxes and shapes are open. They float above the cells.
    let mut floating = 0u32;
    loop {
        buffer.clear();
        let is_comment = floating > 0;
        let is_text = is_shown && !is_comment && !cell.has_value;
        match parser.read_event_into(&mut buffer).map_err(ReadStop::damaged_archive)? {
            Event::Start(tag) if is_floating(tag.name()) => floating += 1,
            Event::End(tag) if is_floating(tag.name()) => floating = floating.saturating_sub(1),
            Event::Start(tag) => match tag.local_name().as_ref() {
                "spreadsheet" => is_spreadsheet = true,
                "table" => (name, row) = (attribute(&tag, "name").unwrap_or_default(), 0),
                "table-row" => (rows, cell) = (count(&tag, "number-rows-repeated"), CellRun::default()),
                "table-cell" | "covered-table-cell" => {
                    let number =
                        attribute(&tag, "value").and_then(|value| value.parse().ok()).map(spell_number);
                    let is_unsaved =
                        attribute(&tag, "formula").is_some() && attribute(&tag, "value-type").is_none();
                    let value = number.or(is_unsaved.then(|| UNSAVED_FORMULA.into()));
                    let (first, count) =
                        (cell.first.saturating_add(cell.count), count(&tag, "number-columns-repeated"));
                    cell = CellRun {
                        first,
                        count,
                        has_value: value.is_some() && !is_unsaved,
                        text: value.unwrap_or_default(),
                        stored: stored_value(&tag).or(is_unsaved.then_some(CellValue::Unsaved)),
                    };
                }

                "p" if !is_comment && !cell.has_value => {
                    // A formula whose result is an empty text has a paragraph and no value.
                    cell.text = if cell.text.is_empty() || cell.text == UNSAVED_FORMULA {
                        String::new()
                    } else {
                        cell.text + "\n"
                    };
                    is_shown = true;
                    cell.stored.take_if(|it| *it == CellValue::Unsaved);
                }
                "s" | "tab" | "line-break" if is_text => {
                    cell.text.extend((0..count(&tag, "c").min(100)).map(|_| ' '))
                }
                _ => {}
            },
            Event::Text(text) if is_text => cell.text += &text,
            Event::GeneralRef(name) if is_text => {
                cell.text += &quick_xml::escape::unescape(&format!("&{};", &*name)).unwrap_or_default()
            }
            Event::End(tag) => match tag.local_name().as_ref() {
                "p" => is_shown = false,
                "table-cell" | "covered-table-cell" if !cell.text.is_empty() && cell.count > 0 => {
                    runs.push(CellRun {
                        text: std::mem::take(&mut cell.text),
                        stored: cell.stored.take(),
                        ..cell
                    });
                }
                "table-row" => {
                    for CellRun { first, count, text, stored, .. } in runs.drain(..) {
                        let value = || stored.clone().unwrap_or(CellValue::Text);
                        for row in row..row.saturating_add(rows) {
                            sheets.add(row, first, &text, value())?;
                            (first..first.saturating_add(count))
                                .skip(1)
                                .try_for_each(|column| sheets.add(row, column, &text, value()))?;
                        }
                    }
                    row = row.saturating_add(rows);
                }
                "table" => sheets.end_sheet(&name)?,
                _ => {}
            },
            Event::Eof if is_spreadsheet => return Ok(()),
            Event::Eof => {
                return Err(ReadStop::bad(FileFault::Foreign(ForeignFormat::OpenDocumentText)));
            }
            _ => {}
        }
    }
}
