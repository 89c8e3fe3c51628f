//! The list of finished jobs, with the newest first.
//!
//! It is only a cache. A scan of the outbox rebuilds it now and then, and the daemon's own record of its
//! latest jobs covers the time between.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant, SystemTime};

use walkdir::WalkDir;

use crate::daemon::ReportedJob;
use crate::store::ReportKind;

/// A list is used for at least this long.
const MIN_AGE: Duration = Duration::from_secs(2);
/// Scans are spaced at least this many times their own cost, so they take at most 5% of a core.
const SCAN_SPACING: u32 = 20;

pub struct JobList {
    jobs: Vec<ReportedJob>,
    began: SystemTime,
}

#[derive(Default)]
pub struct JobListCache(Mutex<CacheState>);

#[derive(Default)]
struct CacheState {
    list: Option<Arc<JobList>>,
    /// `None` while a scan runs.
    stale_at: Option<Instant>,
}

impl JobListCache {
    fn state(&self) -> MutexGuard<'_, CacheState> {
        crate::sync::lock(&self.0)
    }

    /// Only the first call waits for a scan. Later ones get the last list, and may start a new scan.
    pub fn list(self: Arc<Self>, outbox: PathBuf) -> Arc<JobList> {
        let mut state = self.state();
        let Some(list) = state.list.clone() else { return state.store(Instant::now(), scan(&outbox)) };
        if state.stale_at.take_if(|at| *at < Instant::now()).is_some() {
            let cache = self.clone();
            std::thread::spawn(move || {
                let (started, list) = (Instant::now(), scan(&outbox));
                cache.state().store(started, list);
            });
        }
        list
    }
}

impl CacheState {
    fn store(&mut self, started: Instant, list: JobList) -> Arc<JobList> {
        self.stale_at = Some(Instant::now() + (started.elapsed() * SCAN_SPACING).max(MIN_AGE));
        self.list.insert(Arc::new(list)).clone()
    }
}

fn scan(outbox: &Path) -> JobList {
    let began = SystemTime::now();
    let (mut jobs, mut failed) = (Vec::new(), HashSet::new());
    let walk = WalkDir::new(outbox)
        .min_depth(1)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_bytes().starts_with(b"."));
    for entry in walk.flatten().filter(|entry| entry.file_type().is_file()) {
        let input = |kind: ReportKind| {
            entry
                .relative_path()
                .as_os_str()
                .as_bytes()
                .strip_suffix(kind.suffix().as_bytes())
                .map(|path| PathBuf::from(OsStr::from_bytes(path)))
        };
        failed.extend(input(ReportKind::Error));
        jobs.extend(input(ReportKind::Json).and_then(|path| {
            Some(ReportedJob {
                path,
                failed: false,
                at: entry.path().symlink_metadata().ok()?.modified().ok()?,
            })
        }));
    }
    jobs.iter_mut().for_each(|job| job.failed = failed.contains(&job.path));
    jobs.sort_unstable_by(|a, b| b.at.cmp(&a.at).then_with(|| a.path.cmp(&b.path)));
    JobList { jobs, began }
}

impl JobList {
    /// The list, with those of `latest` that were published since the scan, and without those being `redone`.
    pub fn jobs<'a>(
        &'a self,
        latest: impl Iterator<Item = &'a ReportedJob>,
        redone: &'a [PathBuf],
    ) -> Vec<&'a ReportedJob> {
        let mut taken: HashSet<&OsStr> = redone.iter().map(|path| path.as_os_str()).collect();
        let mut jobs: Vec<_> =
            latest.filter(|job| job.at >= self.began && taken.insert(job.path.as_os_str())).collect();
        jobs.extend(self.jobs.iter().filter(|job| !taken.contains(job.path.as_os_str())));
        jobs
    }
}
