//! The daemon's loop: signals, events, scans, folder checks and systemd.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sd_notify::NotifyState;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc;
use tracing::{debug, error, info, warn};

use super::events::{Events, Hint};
use super::folder::{Folder, Identity};
use super::outbox::{self, Lock};
use super::scan::{Scan, scan};
use super::scheduler::{Finished, Scheduler};
use super::status::{self, Snapshot, Watching};
use super::suspects::Suspects;
use super::window::Question;
use super::{StartError, prepare_folders};
use crate::config::{After, Settings, Sources};
use crate::job::naming::display;

/// Scans are spaced so that they take no more than this share of a core.
const SCAN_SHARE: u32 = 100;
const STATUS_INTERVAL: Duration = Duration::from_millis(200);
/// Lets a burst of new folders share one scan, and their watches be set first.
const FOLDER_DELAY: Duration = Duration::from_millis(30);
const STOP_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Watch,
    /// Do what is in the inbox with no waiting, then stop.
    Once,
}

struct Service {
    mode: Mode,
    sources: Sources,
    scheduler: Scheduler,
    events: Events,
    /// `None` while the folder is away.
    inbox: Option<Identity>,
    lock: Option<Lock>,
    scans: mpsc::UnboundedSender<Scan>,
    is_scanning: bool,
    has_scanned: bool,
    next_scan: Instant,
    /// Folders that events have pointed at, and when to scan them.
    new_folders: BTreeSet<PathBuf>,
    next_folder_scan: Instant,
    next_folder_check: Instant,
    complaints: Vec<String>,
    snapshot: Snapshot,
    next_status: Option<Instant>,
    watchdog: Option<(Instant, Duration)>,
}

fn tell_systemd(states: &[NotifyState]) {
    if let Err(error) = sd_notify::notify(states) {
        debug!(%error, "cannot notify systemd");
    }
}

/// Runs until a signal, or in [`Mode::Once`] until all is done. Returns whether all passed.
pub async fn run(
    settings: Settings,
    sources: Sources,
    mode: Mode,
    mut questions: mpsc::Receiver<Question>,
) -> Result<bool, StartError> {
    let listen = |kind| signal(kind).map_err(StartError::Signals);
    let (mut interrupt, mut terminate, mut hangup) =
        (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?, listen(SignalKind::hangup())?);
    let (results, mut finished) = mpsc::unbounded_channel();
    let (scans, mut scanned) = mpsc::unbounded_channel();
    let mut service = Service::start(settings, sources, mode, results, scans)?;
    let mut hints = Vec::new();
    let passed = loop {
        service.tend();
        if mode == Mode::Once
            && service.has_scanned
            && (service.scheduler.is_idle() || service.scheduler.paused)
        {
            break service.scheduler.is_idle()
                && service.scheduler.index.failed() == 0
                && service.complaints.is_empty();
        }
        let wake = service.next_wake();
        tokio::select! {
            _ = interrupt.recv() => break true,
            _ = terminate.recv() => break true,
            _ = hangup.recv() => service.reload(),
            () = service.events.next(&mut hints) => hints.drain(..).for_each(|hint| service.follow(hint)),
            Some(first) = finished.recv() => {
                let more = std::iter::from_fn(|| finished.try_recv().ok());
                [first].into_iter().chain(more).for_each(|job| service.scheduler.finish(job));
            }
            Some(question) = questions.recv() => {
                let status = service.current_status();
                question.answer(&service.scheduler, status);
                continue;
            }
            Some(scan) = scanned.recv() => service.absorb(scan),
            () = tokio::time::sleep_until(wake.into()) => continue,
        }
        service.next_status.get_or_insert_with(Instant::now);
    };
    service.stop(&mut finished).await;
    Ok(passed)
}

impl Service {
    fn start(
        settings: Settings,
        sources: Sources,
        mode: Mode,
        results: mpsc::UnboundedSender<Finished>,
        scans: mpsc::UnboundedSender<Scan>,
    ) -> Result<Self, StartError> {
        prepare_folders(&settings)?;
        let (inbox, outbox) = (display(&settings.inbox), display(&settings.outbox));
        let lock = Lock::take(&settings.outbox).map_err(|error| StartError::Folder {
            role: "outbox",
            path: outbox.clone(),
            error,
        })?;
        let lock = lock.ok_or_else(|| StartError::Locked(outbox.clone()))?;
        let identity = Folder::root(&settings.inbox).and_then(|root| root.identity()).ok();
        let mut events = Events::new();
        if mode == Mode::Watch {
            events.watch(&settings.inbox);
        }
        let instruction_set = crate::solve::instruction_set();
        info!(
            inbox,
            outbox,
            workers = settings.workers,
            instruction_set,
            version = env!("CARGO_PKG_VERSION"),
            "started"
        );
        let now = Instant::now();
        let mut service = Self {
            mode,
            sources,
            scheduler: Scheduler::new(Arc::new(settings), mode, results),
            events,
            inbox: identity,
            lock: Some(lock),
            scans,
            is_scanning: false,
            has_scanned: false,
            next_scan: now,
            new_folders: BTreeSet::new(),
            next_folder_scan: now,
            next_folder_check: now,
            complaints: Vec::new(),
            snapshot: Snapshot {
                pid: std::process::id(),
                started: status::now(),
                inbox,
                outbox,
                instruction_set: instruction_set.into(),
                ..Snapshot::default()
            },
            next_status: None,
            watchdog: sd_notify::watchdog_enabled().map(|limit| (now, limit / 3)),
        };
        service.publish_status(true);
        tell_systemd(&[NotifyState::Ready]);
        Ok(service)
    }

    /// Does whatever has fallen due.
    fn tend(&mut self) {
        let now = Instant::now();
        if let Some((due, interval)) = self.watchdog.as_mut().filter(|(due, _)| *due <= now) {
            *due = now + *interval;
            tell_systemd(&[NotifyState::Watchdog]);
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
        (!self.is_scanning && self.inbox.is_some() && !(self.mode == Mode::Once && self.has_scanned))
            .then_some(due)
    }

    fn next_wake(&self) -> Instant {
        let others = [
            self.scan_due(),
            self.scheduler.next_timer(),
            self.next_status,
            self.watchdog.map(|(due, _)| due),
        ];
        others.into_iter().flatten().fold(self.next_folder_check, Instant::min)
    }

    fn follow(&mut self, hint: Hint) {
        match hint {
            Hint::Rescan => self.next_scan = Instant::now(),
            Hint::Path(path, _) if path.as_os_str().is_empty() => self.next_folder_check = Instant::now(),
            Hint::Path(path, change) => {
                if self.scheduler.observe(&path, change) {
                    if self.new_folders.is_empty() {
                        self.next_folder_scan = Instant::now() + FOLDER_DELAY;
                    }
                    self.new_folders.insert(path);
                }
            }
        }
    }

    fn start_scan(&mut self, is_full: bool) {
        let mut scopes: Vec<PathBuf> = std::mem::take(&mut self.new_folders).into_iter().collect();
        scopes.dedup_by(|inner, outer| inner.starts_with(outer));
        if is_full {
            scopes = vec![PathBuf::new()];
            // The scan's end sets the real time, unless something asks for a sooner one meanwhile.
            self.next_scan = Instant::now() + Duration::from_secs(1 << 31);
        }
        self.is_scanning = true;
        let (settings, scans, is_first) =
            (self.scheduler.settings.clone(), self.scans.clone(), !self.has_scanned);
        tokio::task::spawn_blocking(move || {
            if is_first {
                outbox::sweep(&settings.outbox);
                (settings.after == After::Archive).then(|| outbox::sweep(&settings.archive()));
            }
            scans.send(scan(&settings, scopes)).is_ok()
        });
    }

    fn absorb(&mut self, mut scan: Scan) {
        self.is_scanning = false;
        let (started, took, absorbing) = (scan.started, scan.took, Instant::now());
        let is_full = scan.scopes.iter().any(|scope| scope.as_os_str().is_empty());
        let complaints = std::mem::take(&mut scan.complaints);
        debug!(files = scan.files.len(), is_full, millis = took.as_millis(), "scanned");
        self.scheduler.absorb(scan, !self.has_scanned);
        self.has_scanned = true;
        if is_full {
            complaints
                .iter()
                .filter(|complaint| !self.complaints.contains(complaint))
                .for_each(|complaint| warn!("{}", crate::report::printable(complaint)));
            self.complaints = complaints;
            // A small inbox is never stretched, however slow one scan of it was.
            let cost = (took + absorbing.elapsed())
                .min(Duration::from_micros(20) * self.scheduler.index.len().min(1 << 30) as u32);
            let regular = started + self.scheduler.settings.scan_interval.max(cost * SCAN_SHARE);
            self.next_scan = self.next_scan.min(regular);
        }
    }

    /// Notices a folder that was deleted, replaced or mounted over, and says so once.
    /// Neither is made again: that would write under a mount point, or block a `mv` back.
    fn check_folders(&mut self) {
        let settings = self.scheduler.settings.clone();
        let inbox = Folder::root(&settings.inbox).and_then(|root| root.identity());
        if inbox.as_ref().ok() != self.inbox.as_ref() {
            match &inbox {
                Err(error) => {
                    warn!(path = self.snapshot.inbox, %error, "the inbox is gone; waiting for it to return");
                    self.events.stop();
                }
                Ok(_) if self.mode == Mode::Once => {}
                Ok(_) => {
                    info!(path = self.snapshot.inbox, "the inbox is back, or was replaced; catching up");
                    self.events.watch(&settings.inbox);
                }
            }
            self.inbox = inbox.ok();
            (self.next_scan, self.next_status) = (Instant::now(), Some(Instant::now()));
        }
        if !self.lock.as_ref().is_some_and(|lock| lock.is_in(&settings.outbox)) {
            let had_lock = self.lock.take().is_some();
            match Lock::take(&settings.outbox) {
                Ok(Some(lock)) => {
                    info!(path = self.snapshot.outbox, "the outbox is back, or was replaced; catching up");
                    self.lock = Some(lock);
                    self.scheduler.suspects = Arc::new(Suspects::load(&settings.outbox));
                    self.scheduler.recheck_all(false);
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
    }

    fn current_status(&self) -> Snapshot {
        let away = [
            self.inbox.is_none().then_some("the inbox is gone"),
            self.lock.is_none().then_some("the outbox is gone"),
        ];
        let mut snapshot = Snapshot {
            watching: if self.events.is_complete() { Watching::Events } else { Watching::ScansOnly },
            warnings: away
                .into_iter()
                .flatten()
                .map(Into::into)
                .chain(self.complaints.iter().take(10).cloned())
                .collect(),
            ..self.snapshot.clone()
        };
        self.scheduler.describe(&mut snapshot);
        snapshot
    }

    fn publish_status(&mut self, always: bool) {
        let snapshot = self.current_status();
        let has_changed = always || snapshot != self.snapshot;
        self.next_status =
            (has_changed || self.scheduler.has_flights()).then(|| Instant::now() + STATUS_INTERVAL);
        if has_changed {
            tell_systemd(&[NotifyState::Status(&snapshot.headline())]);
            if let Some(Err(error)) =
                self.lock.as_ref().map(|_| snapshot.write(&self.scheduler.settings.outbox))
            {
                debug!(%error, "cannot write the status");
            }
            self.snapshot = snapshot;
        }
    }

    fn reload(&mut self) {
        tell_systemd(&[NotifyState::Reloading]);
        let old = &self.scheduler.settings;
        let loaded = self.sources.load().map_err(|error| error.to_string()).and_then(|new| {
            if let Some(key) = new.needs_restart_from(old) {
                return Err(format!("a change of `{key}` needs a restart"));
            }
            // A folder that is away stays so; only the archive can be new.
            let is_new_archive =
                new.after == After::Archive && (old.after != new.after || old.archive() != new.archive());
            if is_new_archive {
                prepare_folders(&new).map(|()| new).map_err(|error| error.to_string())
            } else {
                Ok(new)
            }
        });
        match loaded {
            Ok(settings) => {
                self.scheduler.reload(settings);
                self.next_scan = Instant::now();
                info!("settings reloaded");
            }
            Err(error) => error!(error, "the settings were not reloaded; the old ones stay"),
        }
        tell_systemd(&[NotifyState::Ready]);
    }

    /// A job that is stopped gets no verdict; one that is being published finishes.
    async fn stop(mut self, finished: &mut mpsc::UnboundedReceiver<Finished>) {
        tell_systemd(&[NotifyState::Stopping]);
        self.events.stop();
        self.scheduler.paused = true;
        self.scheduler.cancel_all();
        let deadline = tokio::time::Instant::now() + STOP_PATIENCE;
        while self.scheduler.has_flights()
            && let Ok(Some(job)) = tokio::time::timeout_at(deadline, finished.recv()).await
        {
            self.scheduler.finish(job);
        }
        let index = &self.scheduler.index;
        info!(
            done = index.len() - index.unfinished(),
            failed = index.failed(),
            left = index.unfinished(),
            "stopped"
        );
    }
}
