//! Writes a text again, in the encoding that it came in.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use sudokud_read::TextEncoding;

use super::lines::LinesEditor;
use super::splice::write_spliced;
use super::tree::edit_document;
use crate::export::error::ExportError;
use crate::export::ledger::Ledger;
use crate::export::source::{PartWork, each_window, with_document};

/// Returns whether anything was changed.
pub fn edit_text(
    input: impl Read,
    encoding: TextEncoding,
    work: PartWork,
    out: &File,
    ledger: &mut Ledger,
) -> Result<bool, ExportError> {
    let mut out = Encoder { out: BufWriter::with_capacity(256 << 10, out), encoding };
    out.write_all(if encoding.has_mark { "\u{feff}" } else { "" }.as_bytes())?;
    let mut is_changed = work.part.has_unread_part;
    let mut write = |bytes: &[u8], splices: Vec<_>| {
        is_changed |= !splices.is_empty();
        write_spliced(bytes, splices, &mut out)
    };
    match work.tree_format() {
        Some(_) if work.part.has_unread_part => return Err(ExportError::NotWhole),
        Some(format) => {
            with_document(input, format, work, |it| write(it.bytes, edit_document(it, work, ledger)?))?
                .ok_or(ExportError::NotWhole)?
        }
        None => {
            let mut editor = LinesEditor::new(work);
            each_window(input, work, |window| write(window.bytes, editor.edit(window, ledger)?))?;
            if editor.breaks_statement {
                return Err(ExportError::BreaksStatement);
            }
        }
    }
    out.flush()?;
    Ok(is_changed)
}

/// It takes UTF-8, in pieces that end with whole characters.
struct Encoder<W> {
    out: W,
    encoding: TextEncoding,
}

impl<W: Write> Write for Encoder<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let encoding = self.encoding.encoding;
        if encoding == UTF_8 {
            return self.out.write(bytes);
        }
        let text = String::from_utf8_lossy(bytes);
        // The library reads UTF-16, but does not write it.
        let encoded = match () {
            () if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            () if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            () => encoding.encode(&text).0,
        };
        self.out.write_all(&encoded).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
