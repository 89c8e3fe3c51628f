//! Which folders the daemon has had as its inbox and its archives.
//!
//! If a disk is not mounted, its path leads to another folder, which is empty. That must not be taken for an
//! inbox whose files have all gone, or for an archive. The record is in the outbox, since it is the reports
//! there that were made for these folders.

use std::collections::BTreeMap;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::folder::Folder;
use super::own_files;
use crate::spell::path_text;

const FILE: &str = "folders.json";

/// What stays the same when a folder is renamed or its disk is mounted again. A device's number does not.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FolderMark {
    inode: u64,
    /// A new folder often gets the inode of one that was removed. Not every disk keeps this time.
    made: Option<SystemTime>,
}

impl FolderMark {
    pub fn of(folder: &Folder) -> io::Result<Self> {
        folder.metadata().map(|found| Self { inode: found.ino(), made: found.created().ok() })
    }

    fn is_on(self, folder: &Folder) -> bool {
        Self::of(folder).is_ok_and(|found| {
            found.inode == self.inode && found.made.zip(self.made).is_none_or(|(one, other)| one == other)
        })
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct KnownFolders {
    pub inbox: Option<FolderMark>,
    /// Reports from before this time may have been made for another inbox.
    pub inbox_since: Option<SystemTime>,
    /// The disks that are mounted inside the inbox, by their paths below it.
    pub mounts: BTreeMap<String, FolderMark>,
    /// By their whole paths.
    archives: BTreeMap<String, FolderMark>,
}

fn archive_key(archive: &Path) -> String {
    path_text(
        std::path::absolute(archive)
            .unwrap_or_else(|_| archive.into())
            .components()
            .collect::<std::path::PathBuf>(),
    )
}

impl KnownFolders {
    /// It is read anew for each use, since the outbox may be replaced, and a user may confirm a move.
    pub fn load(outbox: &Path) -> Self {
        own_files::read_json(outbox, FILE).unwrap_or_default()
    }

    pub fn save(&self, outbox: &Path) -> io::Result<()> {
        own_files::write_lasting_json(outbox, FILE, self)
    }

    pub fn has_archive(&self, path: &Path) -> bool {
        self.archives.contains_key(&archive_key(path))
    }

    /// Whether the folder at this path is the archive that was there before.
    pub fn is_archive_there(&self, path: &Path) -> bool {
        let mark = self.archives.get(&archive_key(path));
        mark.is_some_and(|mark| Folder::root(path).is_ok_and(|folder| mark.is_on(&folder)))
    }

    pub fn add_archive(&mut self, path: &Path) -> io::Result<()> {
        self.archives.insert(archive_key(path), FolderMark::of(&Folder::root(path)?)?);
        Ok(())
    }

    /// The folder below the inbox, if that is the known one.
    pub fn open_in_inbox(&self, inbox: &Path, relative: &Path) -> Option<io::Result<Folder>> {
        let is_there =
            |mark: FolderMark, path: &Path| Folder::open(inbox, path).is_ok_and(|it| mark.is_on(&it));
        let are_mounts_there = relative
            .ancestors()
            .all(|path| self.mounts.get(&path_text(path)).is_none_or(|&mark| is_there(mark, path)));
        (is_there(self.inbox?, "".as_ref()) && are_mounts_there).then(|| Folder::open(inbox, relative))
    }
}
