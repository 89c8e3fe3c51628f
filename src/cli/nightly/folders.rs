//! The reports folder of `nightly`: a dated folder for each run, and `latest`.
//!
//! A folder gets its date only when it is complete, so a run that is killed is never the next baseline.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;

use crate::spell::path_text;
use crate::store::{OutputFile, replace_link};

pub const RESULTS: &str = "results.csv";
pub const REPORT_JSON: &str = "report.json";
const LATEST: &str = "latest";
const UNFINISHED: &str = ".unfinished";
const DATE: &str = "%Y-%m-%dT%H%M%SZ";

pub struct ReportFolders {
    root: PathBuf,
    _lock: File,
    /// If this is false, `latest` is a folder with copies.
    pub has_links: bool,
}

fn date_in(name: &str) -> Option<Date> {
    Some(DateTime::strptime(DATE, name.get(..18)?).ok()?.date())
}

/// The day of an earlier run, from its name or else from the time of its results.
pub fn date_of(folder: &Path) -> Date {
    let modified = || Timestamp::try_from(folder.join(RESULTS).metadata().ok()?.modified().ok()?).ok();
    let named = folder.file_name().and_then(|name| date_in(name.to_str()?));
    named.unwrap_or_else(|| Offset::UTC.to_datetime(modified().unwrap_or_else(Timestamp::now)).date())
}

impl ReportFolders {
    /// Takes the lock, and makes an empty folder for this run.
    pub fn open(root: &Path, collections: &Path) -> Result<Self> {
        let cannot_write = || format!("cannot write to {}", path_text(root));
        fs::create_dir_all(root).with_context(cannot_write)?;
        if root.canonicalize()?.starts_with(collections.canonicalize()?) {
            bail!("the reports folder is inside the collections folder; put them side by side");
        }
        let lock = File::open(root).with_context(cannot_write)?;
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another nightly run is writing to {}", path_text(root));
        }
        let folder = root.join(UNFINISHED);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).with_context(cannot_write)?;
        let can_link =
            replace_link(&folder, LATEST, ".").and_then(|()| fs::remove_file(folder.join(LATEST))).is_ok();
        // A copy of the reports folder may have a folder in place of the link. That is not ours to remove.
        let is_copy = root.join(LATEST).symlink_metadata().is_ok_and(|latest| latest.is_dir());
        Ok(Self { root: root.into(), _lock: lock, has_links: can_link && !is_copy })
    }

    pub fn unfinished(&self) -> PathBuf {
        self.root.join(UNFINISHED)
    }

    pub fn today(&self) -> Date {
        Offset::UTC.to_datetime(Timestamp::now()).date()
    }

    /// Oldest first.
    fn dated(&self) -> Vec<String> {
        let names =
            self.root.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name().into_string());
        let mut dated: Vec<_> = names.flatten().filter(|name| date_in(name).is_some()).collect();
        dated.sort();
        dated
    }

    /// The best baseline first. Someone may have pointed `latest` at an older run on purpose.
    pub fn earlier_runs(&self) -> Vec<PathBuf> {
        let latest = self.root.join(LATEST);
        let mut runs: Vec<_> = self.dated().iter().rev().map(|name| self.root.join(name)).collect();
        match latest.read_link().map(|target| self.root.join(target)) {
            Ok(linked) => {
                runs.retain(|run| *run != linked);
                runs.insert(0, linked);
            }
            Err(_) => runs.extend((runs.is_empty() && latest.is_dir()).then_some(latest)),
        }
        runs
    }

    /// Dates the finished folder, points `latest` at it, and removes the oldest.
    pub fn publish(&self, keep: usize) -> io::Result<()> {
        // The next run trusts these files as its baseline, so they must survive a power cut.
        fs::read_dir(self.unfinished())?.try_for_each(|entry| File::open(entry?.path())?.sync_all())?;
        let (dated, now) = (self.dated(), Timestamp::now().strftime(DATE).to_string());
        // Runs within one second are numbered, and must still sort by age.
        let last = dated.iter().rev().find_map(|name| name.strip_prefix(&now));
        let name = last.map_or(now.clone(), |last| {
            format!("{now}-{:03}", last.trim_start_matches('-').parse().unwrap_or(1u32).saturating_add(1))
        });
        fs::rename(self.unfinished(), self.root.join(&name))?;
        if self.has_links { replace_link(&self.root, LATEST, &name) } else { self.copy_to_latest(&name) }?;
        dated.iter().rev().skip(keep - 1).try_for_each(|old| fs::remove_dir_all(self.root.join(old)))
    }

    fn copy_to_latest(&self, name: &str) -> io::Result<()> {
        let latest = self.root.join(LATEST);
        if latest.symlink_metadata().is_ok_and(|latest| !latest.is_dir()) {
            fs::remove_file(&latest)?;
        }
        fs::create_dir_all(&latest)?;
        for entry in fs::read_dir(self.root.join(name))? {
            let entry = entry?;
            let mut copy = OutputFile::create(&latest.join(entry.file_name()))?;
            io::copy(&mut File::open(entry.path())?, &mut copy)?;
            copy.commit()?;
        }
        Ok(())
    }
}
