//! File events, boiled down to hints about where to look.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use notify::event::{ModifyKind, RenameMode};
use notify::{
    Config, ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher,
};
use tokio::sync::mpsc;
use tracing::warn;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Renamed into place, and so complete.
    Arrived,
    /// Its bytes changed, even if its stamp is too coarse to show it.
    Written,
    Other,
}

#[derive(Debug)]
pub enum Hint {
    /// Relative to the inbox.
    Path(PathBuf, Change),
    /// Events were lost.
    Rescan,
}

const BACKLOG: usize = 1 << 14;

pub struct Events {
    watcher: Option<RecommendedWatcher>,
    sender: mpsc::Sender<Hint>,
    receiver: mpsc::Receiver<Hint>,
    flags: Arc<Flags>,
}

#[derive(Default)]
struct Flags {
    /// A hint did not fit in the channel.
    dropped: AtomicBool,
    /// Some folders are not watched.
    incomplete: AtomicBool,
    warned_of_limit: AtomicBool,
    warned_of_overflow: AtomicBool,
}

impl Flags {
    fn give_up(&self, error: &notify::Error) {
        // A folder that vanishes while it is being added needs no watch.
        if matches!(&error.kind, ErrorKind::PathNotFound | ErrorKind::WatchNotFound) {
            return;
        }
        self.incomplete.store(true, Relaxed);
        if !self.warned_of_limit.swap(true, Relaxed) {
            let fix = match &error.kind {
                ErrorKind::MaxFilesWatch => "; raise the sysctl fs.inotify.max_user_watches",
                ErrorKind::Io(error)
                    if error.raw_os_error() == Some(rustix::io::Errno::MFILE.raw_os_error()) =>
                {
                    "; raise the sysctl fs.inotify.max_user_instances"
                }
                _ => "",
            };
            warn!(
                error = error.to_string(),
                "not every folder can be watched, so scans will find their files{fix}"
            );
        }
    }
}

impl Events {
    pub fn new() -> Self {
        let (sender, receiver) = mpsc::channel(BACKLOG);
        Self { watcher: None, sender, receiver, flags: Arc::default() }
    }

    pub fn is_complete(&self) -> bool {
        self.watcher.is_some() && !self.flags.incomplete.load(Relaxed)
    }

    pub fn stop(&mut self) {
        self.watcher = None;
    }

    /// Starts afresh. A root that was replaced or mounted over goes silent.
    pub fn watch(&mut self, inbox: &Path) {
        self.stop();
        self.flags.incomplete.store(false, Relaxed);
        let root = inbox.canonicalize().unwrap_or_else(|_| inbox.into());
        let (sender, flags, base) = (self.sender.clone(), self.flags.clone(), root.clone());
        let handler = move |event: notify::Result<Event>| {
            // Waiting for room would stall the watcher's thread, which `watch` itself needs.
            for hint in hints(event, &base, &flags) {
                flags.dropped.fetch_or(sender.try_send(hint).is_err(), Relaxed);
            }
        };
        // Opens and reads are left out, or each scan would set off the next.
        let config = Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
        match RecommendedWatcher::new(handler, config) {
            Ok(mut watcher) => {
                if let Err(error) = watcher.watch(&root, RecursiveMode::Recursive) {
                    self.flags.give_up(&error);
                }
                self.watcher = Some(watcher);
            }
            Err(error) => self.flags.give_up(&error),
        }
    }

    /// Waits for hints, and adds those that are there to `hints`.
    pub async fn next(&mut self, hints: &mut Vec<Hint>) {
        self.receiver.recv_many(hints, 256).await;
        if self.receiver.is_empty() && self.flags.dropped.swap(false, Relaxed) {
            hints.push(Hint::Rescan);
        }
    }
}

fn hints(event: notify::Result<Event>, root: &Path, flags: &Flags) -> Vec<Hint> {
    let event = match event {
        Ok(event) => event,
        Err(error) => {
            flags.give_up(&error);
            return Vec::new();
        }
    };
    if event.need_rescan() {
        if !flags.warned_of_overflow.swap(true, Relaxed) {
            warn!(
                "the event queue overflowed, so a scan will find what was missed; if that recurs, raise the sysctl fs.inotify.max_queued_events"
            );
        }
        return vec![Hint::Rescan];
    }
    let change = match event.kind {
        // Its two halves are reported too.
        EventKind::Modify(ModifyKind::Name(RenameMode::Both)) | EventKind::Access(_) => return Vec::new(),
        EventKind::Modify(ModifyKind::Name(RenameMode::To)) => Change::Arrived,
        EventKind::Modify(ModifyKind::Data(_)) => Change::Written,
        _ => Change::Other,
    };
    event
        .paths
        .iter()
        .filter_map(|path| Some(Hint::Path(path.strip_prefix(root).ok()?.into(), change)))
        .collect()
}
