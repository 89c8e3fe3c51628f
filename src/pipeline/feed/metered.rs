//! Counts the bytes of a run as they are read.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use sudokud_read::{ReadAt, Supervisor};
use xxhash_rust::xxh3::Xxh3;

use crate::pipeline::clock::FileClock;
use crate::pool::PoolJob;
use crate::sync::lock;

/// How far into one file any read has got. Parts of it may be read twice, or out of order.
pub struct FileProgress {
    job: PoolJob,
    reached: AtomicU64,
}

impl FileProgress {
    pub fn new(job: PoolJob) -> Arc<Self> {
        Arc::new(Self { job, reached: AtomicU64::new(0) })
    }

    fn reach(&self, offset: u64) {
        let before = self.reached.fetch_max(offset, Relaxed);
        self.job.progress().bytes.fetch_add(offset.saturating_sub(before), Relaxed);
    }
}

/// Counts the bytes that pass, and hashes them for a shard.
pub struct MeteredReader {
    pub bytes: Box<dyn Read + Send>,
    pub offset: u64,
    /// `None` for a map, whose bytes do not count as progress.
    pub progress: Option<Arc<FileProgress>>,
    /// Waiting for whoever writes to a pipe does not count against the budget.
    pub pipe_clock: Option<Arc<FileClock>>,
    pub hasher: Option<Arc<Mutex<Xxh3>>>,
}

impl Read for MeteredReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut result = Ok(0);
        let mut read = || result = self.bytes.read(buffer);
        match &self.pipe_clock {
            Some(clock) => clock.idle(&mut read),
            None => read(),
        }
        let len = result?;
        self.offset += len as u64;
        self.progress.iter().for_each(|progress| progress.reach(self.offset));
        if let Some(hasher) = &self.hasher {
            lock(hasher).update(&buffer[..len]);
        }
        Ok(len)
    }
}

pub struct MeteredFile {
    pub file: Arc<File>,
    pub progress: Arc<FileProgress>,
}

impl ReadAt for MeteredFile {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.file.read_at(buffer, offset).inspect(|&len| self.progress.reach(offset + len as u64))
    }
}
