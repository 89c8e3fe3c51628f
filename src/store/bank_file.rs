//! A bank at a path that the user has named. Nothing tells one of ours from any other file, so it may replace any.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::output_file::OutputFile;

/// It can be read back before it is committed.
pub struct BankFile {
    output: OutputFile,
    draft: File,
}

impl AsRef<File> for BankFile {
    fn as_ref(&self) -> &File {
        &self.draft
    }
}

/// Empties a file that is still being made, so that it can be written in another way.
pub fn empty_draft(mut draft: &File) -> io::Result<()> {
    draft.set_len(0)?;
    draft.rewind()
}

/// Keeps the disk busy with a file while `work` writes and reads it, so that its last sync has little to wait for.
pub fn syncing_meanwhile<T>(file: &File, work: impl FnOnce() -> T) -> io::Result<T> {
    let (is_working, work_ended) = mpsc::channel::<()>();
    let sync = move || {
        while work_ended.recv_timeout(Duration::from_millis(5)) == Err(RecvTimeoutError::Timeout) {
            file.sync_data()?;
        }
        io::Result::Ok(())
    };
    std::thread::scope(|scope| {
        let (syncing, done) = (std::thread::Builder::new().spawn_scoped(scope, sync)?, work());
        drop(is_working);
        // The system tells of a failed write only once.
        syncing.join().unwrap_or(Ok(())).map(|()| done)
    })
}

impl BankFile {
    pub fn create(target: &Path) -> io::Result<Self> {
        Self::of(OutputFile::open(target, None)?)
    }

    pub fn standard_output() -> io::Result<Self> {
        Self::of(OutputFile::standard_output()?)
    }

    /// A pipe cannot give anything back, so its bytes wait in a nameless file.
    fn of(output: OutputFile) -> io::Result<Self> {
        Ok(Self { draft: output.temp_file().map_or_else(tempfile::tempfile, File::try_clone)?, output })
    }

    pub fn is_regular(&self) -> bool {
        self.output.temp_file().is_some()
    }

    pub fn has_target_of(&self, other: &OutputFile) -> bool {
        self.output.has_target_of(other)
    }

    /// A bank that is not whole may only take a name that has no data.
    pub fn may_commit(&self, is_whole: bool) -> bool {
        is_whole || !self.output.would_replace_data()
    }

    pub fn commit(mut self) -> io::Result<()> {
        if self.is_regular() {
            // A power cut must leave the old bank or the new one.
            self.draft.sync_data()?;
        } else {
            self.draft.rewind()?;
            io::copy(&mut self.draft, &mut self.output)?;
        }
        self.output.commit()
    }
}
