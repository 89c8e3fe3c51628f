//! JSON, JSON Lines, and arrays pasted from code.

mod object;
mod tokens;
mod tree;

pub use self::object::Object;
use self::tokens::{Cursor, Token};
use self::tree::Array;
use crate::batch::Batch;
use crate::field::{MAX_GRID_TEXT, Spot};
use crate::limits::{MAX_HELD, too_deep};
use crate::note::Note;
use crate::record::{MAX_ID_CHARS, Parsed};
use crate::serial::SerialReader;
use crate::source::ReadStop;
use crate::{names, text};

pub use self::tree::{Value, puzzles};

struct OpenContainer {
    opener: char,
    spot: Spot,
    /// `{1, 2}` in C is an array, so a brace holds both until a key shows.
    array: Array,
    object: Option<Object>,
    key: Option<String>,
    /// Some of its puzzles have already been passed on.
    flushed: bool,
}

impl OpenContainer {
    fn new(opener: char, spot: Spot) -> Self {
        Self { opener, spot, array: Array::default(), object: None, key: None, flushed: false }
    }

    fn push(&mut self, value: Value) {
        match self.key.take() {
            Some(key) if self.opener == '{' => self.object.get_or_insert_default().push(&key, value),
            _ => self.array.push(value),
        }
    }

    fn found_mut(&mut self) -> &mut Vec<Parsed> {
        match &mut self.object {
            Some(object) => object.found_mut(),
            None => self.array.found_mut(),
        }
    }

    fn extra_rule(&self) -> Option<&String> {
        self.object.as_ref()?.extra_rule.as_ref()
    }

    fn finish(self) -> Value {
        self.object.map_or_else(|| self.array.finish(), |object| object.finish(self.spot))
    }
}

pub struct JsonDocument {
    text: String,
    cursor: Cursor,
    /// The first frame is the document itself: rows need no brackets around them all.
    frames: Vec<OpenContainer>,
    max_depth: usize,
    /// A row was closed twice, as in arrays copied from some web pages.
    just_closed_row: bool,
}

impl JsonDocument {
    pub fn new(text: String, first_line: u64, max_depth: usize) -> Self {
        let cursor = Cursor::new(first_line);
        Self {
            text,
            cursor,
            frames: vec![OpenContainer::new(' ', cursor.spot())],
            max_depth,
            just_closed_row: false,
        }
    }

    /// Takes one token, and returns false after the last.
    fn step(&mut self, out: &mut Vec<Parsed>) -> Result<bool, Note> {
        let Some((spot, token)) = self.cursor.next(&self.text) else { return self.finish(out) };
        let depth = self.frames.len() - 1;
        let after_row = std::mem::take(&mut self.just_closed_row);
        let frame = &mut self.frames[depth];
        let mut scalar =
            |text: &str, quoted: bool, cursor: &mut Cursor| match cursor.is_before_assign(&self.text) {
                true => frame.key = Some(text.chars().take(MAX_ID_CHARS).collect()),
                // Outside all brackets, bare words are code, such as `int grid`.
                false if depth == 0 && !quoted => {}
                false => frame.push(Value::Scalar {
                    text: text[..text.floor_char_boundary(MAX_GRID_TEXT + 8)].into(),
                    spot,
                    quoted,
                }),
            };
        match token {
            Token::Text(text) => scalar(&text, true, &mut self.cursor),
            // NumPy prints 5.0 as `5.`.
            Token::Bare(text) => scalar(text.strip_suffix('.').filter(|whole| whole.parse::<u8>().is_ok()).unwrap_or(text), false, &mut self.cursor),
            Token::Comma => {}
            // What came before was a declaration, such as `grid[9][9]`.
            Token::Assign if depth == 0 => frame.array.drop_pending(),
            Token::Assign => {}
            Token::Unclosed => return Err(spot.note("This string is not closed. The file may be cut short: copy it again, or add the closing quote.")),
            Token::Open(_) if depth >= self.max_depth => {
                return Err(spot.note(too_deep(self.max_depth)));
            }
            Token::Open(opener) => self.frames.push(OpenContainer::new(opener, spot)),
            Token::Close(']') if depth == 0 || after_row && depth == 1 && self.cursor.is_before_row(&self.text) => {}
            Token::Close(closer) if closer as u32 != frame.opener as u32 + 2 => {
                return Err(spot.note(format!("This {closer} closes nothing that is open. Remove it, or add the bracket that is missing.")));
            }
            Token::Close(_) => self.close(out),
        }
        if self.frames.last_mut().is_some_and(|frame| frame.found_mut().len() > MAX_HELD) {
            self.flush(out);
        }
        Ok(true)
    }

    fn close(&mut self, out: &mut Vec<Parsed>) {
        let Some(frame) = self.frames.pop() else { return };
        if let Some(rule) = frame.extra_rule().filter(|_| frame.flushed) {
            out.push(names::extra_rule_note(frame.spot.line, rule).into());
        }
        // Flags may sit in an object of their own, as in `"rules": {"killer": true}`.
        let rule = frame.extra_rule().cloned();
        let value = frame.finish();
        self.just_closed_row = matches!(value, Value::Cells(_));
        if let Some(parent) = self.frames.last_mut() {
            if rule.is_some()
                && !matches!(value, Value::Puzzles(_))
                && parent.opener == '{'
                && parent.key.is_some()
            {
                parent.object.get_or_insert_default().extra_rule = rule;
            }
            parent.push(value);
        }
    }

    /// Passes on every waiting puzzle, in the order of the file.
    fn flush(&mut self, out: &mut Vec<Parsed>) {
        let mut rule = None;
        let mut skipped = false;
        for frame in &mut self.frames {
            rule = frame.extra_rule().cloned().or(rule);
            frame.flushed = rule.is_none();
            let found = std::mem::take(frame.found_mut()).into_iter().filter(|_| !skipped);
            out.extend(found.map(|found| match &rule {
                Some(rule) => found.under_extra_rule(rule),
                None => found,
            }));
            skipped |= frame.key.as_ref().is_some_and(|key| names::role(key) == names::FieldRole::Ignored);
        }
    }

    fn finish(&mut self, out: &mut Vec<Parsed>) -> Result<bool, Note> {
        if let [_, .., open] = &self.frames[..] {
            return Err(open.spot.note(format!("This {} is never closed. The file may be cut short: copy it again, or add the closing bracket.", open.opener)));
        }
        out.extend(self.frames.pop().map(OpenContainer::finish).into_iter().flat_map(tree::puzzles));
        Ok(false)
    }

    /// Takes tokens until some puzzles come out, or it is time to let others work.
    fn advance_into(&mut self, out: &mut Vec<Parsed>) -> bool {
        for _ in 0..200 {
            match self.step(out) {
                Ok(true) if out.is_empty() => {}
                Ok(more) => return more,
                Err(note) => {
                    // The innermost puzzle may lack its map, but whole strings in a list are safe.
                    self.frames.iter_mut().for_each(|frame| frame.array.settle_strings());
                    self.flush(out);
                    out.push(note.into());
                    return false;
                }
            }
        }
        true
    }

    fn read_all(mut self) -> Vec<Parsed> {
        let mut all = Vec::new();
        loop {
            let mut out = Vec::new();
            let more = self.advance_into(&mut out);
            all.append(&mut out);
            if !more {
                return all;
            }
        }
    }
}

impl SerialReader for JsonDocument {
    fn advance(&mut self, batch: &mut Batch) -> Result<bool, ReadStop> {
        let mut out = Vec::new();
        let more = self.advance_into(&mut out);
        out.into_iter().for_each(|found| batch.push(found));
        Ok(more)
    }
}

/// Whether a line is a whole document with a puzzle in it, and not just a row.
pub fn holds_puzzle(line: &str) -> bool {
    let found = JsonDocument::new(line.into(), 1, 64).read_all();
    matches!(found.first(), Some(Parsed::Record(record)) if record.givens.size >= 6 || record.givens.size >= 4 && line.matches('[').count() > 1)
}

/// Reads each line of the batch's text as a document.
pub fn parse_lines(batch: &mut Batch, first_line: u64, max_depth: usize) {
    let text = std::mem::take(batch.text_mut());
    for (number, line) in (first_line..).zip(text.split(|&byte| byte == b'\n')) {
        let line = text::clean(line);
        if line.trim().is_empty() || text::comment(&line).is_some() {
            continue;
        }
        let found = JsonDocument::new(line.to_string(), number, max_depth).read_all();
        if found.is_empty() {
            let message = "This line holds no puzzle. Give it a grid as a string or an array, or remove it.";
            batch.push(Note::at_line(number, message).quoting(&line).into());
        }
        found.into_iter().for_each(|found| batch.push(found));
    }
}
