//! Moves a puzzle and its maps together.
//!
//! A move has several steps, so its plan is recorded first. If the process is killed, the next start finishes
//! it. So a puzzle is not parted from its map, and no file is left in both places.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;
use std::sync::{LazyLock, Mutex};

use serde::{Deserialize, Serialize};

use super::moves::{MoveResult, PlannedMove, WriterTest};
use super::names::ArchiveNames;
use crate::hash::ContentHash;
use crate::spell::path_text;
use crate::store::folder::{Folder, Stamp};
use crate::store::journal::{Journal, JournalEntry};
use crate::store::outbox;
use crate::sync::lock;

const JOURNAL: Journal = Journal::named("archiving");

/// It is held for a whole move, so that no two jobs choose one stem.
static NAMES: LazyLock<Mutex<ArchiveNames>> = LazyLock::new(Mutex::default);

pub struct LeavingFile<'a> {
    pub name: &'a OsStr,
    pub stamp: Stamp,
    /// It is a map that another puzzle still uses.
    pub stays: bool,
}

pub struct ArchiveRequest<'a> {
    pub outbox: &'a Path,
    /// The job's folder, below each of the three.
    pub folder: &'a Path,
    /// The puzzle file, and then its maps.
    pub files: Vec<LeavingFile<'a>>,
    /// That of the job's report.
    pub source_hash: ContentHash,
}

#[derive(Serialize, Deserialize)]
struct ArchivePlan {
    /// Relative to the inbox. It is no `PathBuf`, since that must be UTF-8 to be stored.
    folder: OsString,
    /// The puzzle file, and then its maps.
    moves: Vec<PlannedMove>,
    source_hash: Option<ContentHash>,
}

/// `inbox` and `archive` are the job's folders in those. If one file has changed or cannot be moved, all stay.
/// Returns whether they have gone.
pub fn archive(
    request: &ArchiveRequest,
    inbox: &Folder,
    archive: &Folder,
    has_writer: WriterTest,
) -> io::Result<bool> {
    let mut names = lock(&NAMES);
    let targets = names.choose(archive, &request.files.iter().map(|file| file.name).collect::<Vec<_>>())?;
    let planned = |(file, target): (&LeavingFile, OsString)| PlannedMove {
        name: file.name.into(),
        stamp: file.stamp,
        target,
        stays: file.stays,
    };
    let plan = ArchivePlan {
        folder: request.folder.into(),
        moves: request.files.iter().zip(targets).map(planned).collect(),
        source_hash: Some(request.source_hash),
    };
    let entry = JOURNAL.add(request.outbox, &plan)?;
    let result = plan.carry_out(inbox, archive, has_writer);
    if matches!(result, Ok(MoveResult::Moved)) {
        names.note_added(archive, plan.moves.iter().map(|planned| &*planned.target));
        plan.mark_report(request.outbox)?;
    }
    // If the puzzle could not even be moved back, the next start must bring its map after it.
    if result.is_ok() || inbox.stamp(&plan.moves[0].name).is_some() {
        entry.remove();
    }
    Ok(result? == MoveResult::Moved)
}

/// A move that an earlier run had begun.
pub struct UnfinishedMove {
    entry: JournalEntry,
    plan: ArchivePlan,
}

impl UnfinishedMove {
    pub fn load(outbox: &Path) -> Vec<Self> {
        JOURNAL.load(outbox).into_iter().map(|(entry, plan)| Self { entry, plan }).collect()
    }

    pub fn folder(&self) -> &Path {
        self.plan.folder.as_ref()
    }

    pub fn finish(
        &self,
        outbox: &Path,
        inbox: &Folder,
        archive: &Folder,
        has_writer: WriterTest,
    ) -> io::Result<()> {
        let _one_at_a_time = lock(&NAMES);
        match self.plan.resume(inbox, archive, has_writer)? {
            MoveResult::Moved => self.plan.mark_report(outbox),
            MoveResult::Changed => Ok(()),
        }
    }

    pub fn forget(self) {
        self.entry.remove();
    }
}

impl ArchivePlan {
    fn resume(&self, inbox: &Folder, archive: &Folder, has_writer: WriterTest) -> io::Result<MoveResult> {
        // Whoever can write to the outbox could make up a plan.
        let is_name = |name: &OsString| Path::new(name).file_name() == Some(name);
        let is_sound = self.moves.iter().all(|planned| is_name(&planned.name) && is_name(&planned.target));
        let has_begun =
            self.moves.first().is_some_and(|first| is_sound && archive.stamp(&first.target).is_some());
        if has_begun { self.carry_out(inbox, archive, has_writer) } else { Ok(MoveResult::Changed) }
    }

    fn carry_out(&self, inbox: &Folder, archive: &Folder, has_writer: WriterTest) -> io::Result<MoveResult> {
        for (index, planned) in self.moves.iter().enumerate() {
            let result = planned.carry_out(inbox, archive, has_writer);
            if !matches!(result, Ok(MoveResult::Moved)) {
                self.moves[..index].iter().try_for_each(|earlier| earlier.undo(inbox, archive))?;
                return result;
            }
        }
        Ok(MoveResult::Moved)
    }

    /// Writes into the report where its input is now. That keeps it from being replaced by that of a later file.
    fn mark_report(&self, outbox: &Path) -> io::Result<()> {
        let (folder, PlannedMove { name, target, .. }) = (Path::new(&self.folder), &self.moves[0]);
        let reports = Folder::open(outbox, folder)?;
        let Some(mut report) =
            outbox::read_report(&reports, name).filter(|it| it.source_hash == self.source_hash)
        else {
            return Ok(());
        };
        report.archived_as = Some(path_text(folder.join(target)));
        outbox::amend_report(&reports, name, &report)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const NAMES: [&str; 2] = ["p.txt", "p.boxmap"];

    /// Takes the steps of a move to another device, up to a kill after so many, and then recovers.
    fn files_after_kill(steps: usize, has_writer: bool) -> Vec<String> {
        let root = tempfile::tempdir().unwrap();
        let [inbox, archive] = ["inbox", "archive"].map(|name| {
            fs::create_dir(root.path().join(name)).unwrap();
            Folder::root(&root.path().join(name)).unwrap()
        });
        let moves = NAMES.map(|name| {
            fs::write(inbox.path().join(name), name).unwrap();
            let stamp = inbox.stamp(name.as_ref()).unwrap();
            PlannedMove { name: name.into(), stamp, target: name.into(), stays: false }
        });
        for step in 0..steps {
            let planned = &moves[step / 3];
            match step % 3 {
                0 => planned.copy(&inbox, &archive).unwrap(),
                1 => inbox.rename(&planned.name, &planned.aside()).unwrap(),
                _ => inbox.remove(&planned.aside()).unwrap(),
            }
        }
        let plan = ArchivePlan { folder: "".into(), moves: moves.into(), source_hash: None };
        plan.resume(&inbox, &archive, &|_, _| has_writer).unwrap();
        let files = walkdir::WalkDir::new(root.path()).min_depth(2).sort_by_file_name().into_iter();
        files.map(|file| file.unwrap().relative_path().to_string_lossy().into()).collect()
    }

    #[test]
    fn after_a_kill_at_any_step_both_files_are_in_one_place() {
        assert_eq!(files_after_kill(0, false), ["inbox/p.boxmap", "inbox/p.txt"]);
        for steps in 1..=6 {
            assert_eq!(files_after_kill(steps, false), ["archive/p.boxmap", "archive/p.txt"], "{steps}");
        }
    }

    #[test]
    fn a_writer_that_comes_at_any_step_keeps_both_files_in_the_inbox() {
        for steps in 0..6 {
            assert_eq!(files_after_kill(steps, true), ["inbox/p.boxmap", "inbox/p.txt"], "{steps}");
        }
    }
}
