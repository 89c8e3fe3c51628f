//! Places in a file, and pieces of text that know their place.

use sudokud_faults::Fault;

use crate::note::Note;

/// A line and a column, both from 1. Columns are counted in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextPlace {
    pub line: u64,
    pub column: u32,
}

impl TextPlace {
    pub const fn start_of(line: u64) -> Self {
        Self { line, column: 1 }
    }

    /// The place that follows `text`, if that starts here.
    #[inline]
    pub fn after(self, text: &str) -> Self {
        let columns = |text: &str| if text.is_ascii() { text.len() } else { text.chars().count() } as u32;
        match memchr::memrchr(b'\n', text.as_bytes()) {
            None => Self { column: self.column.saturating_add(columns(text)), ..self },
            Some(last) => Self {
                line: self.line + memchr::memchr_iter(b'\n', &text.as_bytes()[..last]).count() as u64 + 1,
                column: columns(&text[last + 1..]).saturating_add(1),
            },
        }
    }

    pub fn note(self, fault: impl Into<Fault>) -> Note {
        Note { column: Some(self.column), ..Note::at_line(self.line, fault) }
    }
}

/// Finds the places of offsets in one long text. It counts only from the last offset that it was asked
/// for, so a document on a single line costs no more than any other.
#[derive(Clone, Copy, Debug)]
pub struct Locator {
    offset: usize,
    place: TextPlace,
}

impl Locator {
    pub fn new(start: TextPlace) -> Self {
        Self { offset: 0, place: start }
    }

    /// Moves forward to `offset`. An earlier offset gets the place of the last one.
    #[inline]
    pub fn move_to(&mut self, text: &str, offset: usize) -> TextPlace {
        if let Some(passed) = text.get(self.offset..offset) {
            *self = Self { offset, place: self.place.after(passed) };
        }
        self.place
    }
}

/// A line, a field or a string.
#[derive(Clone, Copy, Debug)]
pub struct Snippet<'a> {
    pub text: &'a str,
    pub place: TextPlace,
    /// The whole line that it stands on, to quote in errors. Empty if there is none to quote.
    pub line: &'a str,
}

/// Longer lines are not quoted, because each grid on them would keep a copy.
const MAX_QUOTED_LINE: usize = 4096;

impl<'a> Snippet<'a> {
    pub fn whole_line(text: &'a str, number: u64) -> Self {
        let line = if text.len() > MAX_QUOTED_LINE { "" } else { text };
        Self { text, place: TextPlace::start_of(number), line }
    }

    pub fn unquoted(text: &'a str, place: TextPlace) -> Self {
        Self { text, place, line: "" }
    }

    /// Where `part`, a slice of this text, starts in it.
    #[inline]
    pub fn offset_of(&self, part: &str) -> usize {
        (part.as_ptr() as usize).wrapping_sub(self.text.as_ptr() as usize)
    }

    /// A slice of this text. Any other text gets the place of the start.
    #[inline]
    pub fn part(&self, part: &'a str) -> Self {
        let before = self.text.get(..self.offset_of(part)).unwrap_or("");
        Self { text: part, place: self.place.after(before), line: self.line }
    }

    pub fn note(&self, fault: impl Into<Fault>) -> Note {
        let note = self.place.note(fault);
        if self.line.is_empty() { note.quoting_value(self.text) } else { note.quoting(self.line) }
    }
}
