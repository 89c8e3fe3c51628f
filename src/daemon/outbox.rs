//! The outbox's files: their names, how they are staged, and the lock.

use std::ffi::{OsStr, OsString};
use std::fs::{File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::Deserialize;
use walkdir::WalkDir;

use super::folder::{Folder, Identity, Stamp};
use crate::job::Counts;
use crate::report::json::Status;

/// Where the daemon keeps its own files.
pub const OWN_FOLDER: &str = ".sudokud";
const LOCK: &str = "lock";
const NAME_MAX: usize = 255;
const TEMPORARY_PREFIX: &str = ".sudokud-";
/// No report of ours is larger: it lists 1,000 problems at most.
const MAX_REPORT_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Solution,
    Error,
    Results,
    Page,
    /// Published last: it vouches for the others.
    Report,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Report, Self::Solution, Self::Error, Self::Results, Self::Page];

    pub fn suffix(self) -> &'static str {
        [".solution.txt", ".error.txt", ".results.csv", ".report.html", ".report.json"][self as usize]
    }

    pub fn name_for(self, input: &OsStr) -> OsString {
        let mut name = fit(input, Self::Solution.suffix().len());
        name.push(self.suffix());
        name
    }
}

/// A name that leaves `room` bytes to spare: itself, or its start and a hash of the whole.
pub fn fit(name: &OsStr, room: usize) -> OsString {
    let bytes = name.as_encoded_bytes();
    if bytes.len() + room <= NAME_MAX {
        return name.into();
    }
    let hash = format!("-{:016x}", xxhash_rust::xxh3::xxh3_64(bytes));
    let end = NAME_MAX - room - hash.len();
    let end = name.to_str().map_or(end, |name| name.floor_char_boundary(end));
    OsString::from_vec([&bytes[..end], hash.as_bytes()].concat())
}

static OUR_PREFIX: LazyLock<String> =
    LazyLock::new(|| format!("{TEMPORARY_PREFIX}{:016x}-", RandomState::new().hash_one(0)));

/// A hidden name that no other file has.
pub fn temporary_name() -> OsString {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    format!("{}{}.tmp", *OUR_PREFIX, NEXT.fetch_add(1, Relaxed)).into()
}

/// Removes the temporary files of daemons that were killed.
pub fn sweep(root: &Path) {
    for entry in WalkDir::new(root).into_iter().flatten() {
        let name = entry.file_name();
        let is_stale = |name: &str| {
            name.starts_with(TEMPORARY_PREFIX) && name.ends_with(".tmp") && !name.starts_with(&*OUR_PREFIX)
        };
        if name.to_str().is_some_and(is_stale) {
            let _ = Folder::open(root, entry.relative_path().parent().unwrap_or(Path::new("")))
                .and_then(|folder| folder.remove(name));
        }
    }
}

/// Replaces one of the daemon's own files.
pub fn write_own(root: &Path, name: &str, text: &str) -> io::Result<()> {
    let folder = Folder::make(root, OWN_FOLDER.as_ref())?;
    let temporary = temporary_name();
    let written = folder.create(&temporary).and_then(|mut file| file.write_all(text.as_bytes()));
    written
        .and_then(|()| folder.rename(&temporary, name.as_ref()))
        .inspect_err(|_| drop(folder.remove(&temporary)))
}

pub fn read_json<T: for<'de> Deserialize<'de>>(folder: &Folder, name: &OsStr) -> Option<T> {
    let mut bytes = Vec::with_capacity(1024);
    folder.read(name).ok()?.take(MAX_REPORT_BYTES).read_to_end(&mut bytes).ok()?;
    serde_json::from_slice(&bytes).ok()
}

/// One job's reports under temporary names. Dropping it removes those not yet published.
#[derive(Debug)]
pub struct Staged {
    pub root: PathBuf,
    pub folder: PathBuf,
    pub input: OsString,
    pub files: Vec<(Kind, OsString)>,
}

impl Staged {
    /// An empty set for the same job.
    pub fn another(&self) -> Self {
        Self {
            root: self.root.clone(),
            folder: self.folder.clone(),
            input: self.input.clone(),
            files: Vec::new(),
        }
    }

    pub fn create(&mut self, folder: &Folder, kind: Kind) -> io::Result<File> {
        let name = temporary_name();
        let file = folder.create(&name)?;
        self.files.push((kind, name));
        Ok(file)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if let Some(Ok(folder)) = self.files.first().map(|_| Folder::open(&self.root, &self.folder)) {
            self.files.iter().for_each(|(_, name)| drop(folder.remove(name)));
        }
    }
}

/// As much of a published report as the daemon needs back.
#[derive(Deserialize)]
pub struct Published {
    pub source_hash: String,
    pub status: Status,
    format: Option<String>,
    pub counts: Counts,
    pub problems: Vec<PublishedProblem>,
}

#[derive(Deserialize)]
pub struct PublishedProblem {
    pub kind: String,
    pub message: String,
}

impl Published {
    /// The report of `input`, if it and all that it vouches for are there.
    pub fn read(folder: &Folder, input: &OsStr) -> Option<Self> {
        let report: Self = read_json(folder, &Kind::Report.name_for(input))?;
        let text = if report.status == Status::Ok { Kind::Solution } else { Kind::Error };
        let has_page = report.counts.puzzles > 1 || report.format.as_deref() == Some("photo");
        let has = |kind: Kind| folder.stamp(&kind.name_for(input)).is_some_and(|stamp| stamp.len > 0);
        (has(text) && (report.counts.puzzles <= 1 || has(Kind::Results)) && (!has_page || has(Kind::Page)))
            .then_some(report)
    }
}

/// The sole right to write to an outbox. The system frees it when the process dies.
#[derive(Debug)]
pub struct Lock {
    _file: File,
    identity: Identity,
}

impl Lock {
    /// `None` if another daemon holds it.
    pub fn take(root: &Path) -> io::Result<Option<Self>> {
        let file = Folder::make(root, OWN_FOLDER.as_ref())?.own(LOCK.as_ref())?;
        // `status` holds the lock for an instant, to see whether it is free.
        for _ in 0..10 {
            match file.try_lock() {
                Ok(()) => return Ok(Some(Self { identity: Stamp::of_open(&file)?.identity, _file: file })),
                Err(TryLockError::WouldBlock) => std::thread::sleep(std::time::Duration::from_millis(10)),
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
        Ok(None)
    }

    /// False once the outbox has been emptied, replaced or mounted over.
    pub fn is_in(&self, root: &Path) -> bool {
        let stamp =
            Folder::open(root, OWN_FOLDER.as_ref()).ok().and_then(|folder| folder.stamp(LOCK.as_ref()));
        stamp.is_some_and(|stamp| stamp.identity == self.identity)
    }

    pub fn is_held(root: &Path) -> io::Result<bool> {
        match Folder::open(root, OWN_FOLDER.as_ref()).and_then(|folder| folder.read(LOCK.as_ref())) {
            Ok(file) => Ok(matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(error) => Err(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_share_one_cut_and_stay_apart() {
        let (one, other) = ("é".repeat(127) + "a", "é".repeat(127) + "b");
        let names = Kind::ALL.map(|kind| kind.name_for(one.as_ref()).into_string().unwrap());
        let start = names[0].strip_suffix(".report.json").unwrap();
        assert!(names.iter().all(|name| name.len() <= NAME_MAX && name.starts_with(start)));
        assert_ne!(Kind::Report.name_for(other.as_ref()), Kind::Report.name_for(one.as_ref()));
    }
}
