//! Chooses the names that a job's files get in the archive.
//!
//! Files pair by their stems. So a job with a map needs a stem that no file there has, and a job without one
//! needs a stem that no map there has. Whatever has passed then still passes.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::path::PathBuf;

use sudokud_read::Stem;

use crate::store::folder::{Folder, FolderEntry, Stamp};
use crate::store::outbox::numbered;

/// The listings of no more folders than this are kept.
const MAX_FOLDERS: usize = 64;

/// The stems in one folder, as hashes. It may have a million, and a false match only costs a number.
#[derive(Default)]
struct UsedStems {
    /// The folder as it was when these were right. Listing it for each job would take too long.
    stamp: Option<Stamp>,
    of_puzzles: HashSet<u64>,
    of_maps: HashSet<u64>,
}

fn hash_of(stem: Stem) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(stem)
}

impl UsedStems {
    fn add(&mut self, name: &OsStr) {
        match Stem::of_companion(name) {
            Some(stem) => self.of_maps.insert(hash_of(stem)),
            None => self.of_puzzles.insert(hash_of(Stem::of_puzzle(name))),
        };
    }
}

#[derive(Default)]
pub struct ArchiveNames(HashMap<PathBuf, UsedStems>);

impl ArchiveNames {
    /// `names` are those of a puzzle file and then of its maps.
    pub fn choose(&mut self, folder: &Folder, names: &[&OsStr]) -> io::Result<Vec<OsString>> {
        let used = self.listing_of(folder)?;
        let mut number = 0;
        loop {
            number += 1;
            let targets = numbered(names, number);
            let stem = hash_of(Stem::of_puzzle(&targets[0]));
            let would_pair =
                used.of_maps.contains(&stem) || names.len() > 1 && used.of_puzzles.contains(&stem);
            let entries = targets.iter().map(|target| folder.entry(target));
            if !would_pair
                && entries.collect::<io::Result<Vec<_>>>()?.iter().all(|it| *it == FolderEntry::Nothing)
            {
                return Ok(targets);
            }
        }
    }

    /// Is called once the files are there.
    pub fn note_added<'a>(&mut self, folder: &Folder, names: impl Iterator<Item = &'a OsStr>) {
        if let Some(used) = self.0.get_mut(folder.path()) {
            names.for_each(|name| used.add(name));
            used.stamp = folder.own_stamp().ok();
        }
    }

    fn listing_of(&mut self, folder: &Folder) -> io::Result<&UsedStems> {
        if self.0.len() > MAX_FOLDERS {
            self.0.clear();
        }
        let (used, stamp) = (self.0.entry(folder.path().into()).or_default(), Some(folder.own_stamp()?));
        if used.stamp != stamp {
            let names = folder.names()?;
            *used = UsedStems { stamp, ..UsedStems::default() };
            names.iter().for_each(|name| used.add(name));
        }
        Ok(used)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::outbox::NAME_MAX;

    #[test]
    fn the_longest_names_still_pair_with_a_number() {
        let [puzzle, map] = [".txt", ".boxmap.txt"].map(|end| "é".repeat(122) + end);
        let names = numbered(&[puzzle.as_ref(), map.as_ref()], 12);
        assert!(
            names.iter().all(|name| name.len() <= NAME_MAX && name.to_str().unwrap().starts_with("12-é"))
        );
        assert_eq!(Some(Stem::of_puzzle(&names[0])), Stem::of_companion(&names[1]));
    }
}
