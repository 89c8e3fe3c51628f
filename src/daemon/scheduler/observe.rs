//! Keeps the index in step with the inbox, from events and scans.

use std::path::Path;
use std::sync::Arc;

use super::state::Scheduler;
use crate::daemon::index::{FileRole, InboxPath, IndexEntry, JobState};
use crate::daemon::prune;
use crate::daemon::scan::Scan;
use crate::daemon::summary::Grade;
use crate::daemon::watcher::FileChange;
use crate::store::{Folder, FolderEntry, Stamp};

impl Scheduler {
    /// Looks at a path in the inbox. Returns whether a folder is or was there, and needs a scan.
    pub fn observe(&mut self, path: &Path, change: FileChange) -> bool {
        let Some(key) = InboxPath::of(path) else { return true };
        let ignored = self.settings.ignores(path);
        if ignored && self.index.get(&key).is_none() {
            return false;
        }
        let in_reach = !ignored && path.components().count() <= self.settings.max_depth + 1;
        let found =
            Folder::open(&self.settings.inbox, key.folder()).and_then(|folder| folder.entry(&key.name));
        match found.ok().filter(|_| in_reach).unwrap_or(FolderEntry::Nothing) {
            FolderEntry::File(stamp) => {
                self.record(key, stamp, change);
                false
            }
            found => {
                self.forget(&key);
                found == FolderEntry::Folder || self.index.under(path).next().is_some()
            }
        }
    }

    fn record(&mut self, key: InboxPath, stamp: Stamp, change: FileChange) {
        let now = self.clock.now();
        let is_complete = change == FileChange::Arrived;
        let known = self.index.shared(&key);
        let is_new = known.is_none();
        let key = known.unwrap_or_else(|| Arc::new(key));
        match self.index.get(&key) {
            // A scan may have seen the file before the event of its rename arrived.
            Some(entry)
                if entry.stamp == stamp && is_complete && matches!(entry.state, JobState::Waiting(_)) =>
            {
                self.index.update(&key, |entry| entry.is_complete = true)
            }
            Some(entry) if entry.stamp == stamp && change != FileChange::Written => return,
            Some(_) => self.index.update(&key, |entry| {
                (entry.stamp, entry.unchanged_since, entry.is_complete) = (stamp, now, is_complete)
            }),
            None => self.index.insert(key.clone(), IndexEntry { is_complete, ..IndexEntry::new(stamp, now) }),
        }
        self.reschedule(&key);
        if is_new || key.role == FileRole::Map {
            self.reschedule_partners(&key);
        }
    }

    fn forget(&mut self, key: &InboxPath) {
        if self.index.remove(key) {
            self.cancel(key);
            for fault in [
                &mut self.write_fault,
                &mut self.archive_fault,
                &mut self.crash_fault,
                &mut self.open_fault,
                &mut self.name_fault,
            ] {
                fault.remove(key);
            }
            prune::note_gone(&self.settings, key);
            self.reschedule_partners(key);
        }
    }

    /// A puzzle's report depends on its map. A map has a report of its own only while it has no puzzle.
    fn reschedule_partners(&mut self, key: &InboxPath) {
        let role = if key.role == FileRole::Map { FileRole::Puzzle } else { FileRole::Map };
        for partner in self.index.group(key, role).map(|(partner, _)| partner.clone()).collect::<Vec<_>>() {
            // This file is gone. Its partner may be about to go too, or this file may be about to be replaced.
            // So the partner's grace period starts again.
            if self.index.get(key).is_none() {
                let now = self.clock.now();
                self.index
                    .update(&partner, |entry| (entry.unchanged_since, entry.is_complete) = (now, false));
            }
            self.reschedule(&partner);
        }
    }

    /// The index may be newer than the scan. So where they differ, the file itself is looked at again.
    pub fn apply_scan(&mut self, scan: Scan) {
        let mut doubtful = Vec::new();
        for scope in &scan.scopes {
            let mut scanned = scan.files.iter().peekable();
            for (key, _) in self.index.under(scope) {
                while scanned.next_if(|file| file.key < **key).is_some() {}
                if scanned.peek().is_none_or(|file| file.key != **key) {
                    doubtful.push(key.path());
                }
            }
        }
        for file in scan.files {
            match self.index.get(&file.key) {
                None if self.may_recheck(&file) => self.add_recheck(file),
                None => self.record(file.key, file.stamp, FileChange::Other),
                Some(entry) if entry.stamp != file.stamp => doubtful.push(file.key.path()),
                // A report has been deleted, or a map that is in use has one.
                Some(&IndexEntry { state: JobState::Done(grade), done_at, .. })
                    if done_at < scan.started && file.has_report == (grade == Grade::MapInUse) =>
                {
                    self.index.shared(&file.key).inspect(|key| self.reschedule(key));
                }
                Some(_) => {}
            }
        }
        for path in doubtful {
            self.observe(&path, FileChange::Other);
        }
    }
}
