//! What the daemon knows about each file in the inbox.
//!
//! It is all in memory, and a scan can always rebuild it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::receipts::Receipt;
use super::summary::Grade;
use crate::spell::path_text;
use crate::store::Stamp;
use sudokud_read::Stem;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FileRole {
    /// A box map, or a cage file. The daemon treats them alike.
    Map,
    Puzzle,
}

/// A file's path below the inbox. These sort by folder and then stem, so a puzzle is next to its maps.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InboxPath {
    folder: Arc<OsStr>,
    stem: Stem,
    pub role: FileRole,
    pub name: OsString,
}

impl InboxPath {
    pub fn new(folder: Arc<OsStr>, name: &OsStr) -> Self {
        let (stem, role) = Stem::of_companion(name)
            .map_or_else(|| (Stem::of_puzzle(name), FileRole::Puzzle), |stem| (stem, FileRole::Map));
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

    pub fn to_text(&self) -> String {
        path_text(self.path())
    }
}

/// A file as the index last saw it.
#[derive(Clone, Debug)]
pub struct StampedFile {
    pub key: Arc<InboxPath>,
    pub stamp: Stamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobState {
    /// It waits until this time: for its files to settle, for the grace period, or to try again.
    Waiting(Instant),
    /// It has a report, which will be compared with it among many others.
    Rechecking,
    Queued,
    Running,
    Done(Grade),
}

#[derive(Debug)]
pub struct IndexEntry {
    pub stamp: Stamp,
    /// When this stamp was first seen, by our own clock.
    pub unchanged_since: Instant,
    /// It was renamed into place, so it need not settle.
    pub is_complete: bool,
    pub state: JobState,
    /// If its report has a timeout, it may run once more.
    pub may_retry: bool,
    pub failed_writes: u8,
    /// When it last finished. A scan that started before then may have missed its report.
    pub done_at: Instant,
    /// It counts only while the job is done.
    pub receipt: Option<Receipt>,
}

impl IndexEntry {
    pub fn new(stamp: Stamp, now: Instant) -> Self {
        let state = JobState::Queued;
        Self {
            stamp,
            unchanged_since: now,
            is_complete: false,
            state,
            may_retry: true,
            failed_writes: 0,
            done_at: now,
            receipt: None,
        }
    }
}

#[derive(Default)]
pub struct Index {
    entries: BTreeMap<Arc<InboxPath>, IndexEntry>,
    /// How many entries are not done.
    unfinished: usize,
    failed: usize,
}

impl Index {
    pub fn get(&self, key: &InboxPath) -> Option<&IndexEntry> {
        self.entries.get(key)
    }

    /// The index's own copy of a path.
    pub fn shared(&self, key: &InboxPath) -> Option<Arc<InboxPath>> {
        self.entries.get_key_value(key).map(|(key, _)| key.clone())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Arc<InboxPath>, &IndexEntry)> {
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

    fn count(&mut self, state: JobState, by: isize) {
        match state {
            JobState::Done(grade) if grade.is_failure() => {
                self.failed = self.failed.saturating_add_signed(by)
            }
            JobState::Done(_) => {}
            _ => self.unfinished = self.unfinished.saturating_add_signed(by),
        }
    }

    /// Replaces the state of a file that still has this stamp and the state `before`. Says whether it did.
    pub fn change_state(&mut self, file: &StampedFile, before: JobState, after: JobState) -> bool {
        let mut is_as_it_was = false;
        self.update(&file.key, |entry| {
            is_as_it_was = entry.state == before && entry.stamp == file.stamp;
            entry.state = if is_as_it_was { after } else { entry.state };
        });
        is_as_it_was
    }

    pub fn insert(&mut self, key: Arc<InboxPath>, entry: IndexEntry) {
        self.count(entry.state, 1);
        if let Some(old) = self.entries.insert(key, entry) {
            self.count(old.state, -1);
        }
    }

    pub fn remove(&mut self, key: &InboxPath) -> bool {
        self.entries.remove(key).inspect(|old| self.count(old.state, -1)).is_some()
    }

    pub fn update(&mut self, key: &InboxPath, change: impl FnOnce(&mut IndexEntry)) {
        let Some(entry) = self.entries.get_mut(key) else { return };
        let before = entry.state;
        change(entry);
        let after = entry.state;
        self.count(before, -1);
        self.count(after, 1);
    }

    /// The files with this role that have the same folder and stem as `key`.
    pub fn group<'a>(
        &'a self,
        key: &'a InboxPath,
        role: FileRole,
    ) -> impl Iterator<Item = (&'a Arc<InboxPath>, &'a IndexEntry)> {
        let first = InboxPath { role, name: OsString::new(), ..key.clone() };
        self.entries.range::<InboxPath, _>(first..).take_while(move |(other, _)| {
            other.role == role && other.stem == key.stem && other.folder == key.folder
        })
    }

    /// The files in a folder and all below it.
    pub fn under<'a>(
        &'a self,
        folder: &'a Path,
    ) -> impl Iterator<Item = (&'a Arc<InboxPath>, &'a IndexEntry)> {
        let first = InboxPath {
            folder: folder.as_os_str().into(),
            stem: Stem::of_puzzle("".as_ref()),
            role: FileRole::Map,
            name: OsString::new(),
        };
        let prefix = folder.as_os_str().as_encoded_bytes();
        let near = self
            .entries
            .range::<InboxPath, _>(first..)
            .take_while(move |(key, _)| key.folder.as_encoded_bytes().starts_with(prefix));
        near.filter(move |(key, _)| prefix.is_empty() || key.folder().starts_with(folder))
    }
}
