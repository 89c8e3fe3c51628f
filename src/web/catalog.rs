//! The jobs in the outbox, newest first. It is only a cache: a scan rebuilds it
//! now and then, and the daemon's latest jobs fill in between.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant, SystemTime};

use walkdir::WalkDir;

use crate::daemon::outbox::Kind;
use crate::daemon::window::Reported;

const MIN_AGE: Duration = Duration::from_secs(2);
/// While the page is open, scans take no more than this share of a core.
const SCAN_SHARE: u32 = 20;

pub struct Listing {
    jobs: Vec<Reported>,
    began: SystemTime,
}

#[derive(Default)]
pub struct Catalog(Mutex<State>);

#[derive(Default)]
struct State {
    listing: Option<Arc<Listing>>,
    /// `None` while a scan runs.
    stale_at: Option<Instant>,
}

impl Catalog {
    fn state(&self) -> MutexGuard<'_, State> {
        crate::sync::lock(&self.0)
    }

    /// Waits for a scan only the first time.
    pub fn listing(self: Arc<Self>, outbox: PathBuf) -> Arc<Listing> {
        let mut state = self.state();
        let Some(listing) = state.listing.clone() else { return state.store(Instant::now(), scan(&outbox)) };
        if state.stale_at.take_if(|at| *at < Instant::now()).is_some() {
            let catalog = self.clone();
            std::thread::spawn(move || {
                let (started, listing) = (Instant::now(), scan(&outbox));
                catalog.state().store(started, listing);
            });
        }
        listing
    }
}

impl State {
    fn store(&mut self, started: Instant, listing: Listing) -> Arc<Listing> {
        self.stale_at = Some(Instant::now() + (started.elapsed() * SCAN_SHARE).max(MIN_AGE));
        self.listing.insert(Arc::new(listing)).clone()
    }
}

fn scan(outbox: &Path) -> Listing {
    let began = SystemTime::now();
    let (mut jobs, mut failed) = (Vec::new(), HashSet::new());
    let walk = WalkDir::new(outbox)
        .min_depth(1)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_bytes().starts_with(b"."));
    for entry in walk.flatten().filter(|entry| entry.file_type().is_file()) {
        let input = |kind: Kind| {
            entry
                .relative_path()
                .as_os_str()
                .as_bytes()
                .strip_suffix(kind.suffix().as_bytes())
                .map(|path| PathBuf::from(OsStr::from_bytes(path)))
        };
        failed.extend(input(Kind::Error));
        jobs.extend(input(Kind::Report).and_then(|path| {
            Some(Reported { path, failed: false, at: entry.path().symlink_metadata().ok()?.modified().ok()? })
        }));
    }
    jobs.iter_mut().for_each(|job| job.failed = failed.contains(&job.path));
    jobs.sort_unstable_by(|a, b| b.at.cmp(&a.at).then_with(|| a.path.cmp(&b.path)));
    Listing { jobs, began }
}

impl Listing {
    /// With the jobs that were published since, and without those that are `redone`.
    pub fn jobs<'a>(
        &'a self,
        latest: impl Iterator<Item = &'a Reported>,
        redone: &'a [PathBuf],
    ) -> Vec<&'a Reported> {
        let mut taken: HashSet<&OsStr> = redone.iter().map(|path| path.as_os_str()).collect();
        let mut jobs: Vec<_> =
            latest.filter(|job| job.at >= self.began && taken.insert(job.path.as_os_str())).collect();
        jobs.extend(self.jobs.iter().filter(|job| !taken.contains(job.path.as_os_str())));
        jobs
    }
}
