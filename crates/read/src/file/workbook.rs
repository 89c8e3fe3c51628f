//! Excel and OpenDocument workbooks, and the check of any packed Office file.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufReader, Cursor, Read, Seek};

use calamine::{Data, DataRef, Reader, SheetVisible, Xlsx};
use quick_xml::events::Event;
use sudokud_faults::{FileFault, ForeignFormat};

use super::sheet::{CellValue, Sheet, SheetBuilder, spell_number};
use super::source::{ReadStop, Usage};
use super::{archive, docx, ods, xls_records};
use crate::format::Format;
use crate::grid::alphabet::UNSAVED_FORMULA;
use crate::limits::Limits;
use crate::options::ReadOptions;

/// The sheets of a workbook. `None` for a zip archive that is no workbook.
pub fn read(
    bytes: &[u8],
    is_zip: bool,
    options: &ReadOptions,
    usage: &Usage,
) -> Result<Option<(Format, Vec<Sheet>)>, ReadStop> {
    // The library may panic on a damaged workbook. That is the file's fault, and not the job's.
    let read = || {
        let (mut sheets, limits) = (SheetBuilder::new(options, usage), &options.limits);
        let format = if is_zip {
            read_zipped(bytes, limits, usage, &mut sheets)?
        } else {
            Some(read_xls(bytes, limits, usage, &mut sheets)?)
        };
        Ok(format.map(|format| (format, sheets.sheets)))
    };
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(ReadStop::damaged_archive("it makes no sense")))
}

fn read_zipped(
    bytes: &[u8],
    limits: &Limits,
    usage: &Usage,
    sheets: &mut SheetBuilder,
) -> Result<Option<Format>, ReadStop> {
    let mut archive = archive::open_zip(Box::new(Cursor::new(bytes)))?;
    let has = |name| archive.index_for_name(name).is_some();
    let format = match () {
        () if has("xl/workbook.xml") => Format::Xlsx,
        () if has("content.xml") && (has("mimetype") || has("META-INF/manifest.xml")) => Format::Ods,
        () if has(docx::BODY) => Format::Docx,
        () if has("[Content_Types].xml") => {
            return Err(ReadStop::bad(FileFault::Foreign(ForeignFormat::OtherOffice)));
        }
        () => return Ok(None),
    };
    // The sizes that an archive declares may lie, so unpack and count.
    let mut room = limits.document.0;
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(ReadStop::damaged_archive)?;
        let is_held_whole =
            member.name().is_ok_and(|name| !name.contains("worksheets/") && name != "content.xml");
        let size = io::copy(&mut usage.supervised(member.take(room.saturating_add(1))), &mut io::sink())
            .map_err(ReadStop::damaged_archive)?;
        usage.hold(if is_held_whole { 2 * size as usize } else { 0 })?;
        room = room.checked_sub(size).ok_or_else(|| ReadStop::too_large(limits))?;
        usage.add(size, limits)?;
    }
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(ReadStop::damaged_archive)?;
        let name = part.name().map_err(ReadStop::damaged_archive)?.into_owned();
        if may_have_cells(&name)
            && !is_whole_xml(usage.supervised(part)).map_err(ReadStop::damaged_archive)?
        {
            return Err(ReadStop::damaged_archive("one of its parts ends too soon"));
        }
    }
    match format {
        Format::Docx => sheets.sheets.push(docx::read(&mut archive, usage)?),
        Format::Ods => ods::read(
            usage.supervised(archive.by_name("content.xml").map_err(ReadStop::damaged_archive)?),
            sheets,
        )?,
        _ => {
            let settings =
                io::read_to_string(archive.by_name("xl/workbook.xml").map_err(ReadStop::damaged_archive)?)
                    .unwrap_or_default();
            let is_stale =
                ["1", "true"].iter().any(|on| settings.contains(&format!("fullCalcOnLoad=\"{on}\"")));
            read_xlsx(bytes, is_stale, usage, sheets)?
        }
    }
    Ok(Some(format))
}

fn may_have_cells(part: &str) -> bool {
    let is_of_xlsx =
        |(folder, name): (&str, &str)| ["xl", "xl/worksheets"].contains(&folder) && name.ends_with(".xml");
    part == "content.xml" || part.rsplit_once('/').is_some_and(is_of_xlsx) || docx::has_text(part)
}

/// Whether it has an element, and closes each. The parsers take any end of the data for the end of the part.
fn is_whole_xml(part: impl Read) -> quick_xml::Result<bool> {
    let mut parser = quick_xml::Reader::from_reader(BufReader::new(part));
    let (mut buffer, mut open, mut has_element) = (Vec::new(), 0u64, false);
    loop {
        buffer.clear();
        match parser.read_event_into(&mut buffer)? {
            Event::Start(_) => (open, has_element) = (open + 1, true),
            Event::Empty(_) => has_element = true,
            Event::End(_) => open = open.saturating_sub(1),
            Event::Eof => return Ok(has_element && open == 0),
            _ => {}
        }
    }
}

/// The library finds a sheet by its name, so a second of that name would not be read.
fn distinct(names: Vec<String>) -> Result<Vec<String>, ReadStop> {
    let is_distinct = names.iter().collect::<HashSet<_>>().len() == names.len();
    is_distinct.then_some(names).ok_or_else(|| ReadStop::damaged_archive("two sheets have the same name"))
}

fn spell(value: DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => spell_number(number),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
        DataRef::SharedString(text) => text.into(),
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(time) => {
            let (year, month, day, ..) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
    }
}

fn stored_value(value: &DataRef) -> CellValue {
    match value {
        DataRef::Int(number) => CellValue::Number(*number as f64),
        DataRef::Float(number) => CellValue::Number(*number),
        DataRef::Bool(flag) => CellValue::Flag(*flag),
        DataRef::DateTimeIso(time) => CellValue::DateTime(time.as_str().into()),
        DataRef::DateTime(time) if time.is_duration() => CellValue::Days(time.as_f64()),
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            let date =
                if time.as_f64() < 1.0 { String::new() } else { format!("{year}-{month:02}-{day:02}T") };
            CellValue::DateTime(format!("{date}{hour:02}:{minute:02}:{second:02}.{milli:03}").into())
        }
        _ => CellValue::Text,
    }
}

/// A number format that changes which digits a cell shows.
#[derive(Clone, Copy)]
enum NumberFormat {
    Hidden,
    /// With zeros in front, to this width.
    Padded(usize),
}

impl NumberFormat {
    fn of(code: &str) -> Option<Self> {
        let (for_positive, _) = code.split_once(';').unwrap_or((code, ""));
        match for_positive.len() {
            _ if code.contains(';') && for_positive.trim_matches(['"', ' ']).is_empty() => Some(Self::Hidden),
            width @ 2..=25 if for_positive.bytes().all(|byte| byte == b'0') => Some(Self::Padded(width)),
            _ => None,
        }
    }
}

/// The cells of a sheet that have such a format, by row and column.
fn odd_formats(
    workbook: &mut Xlsx<impl Read + Seek>,
    sheet: &str,
    usage: &Usage,
) -> Result<HashMap<(u32, u32), NumberFormat>, ReadStop> {
    let mut found = HashMap::new();
    let Ok(mut cells) = workbook.worksheet_cells_reader(sheet) else { return Ok(found) };
    let formats: Vec<_> = cells
        .styles()
        .iter()
        .map(|style| NumberFormat::of(&style.number_format.as_ref()?.format_code))
        .collect();
    if formats.iter().any(Option::is_some) {
        while let Some((row, column, style)) = cells.next_style_id().map_err(ReadStop::damaged_archive)? {
            if let Some(&Some(format)) = formats.get(style) {
                usage.hold(2 * size_of::<((u32, u32), NumberFormat)>())?;
                found.insert((row, column), format);
            }
        }
    }
    Ok(found)
}

/// Cell by cell, because the library's ranges take memory for every empty cell between two others.
/// `is_stale` says that the workbook asks to be calculated, so that a formula's 0 may only hold its place.
fn read_xlsx(bytes: &[u8], is_stale: bool, usage: &Usage, sheets: &mut SheetBuilder) -> Result<(), ReadStop> {
    let mut workbook = sudokud_unpack::xlsx(Box::new(usage.supervised(Cursor::new(bytes))))
        .map_err(ReadStop::damaged_archive)?;
    for name in distinct(workbook.sheet_names())? {
        let formats = odd_formats(&mut workbook, &name, usage)?;
        let mut cells = match workbook.worksheet_cells_reader(&name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => continue,
            cells => cells.map_err(ReadStop::damaged_archive)?,
        };
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(ReadStop::damaged_archive)? {
            let is_unknown = cell.value == DataRef::Empty || is_stale && cell.value == DataRef::Float(0.0);
            let (text, value) = match (formats.get(&cell.pos), stored_value(&cell.value)) {
                _ if cell.formula.is_some() && is_unknown => (UNSAVED_FORMULA.into(), CellValue::Unsaved),
                (Some(NumberFormat::Hidden), CellValue::Number(number)) => {
                    (String::new(), CellValue::Hidden(number))
                }
                (Some(&NumberFormat::Padded(width)), CellValue::Number(number)) => {
                    (format!("{:0>width$}", spell_number(number)), CellValue::Padded(number))
                }
                (_, value) => (spell(cell.value), value),
            };
            sheets.add(cell.pos.0, cell.pos.1, &text, value)?;
        }
        sheets.end_sheet(&name)?;
    }
    mark_hidden(workbook.sheets_metadata(), sheets);
    Ok(())
}

fn mark_hidden(listed: &[calamine::Sheet], read: &mut SheetBuilder) {
    let hidden: HashSet<_> =
        listed.iter().filter(|it| it.visible != SheetVisible::Visible).map(|it| &it.name).collect();
    read.sheets
        .iter_mut()
        .for_each(|sheet| sheet.is_hidden = sheet.name.as_ref().is_some_and(|name| hidden.contains(name)));
}

fn read_xls(
    bytes: &[u8],
    limits: &Limits,
    usage: &Usage,
    sheets: &mut SheetBuilder,
) -> Result<Format, ReadStop> {
    let unreadable = |_| ReadStop::bad(FileFault::Foreign(ForeignFormat::OldOffice));
    let records = sudokud_unpack::xls_records(bytes).map_err(|error| unreadable(error.to_string()))?;
    let survey = xls_records::survey(&records);
    drop(records);
    let senseless = || ReadStop::damaged_archive("some of its records make no sense");
    if survey.is_damaged {
        return Err(senseless());
    } else if survey.area.saturating_mul(size_of::<Data>() as u64) > limits.document.0 {
        return Err(ReadStop::too_large(limits));
    }
    usage.hold(2 * survey.area as usize * size_of::<Data>() + 2 * bytes.len())?;
    let mut workbook = sudokud_unpack::xls(bytes).map_err(|error| unreadable(error.to_string()))?;
    let mut texts = 0;
    for name in distinct(workbook.sheet_names())? {
        let range = workbook.worksheet_range(&name).map_err(ReadStop::damaged_archive)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            texts += usize::from(matches!(value, Data::String(_)));
            let value = match value {
                Data::Int(number) => DataRef::Int(*number),
                Data::Float(number) => DataRef::Float(*number),
                Data::Bool(flag) => DataRef::Bool(*flag),
                Data::DateTime(time) => DataRef::DateTime(*time),
                value => DataRef::String(value.to_string()),
            };
            let stored = stored_value(&value);
            sheets.add(top + row as u32, left + column as u32, &spell(value), stored)?;
        }
        sheets.end_sheet(&name)?;
    }
    if texts < survey.text_cells {
        return Err(senseless());
    }
    mark_hidden(workbook.sheets_metadata(), sheets);
    Ok(Format::Xls)
}
