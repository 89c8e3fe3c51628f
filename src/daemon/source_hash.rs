//! The hash of everything that shapes a job's reports: its files, their names, and the settings.

use std::fs::File;
use std::io::{self, Read, Seek};

use xxhash_rust::xxh3::Xxh3;

use super::index::{InboxPath, StampedFile};
use super::receipts::StampHash;
use crate::config::Settings;
use crate::hash::ContentHash;
use crate::input::{self, InputSource};
use crate::pool::PoolJob;
use crate::store::Folder;

/// Raise this when a release corrects results, so that old reports are redone.
const REVISION: u32 = 5;

pub struct OpenedFile {
    pub stamped: StampedFile,
    pub file: io::Result<File>,
}

impl OpenedFile {
    pub fn open(inbox: &Folder, stamped: &StampedFile) -> Self {
        Self { stamped: stamped.clone(), file: inbox.read(&stamped.key.name) }
    }

    /// To look for a name that is not there takes far longer than to look at the start of the file.
    pub fn has_live_journal(&self, inbox: &Folder) -> bool {
        !self.file.as_ref().is_ok_and(input::is_no_database)
            && input::has_live_journal(&self.stamped.key.name, |journal| inbox.read(journal).ok())
    }
}

/// Holds what all the jobs with some settings have in common.
pub struct SourceHasher<'a> {
    settings: &'a Settings,
    signature: String,
    expected: String,
}

impl<'a> SourceHasher<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        // The expected puzzles may be many, so their files count by their sizes and times.
        let mut expected = String::new();
        for input in settings.expected_inputs() {
            if let InputSource::Path(path) = &input.file.source {
                expected += &format!(
                    "{path:?} {} {:?}",
                    input.len,
                    path.metadata().and_then(|it| it.modified()).ok()
                );
            }
        }
        Self { settings, signature: format!("{REVISION} {}", settings.report_signature()), expected }
    }

    /// It has taken in the settings that shape this input's reports.
    fn start_for(&self, input: &InboxPath) -> Xxh3 {
        let mut hasher = Xxh3::new();
        hasher.update(self.signature.as_bytes());
        // The patterns decide which members of a zip archive are read, and change no other report.
        if input.to_text().to_lowercase().ends_with(".zip") {
            hasher.update(self.settings.ignore.patterns().join("\n").as_bytes());
        }
        hasher.update(self.expected.as_bytes());
        hasher
    }

    /// It stands for an input with no map, as long as that keeps its stamp.
    pub fn of_stamp(&self, StampedFile { key, stamp }: &StampedFile) -> StampHash {
        let mut hasher = self.start_for(key);
        hasher.update(&stamp.to_bytes());
        hasher.update(key.path().as_os_str().as_encoded_bytes());
        StampHash(hasher.digest())
    }

    /// `files` are the input and then its maps. One that cannot be read gets its error instead.
    pub fn hash(&self, files: &mut [OpenedFile], job: &PoolJob) -> ContentHash {
        let (settings, mut hasher) = (self.settings, self.start_for(&files[0].stamped.key));
        for OpenedFile { stamped, file } in files {
            let mut buffer = vec![0; stamped.stamp.len.clamp(64, 128 << 10) as usize];
            let mut len = 0;
            while let Ok(open) = file {
                let is_enough = len > settings.max_collection_size.0 || job.progress().is_cancelled();
                match if is_enough { Ok(0) } else { open.read(&mut buffer) } {
                    Ok(0) => match open.rewind() {
                        Ok(()) => break,
                        Err(error) => *file = Err(error),
                    },
                    Ok(read) => {
                        hasher.update(&buffer[..read]);
                        len += read as u64;
                        job.yield_if_due();
                    }
                    Err(error) => *file = Err(error),
                }
            }
            let error = file.as_ref().err().and_then(io::Error::raw_os_error).unwrap_or(0);
            hasher.update(format!("\0{len}\0{error}\0{}\0", stamped.key.to_text()).as_bytes());
        }
        ContentHash::of(&hasher)
    }
}
