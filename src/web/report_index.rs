//! The reports that the outbox holds, so that the list of jobs needs no scan for each request.
//!
//! The daemon tells of every report that it publishes, so the index is never behind it. Scans find the
//! reports that were there at the start, and drop those that have been removed since.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant, SystemTime};

use tokio::sync::mpsc;
use walkdir::WalkDir;

use super::search::searchable;
use crate::daemon::OutboxChange;
use crate::spell::path_text;
use crate::store::{Folder, ReportKind, outbox};

/// How often the daemon's messages are taken in while nobody asks.
const TICK: Duration = Duration::from_secs(1);
/// Scans are spaced at least this many times their own cost, so they take at most 5% of a core.
const SCAN_SPACING: u32 = 20;

pub struct IndexedReport {
    pub failed: bool,
    /// A puzzle with several solutions passes, but nobody would publish it.
    pub has_multiple: bool,
    pub at: SystemTime,
    /// What a search looks in.
    pub searchable_name: Box<str>,
}

/// By the path of their input below the inbox.
pub type IndexedReports = HashMap<OsString, IndexedReport>;

pub struct ReportIndex {
    state: Mutex<IndexState>,
    first_scan: OnceLock<()>,
    pub started: SystemTime,
}

struct IndexState {
    reports: IndexedReports,
    changes: mpsc::UnboundedReceiver<OutboxChange>,
    /// The changes that a running scan may have missed.
    during_scan: Option<Vec<OutboxChange>>,
    /// The outbox is scanned again only while someone looks at the list.
    was_read: bool,
}

impl ReportIndex {
    /// `changes` must have been asked for already, or a report could fall between them and the first scan.
    pub fn start(outbox: PathBuf, changes: mpsc::UnboundedReceiver<OutboxChange>) -> Arc<Self> {
        let state = IndexState { reports: HashMap::new(), changes, during_scan: None, was_read: false };
        let index = Arc::new(Self {
            state: Mutex::new(state),
            first_scan: OnceLock::new(),
            started: SystemTime::now(),
        });
        let own = index.clone();
        std::thread::spawn(move || own.keep_current(&outbox));
        index
    }

    /// Waits for the first scan.
    pub fn read<T>(&self, work: impl FnOnce(&IndexedReports) -> T) -> T {
        self.first_scan.wait();
        let mut state = self.current_state();
        state.was_read = true;
        work(&state.reports)
    }

    fn current_state(&self) -> MutexGuard<'_, IndexState> {
        let mut state = crate::sync::lock(&self.state);
        while let Ok(change) = state.changes.try_recv() {
            state.during_scan.iter_mut().for_each(|missed| missed.push(change.clone()));
            apply(&mut state.reports, change);
        }
        state
    }

    fn keep_current(&self, outbox: &Path) {
        loop {
            let started = Instant::now();
            self.rescan(outbox);
            self.first_scan.get_or_init(|| ());
            let next_scan = Instant::now() + started.elapsed() * SCAN_SPACING;
            let is_due = || self.current_state().was_read && Instant::now() >= next_scan;
            std::thread::sleep(TICK);
            while !is_due() {
                std::thread::sleep(TICK);
            }
        }
    }

    fn rescan(&self, outbox: &Path) {
        self.current_state().during_scan = Some(Vec::new());
        let mut reports = scan(outbox);
        for (input, report) in reports.iter_mut().filter(|(_, report)| !report.failed) {
            // Only a report that the daemon has not told of needs to be read.
            let known = self
                .current_state()
                .reports
                .get(input)
                .filter(|it| it.at >= report.at)
                .map(|it| it.has_multiple);
            report.has_multiple = known.or_else(|| has_multiple(outbox, input.as_ref())).unwrap_or(false);
        }
        let mut state = self.current_state();
        // A file's time is a little earlier than the daemon's message. Rows must not change places for that.
        for (input, report) in &mut reports {
            report.at = state.reports.get(input).map_or(report.at, |known| known.at.max(report.at));
        }
        state.during_scan.take().into_iter().flatten().for_each(|change| apply(&mut reports, change));
        state.was_read = false;
        let outdated = std::mem::replace(&mut state.reports, reports);
        drop(state);
        drop(outdated);
    }
}

fn has_multiple(root: &Path, input: &Path) -> Option<bool> {
    let report = outbox::read_report(&Folder::open(root, input.parent()?).ok()?, input.file_name()?)?;
    Some(report.counts.multiple > 0)
}

fn apply(reports: &mut IndexedReports, change: OutboxChange) {
    match change {
        OutboxChange::Published { input, failed, has_multiple, at } => {
            let report =
                IndexedReport { failed, has_multiple, at, searchable_name: searchable(&path_text(&input)) };
            reports.insert(input.into(), report)
        }
        OutboxChange::Removed { input } => reports.remove(input.as_os_str()),
    };
}

fn scan(root: &Path) -> IndexedReports {
    let (mut reports, mut failed) = (IndexedReports::new(), HashSet::<OsString>::new());
    let walk = WalkDir::new(root)
        .min_depth(1)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_bytes().starts_with(b"."));
    for entry in walk.flatten().filter(|entry| entry.file_type().is_file()) {
        let folder = entry.relative_path().parent().unwrap_or(Path::new(""));
        let modified = || entry.path().symlink_metadata().and_then(|file| file.modified()).ok();
        match outbox::input_of(entry.file_name(), || Folder::open(root, folder).ok()) {
            Some((name, ReportKind::Error)) => drop(failed.insert(folder.join(name).into())),
            Some((name, ReportKind::Json)) if let Some(at) = modified() => apply(
                &mut reports,
                OutboxChange::Published { input: folder.join(name), failed: false, has_multiple: false, at },
            ),
            _ => {}
        }
    }
    reports.iter_mut().for_each(|(input, report)| report.failed = failed.contains(input));
    reports
}
