//! Tells whether a program still has a file of the inbox open for writing. Its pauses may be of any length.
//!
//! There are two signs, and each sees what the other cannot. `open_files` sees every process that this user may
//! look into, whenever that opened the file. `unclosed` goes by events, and so sees the writes of all users.
//! A lease would tell it exactly, but only a file's owner may take one.

mod open_files;
mod unclosed;

use std::ffi::OsStr;
use std::path::Path;
use std::time::{Duration, Instant};

use self::open_files::OpenFiles;
pub use self::unclosed::UnclosedFiles;
use super::index::StampedFile;
use crate::pool::PoolJob;
use crate::store::Stamp;

/// A file that is cut short by its name gets a write and no close. So where a writer would be seen and none is,
/// events hold back a verdict only for so long.
const UNSEEN_WRITER_TIME: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Writers {
    pub unclosed: UnclosedFiles,
    open_files: OpenFiles,
}

impl Writers {
    /// Whether a verdict must wait. The processes are looked at again unless that was done after `since`.
    pub fn hold_verdict(&self, inbox: &Path, file: &StampedFile, since: Instant, job: &PoolJob) -> bool {
        let path = file.key.path();
        let is_outlived =
            || file.stamp.age() > UNSEEN_WRITER_TIME && open_files::would_see_writer(&inbox.join(&path));
        self.unclosed.has(&path) && !is_outlived()
            || self
                .open_files
                .try_list(since)
                .unwrap_or_else(|| job.release_during(|| self.open_files.list(since)))
                .has(&file.key.name, file.stamp)
    }

    /// Whether a process that can be looked into has it open now, under this name.
    pub fn is_open(&self, name: &OsStr, stamp: Stamp) -> bool {
        self.open_files.list(Instant::now()).has(name, stamp)
    }
}
