//! Takes one file to the archive.
//!
//! It never overwrites a file, and never removes bytes that it has not stored. Someone may replace or open an
//! input at any moment, so each file is checked once its name has left the inbox, and is moved back if need be.

use std::ffi::{OsStr, OsString};
use std::io;

use serde::{Deserialize, Serialize};

use crate::store::folder::{Folder, Stamp};
use crate::store::outbox::numbered;
use crate::store::temp_file::{TempFile, TempKind};

/// Whether a program has the file with this name and stamp open for writing, right now.
pub type WriterTest<'a> = &'a dyn Fn(&OsStr, Stamp) -> bool;

#[derive(Serialize, Deserialize)]
pub struct PlannedMove {
    pub name: OsString,
    pub stamp: Stamp,
    /// Its name in the archive.
    pub target: OsString,
    /// It is a map that another puzzle still uses, so the archive gets a copy.
    #[serde(default)]
    pub stays: bool,
}

/// What became of a file that was to be moved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MoveResult {
    Moved,
    /// It was changed or opened at the last moment, and is still where it was.
    Changed,
}

impl PlannedMove {
    fn is_at(&self, folder: &Folder, name: &OsStr) -> bool {
        folder.stamp(name).is_some_and(|stamp| stamp.has_content_of(self.stamp))
    }

    /// The hidden name that the original has for a moment, before it is removed.
    pub fn aside(&self) -> OsString {
        format!(".sudokud-{:016x}.moved", xxhash_rust::xxh3::xxh3_64(self.name.as_encoded_bytes())).into()
    }

    /// It may be called again after any of its steps.
    pub fn carry_out(&self, from: &Folder, to: &Folder, has_writer: WriterTest) -> io::Result<MoveResult> {
        let (name, target) = (&self.name, &self.target);
        // A writer may close the file at any time, so what it holds is looked at last.
        let is_final =
            |folder: &Folder, name: &OsStr| !has_writer(name, self.stamp) && self.is_at(folder, name);
        if self.stays {
            return self.copy_only(from, to);
        } else if to.stamp(target).is_none() {
            match from.move_new(name, to, target) {
                Ok(()) if is_final(to, target) => return Ok(MoveResult::Moved),
                Ok(()) => return self.put_back(to, target, from),
                Err(error) if error.kind() == io::ErrorKind::CrossesDevices => self.copy(from, to)?,
                Err(error) => return Err(error),
            }
        } else if !self.is_at(from, name) && from.stamp(&self.aside()).is_none() {
            return Ok(MoveResult::Moved);
        } else if !self.has_copy_in(to) {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        let result = self.remove_original(from, is_final);
        if !matches!(result, Ok(MoveResult::Moved)) && from.stamp(name).is_some() {
            to.remove(target)?;
        }
        result
    }

    fn has_copy_in(&self, folder: &Folder) -> bool {
        folder.stamp(&self.target).is_some_and(|copy| copy.may_be_copy_of(self.stamp))
    }

    fn copy_only(&self, from: &Folder, to: &Folder) -> io::Result<MoveResult> {
        if self.has_copy_in(to) {
            return Ok(MoveResult::Moved);
        } else if self.is_at(from, &self.name) {
            self.copy(from, to)?;
            if self.is_at(from, &self.name) {
                return Ok(MoveResult::Moved);
            }
            to.remove(&self.target)?;
        }
        Ok(MoveResult::Changed)
    }

    /// Removing by name might remove a newer file that has just taken the name. So the file is first
    /// renamed, which fixes which one it is, and is removed only if it is the one that was copied.
    fn remove_original(
        &self,
        from: &Folder,
        is_final: impl Fn(&Folder, &OsStr) -> bool,
    ) -> io::Result<MoveResult> {
        let aside = self.aside();
        if from.stamp(&aside).is_none() {
            from.move_new(&self.name, from, &aside)?;
        }
        if is_final(from, &aside) {
            return from.remove(&aside).map(|()| MoveResult::Moved);
        }
        self.put_back(from, &aside, from)
    }

    /// Its name may have been taken again meanwhile, and it then gets a number.
    fn put_back(&self, folder: &Folder, name: &OsStr, inbox: &Folder) -> io::Result<MoveResult> {
        let mut results =
            (1..100).map(|number| folder.move_new(name, inbox, &numbered(&[&self.name], number)[0]));
        let is_taken = |result: &io::Result<()>| {
            result.as_ref().is_err_and(|it| it.kind() == io::ErrorKind::AlreadyExists)
        };
        results.find(|result| !is_taken(result)).unwrap_or(Err(io::ErrorKind::AlreadyExists.into()))?;
        Ok(MoveResult::Changed)
    }

    /// If the name has been taken again in the inbox, the file stays in the archive.
    pub fn undo(&self, inbox: &Folder, archive: &Folder) -> io::Result<()> {
        if self.stays && self.has_copy_in(archive) && self.is_at(inbox, &self.name) {
            return archive.remove(&self.target);
        }
        let Some(stamp) = archive.stamp(&self.target).filter(|_| inbox.stamp(&self.name).is_none()) else {
            return Ok(());
        };
        Self { name: self.target.clone(), stamp, target: self.name.clone(), stays: false }
            .carry_out(archive, inbox, &|_, _| false)
            .map(drop)
    }

    pub fn copy(&self, from: &Folder, to: &Folder) -> io::Result<()> {
        let mut source = from.read(&self.name)?;
        let (temp, mut copy) = TempFile::create(to, TempKind::General)?;
        io::copy(&mut source, &mut copy)?;
        copy.set_modified(source.metadata()?.modified()?)?;
        copy.sync_all()?;
        temp.move_new(to, to, &self.target)?;
        to.sync()
    }
}
