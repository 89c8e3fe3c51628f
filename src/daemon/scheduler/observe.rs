//! Keeps the index true to the inbox.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::Scheduler;
use crate::daemon::events::Change;
use crate::daemon::folder::{Folder, Found, Stamp};
use crate::daemon::index::{Entry, Grade, Key, Role, State};
use crate::daemon::scan::Scan;

impl Scheduler {
    /// Looks at a path in the inbox. Returns whether a folder is or was there, and needs a scan.
    pub fn observe(&mut self, path: &Path, change: Change) -> bool {
        let Some(key) = Key::of(path) else { return true };
        let ignored = path.iter().any(|name| self.settings.ignore.matches(name));
        if ignored && self.index.get(&key).is_none() {
            return false;
        }
        let in_reach = !ignored && path.components().count() <= self.settings.read.limits.depth + 1;
        let found =
            Folder::open(&self.settings.inbox, key.folder()).and_then(|folder| folder.look(&key.name));
        match found.ok().filter(|_| in_reach).unwrap_or(Found::Nothing) {
            Found::File(stamp) => {
                self.record(key, stamp, change);
                false
            }
            found => {
                self.forget(&key);
                found == Found::Folder || self.index.under(path).next().is_some()
            }
        }
    }

    fn record(&mut self, key: Key, stamp: Stamp, change: Change) {
        let now = Instant::now();
        let is_whole = change == Change::Arrived;
        let known = self.index.shared(&key);
        let is_new = known.is_none();
        let key = known.unwrap_or_else(|| Arc::new(key));
        match self.index.get(&key) {
            // Reading the stamp may have run ahead of the rename's event.
            Some(entry) if entry.stamp == stamp && is_whole && matches!(entry.state, State::Waiting(_)) => {
                self.index.update(&key, |entry| entry.is_whole = true)
            }
            Some(entry) if entry.stamp == stamp && change != Change::Written => return,
            Some(_) => self.index.update(&key, |entry| {
                (entry.stamp, entry.still_since, entry.is_whole) = (stamp, now, is_whole)
            }),
            None => {
                let entry = Entry {
                    stamp,
                    still_since: now,
                    is_whole,
                    state: State::Queued,
                    may_retry: true,
                    failed_writes: 0,
                    done_at: now,
                };
                self.index.insert(key.clone(), entry);
            }
        }
        self.reschedule(&key);
        if is_new || key.role == Role::Map {
            self.reschedule_partners(&key);
        }
    }

    fn forget(&mut self, key: &Key) {
        if self.index.remove(key) {
            self.flights.get(key).inspect(|flight| {
                flight.progress.cancelled.store(true, std::sync::atomic::Ordering::Relaxed)
            });
            self.reschedule_partners(key);
        }
    }

    /// A map shapes its puzzles' reports, and whether it has a puzzle shapes its own.
    fn reschedule_partners(&mut self, key: &Key) {
        let role = if key.role == Role::Map { Role::Puzzle } else { Role::Map };
        for partner in self.index.group(key, role).map(|(partner, _)| partner.clone()).collect::<Vec<_>>() {
            // The partner may only be leaving too, or about to be replaced: its grace starts again.
            if self.index.get(key).is_none() {
                self.index
                    .update(&partner, |entry| (entry.still_since, entry.is_whole) = (Instant::now(), false));
            }
            self.reschedule(&partner);
        }
    }

    /// A scan may be older than the index, so where they differ the file gets a fresh look.
    pub fn absorb(&mut self, scan: Scan, is_first: bool) {
        let mut doubtful = Vec::new();
        for scope in &scan.scopes {
            let mut sighted = scan.files.iter().peekable();
            for (key, _) in self.index.under(scope) {
                while sighted.next_if(|sighting| sighting.key < **key).is_some() {}
                if sighted.peek().is_none_or(|sighting| sighting.key != **key) {
                    doubtful.push(key.path());
                }
            }
        }
        for sighting in scan.files {
            match self.index.get(&sighting.key) {
                None => self.record(sighting.key, sighting.stamp, Change::Other),
                Some(entry) if entry.stamp != sighting.stamp => doubtful.push(sighting.key.path()),
                Some(&Entry { state: State::Done(grade), done_at, .. })
                    if done_at < scan.started && sighting.has_report == (grade == Grade::MapInUse) =>
                {
                    self.index.shared(&sighting.key).inspect(|key| self.reschedule(key));
                }
                Some(_) => {}
            }
        }
        for path in doubtful {
            self.observe(&path, Change::Other);
        }
        if is_first {
            self.backlog_until = Instant::now();
        }
    }
}
