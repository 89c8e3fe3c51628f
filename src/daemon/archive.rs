//! Moves finished inputs to the archive.
//!
//! It never overwrites a file, and never removes bytes that it has not stored. Someone may replace an
//! input at any moment, so each file is checked after it has been moved, and moved back if it changed.
//!
//! A move has several steps, so its plan is recorded first. If the process is killed, the next start finishes
//! it. So a puzzle is not parted from its map, and no file is left in both places.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::index::StampedFile;
use crate::config::Settings;
use crate::store::outbox::shortened;
use crate::store::{Folder, FolderEntry, Journal, Stamp, TempFile, TempKind};

const JOURNAL: Journal = Journal::named("archiving");

#[derive(Serialize, Deserialize)]
struct ArchivePlan {
    /// Relative to the inbox. It is no `PathBuf`, since that must be UTF-8 to be stored.
    folder: OsString,
    /// The puzzle file, and then its map.
    moves: Vec<PlannedMove>,
}

#[derive(Serialize, Deserialize)]
struct PlannedMove {
    name: OsString,
    stamp: Stamp,
    /// Its name in the archive.
    target: OsString,
}

/// What became of a file that was to be moved.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MoveResult {
    Moved,
    /// It changed at the last moment, and is still where it was.
    Changed,
}

/// Moves a puzzle file and then its map. If one of them has changed or cannot be moved, both stay.
pub fn archive(settings: &Settings, files: &[StampedFile]) -> io::Result<()> {
    let Some(folder) = files.first().map(|first| first.key.folder()) else { return Ok(()) };
    let inbox = Folder::open(&settings.inbox, folder)?;
    if files.iter().any(|file| inbox.stamp(&file.key.name) != Some(file.stamp)) {
        return Ok(());
    }
    let archive = Folder::make(&settings.archive_folder(), folder)?;
    let mut number = 1;
    while files.iter().try_fold(false, |is_taken, file| {
        archive
            .entry(&numbered(&file.key.name, number))
            .map(|entry| is_taken || entry != FolderEntry::Nothing)
    })? {
        number += 1;
    }
    let planned = |file: &StampedFile| PlannedMove {
        name: file.key.name.clone(),
        stamp: file.stamp,
        target: numbered(&file.key.name, number),
    };
    let plan = ArchivePlan { folder: folder.into(), moves: files.iter().map(planned).collect() };
    let entry = JOURNAL.add(&settings.outbox, &plan)?;
    let result = plan.carry_out(&inbox, &archive);
    // If the puzzle could not even be moved back, the next start must bring its map after it.
    if result.is_ok() || inbox.stamp(&files[0].key.name).is_some() {
        entry.remove();
    }
    result
}

/// Finishes the moves that the last run had begun.
pub fn recover(settings: &Settings) {
    for (entry, plan) in JOURNAL.load::<ArchivePlan>(&settings.outbox) {
        let folder = PathBuf::from(&plan.folder);
        let archive = Folder::open(&settings.for_folder(&folder).archive_folder(), &folder);
        let result = Folder::open(&settings.inbox, &folder).and_then(|inbox| plan.resume(&inbox, &archive?));
        match result {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                tracing::warn!(%error, "cannot finish a move to the archive; the next start will try again");
            }
            _ => entry.remove(),
        }
    }
}

impl ArchivePlan {
    fn resume(&self, inbox: &Folder, archive: &Folder) -> io::Result<()> {
        // Whoever can write to the outbox could make up a plan.
        let is_name = |name: &OsString| std::path::Path::new(name).file_name() == Some(name);
        let is_sound = self.moves.iter().all(|planned| is_name(&planned.name) && is_name(&planned.target));
        let has_begun =
            self.moves.first().is_some_and(|first| is_sound && archive.stamp(&first.target).is_some());
        if has_begun { self.carry_out(inbox, archive) } else { Ok(()) }
    }

    fn carry_out(&self, inbox: &Folder, archive: &Folder) -> io::Result<()> {
        for (index, planned) in self.moves.iter().enumerate() {
            let result = planned.carry_out(inbox, archive);
            if !matches!(result, Ok(MoveResult::Moved)) {
                self.moves[..index].iter().try_for_each(|earlier| earlier.undo(inbox, archive))?;
                return result.map(drop);
            }
        }
        Ok(())
    }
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

impl PlannedMove {
    fn is_at(&self, folder: &Folder, name: &OsStr) -> bool {
        folder.stamp(name).is_some_and(|stamp| stamp.has_content_of(self.stamp))
    }

    /// The hidden name that the original has for a moment, before it is removed.
    fn aside(&self) -> OsString {
        format!(".sudokud-{:016x}.moved", xxhash_rust::xxh3::xxh3_64(self.name.as_encoded_bytes())).into()
    }

    /// It may be called again after any of its steps.
    fn carry_out(&self, from: &Folder, to: &Folder) -> io::Result<MoveResult> {
        let (name, target) = (&self.name, &self.target);
        if to.stamp(target).is_none() {
            match from.move_new(name, to, target) {
                Ok(()) if self.is_at(to, target) => return Ok(MoveResult::Moved),
                Ok(()) => return to.move_new(target, from, name).map(|()| MoveResult::Changed),
                Err(error) if error.kind() == io::ErrorKind::CrossesDevices => copy(from, name, to, target)?,
                Err(error) => return Err(error),
            }
        } else if !self.is_at(from, name) && from.stamp(&self.aside()).is_none() {
            return Ok(MoveResult::Moved);
        } else if !to.stamp(target).is_some_and(|copy| copy.may_be_copy_of(self.stamp)) {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        let result = self.remove_original(from);
        if !matches!(result, Ok(MoveResult::Moved)) && from.stamp(name).is_some() {
            to.remove(target)?;
        }
        result
    }

    /// Removing by name might remove a newer file that has just taken the name. So the file is first
    /// renamed, which fixes which one it is, and is removed only if it is the one that was copied.
    fn remove_original(&self, from: &Folder) -> io::Result<MoveResult> {
        let aside = self.aside();
        if from.stamp(&aside).is_none() {
            from.rename(&self.name, &aside)?;
        }
        if self.is_at(from, &aside) {
            return from.remove(&aside).map(|()| MoveResult::Moved);
        }
        // Its name may have been taken again meanwhile.
        (1..100).find(|&number| from.move_new(&aside, from, &numbered(&self.name, number)).is_ok());
        Ok(MoveResult::Changed)
    }

    /// If the name has been taken again in the inbox, the file stays in the archive.
    fn undo(&self, inbox: &Folder, archive: &Folder) -> io::Result<()> {
        let Some(stamp) = archive.stamp(&self.target).filter(|_| inbox.stamp(&self.name).is_none()) else {
            return Ok(());
        };
        Self { name: self.target.clone(), stamp, target: self.name.clone() }
            .carry_out(archive, inbox)
            .map(drop)
    }
}

fn copy(from: &Folder, name: &OsStr, to: &Folder, target: &OsStr) -> io::Result<()> {
    let mut source = from.read(name)?;
    let (temp, mut copy) = TempFile::create(to, TempKind::General)?;
    io::copy(&mut source, &mut copy)?;
    copy.set_modified(source.metadata()?.modified()?)?;
    copy.sync_all()?;
    temp.move_new(to, to, target)?;
    to.sync()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const NAMES: [&str; 2] = ["p.txt", "p.boxmap"];

    /// Takes the steps of a move to another device, up to a kill after so many, and then recovers.
    fn files_after_kill(steps: usize) -> Vec<String> {
        let root = tempfile::tempdir().unwrap();
        let [inbox, archive] = ["inbox", "archive"].map(|name| {
            fs::create_dir(root.path().join(name)).unwrap();
            Folder::root(&root.path().join(name)).unwrap()
        });
        let moves = NAMES.map(|name| {
            fs::write(inbox.path().join(name), name).unwrap();
            PlannedMove { name: name.into(), stamp: inbox.stamp(name.as_ref()).unwrap(), target: name.into() }
        });
        for step in 0..steps {
            let planned = &moves[step / 3];
            match step % 3 {
                0 => copy(&inbox, &planned.name, &archive, &planned.target).unwrap(),
                1 => inbox.rename(&planned.name, &planned.aside()).unwrap(),
                _ => inbox.remove(&planned.aside()).unwrap(),
            }
        }
        ArchivePlan { folder: "".into(), moves: moves.into() }.resume(&inbox, &archive).unwrap();
        let files = walkdir::WalkDir::new(root.path()).min_depth(2).sort_by_file_name().into_iter();
        files.map(|file| file.unwrap().relative_path().to_string_lossy().into()).collect()
    }

    #[test]
    fn after_a_kill_at_any_step_both_files_are_in_one_place() {
        assert_eq!(files_after_kill(0), ["inbox/p.boxmap", "inbox/p.txt"]);
        for steps in 1..=6 {
            assert_eq!(files_after_kill(steps), ["archive/p.boxmap", "archive/p.txt"], "{steps}");
        }
    }
}
