//! Lets the workers read the chunks of a large plain file themselves, side by side.
//!
//! To cut off a chunk then takes only a look at the lines around its end.

use std::io::{self, Read};
use std::sync::Arc;

use memchr::{memchr, memchr_iter};

/// So much is read to find the end of a line.
const LOOK_BYTES: usize = 2048;
/// A chunk of shorter lines could have too many of them.
const SHORTEST_LINES: usize = 48;

/// A file that several threads can read at once.
pub trait ReadAt: Send + Sync {
    /// Like [`Read::read`], from `offset`.
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize>;
}

/// Reads a file in order from some offset.
#[derive(Clone)]
pub struct FileCursor {
    pub file: Arc<dyn ReadAt>,
    pub offset: u64,
}

impl Read for FileCursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read_at(buffer, self.offset).inspect(|&len| self.offset += len as u64)
    }
}

impl FileCursor {
    /// The length of some whole lines from here on, a little over `bytes`. `None` near the end of the file, and
    /// where lines are very short or very long.
    pub fn len_of_lines(&self, bytes: usize) -> Option<usize> {
        let mut around = [0; LOOK_BYTES];
        Self { file: self.file.clone(), offset: self.offset + bytes as u64 }.read_exact(&mut around).ok()?;
        let is_ordinary = memchr_iter(b'\n', &around).count() <= LOOK_BYTES / SHORTEST_LINES;
        memchr(b'\n', &around).filter(|_| is_ordinary).map(|newline| bytes + newline + 1)
    }
}

/// Whole lines that are still to be read.
pub struct UnreadLines {
    pub start: FileCursor,
    pub len: usize,
}

impl UnreadLines {
    /// Replaces what `text` holds.
    pub fn read(mut self, text: &mut Vec<u8>) -> io::Result<()> {
        text.resize(self.len, 0);
        self.start.read_exact(text).inspect_err(|_| text.clear())?;
        mend_line_ends(text, true);
        Ok(())
    }
}

/// Makes a lone CR an LF, so that later steps know one line end.
pub fn mend_line_ends(buffer: &mut [u8], is_whole: bool) {
    let mut from = 0;
    while let Some(found) = memchr(b'\r', &buffer[from..]) {
        from += found + 1;
        if buffer.get(from).map_or(is_whole, |&next| next != b'\n') {
            buffer[from - 1] = b'\n';
        }
    }
}
