//! Listens for file events in the inbox.
//!
//! An event only says where to look. It is never trusted for what a file holds, and a lost one only means
//! that the next scan finds the file instead.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use notify::event::{ModifyKind, RenameMode};
use notify::{
    Config, ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher,
};
use tokio::sync::mpsc;
use tracing::warn;

use super::writers::Writers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileChange {
    /// It was renamed into place, and so is complete.
    Arrived,
    /// Its bytes changed, even if its stamp is too coarse to show it.
    Written,
    Other,
}

#[derive(Debug)]
pub enum InboxEvent {
    /// The path is relative to the inbox.
    Path(PathBuf, FileChange),
    /// Events were lost.
    Rescan,
}

/// With more events than this waiting, a scan takes their place.
const BACKLOG: usize = 1 << 14;

pub struct InboxWatcher {
    watcher: Option<RecommendedWatcher>,
    sender: mpsc::Sender<InboxEvent>,
    receiver: mpsc::Receiver<InboxEvent>,
    flags: Arc<WatcherFlags>,
    writers: Arc<Writers>,
}

#[derive(Default)]
struct WatcherFlags {
    /// An event did not fit in the channel.
    dropped: AtomicBool,
    /// Some folders are not watched.
    incomplete: AtomicBool,
    warned_of_limit: AtomicBool,
    warned_of_overflow: AtomicBool,
}

impl WatcherFlags {
    fn note_error(&self, error: &notify::Error) {
        // A folder that vanishes while it is being added needs no watch.
        let is_gone = matches!(&error.kind, ErrorKind::PathNotFound | ErrorKind::WatchNotFound);
        // Nor does one that cannot be read, such as `lost+found`. Unless it is ignored, the scans report it.
        let is_closed = matches!(&error.kind, ErrorKind::Io(error) if error.kind() == std::io::ErrorKind::PermissionDenied);
        if is_gone || is_closed {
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

impl InboxWatcher {
    pub fn new(writers: Arc<Writers>) -> Self {
        let (sender, receiver) = mpsc::channel(BACKLOG);
        Self { watcher: None, sender, receiver, flags: Arc::default(), writers }
    }

    /// Whether every folder is watched.
    pub fn is_complete(&self) -> bool {
        self.watcher.is_some() && !self.flags.incomplete.load(Relaxed)
    }

    pub fn stop(&mut self) {
        self.watcher = None;
    }

    /// Starts watching anew. That is needed after the inbox was replaced or mounted over.
    pub fn watch(&mut self, inbox: &Path) {
        self.stop();
        self.flags.incomplete.store(false, Relaxed);
        let root = inbox.canonicalize().unwrap_or_else(|_| inbox.into());
        let (sender, flags, base) = (self.sender.clone(), self.flags.clone(), root.clone());
        let writers = self.writers.clone();
        let handler = move |event: notify::Result<Event>| {
            event.iter().for_each(|event| note_writes(event, &base, &writers));
            // This must not wait for room in the channel. `watch` needs the same thread, and would hang.
            for event in translate(event, &base, &flags) {
                flags.dropped.fetch_or(sender.try_send(event).is_err(), Relaxed);
            }
        };
        // Opens and reads are left out, or each scan would set off the next.
        let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let config = Config::default().with_follow_symlinks(false).with_event_kinds(kinds);
        match RecommendedWatcher::new(handler, config) {
            Ok(mut watcher) => {
                if let Err(error) = watcher.watch(&root, RecursiveMode::Recursive) {
                    self.flags.note_error(&error);
                }
                self.watcher = Some(watcher);
            }
            Err(error) => self.flags.note_error(&error),
        }
    }

    /// Waits for at least one event, and adds those that have come to `events`.
    pub async fn next(&mut self, events: &mut Vec<InboxEvent>) {
        self.receiver.recv_many(events, 256).await;
        if self.receiver.is_empty() && self.flags.dropped.swap(false, Relaxed) {
            events.push(InboxEvent::Rescan);
        }
    }
}

fn note_writes(event: &Event, root: &Path, writers: &Writers) {
    if event.need_rescan() {
        writers.unclosed.forget_all();
    }
    for path in event.paths.iter().flat_map(|path| path.strip_prefix(root)) {
        writers.unclosed.follow(root, path, event.kind, event.tracker());
    }
}

fn translate(event: notify::Result<Event>, root: &Path, flags: &WatcherFlags) -> Vec<InboxEvent> {
    let event = match event {
        Ok(event) => event,
        Err(error) => {
            flags.note_error(&error);
            return Vec::new();
        }
    };
    if event.need_rescan() {
        if !flags.warned_of_overflow.swap(true, Relaxed) {
            warn!(
                "the event queue overflowed, so a scan will find what was missed; if that recurs, raise the sysctl fs.inotify.max_queued_events"
            );
        }
        return vec![InboxEvent::Rescan];
    }
    let change = match event.kind {
        // A rename is also reported as its two halves.
        EventKind::Modify(ModifyKind::Name(RenameMode::Both)) | EventKind::Access(_) => return Vec::new(),
        EventKind::Modify(ModifyKind::Name(RenameMode::To)) => FileChange::Arrived,
        EventKind::Modify(ModifyKind::Data(_)) => FileChange::Written,
        _ => FileChange::Other,
    };
    event
        .paths
        .iter()
        .filter_map(|path| Some(InboxEvent::Path(path.strip_prefix(root).ok()?.into(), change)))
        .collect()
}
