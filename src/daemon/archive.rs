//! Decides whether a job's files may go to the archive: they must be just what was judged, and be closed.

use std::io;
use std::path::Path;

use super::index::StampedFile;
use super::source_hash::{OpenedFile, SourceHasher};
use super::writers::Writers;
use crate::config::Settings;
use crate::pool::PoolJob;
use crate::store::archive::{self, ArchiveRequest, LeavingFile, UnfinishedMove};
use crate::store::{Folder, KnownFolders, outbox};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ArchiveEnd {
    Moved,
    /// A file is not what the report is about, or has a writer. The job must be looked at again.
    Changed,
    /// The inbox or the archive is not the folder that it was.
    UnknownFolder,
}

/// A job's folder in the inbox, and in the archive.
struct JobFolders {
    inbox: Folder,
    archive: Folder,
}

impl JobFolders {
    /// `None` unless both are known.
    fn open(settings: &Settings, folder: &Path) -> io::Result<Option<Self>> {
        let (known, path) = (KnownFolders::load(&settings.outbox), settings.archive_folder());
        let is_known = known.is_archive_there(&path);
        let Some(inbox) = known.open_in_inbox(&settings.inbox, folder).filter(|_| is_known) else {
            return Ok(None);
        };
        Ok(Some(Self { inbox: inbox?, archive: Folder::make(&path, folder)? }))
    }
}

/// `files` are the puzzle file and then its maps. If `maps_stay`, the archive gets copies of those.
pub fn archive(
    settings: &Settings,
    files: &[StampedFile],
    maps_stay: bool,
    writers: &Writers,
    job: &PoolJob,
) -> io::Result<ArchiveEnd> {
    let Some(key) = files.first().map(|first| &first.key) else { return Ok(ArchiveEnd::Changed) };
    let Some(JobFolders { inbox, archive }) = JobFolders::open(settings, key.folder())? else {
        return Ok(ArchiveEnd::UnknownFolder);
    };
    // A stamp can miss a change, such as one through a memory map.
    let mut opened: Vec<_> = files.iter().map(|file| OpenedFile::open(&inbox, file)).collect();
    let source_hash = SourceHasher::new(settings).hash(&mut opened, job);
    drop(opened);
    let reports = Folder::open(&settings.outbox, key.folder()).ok();
    let report = reports.and_then(|reports| outbox::read_report(&reports, &key.name));
    let has_changed = |file: &StampedFile| {
        inbox.stamp(&file.key.name) != Some(file.stamp) || writers.unclosed.has(&file.key.path())
    };
    if report.is_none_or(|report| report.source_hash != Some(source_hash)) || files.iter().any(has_changed) {
        return Ok(ArchiveEnd::Changed);
    }
    let leaving = files.iter().enumerate().map(|(index, file)| LeavingFile {
        name: &file.key.name,
        stamp: file.stamp,
        stays: maps_stay && index > 0,
    });
    let request = ArchiveRequest {
        outbox: &settings.outbox,
        folder: key.folder(),
        files: leaving.collect(),
        source_hash,
    };
    let has_gone = job.release_during(|| {
        archive::archive(&request, &inbox, &archive, &|name, stamp| writers.is_open(name, stamp))
    })?;
    Ok(if has_gone { ArchiveEnd::Moved } else { ArchiveEnd::Changed })
}

/// Finishes the moves that the last run had begun. Those between folders that are not known now are kept.
pub fn recover(settings: &Settings, writers: &Writers) {
    for unfinished in UnfinishedMove::load(&settings.outbox) {
        let folder = unfinished.folder();
        let Some(folders) = JobFolders::open(settings.for_folder(folder), folder).transpose() else {
            continue;
        };
        let result = folders.and_then(|JobFolders { inbox, archive }| {
            unfinished.finish(&settings.outbox, &inbox, &archive, &|name, stamp| writers.is_open(name, stamp))
        });
        match result {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                tracing::warn!(%error, "cannot finish a move to the archive; the next start will try again");
            }
            _ => unfinished.forget(),
        }
    }
}
