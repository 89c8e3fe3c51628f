//! Edits of a text. Every byte outside them is copied.

use std::io::{self, Write};

use crate::export::fields::{Amendment, Field, TextSpan, span_of};

/// New text for a span.
pub struct Splice {
    pub span: TextSpan,
    pub text: String,
}

impl Splice {
    pub fn cut(span: TextSpan) -> Self {
        Self { span, text: String::new() }
    }

    pub fn insert(at: usize, text: String) -> Self {
        Self { span: at..at, text }
    }
}

/// The edits of single cells. The fields are slices of `text`.
pub fn cell_splices(amendment: &Amendment, fields: &[Field], text: &str) -> Vec<Splice> {
    let splices = amendment.cells.iter().map(|edit| {
        let start = span_of(fields[edit.field].raw, text).start;
        Splice { span: start + edit.span.start..start + edit.span.end, text: edit.text.clone() }
    });
    splices.collect()
}

/// An edit inside a span that is cut out is not made.
pub fn write_spliced(bytes: &[u8], mut splices: Vec<Splice>, out: &mut impl Write) -> io::Result<()> {
    splices.sort_by_key(|splice| (splice.span.start, splice.text.is_empty()));
    let mut at = 0;
    for Splice { span, text } in splices {
        if span.start >= at {
            out.write_all(&bytes[at..span.start])?;
            out.write_all(text.as_bytes())?;
        }
        at = at.max(span.end);
    }
    out.write_all(&bytes[at..])
}
