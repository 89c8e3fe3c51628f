//! The daemon's loop. It handles signals, events, scans, the checks of its folders, and systemd.
//!
//! It runs on one thread and must stay responsive, so all long work goes to other threads.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use sd_notify::NotifyState;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc;
use tracing::{debug, error, info, warn};

use super::clock::SchedulerClock;
use super::crash_guard::CrashGuard;
use super::folders::{self, StartError};
use super::handle::{DaemonQuery, DaemonState};
use super::mode::RunMode;
use super::prune::Pruner;
use super::scan::{Scan, scan};
use super::scheduler::{JobEvent, Scheduler};
use super::status::{self, StatusSnapshot, Watching};
use super::systemd::tell_systemd;
use super::watcher::{FileChange, InboxEvent, InboxWatcher};
use super::writers::Writers;
use super::{archive, recognition};
use crate::config::{Settings, Sources};
use crate::outcome::Status;
use crate::spell::{path_text, printable};
use crate::store::{Folder, Identity, OutboxLock, TempKind};

/// Full scans are spaced at least this many times their own cost, so they take about 1% of a core.
const SCAN_SPACING: u32 = 100;
const STATUS_INTERVAL: Duration = Duration::from_millis(200);
/// New folders are scanned after this delay. A burst of them then shares one scan, and their watches
/// are set before it.
const FOLDER_DELAY: Duration = Duration::from_millis(30);
/// How long a stop waits for running jobs to wind down. What is left then is as safe as after a kill.
const STOP_TIMEOUT: Duration = Duration::from_millis(80);
/// No more of the scans' errors, or of the files that they skip, are shown by `status`.
const MAX_SCAN_WARNINGS: usize = 10;

struct Service {
    mode: RunMode,
    sources: Sources,
    scheduler: Scheduler,
    watcher: InboxWatcher,
    /// This and `lock` are `None` while their folder is gone.
    inbox: Option<Identity>,
    lock: Option<OutboxLock>,
    scans: mpsc::UnboundedSender<Scan>,
    is_scanning: bool,
    is_scanning_new_folders: bool,
    has_scanned: bool,
    next_scan: Instant,
    /// Folders that events have pointed at, and when to scan them.
    new_folders: BTreeSet<PathBuf>,
    next_folder_scan: Instant,
    next_folder_check: Instant,
    next_pruning: Instant,
    started: SystemTime,
    scan_errors: BTreeSet<String>,
    skipped: BTreeSet<String>,
    /// A sentence for each folder that is not the one that it was.
    unknown_folders: BTreeSet<String>,
    snapshot: StatusSnapshot,
    next_status: Option<Instant>,
    watchdog: Option<Watchdog>,
}

/// systemd restarts the daemon unless it hears from it regularly.
#[derive(Clone, Copy)]
struct Watchdog {
    due: Instant,
    interval: Duration,
}

/// A slip in a section's name would otherwise go unnoticed.
fn note_missing_folders(settings: &Settings) {
    for folder in settings.missing_folders() {
        warn!(
            folder = path_text(folder),
            "the settings have a section for a folder that is not in the inbox yet"
        );
    }
}

/// If that fails, the folders count as unknown, and it is tried again.
fn learn_folders(settings: &Settings) {
    if let Err(error) = recognition::learn(settings) {
        debug!(%error, "cannot record the folders");
    }
}

/// Replaces the warnings that stand, and logs those that are new.
fn log_news(standing: &mut BTreeSet<String>, warnings: Vec<String>) {
    warnings
        .iter()
        .filter(|warning| !standing.contains(*warning))
        .for_each(|new| warn!("{}", printable(new)));
    *standing = warnings.into_iter().collect();
}

/// Runs until a signal, or in [`RunMode::Once`] until all is done. Only the latter can fail.
pub async fn run(
    settings: Settings,
    sources: Sources,
    mode: RunMode,
    mut queries: mpsc::Receiver<DaemonQuery>,
) -> Result<Status, StartError> {
    let listen = |kind| signal(kind).map_err(StartError::Signals);
    let (mut interrupt, mut terminate, mut hangup) =
        (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?, listen(SignalKind::hangup())?);
    let (results, mut finished) = mpsc::unbounded_channel();
    let (scans, mut scanned) = mpsc::unbounded_channel();
    let mut service = Service::start(settings, sources, mode, results, scans)?;
    let mut events = Vec::new();
    let passed = loop {
        service.do_what_is_due();
        if mode == RunMode::Once
            && service.has_scanned
            && (service.scheduler.is_idle() || service.scheduler.paused)
        {
            break service.scheduler.is_idle()
                && service.scheduler.index.failed() == 0
                && service.scan_errors.is_empty();
        }
        let wake = service.next_wake();
        tokio::select! {
            _ = interrupt.recv() => break true,
            _ = terminate.recv() => break true,
            _ = hangup.recv() => service.reload(),
            () = service.watcher.next(&mut events) => events.drain(..).for_each(|event| service.follow(event)),
            Some(first) = finished.recv() => {
                let more = std::iter::from_fn(|| finished.try_recv().ok());
                [first].into_iter().chain(more).for_each(|job| service.scheduler.finish(job));
            }
            Some(query) = queries.recv() => {
                service.answer(query);
                continue;
            }
            () = service.scheduler.hooks.finish_next(), if !service.scheduler.hooks.is_idle() => {}
            Some(scan) = scanned.recv() => service.apply_scan(scan),
            () = tokio::time::sleep_until(wake.into()) => continue,
        }
        service.next_status.get_or_insert_with(Instant::now);
    };
    service.stop(&mut finished).await;
    Ok(Status::of(passed))
}

impl Service {
    fn start(
        settings: Settings,
        sources: Sources,
        mode: RunMode,
        results: mpsc::UnboundedSender<JobEvent>,
        scans: mpsc::UnboundedSender<Scan>,
    ) -> Result<Self, StartError> {
        let started = SystemTime::now();
        folders::prepare(&settings)?;
        let (inbox, outbox) = (path_text(&settings.inbox), path_text(&settings.outbox));
        let lock = folders::lock_outbox(&settings)?;
        let writers = Arc::new(Writers::default());
        writers.unclosed.restore(&settings.inbox, &settings.outbox);
        learn_folders(&settings);
        recognition::note_unclaimed_reports(&settings);
        archive::recover(&settings, &writers);
        let identity = Folder::root(&settings.inbox).and_then(|root| root.identity()).ok();
        let mut watcher = InboxWatcher::new(writers.clone());
        if mode == RunMode::Watch {
            watcher.watch(&settings.inbox);
        }
        let instruction_set = sudokud_core::solve::instruction_set();
        info!(
            inbox,
            outbox,
            workers = settings.workers,
            instruction_set,
            version = env!("CARGO_PKG_VERSION"),
            "started"
        );
        note_missing_folders(&settings);
        let now = Instant::now();
        let mut service = Self {
            mode,
            sources,
            scheduler: Scheduler::new(Arc::new(settings), mode, SchedulerClock::System, writers, results),
            watcher,
            inbox: identity,
            lock: Some(lock),
            scans,
            is_scanning: false,
            is_scanning_new_folders: false,
            has_scanned: false,
            next_scan: now,
            new_folders: BTreeSet::new(),
            next_folder_scan: now,
            next_folder_check: now,
            next_pruning: now,
            started,
            scan_errors: BTreeSet::new(),
            skipped: BTreeSet::new(),
            unknown_folders: BTreeSet::new(),
            snapshot: StatusSnapshot {
                pid: std::process::id(),
                started: status::now(),
                inbox,
                outbox,
                instruction_set: instruction_set.into(),
                ..StatusSnapshot::default()
            },
            next_status: None,
            watchdog: sd_notify::watchdog_enabled().map(|limit| Watchdog { due: now, interval: limit / 3 }),
        };
        service.publish_status(true);
        tell_systemd(&NotifyState::Ready);
        Ok(service)
    }

    fn do_what_is_due(&mut self) {
        let now = Instant::now();
        if let Some(watchdog) = self.watchdog.as_mut().filter(|watchdog| watchdog.due <= now) {
            watchdog.due = now + watchdog.interval;
            tell_systemd(&NotifyState::Watchdog);
        }
        if self.next_folder_check <= now {
            self.next_folder_check = now + self.scheduler.settings.scan_interval.min(Duration::from_secs(1));
            self.check_folders();
        }
        if self.scan_due().is_some_and(|due| due <= now) {
            self.start_scan(self.next_scan <= now);
        }
        if self.scheduler.next_timer().is_some_and(|due| due <= now) {
            self.next_status.get_or_insert(now);
        }
        self.scheduler.advance();
        if self.next_status.is_some_and(|due| due <= now) {
            self.publish_status(false);
        }
    }

    fn scan_due(&self) -> Option<Instant> {
        let due = if self.new_folders.is_empty() {
            self.next_scan
        } else {
            self.next_scan.min(self.next_folder_scan)
        };
        (!self.is_scanning && self.inbox.is_some() && !(self.mode == RunMode::Once && self.has_scanned))
            .then_some(due)
    }

    fn next_wake(&self) -> Instant {
        let others = [
            self.scan_due(),
            self.scheduler.next_timer(),
            self.next_status,
            self.watchdog.map(|watchdog| watchdog.due),
        ];
        others.into_iter().flatten().fold(self.next_folder_check, Instant::min)
    }

    fn follow(&mut self, event: InboxEvent) {
        match event {
            InboxEvent::Rescan => self.next_scan = Instant::now(),
            InboxEvent::Path(path, _) if path.as_os_str().is_empty() => {
                self.next_folder_check = Instant::now()
            }
            InboxEvent::Path(path, change) => {
                if self.scheduler.observe(&path, change) {
                    if self.new_folders.is_empty() {
                        self.next_folder_scan = Instant::now() + FOLDER_DELAY;
                    }
                    self.new_folders.insert(path);
                }
            }
        }
    }

    fn answer(&mut self, query: DaemonQuery) {
        match query {
            DaemonQuery::State(reply) => drop(reply.send(DaemonState {
                status: self.current_status(),
                settings: self.scheduler.settings.clone(),
                history: self.scheduler.history,
                is_paused: self.scheduler.paused,
                has_fault: self.scheduler.paused
                    || !self.unknown_folders.is_empty()
                    || self.scheduler.has_fault(),
                is_counting: !self.has_scanned
                    || self.is_scanning_new_folders
                    || !self.new_folders.is_empty(),
            })),
            DaemonQuery::Job(path, reply) => drop(reply.send(self.scheduler.known_job(&path))),
            DaemonQuery::Unfinished(reply) => drop(reply.send(self.scheduler.unfinished_jobs())),
            DaemonQuery::Clean(path, reply) => drop(reply.send(self.scheduler.clean_request(&path))),
            DaemonQuery::Arrived(path) => self.follow(InboxEvent::Path(path, FileChange::Arrived)),
            DaemonQuery::Follow(follower) => self.scheduler.follower = Some(follower),
        }
    }

    fn start_scan(&mut self, is_full: bool) {
        let mut scopes: Vec<PathBuf> = std::mem::take(&mut self.new_folders).into_iter().collect();
        self.is_scanning_new_folders = !scopes.is_empty();
        scopes.dedup_by(|inner, outer| inner.starts_with(outer));
        if is_full {
            scopes = vec![PathBuf::new()];
            // The time of the next scan is set when this one ends. Until then, an event may bring it forward.
            self.next_scan = Instant::now() + Duration::from_secs(1 << 31);
        }
        self.is_scanning = true;
        let (settings, scans, is_first) =
            (self.scheduler.settings.clone(), self.scans.clone(), !self.has_scanned);
        let started = self.started;
        let pruning_interval =
            settings.pruning_interval().filter(|_| is_full && self.next_pruning <= Instant::now());
        self.next_pruning = pruning_interval.map_or(self.next_pruning, |interval| Instant::now() + interval);
        tokio::task::spawn_blocking(move || {
            if is_first {
                for folder in settings.archive_folders().iter().chain([&settings.outbox]) {
                    TempKind::General.remove_leftovers(folder, usize::MAX, started);
                }
            }
            // These are found first, so that the scan after it tells which inputs have only just gone.
            let expired = pruning_interval.map(|_| Pruner::new(&settings).find_expired()).unwrap_or_default();
            let scan = Scan { expired, ..scan(&settings, scopes) };
            if let Err(error) = recognition::learn_mounts(&settings, &scan.mounts) {
                debug!(%error, "cannot record the folders");
            }
            scans.send(scan).is_ok()
        });
    }

    fn apply_scan(&mut self, mut scan: Scan) {
        (self.is_scanning, self.is_scanning_new_folders) = (false, false);
        let (started, took, applying) = (scan.started, scan.took, Instant::now());
        let is_full = scan.scopes.iter().any(|scope| scope.as_os_str().is_empty());
        let (scan_errors, skipped) =
            (std::mem::take(&mut scan.scan_errors), std::mem::take(&mut scan.skipped));
        let mut expired = std::mem::take(&mut scan.expired);
        expired.retain(|input| !self.scheduler.hooks.needs_report_of(input));
        debug!(files = scan.files.len(), is_full, millis = took.as_millis(), "scanned");
        self.scheduler.apply_scan(scan);
        self.has_scanned = true;
        let settings = self.scheduler.settings.clone();
        match self.mode {
            _ if expired.is_empty() || self.scheduler.paused => {}
            RunMode::Once => Pruner::new(&settings).remove(&expired),
            RunMode::Watch => {
                drop(tokio::task::spawn_blocking(move || Pruner::new(&settings).remove(&expired)))
            }
        }
        if is_full {
            if !self.scheduler.paused {
                self.scheduler.save_receipts();
            }
            log_news(&mut self.scan_errors, scan_errors);
            log_news(&mut self.skipped, skipped);
            // The cost is capped by the number of files, so that one slow scan of a small inbox delays nothing.
            let cost = (took + applying.elapsed())
                .min(Duration::from_micros(20) * self.scheduler.index.len().min(1 << 30) as u32);
            let regular = started + self.scheduler.settings.scan_interval.max(cost * SCAN_SPACING);
            self.next_scan = self.next_scan.min(regular);
        }
    }

    /// Notices a folder that was deleted, replaced or mounted over, and says so once.
    /// A missing folder is not made again. That could write under a mount point, or keep the old folder
    /// from being moved back.
    fn check_folders(&mut self) {
        let settings = self.scheduler.settings.clone();
        let inbox = Folder::root(&settings.inbox).and_then(|root| root.identity());
        if inbox.as_ref().ok() != self.inbox.as_ref() {
            match &inbox {
                Err(error) => {
                    warn!(path = self.snapshot.inbox, %error, "the inbox is gone; waiting for it to return");
                    self.watcher.stop();
                }
                Ok(_) if self.mode == RunMode::Once => {}
                Ok(_) => {
                    info!(path = self.snapshot.inbox, "the inbox is back, or was replaced; catching up");
                    self.watcher.watch(&settings.inbox);
                }
            }
            self.inbox = inbox.ok();
            (self.next_scan, self.next_status) = (Instant::now(), Some(Instant::now()));
        }
        if !self.lock.as_ref().is_some_and(|lock| lock.is_in(&settings.outbox)) {
            let had_lock = self.lock.take().is_some();
            match OutboxLock::take(&settings.outbox) {
                Ok(Some(lock)) => {
                    info!(path = self.snapshot.outbox, "the outbox is back, or was replaced; catching up");
                    self.lock = Some(lock);
                    learn_folders(&settings);
                    self.scheduler.crash_guard = Arc::new(CrashGuard::load(&settings.outbox, Instant::now()));
                    self.scheduler.recheck_all();
                    self.publish_status(true);
                }
                Ok(None) if had_lock => warn!(
                    path = self.snapshot.outbox,
                    "another sudokud has taken the outbox; waiting for it to stop"
                ),
                Err(error) if had_lock => {
                    warn!(path = self.snapshot.outbox, %error, "the outbox is gone; waiting for it to return")
                }
                _ => {}
            }
            self.next_status.get_or_insert_with(Instant::now);
        }
        self.scheduler.paused = self.inbox.is_none() || self.lock.is_none();
        if !self.scheduler.paused {
            self.scheduler.writers.unclosed.save(&settings.inbox, &settings.outbox);
            self.check_for_unknown_folders();
        }
    }

    fn check_for_unknown_folders(&mut self) {
        let (settings, writers) = (self.scheduler.settings.clone(), self.scheduler.writers.clone());
        if !self.unknown_folders.is_empty() {
            learn_folders(&settings);
        }
        let unknown = recognition::unknown_folders(&settings);
        if unknown.iter().cloned().collect::<BTreeSet<_>>() == self.unknown_folders {
            return;
        } else if unknown.is_empty() {
            info!("the folders are the known ones again");
            (self.next_scan, self.next_pruning) = (Instant::now(), Instant::now());
            tokio::task::spawn_blocking(move || archive::recover(&settings, &writers));
        }
        log_news(&mut self.unknown_folders, unknown);
        self.next_status.get_or_insert_with(Instant::now);
    }

    fn current_status(&self) -> StatusSnapshot {
        let away = [
            self.inbox.is_none().then_some("the inbox is gone"),
            self.lock.is_none().then_some("the outbox is gone"),
        ];
        let mut snapshot = StatusSnapshot {
            watching: if self.watcher.is_complete() { Watching::Events } else { Watching::ScansOnly },
            warnings: away
                .into_iter()
                .flatten()
                .map(Into::into)
                .chain(self.unknown_folders.iter().cloned())
                .chain(self.scan_errors.iter().take(MAX_SCAN_WARNINGS).cloned())
                .collect(),
            ..self.snapshot.clone()
        };
        self.scheduler.describe(&mut snapshot);
        snapshot.warnings.extend(self.skipped.iter().take(MAX_SCAN_WARNINGS).cloned());
        snapshot
    }

    fn publish_status(&mut self, always: bool) {
        let snapshot = self.current_status();
        let has_changed = always || snapshot != self.snapshot;
        self.next_status =
            (has_changed || self.scheduler.has_active_jobs()).then(|| Instant::now() + STATUS_INTERVAL);
        if has_changed {
            tell_systemd(&NotifyState::Status(&snapshot.headline()));
            if let Some(Err(error)) =
                self.lock.as_ref().map(|_| snapshot.write(&self.scheduler.settings.outbox))
            {
                debug!(%error, "cannot write the status");
            }
            self.snapshot = snapshot;
        }
    }

    fn reload(&mut self) {
        tell_systemd(&NotifyState::Reloading);
        let old = &self.scheduler.settings;
        let loaded = self.sources.load().map_err(|error| error.to_string()).and_then(|new| {
            if let Some(key) = new.needs_restart_from(old) {
                return Err(format!("a change of `{key}` needs a restart"));
            }
            // The inbox and outbox cannot change, so only a new archive needs the folders to be checked.
            let is_new_archive = !new.archive_folders().is_subset(&old.archive_folders());
            if is_new_archive {
                folders::prepare(&new).map(|()| new).map_err(|error| error.to_string())
            } else {
                Ok(new)
            }
        });
        match loaded {
            Ok(settings) => {
                note_missing_folders(&settings);
                learn_folders(&settings);
                self.scheduler.reload(settings);
                (self.next_scan, self.next_pruning) = (Instant::now(), Instant::now());
                info!("settings reloaded");
            }
            Err(error) => error!(error, "the settings were not reloaded; the old ones stay"),
        }
        tell_systemd(&NotifyState::Ready);
    }

    /// Running jobs are stopped and get no report. Those that are being published get a moment to finish.
    async fn stop(mut self, finished: &mut mpsc::UnboundedReceiver<JobEvent>) {
        tell_systemd(&NotifyState::Stopping);
        self.watcher.stop();
        self.scheduler.paused = true;
        self.scheduler.cancel_all();
        let deadline = tokio::time::Instant::now() + STOP_TIMEOUT;
        while self.scheduler.has_active_jobs()
            && let Ok(Some(job)) = tokio::time::timeout_at(deadline, finished.recv()).await
        {
            self.scheduler.finish(job);
        }
        self.scheduler.crash_guard.forget_running();
        if self.lock.is_some() {
            self.scheduler.save_receipts();
            let settings = &self.scheduler.settings;
            self.scheduler.writers.unclosed.save(&settings.inbox, &settings.outbox);
        }
        self.scheduler.hooks.stop().await;
        let index = &self.scheduler.index;
        info!(
            done = index.len() - index.unfinished(),
            failed = index.failed(),
            left = index.unfinished(),
            "stopped"
        );
    }
}
