//! A report or a bank at a path that the user has named. It appears whole or not at all.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::folder::Folder;
use super::interrupt;
use super::ours::{self, OwnKind};
use super::temp_file::{TempFile, TempKind};
use super::write_behind::WriteBehind;
use crate::pipeline::DraftSpace;
use crate::results::ResultsOutput;

/// As many as the system follows.
const MAX_LINKS: usize = 40;

/// Writes beside its target, and takes the target's place on [`OutputFile::commit`]. A link stays, and
/// what it leads to is replaced. A target that is no regular file, such as a pipe or `/dev/stdout`, is
/// written directly.
pub struct OutputFile {
    file: WriteBehind,
    rename: Option<PendingRename>,
}

struct PendingRename {
    temp: TempFile,
    folder: Folder,
    name: OsString,
    /// What the target must be, if it is there. A bank may replace any file.
    kind: Option<OwnKind>,
}

/// The regular file that a path leads to, or would make. `None` for anything else.
fn regular_file_at(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match path.read_link() {
            // These links stand for open files. Replacing one would lose what else is written to it.
            Ok(_) if path.with_file_name(".").canonicalize().ok()?.starts_with("/proc") => return None,
            Ok(target) => path = path.with_file_name(target),
            Err(_) => return path.metadata().map_or(true, |found| found.is_file()).then_some(path),
        }
    }
    None
}

fn standard_output() -> io::Result<File> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

/// Standard output is not opened anew, because what is printed later would then overwrite the report.
fn open_directly(target: &Path) -> io::Result<File> {
    let stdout = standard_output()?;
    let (own, named) = (stdout.metadata()?, target.metadata()?);
    if (own.dev(), own.ino()) == (named.dev(), named.ino()) {
        Ok(stdout)
    } else {
        File::options().append(true).open(target)
    }
}

impl OutputFile {
    /// Fails if the target is there, and is no file of this kind.
    pub fn create(target: &Path, kind: OwnKind) -> io::Result<Self> {
        Self::open(target, Some(kind))
    }

    pub(super) fn open(target: &Path, kind: Option<OwnKind>) -> io::Result<Self> {
        // A path that ends in a slash is left to the system, which refuses it.
        let name_of = |path: &Path| {
            let name = path.file_name()?;
            path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()).then(|| name.to_owned())
        };
        let Some((name, path)) = regular_file_at(target).and_then(|path| Some((name_of(&path)?, path)))
        else {
            return Ok(Self { file: open_directly(target)?.into(), rename: None });
        };
        let folder = Folder::for_writing(&path.with_file_name("."))?;
        kind.map_or(Ok(()), |kind| ours::claim(&folder, &name, kind))?;
        let (temp, file) =
            interrupt::remove_if_interrupted(&folder, || TempFile::create(&folder, TempKind::General))?;
        // A private file must not become a public one. Some disks have no modes, and refuse this.
        let _ = path.metadata().and_then(|old| file.set_permissions(old.permissions()));
        Ok(Self { file: file.into(), rename: Some(PendingRename { temp, folder, name, kind }) })
    }

    /// Removes the target, if it is a file of this kind.
    pub fn remove_target(&self) -> io::Result<()> {
        match &self.rename {
            Some(PendingRename { folder, name, kind: Some(kind), .. }) => ours::remove(folder, name, *kind),
            _ => Ok(()),
        }
    }

    pub fn standard_output() -> io::Result<Self> {
        Ok(Self { file: standard_output()?.into(), rename: None })
    }

    /// Whether both would take the same name in the same folder, however their paths were spelled.
    pub fn has_target_of(&self, other: &Self) -> bool {
        let (Some(one), Some(other)) = (&self.rename, &other.rename) else { return false };
        one.name == other.name && one.folder.identity().ok() == other.folder.identity().ok()
    }

    pub fn commit(self) -> io::Result<()> {
        let Some(PendingRename { temp, folder, name, kind }) = self.rename else { return Ok(()) };
        // Someone may have taken the name while the run went on.
        kind.map_or(Ok(()), |kind| ours::claim(&folder, &name, kind))?;
        temp.replace(&folder, &name)
    }

    /// `None` if it is written directly.
    pub(super) fn temp_file(&self) -> Option<&File> {
        self.rename.as_ref().map(|_| self.file.file())
    }

    pub(super) fn would_replace_data(&self) -> bool {
        self.rename.as_ref().is_some_and(|it| it.folder.stamp(&it.name).is_some_and(|old| old.len > 0))
    }

    /// Writes all of the file, and commits it.
    pub fn fill(mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.write_all(bytes.as_ref())?;
        self.commit()
    }
}

impl ResultsOutput for OutputFile {
    fn keep_room(&mut self, len: usize) -> io::Result<Option<DraftSpace>> {
        self.rename.is_some().then(|| self.file.keep_room(len)).transpose()
    }
}

impl Write for OutputFile {
    /// If the reader has closed the pipe, as `head` does, the run goes on, so that its exit status is true.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.file.write(bytes) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(bytes.len()),
            written => written,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
