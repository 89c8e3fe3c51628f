//! Lists what is in the inbox. Events are hints; this is the truth.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use super::folder::{Folder, Stamp};
use super::index::Key;
use super::outbox::Kind;
use crate::config::Settings;
use crate::job::naming::display;

pub struct Sighting {
    pub key: Key,
    pub stamp: Stamp,
    pub has_report: bool,
}

pub struct Scan {
    /// The folders that were scanned; an empty path is the whole inbox.
    pub scopes: Vec<PathBuf>,
    /// In the order of their keys.
    pub files: Vec<Sighting>,
    /// A sentence for each folder that could not be read.
    pub complaints: Vec<String>,
    pub started: Instant,
    pub took: Duration,
}

/// The folder whose files the walk is in, opened on both sides.
struct Place {
    path: Arc<OsStr>,
    inbox: Option<Folder>,
    outbox: Option<Folder>,
}

pub fn scan(settings: &Settings, scopes: Vec<PathBuf>) -> Scan {
    let mut scan = Scan {
        scopes: Vec::new(),
        files: Vec::new(),
        complaints: Vec::new(),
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
        let limit = settings.read.limits.depth;
        let room = (limit + 1).saturating_sub(scope.components().count());
        let walk = WalkDir::new(settings.inbox.join(scope)).max_depth(room).into_iter();
        let mut place: Option<Place> = None;
        for entry in
            walk.filter_entry(|entry| entry.depth() == 0 || !settings.ignore.matches(entry.file_name()))
        {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error)
                    if error.io_error().is_some_and(|error| error.kind() == std::io::ErrorKind::NotFound) =>
                {
                    continue;
                }
                Err(error) => {
                    self.complaints
                        .push(format!("a folder cannot be read; give this user access to it: {error}"));
                    continue;
                }
            };
            if entry.file_type().is_dir() && entry.depth() == room {
                self.complaints.push(format!(
                    "{} is past the limit of {limit} nested folders and is not read; raise max_depth",
                    display(entry.path())
                ));
            }
            if !entry.file_type().is_file() {
                continue;
            }
            let path = scope.join(entry.relative_path());
            let folder = path.parent().unwrap_or(scope);
            place.take_if(|place| *place.path != *folder.as_os_str());
            let place = place.get_or_insert_with(|| Place {
                path: folder.as_os_str().into(),
                inbox: Folder::open(&settings.inbox, folder).ok(),
                outbox: Folder::open(&settings.outbox, folder).ok(),
            });
            let name = entry.file_name();
            match place.inbox.as_ref().map(|inbox| inbox.look(name)) {
                Some(Ok(super::folder::Found::File(stamp))) => {
                    let has_report = place
                        .outbox
                        .as_ref()
                        .is_some_and(|outbox| outbox.stamp(&Kind::Report.name_for(name)).is_some());
                    self.files.push(Sighting { key: Key::new(place.path.clone(), name), stamp, has_report });
                }
                Some(Err(error)) => self.complaints.push(format!(
                    "the files in {} cannot be looked at: {error}",
                    display(settings.inbox.join(folder))
                )),
                _ => {}
            }
        }
        self.complaints.dedup();
    }
}
