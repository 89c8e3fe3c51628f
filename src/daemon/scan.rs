//! Lists the files in the inbox, and whether each has a report.
//!
//! Events can be lost, and some shares give none. Scans are what guarantees that every file is found.

use std::ffi::OsStr;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use walkdir::{DirEntry, WalkDir};

use super::index::InboxPath;
use crate::config::Settings;
use crate::input::{CONFLICT_COPY, is_conflict_copy};
use crate::spell::path_text;
use crate::store::{Folder, FolderEntry, ReportKind, Stamp};

pub struct ScannedFile {
    pub key: InboxPath,
    pub stamp: Stamp,
    pub has_report: bool,
}

pub struct Scan {
    /// The folders that were scanned; an empty path is the whole inbox.
    pub scopes: Vec<PathBuf>,
    /// In the order of their keys.
    pub files: Vec<ScannedFile>,
    /// A sentence for each folder that could not be read.
    pub scan_errors: Vec<String>,
    /// A sentence for each link, pipe or conflict copy, since someone may expect a report for it.
    pub skipped: Vec<String>,
    /// The inputs whose reports are due to be removed, if those were looked for.
    pub expired: Vec<InboxPath>,
    /// The folders that are on other disks than those around them.
    pub mounts: Vec<PathBuf>,
    pub started: Instant,
    pub took: Duration,
}

/// The folder that the walk is in, and its counterpart in the outbox.
struct OpenFolders {
    path: Arc<OsStr>,
    inbox: Option<Folder>,
    outbox: Option<Folder>,
}

pub fn scan(settings: &Settings, scopes: Vec<PathBuf>) -> Scan {
    let mut scan = Scan {
        scopes: Vec::new(),
        files: Vec::new(),
        scan_errors: Vec::new(),
        skipped: Vec::new(),
        expired: Vec::new(),
        mounts: Vec::new(),
        started: Instant::now(),
        took: Duration::ZERO,
    };
    for scope in scopes.iter().filter(|scope| Folder::open(&settings.inbox, scope).is_ok()) {
        scan.walk(settings, scope);
    }
    scan.files.sort_unstable_by(|a, b| a.key.cmp(&b.key));
    Scan { scopes, took: scan.started.elapsed(), ..scan }
}

impl Scan {
    fn walk(&mut self, settings: &Settings, scope: &Path) {
        let limit = settings.max_depth;
        let room = (limit + 1).saturating_sub(scope.components().count());
        let walk = WalkDir::new(settings.inbox.join(scope)).max_depth(room).into_iter();
        let mut open: Option<OpenFolders> = None;
        let mut conflicts = Vec::new();
        // The device of each folder on the way to the current one.
        let mut devices = Vec::new();
        let is_wanted = |entry: &DirEntry| {
            let (path, name) = (scope.join(entry.relative_path()), entry.file_name());
            if is_conflict_copy(name) {
                conflicts.push(format!("{} {CONFLICT_COPY}", path_text(&path)));
            }
            entry.depth() == 0 || !settings.for_folder(path.parent().unwrap_or(scope)).ignore.matches(name)
        };
        for entry in walk.filter_entry(is_wanted) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error)
                    if error.io_error().is_some_and(|error| error.kind() == std::io::ErrorKind::NotFound) =>
                {
                    continue;
                }
                Err(error) => {
                    self.scan_errors
                        .push(format!("a folder cannot be read; give this user access to it: {error}"));
                    continue;
                }
            };
            if entry.file_type().is_dir() && entry.depth() == room {
                self.scan_errors.push(format!(
                    "{} is past the limit of {limit} nested folders and is not read; raise max_depth",
                    path_text(entry.path())
                ));
            }
            if entry.file_type().is_dir() || entry.depth() == 0 {
                let device = entry.path().metadata().map(|folder| folder.dev()).ok();
                devices.truncate(entry.depth());
                if devices.last().is_some_and(|outer| *outer != device) && device.is_some() {
                    self.mounts.push(scope.join(entry.relative_path()));
                }
                devices.push(device);
                continue;
            }
            let path = scope.join(entry.relative_path());
            if !entry.file_type().is_file() {
                let kind = if entry.file_type().is_symlink() { "a link" } else { "a pipe, socket or device" };
                self.skipped.push(format!(
                    "{} is {kind}, and is not read; put a copy of the file there",
                    path_text(&path)
                ));
                continue;
            }
            let folder = path.parent().unwrap_or(scope);
            open.take_if(|open| *open.path != *folder.as_os_str());
            let open = open.get_or_insert_with(|| OpenFolders {
                path: folder.as_os_str().into(),
                inbox: Folder::open(&settings.inbox, folder).ok(),
                outbox: Folder::open(&settings.outbox, folder).ok(),
            });
            let name = entry.file_name();
            match open.inbox.as_ref().map(|inbox| inbox.entry(name)) {
                Some(Ok(FolderEntry::File(stamp))) => {
                    let has_report = open
                        .outbox
                        .as_ref()
                        .is_some_and(|outbox| outbox.stamp(&ReportKind::Json.name_for(name)).is_some());
                    self.files.push(ScannedFile {
                        key: InboxPath::new(open.path.clone(), name),
                        stamp,
                        has_report,
                    });
                }
                Some(Err(error)) => self.scan_errors.push(format!(
                    "the files in {} cannot be looked at: {error}",
                    path_text(settings.inbox.join(folder))
                )),
                _ => {}
            }
        }
        self.scan_errors.dedup();
        self.skipped.append(&mut conflicts);
    }
}
