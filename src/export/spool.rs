//! Keeps values in a nameless file until they are needed, so that memory does not grow with the input.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// So much is held in memory before any of it is written.
const HELD_BYTES: usize = 1 << 20;

/// Values that are written one after another, and read back in that order.
pub struct Spool {
    folder: PathBuf,
    /// It is made when it is first needed, since most spools stay small.
    file: Option<File>,
    written: u64,
    held: Vec<u8>,
}

impl Spool {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), file: None, written: 0, held: Vec::new() }
    }

    /// Where the next value will start.
    pub fn position(&self) -> u64 {
        self.written + self.held.len() as u64
    }

    pub fn push(&mut self, value: &impl Serialize) -> io::Result<()> {
        let start = self.held.len();
        self.held.extend([0; 4]);
        postcard::to_io(value, &mut self.held).map_err(io::Error::other)?;
        let len = u32::try_from(self.held.len() - start - 4).map_err(io::Error::other)?;
        self.held[start..start + 4].copy_from_slice(&len.to_le_bytes());
        if self.held.len() > HELD_BYTES {
            let file = self.file.take().map_or_else(|| tempfile::tempfile_in(&self.folder), Ok)?;
            self.file.insert(file).write_all(&self.held)?;
            self.written += self.held.len() as u64;
            self.held.clear();
        }
        Ok(())
    }

    /// The values between two positions.
    pub fn values<T: for<'a> Deserialize<'a>>(
        &self,
        positions: Range<u64>,
    ) -> impl Iterator<Item = io::Result<T>> {
        let mut left = positions.end - positions.start;
        let capacity = left.min(1 << 16) as usize;
        let (mut input, mut bytes) =
            (BufReader::with_capacity(capacity, SpoolCursor(self, positions.start)), Vec::new());
        std::iter::from_fn(move || {
            let before = std::mem::take(&mut left);
            (before > 0).then(|| {
                let mut len = [0; 4];
                input.read_exact(&mut len)?;
                bytes.resize(u32::from_le_bytes(len) as usize, 0);
                input.read_exact(&mut bytes)?;
                left = before - 4 - bytes.len() as u64;
                postcard::from_bytes(&bytes).map_err(io::Error::other)
            })
        })
    }
}

struct SpoolCursor<'a>(&'a Spool, u64);

impl Read for SpoolCursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(spool, position) = self;
        let len = match spool.file.as_ref().filter(|_| *position < spool.written) {
            Some(file) => file.read_at(buffer, *position)?,
            None => (&spool.held[(*position - spool.written) as usize..]).read(buffer)?,
        };
        *position += len as u64;
        Ok(len)
    }
}
