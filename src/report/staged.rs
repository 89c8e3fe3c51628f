//! A file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::WriteBehind;

/// Writes beside the target under a hidden name, and renames on [`Staged::commit`].
/// A target that is no regular file, such as a pipe or `/dev/stdout`, is written directly.
pub struct Staged {
    file: WriteBehind,
    target: PathBuf,
    temporary: Option<PathBuf>,
}

impl Staged {
    pub fn create(target: &Path) -> io::Result<Self> {
        if target.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(Self { file: File::create(target)?.into(), target: target.into(), temporary: None });
        }
        let name = xxhash_rust::xxh3::xxh3_64(target.as_os_str().as_encoded_bytes());
        let temporary = target.with_file_name(format!(".sudokud-{}-{name:x}.tmp", std::process::id()));
        let _ = fs::remove_file(&temporary);
        Ok(Self {
            file: File::create_new(&temporary)?.into(),
            target: target.into(),
            temporary: Some(temporary),
        })
    }

    pub fn commit(mut self) -> io::Result<()> {
        if let Some(temporary) = &self.temporary {
            fs::rename(temporary, &self.target)?;
        }
        self.temporary = None;
        Ok(())
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if let Some(temporary) = &self.temporary {
            let _ = fs::remove_file(temporary);
        }
    }
}
