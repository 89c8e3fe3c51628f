//! Removes the reports of inputs that have been gone for `keep_reports`.
//!
//! The time counts from the last change to any of a job's reports. When the daemon sees an input go, it
//! touches the text report, so that the time counts from then. Only the daemon's own reports are ever
//! removed, and only where the inbox that they were made for surely lacks their input.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::SystemTime;

use walkdir::WalkDir;

use super::index::InboxPath;
use crate::config::Settings;
use crate::report::json::Report;
use crate::spell::path_text;
use crate::store::outbox::{self, OF_ARCHIVED};
use crate::store::{Folder, KnownFolders, ReportKind};

pub fn note_gone(settings: &Settings, input: &InboxPath) {
    if settings.for_folder(input.folder()).keep_reports.is_none() {
        return;
    }
    let Ok(folder) = Folder::open(&settings.outbox, input.folder()) else { return };
    for kind in [ReportKind::Solution, ReportKind::Error] {
        let _ =
            folder.read(&kind.name_for(&input.name)).and_then(|file| file.set_modified(SystemTime::now()));
    }
}

pub struct Pruner<'a> {
    settings: &'a Settings,
    known: KnownFolders,
}

/// The folder of the inbox that the reports in this one of the outbox were made for.
fn origin_of(folder: &Path) -> &Path {
    folder.strip_prefix(OF_ARCHIVED).unwrap_or(folder)
}

impl<'a> Pruner<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, known: KnownFolders::load(&settings.outbox) }
    }

    /// The inputs whose reports are due to go. A long name is given as its reports have it.
    pub fn find_expired(&self) -> Vec<InboxPath> {
        let walk =
            WalkDir::new(&self.settings.outbox).into_iter().filter_entry(|entry| entry.file_type().is_dir());
        let folders = walk.flatten().map(|entry| entry.relative_path().to_owned());
        folders.flat_map(|folder| self.expired_in(&folder).unwrap_or_default()).collect()
    }

    fn expired_in(&self, folder: &Path) -> Option<Vec<InboxPath>> {
        self.settings.for_folder(origin_of(folder)).keep_reports?;
        // An input counts whatever it is, even if it is ignored.
        let present = self.inbox_folder(folder)?.map_or(Ok(Vec::new()), |inbox| inbox.names()).ok()?;
        let wanted: HashSet<_> = present.iter().map(|input| ReportKind::Json.name_for(input)).collect();
        let input_of = |report: OsString| {
            let name = report.as_bytes().strip_suffix(ReportKind::Json.suffix().as_bytes())?;
            (!wanted.contains(&report))
                .then(|| InboxPath::new(folder.as_os_str().into(), OsStr::from_bytes(name)))
        };
        let reports = Folder::open(&self.settings.outbox, folder).ok()?;
        let inputs = reports.names().ok()?.into_iter().filter_map(input_of);
        Some(inputs.filter(|input| self.is_old(&reports, input)).collect())
    }

    /// `None` if there is no telling what it holds. The inner `None` is a folder that is surely gone.
    fn inbox_folder(&self, folder: &Path) -> Option<Option<Folder>> {
        match self.known.open_in_inbox(&self.settings.inbox, folder)? {
            Err(error) => (error.kind() == io::ErrorKind::NotFound).then_some(None),
            Ok(folder) => Some(Some(folder)),
        }
    }

    fn is_old(&self, reports: &Folder, input: &InboxPath) -> bool {
        let stamps = ReportKind::ALL.iter().filter_map(|kind| reports.stamp(&kind.name_for(&input.name)));
        let Some(age) = stamps.map(|stamp| stamp.time_since_modified()).min() else { return false };
        self.settings.for_folder(origin_of(input.folder())).keep_reports.is_some_and(|keep| age >= keep)
            && self
                .known
                .inbox_since
                .is_none_or(|since| since.elapsed().is_ok_and(|known_for| age < known_for))
    }

    /// Looks at each again, since it may have come back or only just have been seen to go.
    pub fn remove(&self, expired: &[InboxPath]) {
        for input in expired {
            let Ok(folder) = Folder::open(&self.settings.outbox, input.folder()) else { continue };
            let Some(report) = outbox::read_report(&folder, &input.name) else { continue };
            let is_gone = || {
                self.inbox_folder(input.folder()).is_some()
                    && self.settings.inbox.join(input.path()).symlink_metadata().is_err()
            };
            if is_own(&report, input) && self.is_old(&folder, input) && is_gone() {
                match outbox::remove_reports(&folder, &input.name) {
                    Ok(()) => tracing::info!(
                        input = input.to_text(),
                        "removed the reports of an input that is gone"
                    ),
                    Err(error) => {
                        tracing::warn!(input = input.to_text(), %error, "cannot remove old reports")
                    }
                }
            }
        }
    }
}

/// Whether the daemon wrote this report here, so that it is no copy that someone has put aside.
fn is_own(report: &Report, input: &InboxPath) -> bool {
    let written_for =
        if input.folder().starts_with(OF_ARCHIVED) { &report.archived_as } else { &report.input };
    let (written_for, place) = (written_for.as_deref().unwrap_or(""), path_text(origin_of(&input.path())));
    // A name that was too long ends in a hash.
    let start = &place[..place.floor_char_boundary(place.len().saturating_sub(20))];
    let is_shortened =
        input.name.len() > 230 && written_for.len() > place.len() && written_for.starts_with(start);
    report.source_hash.is_some() && (written_for == place || is_shortened)
}
