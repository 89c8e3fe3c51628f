//! Moves finished inputs to the archive.
//!
//! It never overwrites a file, and never removes bytes that it has not stored. Someone may replace an
//! input at any moment, so each file is checked after it has been moved, and moved back if it changed.

use std::ffi::{OsStr, OsString};
use std::io;

use super::index::StampedFile;
use crate::config::Settings;
use crate::store::outbox::shortened;
use crate::store::{Folder, FolderEntry, TempFile, TempKind};

/// What became of a file that was to be archived.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MoveResult {
    Archived,
    /// It changed at the last moment, and is still in the inbox.
    Changed,
}

/// Moves a puzzle file and then its map. If one of them has changed, both stay.
pub fn archive(settings: &Settings, files: &[StampedFile]) -> io::Result<()> {
    let Some(first) = files.first() else { return Ok(()) };
    let inbox = Folder::open(&settings.inbox, first.key.folder())?;
    if files.iter().any(|file| inbox.stamp(&file.key.name) != Some(file.stamp)) {
        return Ok(());
    }
    let archive = Folder::make(&settings.archive_folder(), first.key.folder())?;
    let mut number = 1;
    while files.iter().try_fold(false, |is_taken, file| {
        archive
            .entry(&numbered(&file.key.name, number))
            .map(|entry| is_taken || entry != FolderEntry::Nothing)
    })? {
        number += 1;
    }
    for file in files {
        if move_file(&inbox, file, &archive, &numbered(&file.key.name, number))? == MoveResult::Changed {
            break;
        }
    }
    Ok(())
}

/// The number goes in front, so that a puzzle and its map still pair.
fn numbered(name: &OsStr, number: u64) -> OsString {
    if number == 1 {
        return name.into();
    }
    let mut numbered = OsString::from(format!("{number}-"));
    numbered.push(shortened(name, numbered.len()));
    numbered
}

fn is_unchanged(file: &StampedFile, folder: &Folder, name: &OsStr) -> bool {
    folder.stamp(name).is_some_and(|stamp| stamp.has_content_of(file.stamp))
}

fn move_file(inbox: &Folder, file: &StampedFile, archive: &Folder, target: &OsStr) -> io::Result<MoveResult> {
    let name = &file.key.name;
    match inbox.move_new(name, archive, target) {
        Ok(()) if is_unchanged(file, archive, target) => Ok(MoveResult::Archived),
        Ok(()) => archive.move_new(target, inbox, name).map(|()| MoveResult::Changed),
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            copy(inbox, name, archive, target)?;
            let result = remove_if_unchanged(inbox, file);
            if !matches!(result, Ok(MoveResult::Archived)) && inbox.stamp(name).is_some() {
                archive.remove(target)?;
            }
            result
        }
        Err(error) => Err(error),
    }
}

fn copy(inbox: &Folder, name: &OsStr, archive: &Folder, target: &OsStr) -> io::Result<()> {
    let mut source = inbox.read(name)?;
    let (temp, mut copy) = TempFile::create(archive, TempKind::General)?;
    io::copy(&mut source, &mut copy)?;
    copy.set_modified(source.metadata()?.modified()?)?;
    copy.sync_all()?;
    temp.move_new(archive, archive, target)?;
    archive.sync()
}

/// Removing by name might remove a newer file that has just taken the name. So the file is first
/// renamed, which fixes which one it is, and is removed only if it is the one that was copied.
fn remove_if_unchanged(inbox: &Folder, file: &StampedFile) -> io::Result<MoveResult> {
    let name = &file.key.name;
    let (temp, _) = TempFile::create(inbox, TempKind::General)?;
    inbox.rename(name, temp.name())?;
    let aside = temp.keep();
    if is_unchanged(file, inbox, &aside) {
        return inbox.remove(&aside).map(|()| MoveResult::Archived);
    }
    // Its name may have been taken again meanwhile.
    (1..100).find(|&number| inbox.move_new(&aside, inbox, &numbered(name, number)).is_ok());
    Ok(MoveResult::Changed)
}
