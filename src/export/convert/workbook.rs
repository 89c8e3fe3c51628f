//! Writes the cells of a workbook, in order. A text is always stored as one, and never as a formula.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use quick_xml::escape::escape;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Workbook, XlsxError};
use sudokud_read::{CellValue, Format, SheetCell};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::spell::printable;

const ODS_TYPE: &str = "application/vnd.oasis.opendocument.spreadsheet";
const OPEN_DOCUMENT: &str = "urn:oasis:names:tc:opendocument:xmlns";

/// XML has no way to hold a control character, other than a tab or a line end.
pub fn xml_text(text: &str) -> String {
    let line =
        |line: &str| line.split('\t').map(|part| escape(printable(part))).collect::<Vec<_>>().join("\t");
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

pub enum WorkbookWriter<'a> {
    Xlsx { workbook: Box<Workbook>, out: &'a File, has_shown_sheet: bool },
    Ods(Box<OdsWriter<'a>>),
}

impl<'a> WorkbookWriter<'a> {
    /// Rows wait in the folder `spool`.
    pub fn new(format: Format, out: &'a File, spool: &Path) -> io::Result<Self> {
        if format == Format::Ods {
            return OdsWriter::new(out).map(|writer| Self::Ods(writer.into()));
        }
        let mut workbook = Box::new(Workbook::new());
        // With a fixed date, the same input gives the same bytes.
        let date = ExcelDateTime::from_ymd(2000, 1, 1).map_err(io::Error::other)?;
        workbook.set_properties(&DocProperties::new().set_creation_datetime(&date));
        workbook.set_tempdir(spool).map_err(io::Error::other)?;
        Ok(Self::Xlsx { workbook, out, has_shown_sheet: false })
    }

    pub fn start_sheet(&mut self, name: &str, is_hidden: bool) -> io::Result<()> {
        match self {
            Self::Xlsx { workbook, has_shown_sheet, .. } => {
                let sheet = workbook
                    .add_worksheet_with_constant_memory()
                    .and_then(|it| it.set_name(name))
                    .map_err(io::Error::other)?;
                // The sheet that a workbook opens on is always shown.
                sheet.set_active(!is_hidden && !*has_shown_sheet).set_hidden(is_hidden);
                *has_shown_sheet |= !is_hidden;
                Ok(())
            }
            Self::Ods(writer) => writer.start_sheet(name),
        }
    }

    pub fn add(&mut self, cell: &SheetCell) -> io::Result<()> {
        match self {
            Self::Xlsx { workbook, .. } => add_to_xlsx(workbook, cell).map_err(io::Error::other),
            Self::Ods(writer) => writer.add(cell),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Xlsx { mut workbook, out, .. } => workbook.save_to_writer(out).map_err(io::Error::other),
            Self::Ods(writer) => writer.finish(),
        }
    }
}

fn add_to_xlsx(workbook: &mut Workbook, cell: &SheetCell) -> Result<(), XlsxError> {
    let Some(sheet) = workbook.worksheets_mut().last_mut() else { return Ok(()) };
    let (row, column) =
        ((cell.line - 1).try_into().unwrap_or(u32::MAX), cell.column.try_into().unwrap_or(u16::MAX));
    let shown_as = |code: &str| rust_xlsxwriter::Format::new().set_num_format(code);
    match &cell.value {
        CellValue::Number(number) => sheet.write_number(row, column, *number),
        CellValue::Hidden(number) => sheet.write_number_with_format(row, column, *number, &shown_as(";;;")),
        CellValue::Padded(number) => {
            sheet.write_number_with_format(row, column, *number, &shown_as(&"0".repeat(cell.text.len())))
        }
        CellValue::Unsaved => return Ok(()),
        CellValue::Days(days) => sheet.write_number_with_format(row, column, *days, &shown_as("[h]:mm:ss")),
        CellValue::Flag(flag) => sheet.write_boolean(row, column, *flag),
        CellValue::DateTime(text) if let Ok(time) = ExcelDateTime::parse_from_str(text) => {
            let code = match time.to_excel().fract() {
                _ if !text.contains('-') => "hh:mm:ss",
                0.0 => "yyyy-mm-dd",
                _ => "yyyy-mm-dd hh:mm:ss",
            };
            sheet.write_datetime_with_format(row, column, time, &shown_as(code))
        }
        _ => sheet.write_string(row, column, cell.text.as_str()),
    }
    .map(drop)
}

pub struct OdsWriter<'a> {
    content: BufWriter<ZipWriter<&'a File>>,
    /// The line of the open row, or 0 at the start of a sheet. `None` before the first sheet.
    line: Option<u64>,
    next_column: u32,
}

impl<'a> OdsWriter<'a> {
    fn new(out: &'a File) -> io::Result<Self> {
        let (mut zip, options) = (ZipWriter::new(out), SimpleFileOptions::DEFAULT);
        zip.start_file("mimetype", options.compression_method(CompressionMethod::Stored))?;
        zip.write_all(ODS_TYPE.as_bytes())?;
        zip.start_file("META-INF/manifest.xml", options)?;
        write!(
            zip,
            r#"<?xml version="1.0" encoding="UTF-8"?>
<manifest:manifest xmlns:manifest="{OPEN_DOCUMENT}:manifest:1.0" manifest:version="1.2">
<manifest:file-entry manifest:full-path="/" manifest:media-type="{ODS_TYPE}"/>
<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/>
</manifest:manifest>"#
        )?;
        zip.start_file("content.xml", options)?;
        let mut content = BufWriter::new(zip);
        write!(
            content,
            r#"<?xml version="1.0" encoding="UTF-8"?>
<office:document-content xmlns:office="{OPEN_DOCUMENT}:office:1.0" xmlns:table="{OPEN_DOCUMENT}:table:1.0"
 xmlns:text="{OPEN_DOCUMENT}:text:1.0" office:version="1.2"><office:body><office:spreadsheet>"#
        )?;
        Ok(Self { content, line: None, next_column: 0 })
    }

    fn end_sheet(&mut self) -> io::Result<()> {
        match self.line {
            None => Ok(()),
            Some(0) => {
                write!(self.content, "<table:table-row><table:table-cell/></table:table-row></table:table>")
            }
            Some(_) => write!(self.content, "</table:table-row></table:table>"),
        }
    }

    fn start_sheet(&mut self, name: &str) -> io::Result<()> {
        self.end_sheet()?;
        self.line = Some(0);
        write!(self.content, r#"<table:table table:name="{}"><table:table-column/>"#, escape(printable(name)))
    }

    fn add(&mut self, cell: &SheetCell) -> io::Result<()> {
        let (out, last) = (&mut self.content, self.line.replace(cell.line).unwrap_or(0));
        if cell.line > last {
            out.write_all(if last > 0 { b"</table:table-row>" } else { b"" })?;
            if let empty @ 1.. = cell.line - last - 1 {
                write!(
                    out,
                    r#"<table:table-row table:number-rows-repeated="{empty}"><table:table-cell/></table:table-row>"#
                )?;
            }
            out.write_all(b"<table:table-row>")?;
            self.next_column = 0;
        }
        if let empty @ 1.. = cell.column - std::mem::replace(&mut self.next_column, cell.column + 1) {
            write!(out, r#"<table:table-cell table:number-columns-repeated="{empty}"/>"#)?;
        }
        let value = match &cell.value {
            CellValue::Number(number) | CellValue::Hidden(number) | CellValue::Days(number) => {
                format!(r#""float" office:value="{number}""#)
            }
            CellValue::Flag(flag) => format!(r#""boolean" office:boolean-value="{flag}""#),
            CellValue::DateTime(time) if !time.contains('-') => format!(
                r#""time" office:time-value="PT{}S""#,
                escape(time.replacen(':', "H", 1).replacen(':', "M", 1))
            ),
            CellValue::Unsaved => return out.write_all(b"<table:table-cell/>"),
            CellValue::DateTime(time) => format!(r#""date" office:date-value="{}""#, escape(&**time)),
            CellValue::Text | CellValue::Padded(_) | CellValue::Bytes => r#""string""#.into(),
        };
        write!(out, "<table:table-cell office:value-type={value}>")?;
        for line in cell.text.lines() {
            // A run of plain spaces would be read as one.
            write!(
                out,
                "<text:p>{}</text:p>",
                xml_text(line).replace(' ', "<text:s/>").replace('\t', "<text:tab/>")
            )?;
        }
        out.write_all(b"</table:table-cell>")
    }

    fn finish(mut self) -> io::Result<()> {
        self.end_sheet()?;
        self.content.write_all(b"</office:spreadsheet></office:body></office:document-content>")?;
        Ok(self.content.into_inner().map_err(io::IntoInnerError::into_error)?.finish().map(drop)?)
    }
}
