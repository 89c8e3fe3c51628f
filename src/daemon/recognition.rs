//! Learns which folders are the inbox and the archives, and notices when others stand in their places.

use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::config::Settings;
use crate::spell::path_text;
use crate::store::{Folder, FolderMark, KnownFolders, ReportKind, own_files};

const HOW_TO_CONFIRM: &str =
    "mount its disk or, if it has moved for good, run `sudokud confirm-folders` with the daemon's settings";

/// Records the folders that the outbox has not seen before. It must come before any job.
pub fn learn(settings: &Settings) -> io::Result<()> {
    let mut known = KnownFolders::load(&settings.outbox);
    let new_archives: Vec<_> =
        settings.archive_folders().into_iter().filter(|it| !known.has_archive(it)).collect();
    if known.inbox.is_some() && new_archives.is_empty() {
        return Ok(());
    }
    if known.inbox.is_none() {
        known.inbox = Some(FolderMark::of(&Folder::root(&settings.inbox)?)?);
        known.inbox_since = (!has_own_reports(settings)).then(SystemTime::now);
    }
    new_archives.iter().try_for_each(|archive| known.add_archive(archive))?;
    known.save(&settings.outbox)
}

/// Whether the outbox has no report, or one for a file that this inbox has.
fn has_own_reports(settings: &Settings) -> bool {
    let reports =
        WalkDir::new(&settings.outbox).into_iter().flatten().map(|entry| entry.relative_path().to_owned());
    let input_of = |report: PathBuf| {
        let input = report.as_os_str().as_bytes().strip_suffix(ReportKind::Json.suffix().as_bytes())?;
        Some(settings.inbox.join(std::ffi::OsStr::from_bytes(input)))
    };
    let mut inputs = reports.filter_map(input_of).peekable();
    inputs.peek().is_none() || inputs.any(|input| input.is_file())
}

/// `mounts` are the folders below the inbox that a scan has found to be on disks of their own.
pub fn learn_mounts(settings: &Settings, mounts: &[PathBuf]) -> io::Result<()> {
    if mounts.is_empty() {
        return Ok(());
    }
    let mut known = KnownFolders::load(&settings.outbox);
    let before = known.mounts.len();
    for mount in mounts {
        if let Some(Ok(folder)) = known.open_in_inbox(&settings.inbox, mount) {
            known.mounts.insert(path_text(mount), FolderMark::of(&folder)?);
        }
    }
    if known.mounts.len() > before { known.save(&settings.outbox) } else { Ok(()) }
}

/// Takes the folders that are there now as the right ones. Returns their paths.
pub fn confirm(settings: &Settings) -> io::Result<Vec<PathBuf>> {
    // This fails if no daemon has had the outbox, and so the user means some other.
    own_files::folder(&settings.outbox)?;
    let mut known = KnownFolders::load(&settings.outbox);
    known.inbox = Some(FolderMark::of(&Folder::root(&settings.inbox)?)?);
    known.inbox_since = None;
    known.mounts.clear();
    settings.archive_folders().iter().try_for_each(|archive| known.add_archive(archive))?;
    known.save(&settings.outbox)?;
    Ok([settings.inbox.clone()].into_iter().chain(settings.archive_folders()).collect())
}

/// A sentence for each folder that is not the known one. There is none if nothing is to be removed or moved.
pub fn unknown_folders(settings: &Settings) -> Vec<String> {
    let archives = settings.archive_folders();
    if archives.is_empty() && settings.pruning_interval().is_none() {
        return Vec::new();
    }
    let known = KnownFolders::load(&settings.outbox);
    let is_unknown = |folder: &&Path| known.open_in_inbox(&settings.inbox, folder).is_none();
    let in_inbox = [Path::new("")].into_iter().chain(known.mounts.keys().map(Path::new)).find(is_unknown).map(|folder| {
        let path = path_text(settings.inbox.iter().chain(folder).collect::<PathBuf>());
        format!("the inbox {path} is not the folder that it was, so none of its reports is removed and nothing is archived; {HOW_TO_CONFIRM}")
    });
    let archives = archives.iter().filter(|path| !known.is_archive_there(path)).map(|path| {
        format!(
            "the archive {} is not the folder that it was, so nothing is moved there; {HOW_TO_CONFIRM}",
            path_text(path)
        )
    });
    in_inbox.into_iter().chain(archives).collect()
}

/// Says so if `keep_reports` cannot be used for the oldest reports.
pub fn note_unclaimed_reports(settings: &Settings) {
    if settings.pruning_interval().is_some() && KnownFolders::load(&settings.outbox).inbox_since.is_some() {
        tracing::warn!(
            "the outbox has reports that may not have been made for this inbox, so those are not removed; if they were, run `sudokud confirm-folders` with the daemon's settings"
        );
    }
}
