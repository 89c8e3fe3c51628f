//! XML. An element is like a JSON object, whose keys are its attributes and its children.
//!
//! Entities that the document defines are never expanded.

use std::fmt::Display;
use std::ops::Range;

use quick_xml::escape::unescape_with;
use quick_xml::events::{BytesStart, Event};
use sudokud_faults::FileFault;

use super::builder::{TreeBuilder, TreeSyntax};
use super::nodes::NodeKind;
use crate::formats::text::read_comment;
use crate::note::Note;
use crate::place::{Snippet, TextPlace};
use crate::record::{InputRange, Records};

#[derive(Default)]
pub struct XmlReader {
    tree: TreeBuilder,
    at: usize,
}

/// Where `part`, a slice of `text`, lies in it.
fn range_of(part: &str, text: &str) -> Range<usize> {
    let start = part.as_ptr() as usize - text.as_ptr() as usize;
    start..start + part.len()
}

fn local_name(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

impl TreeSyntax for XmlReader {
    fn start(&mut self, line: u64) {
        self.tree.start(TextPlace::start_of(line));
        self.at = 0;
    }

    fn advance(&mut self, text: &str, bytes: usize, out: &mut Records) -> Result<bool, Note> {
        self.read_events(text, bytes, out).inspect_err(|_| self.tree.abandon(text, out))
    }

    fn parts(&mut self) -> (&mut TreeBuilder, &mut usize) {
        (&mut self.tree, &mut self.at)
    }
}

impl XmlReader {
    fn broken(&self, text: &str, offset: usize, error: impl Display) -> Note {
        let error: String = error.to_string().chars().take(200).collect();

        self.tree.note(text, text.floor_char_boundary(offset), FileFault::BrokenXml(error))
    }

    fn read_events(&mut self, text: &str, bytes: usize, out: &mut Records) -> Result<bool, Note> {
        // The parser would skip a byte order mark, and count from there.
        let base = text.len() - text[self.at..].trim_start_matches('\u{feff}').len();
        let mut parser = quick_xml::Reader::from_str(&text[base..]);
        // It starts in the middle of the document, so the names are matched here.
        let config = parser.config_mut();
        (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) =
            (false, true, true);
        // Text, with the references in it, runs from here to the next markup.
        self.at = base;
        loop {
            let start = base + parser.buffer_position() as usize;
            let event = parser
                .read_event()
                .map_err(|error| self.broken(text, base + parser.error_position() as usize, error))?;
            if matches!(event, Event::Text(_) | Event::GeneralRef(_)) {
                continue;
            }
            self.text(text, 0..0, &text[self.at..start], out);
            self.at = base + parser.buffer_position() as usize;
            self.tree.whole = start..self.at;
            match event {
                Event::Start(tag) => self.open(text, &tag, start, out)?,
                Event::Empty(tag) => {
                    self.open(text, &tag, start, out).map(|()| self.tree.close(text, out))?
                }
                Event::End(tag) => match &self.tree.open[..] {
                    [_, .., open] if text[open.key.clone()] == *local_name(&tag) => {
                        self.tree.close(text, out)
                    }
                    _ => {
                        return Err(self.broken(
                            text,
                            start,
                            format_args!("</{}> closes another element", &*tag),
                        ));
                    }
                },
                Event::CData(_) => {
                    self.tree.value(NodeKind::Quoted, 0..0, start + 9..self.at - 3, None, text, out)
                }
                Event::Comment(comment) if comment.contains(char::is_alphabetic) => {
                    out.at(InputRange::Bytes(start as u64..self.at as u64));
                    let comment = Snippet::unquoted(comment.trim(), self.tree.place(text, start));
                    out.within_range(|out| read_comment(comment, out));
                }
                Event::DocType(definition) if definition.contains("<!ENTITY") => {
                    return Err(self.tree.note(text, start, FileFault::XmlEntities));
                }
                Event::Eof if self.tree.open.len() > 1 => {
                    return Err(self.broken(text, start, "it ends inside an element"));
                }
                Event::Eof => {
                    self.tree.close(text, out);
                    return Ok(false);
                }
                _ => {}
            }
            if self.at - base > bytes || self.tree.is_between_records() && bytes < usize::MAX {
                return Ok(true);
            }
        }
    }

    /// Adds the value of an attribute, or with no key the text of an element.
    fn text(&mut self, text: &str, key: Range<usize>, value: &str, out: &mut Records) {
        // Spaces may be the blanks of a row, unless they only indent it.
        let is_indented = key.is_empty() && value.contains('\n');
        let value = if is_indented || value.len() > 25 && value.len() != 81 { value.trim() } else { value };
        if key.is_empty() && (value.is_empty() || value.len() < 4 && value.trim().is_empty()) {
            return;
        }
        let entity =
            |name: &str| quick_xml::escape::resolve_xml_entity(name).or((name == "nbsp").then_some(" "));
        let decoded = value.contains('&').then(|| unescape_with(value, entity).ok()).flatten();
        let own = range_of(value, text);
        self.tree.whole = if key.is_empty() {
            own.clone()
        } else {
            key.start..text[own.end..].find(['"', '\'']).map_or(own.end, |at| own.end + at + 1)
        };
        self.tree.value(NodeKind::Quoted, key, own, decoded.as_deref(), text, out);
    }

    fn open(&mut self, text: &str, tag: &BytesStart, start: usize, out: &mut Records) -> Result<(), Note> {
        let name = &text[start + 1..][..tag.name().as_ref().len()];
        self.tree.open(NodeKind::Element, range_of(local_name(name), text), start, text, out)?;
        let mut attributes =
            quick_xml::events::attributes::Attributes::new(&text[start + 1..][..tag.len()], name.len());
        for attribute in attributes.with_checks(false) {
            let attribute = attribute.map_err(|error| self.broken(text, start, error))?;
            let key = attribute.key.0.trim_start();
            if let std::borrow::Cow::Borrowed(value) = attribute.value
                && !key.starts_with("xmlns")
                && !key.starts_with("xsi:")
            {
                self.text(text, range_of(local_name(key), text), value, out);
            }
        }
        self.tree.whole.end = self.at;
        Ok(())
    }
}
