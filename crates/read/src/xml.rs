//! XML, such as OpenSudoku's: any attribute or element whose text is a grid.
//! Elements are treated as the objects of [`crate::json`]. Entities are never expanded.

use std::io::Cursor;

use quick_xml::events::{BytesStart, Event};

use crate::batch::Batch;
use crate::field::{MAX_GRID_TEXT, Spot};
use crate::json::{Object, Value, puzzles};
use crate::limits::{MAX_HELD, too_deep};
use crate::note::Note;
use crate::record::Parsed;
use crate::serial::SerialReader;
use crate::source::ReadStop;

struct Element {
    name: String,
    object: Object,
    text: String,
    spot: Spot,
}

pub struct XmlDocument {
    reader: quick_xml::Reader<Cursor<String>>,
    /// The first stands for the document.
    open: Vec<Element>,
    max_depth: usize,
    /// Lines are counted up to this offset.
    counted: usize,
    spot: Spot,
}

impl XmlDocument {
    pub fn new(text: String, max_depth: usize) -> Self {
        let text = if text.contains('\u{a0}') { text.replace('\u{a0}', " ") } else { text };
        let spot = Spot { line: 1, column: 1 };
        let root = Element { name: String::new(), object: Object::default(), text: String::new(), spot };
        Self {
            reader: quick_xml::Reader::from_reader(Cursor::new(text)),
            open: vec![root],
            max_depth,
            counted: 0,
            spot,
        }
    }

    fn move_to(&mut self, offset: u64) -> Spot {
        let text = self.reader.get_ref().get_ref().as_bytes();
        let offset = (offset as usize).clamp(self.counted, text.len());
        self.spot = after(self.spot, &text[self.counted..offset]);
        self.counted = offset;
        self.spot
    }

    fn start(&mut self, tag: &BytesStart, spot: Spot) -> Result<(), Note> {
        if self.open.len() > self.max_depth {
            return Err(spot.note(too_deep(self.max_depth)));
        }
        let name = tag.local_name().as_ref().to_owned();
        let mut object = Object::default();
        for attribute in tag.attributes().with_checks(false).take(1000) {
            let attribute = attribute.map_err(|error| broken(spot, &error))?;
            let offset = (attribute.value.as_ptr() as usize).wrapping_sub(tag.as_ptr() as usize);
            let spot = after(spot.shifted(1), tag.as_bytes().get(..offset).unwrap_or_default());
            let value = attribute
                .normalized_value(quick_xml::XmlVersion::Implicit1_0)
                .unwrap_or(attribute.value.clone());
            let key = attribute.key.local_name();
            // In OpenSudoku's `game`, `data` is the puzzle even if it is too damaged to look like one.
            let key = if name == "game" && key.as_ref() == "data" { "puzzle" } else { key.as_ref() };
            object.push(key, Value::Scalar { text: value.into(), spot, quoted: true });
        }
        self.open.push(Element { name, object, text: String::new(), spot });
        Ok(())
    }

    fn end(&mut self) {
        let Some(Element { name, mut object, text, spot }) =
            self.open.pop_if(|element| !element.name.is_empty())
        else {
            return;
        };
        let rule = object.extra_rule.clone();
        let scalar = Value::Scalar { text: text.trim().into(), spot, quoted: true };
        let is_bare = object.is_empty();
        let value = if is_bare {
            scalar
        } else {
            object.push(&name, scalar);
            object.finish(spot)
        };
        if let Some(parent) = self.open.last_mut() {
            if rule.is_some() && !matches!(value, Value::Puzzles(_)) {
                parent.object.extra_rule = rule;
            }
            // Elements repeat their names, so a name is no id.
            parent.object.push_element(&name, value);
        }
    }

    fn step(&mut self) -> Result<bool, Note> {
        let spot = self.move_to(self.reader.buffer_position());
        let mut buffer = Vec::new();
        let event = self.reader.read_event_into(&mut buffer);
        let mut add_text = |text: &str| {
            if let Some(element) = self.open.last_mut().filter(|element| element.text.len() <= MAX_GRID_TEXT)
            {
                if element.text.is_empty() {
                    element.spot = after(spot, &text.as_bytes()[..text.len() - text.trim_start().len()]);
                }
                element.text += if element.text.is_empty() { text.trim_start() } else { text };
            }
        };
        match event {
            Ok(Event::Text(text)) => add_text(&text),
            Ok(Event::CData(text)) => add_text(&text),
            Ok(Event::GeneralRef(_)) => add_text("&"),
            Ok(Event::Start(tag)) => self.start(&tag, spot)?,
            Ok(Event::Empty(tag)) => self.start(&tag, spot).map(|()| self.end())?,
            Ok(Event::End(_)) => self.end(),
            Ok(Event::DocType(text)) if text.contains("<!ENTITY") => {
                return Err(spot.note(
                    "This XML defines entities, which are never expanded. Write their text out in full.",
                ));
            }
            Ok(Event::Eof) if self.open.len() > 1 => return Err(broken(spot, &"it ends inside an element")),
            Ok(Event::Eof) => return Ok(false),
            Ok(_) => {}
            Err(error) => return Err(broken(self.move_to(self.reader.error_position()), &error)),
        }
        Ok(true)
    }

    fn flush(&mut self, batch: &mut Batch) {
        let mut rule = None;
        for element in &mut self.open {
            rule = element.object.extra_rule.clone().or(rule);
            element.object.list_puzzles();
            for found in std::mem::take(element.object.found_mut()) {
                batch.push(if let Some(rule) = &rule { found.under_extra_rule(rule) } else { found });
            }
        }
    }
}

fn after(spot: Spot, text: &[u8]) -> Spot {
    text.iter().fold(spot, |spot, &byte| match byte {
        b'\n' => Spot { line: spot.line + 1, column: 1 },
        0x80..0xc0 => spot,
        _ => spot.shifted(1),
    })
}

fn broken(spot: Spot, error: &dyn std::fmt::Display) -> Note {
    let error: String = error.to_string().chars().take(200).collect();
    spot.note(format!("The XML is broken ({error}). The file may be cut short: copy or export it again."))
}

impl SerialReader for XmlDocument {
    fn advance(&mut self, batch: &mut Batch) -> Result<bool, ReadStop> {
        let more = self.step();
        if more.is_err()
            || self.open.last_mut().is_some_and(|element| element.object.found_mut().len() > MAX_HELD)
        {
            self.flush(batch);
        }
        if let Ok(false) = more {
            let found = self.open.pop().into_iter().flat_map(|root| puzzles(root.object.finish(root.spot)));
            found.for_each(|found: Parsed| batch.push(found));
        }
        more.map_err(ReadStop::Bad)
    }
}
