//! A Word document. Its paragraphs and tables are written as a web page, and read as one.

use std::io::{BufReader, Read, Seek};

use quick_xml::events::Event;
use sudokud_faults::ReadingDoubt;
use zip::ZipArchive;

use super::html::html_lines;
use super::sheet::Sheet;
use super::source::{ReadStop, Usage};
use crate::note::{Note, WarningKind};

pub const BODY: &str = "word/document.xml";
/// The starts of the names of the parts that have text outside the body.
const MARGINS: [&str; 4] = ["word/footnotes", "word/endnotes", "word/header", "word/footer"];

fn is_margin(part: &str) -> bool {
    MARGINS.iter().any(|start| part.starts_with(start))
}

pub fn has_text(part: &str) -> bool {
    part == BODY || is_margin(part)
}

/// Its lines are its paragraphs and the rows of its tables.
pub fn read(archive: &mut ZipArchive<impl Read + Seek>, usage: &Usage) -> Result<Sheet, ReadStop> {
    let names: Vec<String> = (0..archive.len())
        .filter_map(|index| Some(archive.by_index_raw(index).ok()?.name().ok()?.into()))
        .collect();
    let margins = names.iter().filter(|name| is_margin(name));
    let mut page = String::new();
    for name in [BODY].into_iter().chain(margins.map(String::as_str)) {
        let part = archive.by_name(name).map_err(ReadStop::damaged_archive)?;
        write_page(usage.supervised(part), &mut page).map_err(ReadStop::damaged_archive)?;
    }
    let has_pictures =
        names.iter().any(|name| name.starts_with("word/media/") || name.starts_with("word/embeddings/"));
    let warning = has_pictures
        .then(|| WarningKind::IgnoredField.at(Note::at_line(1, ReadingDoubt::PicturesInDocument)));
    Ok(Sheet { warning, ..html_lines(&page, &usage.supervision) })
}

fn write_page(part: impl Read, page: &mut String) -> quick_xml::Result<()> {
    let mut parser = quick_xml::Reader::from_reader(BufReader::new(part));
    parser.config_mut().expand_empty_elements = true;
    let (mut buffer, mut skipped) = (Vec::new(), Vec::new());
    let (mut tables, mut is_text) = (0usize, false);
    // Outside tables, spaces and empty lines count, as they do in a text file.
    page.push_str("<pre>");
    loop {
        buffer.clear();
        match parser.read_event_into(&mut buffer)? {
            Event::Start(tag) => match tag.local_name().as_ref() {
                // A second copy of a text box, what tracked changes have taken out, and a paragraph's tab stops.
                "Fallback" | "del" | "moveFrom" | "pPr" => {
                    _ = parser.read_to_end_into(tag.name(), &mut skipped)?
                }
                "t" => is_text = true,
                "tab" => page.push('\t'),
                "noBreakHyphen" => page.push('-'),
                "br" | "cr" => page.push_str(if tables == 0 { "\n" } else { "<br>" }),
                "p" if tables > 0 => page.push_str("<p>"),
                "tbl" => {
                    page.push_str(if tables == 0 { "</pre><table>" } else { "<table>" });
                    tables += 1;
                }
                "tr" => page.push_str("<tr>"),
                "tc" => page.push_str("<td>"),
                _ => {}
            },
            Event::End(tag) => match tag.local_name().as_ref() {
                "t" => is_text = false,
                "p" if tables == 0 => page.push('\n'),
                "tr" => page.push_str("</tr>\n"),
                "tbl" => {
                    tables = tables.saturating_sub(1);
                    page.push_str(if tables == 0 { "</table><pre>" } else { "</table>" });
                }
                _ => {}
            },
            // XML's text and its references are as good in HTML.
            Event::Text(text) if is_text => page.push_str(&text),
            Event::GeneralRef(name) if is_text => page.extend(["&", &name, ";"]),
            Event::CData(text) if is_text => page.push_str(&quick_xml::escape::escape(&*text)),
            Event::Eof => {
                page.push_str("</pre>");
                return Ok(());
            }
            _ => {}
        }
    }
}
