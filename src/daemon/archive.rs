//! Moves finished inputs to the archive. It never overwrites, and never removes
//! bytes that it has not stored.

use std::ffi::{OsStr, OsString};
use std::io;

use super::folder::{Folder, Found};
use super::outbox::{fit, temporary_name};
use super::task::Seen;
use crate::config::Settings;

/// Moves a puzzle file and then its map. A file that has changed stays.
pub fn archive(settings: &Settings, files: &[Seen]) -> io::Result<()> {
    let Some(first) = files.first() else { return Ok(()) };
    let inbox = Folder::open(&settings.inbox, first.key.folder())?;
    if files.iter().any(|file| inbox.stamp(&file.key.name) != Some(file.stamp)) {
        return Ok(());
    }
    let archive = Folder::make(&settings.archive(), first.key.folder())?;
    let mut number = 1;
    while files.iter().try_fold(false, |taken, file| {
        archive.look(&numbered(&file.key.name, number)).map(|found| taken || found != Found::Nothing)
    })? {
        number += 1;
    }
    for file in files {
        if !move_file(&inbox, file, &archive, &numbered(&file.key.name, number))? {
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
    numbered.push(fit(name, numbered.len()));
    numbered
}

/// Returns false if the file changed at the last moment, and so was left.
fn move_file(inbox: &Folder, file: &Seen, archive: &Folder, target: &OsStr) -> io::Result<bool> {
    let name = &file.key.name;
    let is_same =
        |folder: &Folder, name| folder.stamp(name).is_some_and(|stamp| stamp.has_content_of(file.stamp));
    match inbox.move_new(name, archive, target) {
        Ok(()) if is_same(archive, target) => Ok(true),
        Ok(()) => archive.move_new(target, inbox, name).map(|()| false),
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            // Only a rename tells for sure which file a name stood for; removing by name might hit a newer one.
            let aside = temporary_name();
            copy(inbox, name, archive, target)?;
            let left = inbox.rename(name, &aside).and_then(|()| match is_same(inbox, &aside) {
                true => inbox.remove(&aside).map(|()| false),
                false => (1..100)
                    .map(|number| inbox.move_new(&aside, inbox, &numbered(name, number)))
                    .find(Result::is_ok)
                    .unwrap_or(Ok(()))
                    .map(|()| true),
            });
            if !matches!(left, Ok(false)) && inbox.stamp(name).is_some() {
                archive.remove(target)?;
            }
            left.map(|left| !left)
        }
        Err(error) => Err(error),
    }
}

fn copy(inbox: &Folder, name: &OsStr, archive: &Folder, target: &OsStr) -> io::Result<()> {
    let temporary = temporary_name();
    let mut source = inbox.read(name)?;
    let mut copy = archive.create(&temporary)?;
    let stored = io::copy(&mut source, &mut copy)
        .and_then(|_| copy.set_modified(source.metadata()?.modified()?))
        .and_then(|()| copy.sync_all())
        .and_then(|()| archive.move_new(&temporary, archive, target))
        .and_then(|()| archive.sync());
    stored.inspect_err(|_| drop(archive.remove(&temporary)))
}
