//! Advises the system to reuse the memory in which it has cached the parts of a results file that are done with.
//!
//! Taking a fresh page of memory for every 4 kB costs more CPU than solving the puzzles whose rows are in it. It also
//! pushes out what other programs have cached.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

/// Advice is given each time that so much more has been read or written.
pub const STEP: u64 = 2 << 20;

/// A file that is read once, from its start to its end.
pub struct ReadOnce {
    file: File,
    read: u64,
}

impl ReadOnce {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { file: File::open(path)?, read: 0 })
    }
}

impl Read for ReadOnce {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let (len, start) = (self.file.read(bytes)?, self.read / STEP * STEP);
        self.read += len as u64;
        release(&self.file, start..self.read / STEP * STEP);
        Ok(len)
    }
}

#[cfg(target_os = "linux")]
pub fn release(file: &File, part: Range<u64>) {
    // With no length, the advice would be about the whole file.
    if let len @ Some(_) = std::num::NonZeroU64::new(part.end - part.start) {
        let _ = rustix::fs::fadvise(file, part.start, len, rustix::fs::Advice::DontNeed);
    }
}

#[cfg(not(target_os = "linux"))]
pub fn release(_: &File, _: Range<u64>) {}
