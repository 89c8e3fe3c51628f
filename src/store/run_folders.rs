//! The reports folder of `nightly`: a dated folder for each run, and `latest`.
//!
//! A folder gets its date only when it is complete, so a run that is killed is never the next baseline.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;

use super::folder::{Folder, FolderEntry};
use super::ours::{self, NotOurs, OwnKind};
use super::output_file::OutputFile;
use super::temp_file::{TempKind, replace_link};

const LATEST: &str = "latest";
const UNFINISHED: &str = ".unfinished";
const DATE: &str = "%Y-%m-%dT%H%M%SZ";

/// One of the files of a run.
#[derive(Clone, Copy)]
pub struct RunFile {
    pub name: &'static str,
    pub kind: OwnKind,
}

impl RunFile {
    pub const RESULTS: Self = Self { name: "results.csv", kind: OwnKind::Results };
    pub const TEXT: Self = Self { name: "report.txt", kind: OwnKind::TextReport };
    pub const JSON: Self = Self { name: "report.json", kind: OwnKind::JsonReport };
    pub const HTML: Self = Self { name: "report.html", kind: OwnKind::HtmlReport };
    pub const FAULT_DATES: Self = Self { name: "faults.json", kind: OwnKind::FaultDates };
    const ALL: [Self; 5] = [Self::RESULTS, Self::TEXT, Self::JSON, Self::HTML, Self::FAULT_DATES];

    pub fn path_in(self, run: &Path) -> PathBuf {
        run.join(self.name)
    }
}

/// What `latest` can be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Latest {
    Link,
    /// The disk has no links, or a folder is in the link's place.
    Copies,
    /// A file of someone else's has the name.
    Taken,
}

pub struct RunFolders {
    root: Folder,
    _lock: File,
    pub latest: Latest,
}

/// `None` unless the whole name is that of a run: a time, and a number for further runs in that second.
fn time_in(name: &str) -> Option<DateTime> {
    let (time, rest) = name.split_at_checked(18)?;
    let is_number = |digits: &str| digits.len() == 3 && digits.bytes().all(|it| it.is_ascii_digit());
    DateTime::strptime(DATE, time)
        .ok()
        .filter(|_| rest.is_empty() || rest.strip_prefix('-').is_some_and(is_number))
}

fn now() -> DateTime {
    Offset::UTC.to_datetime(Timestamp::now())
}

pub fn today() -> Date {
    now().date()
}

/// The day of an earlier run, from its name or else from the time of its results.
pub fn date_of(run: &Path) -> Date {
    let modified =
        || Timestamp::try_from(RunFile::RESULTS.path_in(run).metadata().ok()?.modified().ok()?).ok();
    let named = run.file_name().and_then(|name| time_in(name.to_str()?));
    named.or_else(|| Some(Offset::UTC.to_datetime(modified()?))).unwrap_or_else(now).date()
}

/// Whether a run has written this file of its folder.
fn is_own_file(run: &Folder, name: &OsStr) -> bool {
    let file = RunFile::ALL.iter().find(|file| name == file.name);
    run.stamp(name).is_some()
        && (TempKind::General.is_leftover(name)
            || file.is_some_and(|it| ours::claim(run, name, it.kind).is_ok()))
}

impl RunFolders {
    /// Takes the lock, and makes a folder for this run. `None` if another run has the lock.
    pub fn open(root: &Path) -> io::Result<Option<Self>> {
        let lock = File::open(root)?;
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Ok(None);
        }
        let run = Folder::make(root, UNFINISHED.as_ref())?;
        run.names()?.iter().filter(|name| is_own_file(&run, name)).try_for_each(|name| run.remove(name))?;
        let can_link =
            replace_link(run.path(), LATEST, ".").and_then(|()| run.remove(LATEST.as_ref())).is_ok();
        let root = Folder::root(root)?;
        let latest = match root.entry(LATEST.as_ref())? {
            FolderEntry::File(_) => Latest::Taken,
            FolderEntry::Other | FolderEntry::Nothing if can_link => Latest::Link,
            _ => Latest::Copies,
        };
        Ok(Some(Self { root, _lock: lock, latest }))
    }

    pub fn unfinished(&self) -> PathBuf {
        self.root.path().join(UNFINISHED)
    }

    /// Newest first. A folder whose time has not come is no earlier run, and must not push those out.
    fn dated(&self) -> Vec<String> {
        let (names, now) = (self.root.names().unwrap_or_default().into_iter(), now());
        let is_run = |name: &String| {
            time_in(name).is_some_and(|time| time <= now)
                && self.root.entry(name.as_ref()).is_ok_and(|entry| entry == FolderEntry::Folder)
        };
        let mut dated: Vec<_> = names.flat_map(|name| name.into_string()).filter(is_run).collect();
        dated.sort_by(|one, other| other.cmp(one));
        dated
    }

    /// The best baseline first. Someone may have pointed `latest` at an older run on purpose.
    pub fn earlier_runs(&self) -> Vec<PathBuf> {
        let root = self.root.path();
        let latest = root.join(LATEST);
        let mut runs: Vec<_> = self.dated().iter().map(|name| root.join(name)).collect();
        match latest.read_link().map(|target| root.join(target)) {
            Ok(linked) => {
                runs.retain(|run| *run != linked);
                runs.insert(0, linked);
            }
            Err(_) => {
                runs.extend((runs.is_empty() && RunFile::RESULTS.path_in(&latest).exists()).then_some(latest))
            }
        }
        runs
    }

    /// The name that this run is to get. Runs within one second are numbered, and still sort by age.
    pub fn next_name(&self) -> String {
        let time = now().strftime(DATE).to_string();
        let names =
            (1..1000).map(|number| if number == 1 { time.clone() } else { format!("{time}-{number:03}") });
        let newest = self.dated().into_iter().next().unwrap_or_default();
        let is_free =
            |name: &String| self.root.entry(name.as_ref()).is_ok_and(|it| it == FolderEntry::Nothing);
        names.filter(|name| *name > newest).find(is_free).unwrap_or(time)
    }

    /// Gives the finished folder its name, and points `latest` at it.
    pub fn publish(&self, name: &str) -> io::Result<()> {
        // The next run trusts these files as its baseline, so they must survive a power cut.
        let run = Folder::open(self.root.path(), UNFINISHED.as_ref())?;
        RunFile::ALL
            .iter()
            .flat_map(|file| run.read(file.name.as_ref()))
            .try_for_each(|file| file.sync_all())?;
        // No rename puts a folder in the place of a file, or of a folder that holds any.
        self.root.rename(UNFINISHED.as_ref(), name.as_ref())?;
        match self.latest {
            Latest::Link => replace_link(self.root.path(), LATEST, name),
            Latest::Copies => self.copy_to_latest(name),
            Latest::Taken => Ok(()),
        }
    }

    fn copy_to_latest(&self, name: &str) -> io::Result<()> {
        let (run, latest) = (self.root.path().join(name), Folder::make(self.root.path(), LATEST.as_ref())?);
        for file in RunFile::ALL {
            let Ok(mut source) = File::open(file.path_in(&run)) else { continue };
            match OutputFile::create(&file.path_in(latest.path()), file.kind) {
                Err(error) if NotOurs::is(&error) => tracing::warn!(%error, "`latest` lacks a file"),
                copy => {
                    copy.and_then(|mut copy| io::copy(&mut source, &mut copy).and_then(|_| copy.commit()))?
                }
            }
        }
        Ok(())
    }

    /// Removes the oldest runs, so that `keep` are left. The `needed` ones stay, and count among those.
    /// A folder with anything in it that we did not write stays whole, and does not count.
    pub fn remove_old(&self, keep: usize, needed: &[PathBuf]) -> io::Result<()> {
        let mut room = keep.saturating_sub(needed.len());
        for name in self.dated().iter().filter(|name| !needed.contains(&self.root.path().join(name))) {
            let Ok(run) = Folder::open(self.root.path(), name.as_ref()) else { continue };
            let files = run.names()?;
            if !files.iter().all(|file| is_own_file(&run, file)) {
                continue;
            } else if room > 0 {
                room -= 1;
                continue;
            }
            files.iter().try_for_each(|file| run.remove(file))?;
            self.root.remove_folder(name.as_ref())?;
        }
        Ok(())
    }
}
