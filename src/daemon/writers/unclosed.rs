//! The files that events have shown to be written, and not yet closed.
//!
//! The watcher's thread keeps this, since it sees every event in order, even those of ignored names.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use notify::EventKind;
use notify::event::{AccessKind, AccessMode, CreateKind, ModifyKind, RenameMode};
use serde::{Deserialize, Serialize};

use super::open_files::would_see_writer;
use crate::store::{Stamp, own_files};
use crate::sync::lock;

const FILE: &str = "unclosed.json";

#[derive(Default)]
pub struct UnclosedFiles(Mutex<UnclosedState>);

#[derive(Default)]
struct UnclosedState {
    /// Below the inbox.
    paths: BTreeSet<PathBuf>,
    /// Those at or below the name that was last renamed, as paths from that name on.
    renamed: Vec<PathBuf>,
    /// It ties the two halves of that rename together.
    rename_number: Option<usize>,
    saved: Vec<SavedFile>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SavedFile {
    /// It is no `PathBuf`, since that must be UTF-8 to be stored.
    path: OsString,
    stamp: Stamp,
}

impl UnclosedFiles {
    pub fn has(&self, path: &Path) -> bool {
        lock(&self.0).paths.contains(path)
    }

    /// Is called when events were lost, since any close may have been among them.
    pub fn forget_all(&self) {
        lock(&self.0).paths.clear();
    }

    pub fn follow(&self, inbox: &Path, path: &Path, kind: EventKind, rename_number: Option<usize>) {
        let looks = |test: fn(&std::fs::Metadata) -> bool| {
            inbox.join(path).symlink_metadata().is_ok_and(|it| test(&it))
        };
        let is_written = match kind {
            // A new link to an old file comes with no close.
            EventKind::Create(CreateKind::File) => {
                looks(|file| file.is_file() && file.len() == 0 && file.nlink() == 1)
            }
            // Setting a file's time gives this event too, with no close. Only a write sets both times alike.
            // A file that cannot be found any more may have been renamed, and that event is still to come.
            EventKind::Modify(ModifyKind::Data(_)) => {
                !self.has(path)
                    && !looks(|file| (file.mtime(), file.mtime_nsec()) != (file.ctime(), file.ctime_nsec()))
            }
            _ => false,
        };
        let state = &mut *lock(&self.0);
        match kind {
            _ if is_written => {
                state.paths.insert(path.into());
            }
            EventKind::Access(AccessKind::Close(AccessMode::Write)) | EventKind::Remove(_) => {
                state.paths.remove(path);
            }
            EventKind::Modify(ModifyKind::Name(RenameMode::From)) => {
                let moved = state.paths.extract_if(.., |other| other.starts_with(path));
                state.renamed =
                    moved.filter_map(|other| Some(other.strip_prefix(path).ok()?.into())).collect();
                state.rename_number = rename_number;
            }
            EventKind::Modify(ModifyKind::Name(RenameMode::To)) => {
                state.paths.remove(path);
                let moved = state.renamed.iter().filter(|_| state.rename_number == rename_number);
                state.paths.extend(moved.map(|rest| path.iter().chain(rest).collect::<PathBuf>()));
            }
            _ => {}
        }
    }

    /// Records those whose writers the next start could not see for itself.
    pub fn save(&self, inbox: &Path, outbox: &Path) {
        let paths = lock(&self.0).paths.clone();
        let saved = |path: PathBuf| {
            let whole = Some(inbox.join(&path)).filter(|whole| !would_see_writer(whole))?;
            Some(SavedFile { stamp: Stamp::of_path(&whole).ok()?, path: path.into() })
        };
        let files: Vec<_> = paths.into_iter().filter_map(saved).collect();
        if lock(&self.0).saved != files && own_files::write_json(outbox, FILE, &files).is_ok() {
            lock(&self.0).saved = files;
        }
    }

    /// A file that has changed since it was saved has most likely been finished.
    pub fn restore(&self, inbox: &Path, outbox: &Path) {
        let files: Vec<SavedFile> = own_files::read_json(outbox, FILE).unwrap_or_default();
        let is_unchanged =
            |file: &&SavedFile| Stamp::of_path(&inbox.join(&file.path)).is_ok_and(|it| it == file.stamp);
        let paths: Vec<_> = files.iter().filter(is_unchanged).map(|file| PathBuf::from(&file.path)).collect();
        let state = &mut *lock(&self.0);
        state.paths.extend(paths);
        state.saved = files;
    }
}
