//! A report at a path that the user has named. It appears whole or not at all.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::folder::Folder;
use super::temp_file::{TempFile, TempKind};
use super::write_behind::WriteBehind;

/// Writes beside its target, and takes the target's place on [`OutputFile::commit`]. A target that is
/// not a regular file, such as a pipe or `/dev/stdout`, is written directly.
pub struct OutputFile {
    file: WriteBehind,
    rename: Option<PendingRename>,
}

struct PendingRename {
    temp: TempFile,
    folder: Folder,
    name: OsString,
}

impl OutputFile {
    pub fn create(target: &Path) -> io::Result<Self> {
        let is_special = target.symlink_metadata().is_ok_and(|metadata| !metadata.is_file());
        // A path that ends in a slash is left to the system, which refuses it.
        let name = target
            .file_name()
            .filter(|name| target.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()));
        let Some(name) = name.filter(|_| !is_special) else {
            return Ok(Self { file: File::create(target)?.into(), rename: None });
        };
        let folder = Folder::for_writing(&target.with_file_name("."))?;
        let (temp, file) = TempFile::create(&folder, TempKind::General)?;
        Ok(Self { file: file.into(), rename: Some(PendingRename { temp, folder, name: name.into() }) })
    }

    /// Whether both would take the same name in the same folder, however their paths were spelled.
    pub fn has_target_of(&self, other: &Self) -> bool {
        let (Some(one), Some(other)) = (&self.rename, &other.rename) else { return false };
        one.name == other.name && one.folder.identity().ok() == other.folder.identity().ok()
    }

    pub fn commit(self) -> io::Result<()> {
        self.rename.map_or(Ok(()), |PendingRename { temp, folder, name }| temp.replace(&folder, &name))
    }

    /// Writes all of the file, and commits it.
    pub fn fill(mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.write_all(bytes.as_ref())?;
        self.commit()
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
