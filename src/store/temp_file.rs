//! The one way to write a file atomically: under a hidden, temporary name, and then a rename.
//!
//! A temporary file is removed when it is dropped. If the process is killed first, the next daemon
//! finds it by its name and removes it.

use std::ffi::OsStr;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::Path;
use std::sync::LazyLock;
use std::time::SystemTime;

use tempfile::{Builder, TempPath};
use walkdir::WalkDir;

use super::folder::Folder;

const SUFFIX: &str = ".tmp";

/// It is in every temporary name, so that this process can tell its own files from leftovers.
static PROCESS_TAG: LazyLock<String> = LazyLock::new(|| format!("{:016x}-", RandomState::new().hash_one(0)));

/// What a temporary file is for.
#[derive(Clone, Copy, Debug)]
pub enum TempKind {
    General,
    /// Uploads have names of their own, because they are the only files that may be removed from the inbox.
    #[cfg(feature = "web")]
    Upload,
}

impl TempKind {
    fn prefix(self) -> &'static str {
        match self {
            Self::General => ".sudokud-",
            #[cfg(feature = "web")]
            Self::Upload => ".upload.sudokud-",
        }
    }

    /// Calls `make` with unused temporary paths in `folder`, until one is not taken.
    fn make_in<T>(
        self,
        folder: &Path,
        make: impl FnMut(&Path) -> io::Result<T>,
    ) -> io::Result<(T, TempPath)> {
        let prefix = format!("{}{}", self.prefix(), *PROCESS_TAG);
        Ok(Builder::new().prefix(&prefix).suffix(SUFFIX).make_in(folder, make)?.into_parts())
    }

    /// Whether another process has made up this name.
    pub(super) fn is_leftover(self, name: &OsStr) -> bool {
        let rest = name.to_str().and_then(|name| name.strip_prefix(self.prefix())?.strip_suffix(SUFFIX));
        let has_tag =
            |(tag, _): (&str, &str)| tag.len() == 16 && tag.bytes().all(|it| it.is_ascii_hexdigit());
        rest.is_some_and(|rest| rest.split_once('-').is_some_and(has_tag) && !rest.starts_with(&*PROCESS_TAG))
    }

    /// Removes the files of this kind that other processes have left, down to `max_depth` below `root`.
    /// One that has changed since the daemon `started` belongs to a command that still runs.
    pub fn remove_leftovers(self, root: &Path, max_depth: usize, started: SystemTime) {
        for entry in WalkDir::new(root).max_depth(max_depth).into_iter().flatten() {
            if self.is_leftover(entry.file_name()) {
                let folder = Folder::open(root, entry.relative_path().parent().unwrap_or(Path::new("")));
                let is_in_use = |folder: &Folder| {
                    folder.stamp(entry.file_name()).is_some_and(|it| it.changed_at() > started)
                };
                let _ = folder
                    .ok()
                    .filter(|folder| !is_in_use(folder))
                    .map(|folder| folder.remove(entry.file_name()));
            }
        }
    }
}

/// The name of a temporary file. It holds nothing open, because thousands may be waiting for a sync.
#[derive(Debug)]
pub struct TempFile(TempPath);

impl TempFile {
    pub fn create(folder: &Folder, kind: TempKind) -> io::Result<(Self, File)> {
        let (file, path) =
            kind.make_in(folder.path(), |path| folder.create(path.file_name().unwrap_or_default()))?;
        Ok((Self(path), file))
    }

    pub fn with_content(folder: &Folder, bytes: &[u8]) -> io::Result<Self> {
        let (temp, mut file) = Self::create(folder, TempKind::General)?;
        file.write_all(bytes)?;
        Ok(temp)
    }

    pub fn name(&self) -> &OsStr {
        self.0.file_name().unwrap_or_default()
    }

    /// Gives the file its final name in the `folder` that it was made in, replacing any file of that name.
    pub(super) fn replace(self, folder: &Folder, name: &OsStr) -> io::Result<()> {
        folder.rename(self.name(), name)?;
        self.keep();
        Ok(())
    }

    /// Moves the file from the `folder` that it was made in. It fails if the name is taken.
    pub fn move_new(self, folder: &Folder, target: &Folder, name: &OsStr) -> io::Result<()> {
        folder.move_new(self.name(), target, name)?;
        self.keep();
        Ok(())
    }

    /// Gives up removing the file.
    fn keep(mut self) {
        self.0.disable_cleanup(true);
    }
}

/// Makes `name` in `folder` a symbolic link to `target`, with no moment at which it is missing.
pub(super) fn replace_link(folder: &Path, name: &str, target: &str) -> io::Result<()> {
    let ((), link) = TempKind::General.make_in(folder, |path| std::os::unix::fs::symlink(target, path))?;
    Ok(link.persist(folder.join(name))?)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn another_process_keeps_the_file_that_it_is_writing() {
        let folder = tempfile::tempdir().unwrap();
        let temp = folder.path().join(".sudokud-0123456789abcdef-x.tmp");
        std::fs::write(&temp, "").unwrap();
        let (now, minute) = (SystemTime::now(), Duration::from_secs(60));
        TempKind::General.remove_leftovers(folder.path(), 1, now - minute);
        assert!(temp.exists());
        TempKind::General.remove_leftovers(folder.path(), 1, now + minute);
        assert!(!temp.exists());
    }
}
