//! The files that processes have open for writing, as `/proc` shows them.

use std::ffi::{CStr, OsStr, OsString};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use rustix::fs::{self, AtFlags, Dir, Mode, OFlags};
use rustix::process::geteuid;

use crate::store::Stamp;
use crate::sync::lock;

/// A list takes a millisecond or more to make, so all jobs share the last one.
#[derive(Default)]
pub struct OpenFiles(Mutex<Option<Arc<OpenFileList>>>);

pub struct OpenFileList {
    started: Instant,
    files: Vec<FileInUse>,
}

struct FileInUse {
    /// Only the last part of its path is the same in every mount namespace.
    name: OsString,
    /// Such as `/proc/71/fd/3`.
    link: PathBuf,
}

impl OpenFiles {
    /// `None` if it would have to wait for another thread.
    pub fn try_list(&self, since: Instant) -> Option<Arc<OpenFileList>> {
        Some(renewed(&mut *self.0.try_lock().ok()?, since))
    }

    pub fn list(&self, since: Instant) -> Arc<OpenFileList> {
        renewed(&mut lock(&self.0), since)
    }
}

fn renewed(last: &mut Option<Arc<OpenFileList>>, since: Instant) -> Arc<OpenFileList> {
    last.take_if(|list| list.started < since);
    last.get_or_insert_with(|| Arc::new(OpenFileList::make())).clone()
}

/// The names in a folder of `/proc` that are numbers.
fn numbers_in(folder: &OwnedFd) -> impl Iterator<Item = fs::DirEntry> + use<> {
    let entries = Dir::read_from(folder).into_iter().flat_map(|entries| entries.map_while(Result::ok));
    entries.filter(|entry| entry.file_name().to_bytes()[0].is_ascii_digit())
}

fn open_folder(parent: impl AsFd, path: &str) -> Option<OwnedFd> {
    fs::openat(parent, path, OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty()).ok()
}

/// The link is read and not followed, since its file may be on a share that does not answer.
fn name_if_written(descriptors: &OwnedFd, number: &CStr) -> Option<OsString> {
    let target = fs::readlinkat(descriptors, number, Vec::new()).ok()?;
    let path = Some(Path::new(OsStr::from_bytes(target.as_bytes()))).filter(|path| path.is_absolute())?;
    // The link's own mode says how the file was opened.
    let mode = Mode::from_raw_mode(fs::statat(descriptors, number, AtFlags::SYMLINK_NOFOLLOW).ok()?.st_mode);
    path.file_name().filter(|_| mode.contains(Mode::WUSR)).map(Into::into)
}

impl OpenFileList {
    fn make() -> Self {
        let mut list = Self { started: Instant::now(), files: Vec::new() };
        let Some(processes) = open_folder(fs::CWD, "/proc") else { return list };
        let own = std::process::id().to_string();
        for process in numbers_in(&processes).filter(|it| it.file_name().to_bytes() != own.as_bytes()) {
            let folder = format!("{}/fd", process.file_name().to_string_lossy());
            let Some(descriptors) = open_folder(&processes, &folder) else { continue };
            for descriptor in numbers_in(&descriptors) {
                let number = descriptor.file_name();
                let link = || format!("/proc/{folder}/{}", number.to_string_lossy()).into();
                list.files.extend(
                    name_if_written(&descriptors, number).map(|name| FileInUse { name, link: link() }),
                );
            }
        }
        list
    }

    /// A file that has been closed since the list was made does not count.
    pub fn has(&self, name: &OsStr, stamp: Stamp) -> bool {
        let is_it =
            |file: &FileInUse| Stamp::of_path(&file.link).is_ok_and(|it| it.identity == stamp.identity);
        self.files.iter().filter(|file| file.name == name).any(is_it)
    }
}

/// Whether the program that writes a file is likely to be one that this user may look into.
pub fn would_see_writer(path: &Path) -> bool {
    geteuid().is_root() || path.symlink_metadata().is_ok_and(|file| file.uid() == geteuid().as_raw())
}
