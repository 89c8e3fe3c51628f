//! Removes the reports of inputs that have been gone for `keep_reports`.
//!
//! The time counts from the last change to any of a job's reports. When the daemon sees an input go, it
//! touches the text report, so that the time counts from then. Only the daemon's own reports are ever
//! removed, and only where the inbox surely lacks their input.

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
use crate::store::{Folder, ReportKind, outbox};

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

/// The inputs whose reports are due to go. A long name is given as its reports have it.
pub fn find_expired(settings: &Settings) -> Vec<InboxPath> {
    let walk = WalkDir::new(&settings.outbox).into_iter().filter_entry(|entry| entry.file_type().is_dir());
    let folders = walk.flatten().map(|entry| entry.relative_path().to_owned());
    folders.flat_map(|folder| expired_in(settings, &folder).unwrap_or_default()).collect()
}

fn expired_in(settings: &Settings, folder: &Path) -> Option<Vec<InboxPath>> {
    settings.for_folder(folder).keep_reports?;
    let wanted = reports_of_present_inputs(settings, folder).ok()?;
    let input_of = |report: OsString| {
        let name = report.as_bytes().strip_suffix(ReportKind::Json.suffix().as_bytes())?;
        (!wanted.contains(&report))
            .then(|| InboxPath::new(folder.as_os_str().into(), OsStr::from_bytes(name)))
    };
    let reports = Folder::open(&settings.outbox, folder).ok()?;
    let names = reports.path().read_dir().ok()?.flatten().map(|entry| entry.file_name());
    Some(names.filter_map(input_of).filter(|input| is_old(settings, &reports, input)).collect())
}

/// An input counts whatever it is, even if it is ignored.
fn reports_of_present_inputs(settings: &Settings, folder: &Path) -> io::Result<HashSet<OsString>> {
    Folder::root(&settings.inbox)?;
    match settings.inbox.join(folder).read_dir() {
        Ok(entries) => entries.map(|entry| Ok(ReportKind::Json.name_for(&entry?.file_name()))).collect(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(HashSet::new()),
        Err(error) => Err(error),
    }
}

fn is_old(settings: &Settings, reports: &Folder, input: &InboxPath) -> bool {
    let stamps = ReportKind::ALL.iter().filter_map(|kind| reports.stamp(&kind.name_for(&input.name)));
    let age = stamps.map(|stamp| stamp.time_since_modified()).min();
    settings.for_folder(input.folder()).keep_reports.zip(age).is_some_and(|(keep, age)| age >= keep)
}

/// Whether the daemon wrote this report here, so that it is no copy that someone has put aside.
fn is_own(report: &Report, input: &InboxPath) -> bool {
    let (written_for, place) = (report.input.as_deref().unwrap_or(""), input.to_text());
    // A name that was too long ends in a hash.
    let start = &place[..place.floor_char_boundary(place.len().saturating_sub(20))];
    let is_shortened =
        input.name.len() > 230 && written_for.len() > place.len() && written_for.starts_with(start);
    report.source_hash.is_some() && (written_for == place || is_shortened)
}

/// Looks at each again, since it may have come back or only just have been seen to go.
pub fn remove(settings: &Settings, expired: &[InboxPath]) {
    for input in expired {
        let Ok(folder) = Folder::open(&settings.outbox, input.folder()) else { continue };
        let Some(report) = outbox::read_report(&folder, &input.name) else { continue };
        let is_gone = || settings.inbox.join(input.path()).symlink_metadata().is_err();
        if is_own(&report, input) && is_old(settings, &folder, input) && is_gone() {
            // The JSON report goes last, since the others are found by it.
            let mut kinds = ReportKind::beside(&report).into_iter().chain([ReportKind::Json]);
            match kinds.try_for_each(|kind| folder.remove(&kind.name_for(&input.name))) {
                Ok(()) => {
                    tracing::info!(input = input.to_text(), "removed the reports of an input that is gone")
                }
                Err(error) => tracing::warn!(input = input.to_text(), %error, "cannot remove old reports"),
            }
        }
    }
}
