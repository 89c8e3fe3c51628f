//! What the daemon knows of each file in the inbox. It is all in memory, and a
//! scan can always rebuild it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::folder::Stamp;
use crate::job::naming::{Stem, display};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Map,
    Puzzle,
}

/// A file in the inbox. The order of the fields keeps a puzzle next to its maps.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    folder: Arc<OsStr>,
    stem: Stem,
    pub role: Role,
    pub name: OsString,
}

impl Key {
    pub fn new(folder: Arc<OsStr>, name: &OsStr) -> Self {
        let (stem, role) = Stem::of_map(name)
            .map_or_else(|| (Stem::of_puzzle(name), Role::Puzzle), |stem| (stem, Role::Map));
        Self { folder, stem, role, name: name.into() }
    }

    pub fn of(path: &Path) -> Option<Self> {
        Some(Self::new(path.parent()?.as_os_str().into(), path.file_name()?))
    }

    pub fn folder(&self) -> &Path {
        Path::new(&self.folder)
    }

    pub fn path(&self) -> PathBuf {
        self.folder().join(&self.name)
    }

    pub fn display(&self) -> String {
        display(self.path())
    }
}

/// What a job's report says, in short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Clean,
    Warned,
    Failed,
    /// It failed, and is tried again at every scan interval.
    Unreadable,
    /// A map that a puzzle uses has no report of its own.
    MapInUse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// For the file to settle, for grace to pass, or to try again.
    Waiting(Instant),
    Queued,
    Running,
    Done(Grade),
}

#[derive(Debug)]
pub struct Entry {
    pub stamp: Stamp,
    /// When we first saw this stamp, on our own clock.
    pub still_since: Instant,
    /// It was renamed into place, so it need not settle.
    pub is_whole: bool,
    pub state: State,
    /// Its report may be redone once if it has a timeout.
    pub may_retry: bool,
    pub failed_writes: u8,
    /// When it last finished, to tell a missing report from one that a scan was too early for.
    pub done_at: Instant,
}

#[derive(Default)]
pub struct Index {
    entries: BTreeMap<Arc<Key>, Entry>,
    /// How many entries are not done.
    unfinished: usize,
    failed: usize,
}

impl Index {
    pub fn get(&self, key: &Key) -> Option<&Entry> {
        self.entries.get(key)
    }

    pub fn shared(&self, key: &Key) -> Option<Arc<Key>> {
        self.entries.get_key_value(key).map(|(key, _)| key.clone())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Arc<Key>, &Entry)> {
        self.entries.iter()
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn unfinished(&self) -> usize {
        self.unfinished
    }

    pub fn failed(&self) -> usize {
        self.failed
    }

    fn count(&mut self, state: State, by: isize) {
        match state {
            State::Done(Grade::Failed | Grade::Unreadable) => {
                self.failed = self.failed.saturating_add_signed(by)
            }
            State::Done(_) => {}
            _ => self.unfinished = self.unfinished.saturating_add_signed(by),
        }
    }

    pub fn insert(&mut self, key: Arc<Key>, entry: Entry) {
        self.count(entry.state, 1);
        if let Some(old) = self.entries.insert(key, entry) {
            self.count(old.state, -1);
        }
    }

    pub fn remove(&mut self, key: &Key) -> bool {
        self.entries.remove(key).inspect(|old| self.count(old.state, -1)).is_some()
    }

    pub fn update(&mut self, key: &Key, change: impl FnOnce(&mut Entry)) {
        let Some(entry) = self.entries.get_mut(key) else { return };
        let before = entry.state;
        change(entry);
        let after = entry.state;
        self.count(before, -1);
        self.count(after, 1);
    }

    /// The files in a role that have the same folder and stem as `key`.
    pub fn group<'a>(&'a self, key: &'a Key, role: Role) -> impl Iterator<Item = (&'a Arc<Key>, &'a Entry)> {
        let first = Key { role, name: OsString::new(), ..key.clone() };
        self.entries.range::<Key, _>(first..).take_while(move |(other, _)| {
            other.role == role && other.stem == key.stem && other.folder == key.folder
        })
    }

    /// The files in a folder and all below it.
    pub fn under<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = (&'a Arc<Key>, &'a Entry)> {
        let first = Key {
            folder: folder.as_os_str().into(),
            stem: Stem::of_puzzle("".as_ref()),
            role: Role::Map,
            name: OsString::new(),
        };
        let prefix = folder.as_os_str().as_encoded_bytes();
        let near = self
            .entries
            .range::<Key, _>(first..)
            .take_while(move |(key, _)| key.folder.as_encoded_bytes().starts_with(prefix));
        near.filter(move |(key, _)| prefix.is_empty() || key.folder().starts_with(folder))
    }
}
