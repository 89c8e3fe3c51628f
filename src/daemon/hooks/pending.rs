//! A report whose hooks have not run yet.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::daemon::index::InboxPath;
use crate::hash::ContentHash;
use crate::outcome::Status;
use crate::store::{Folder, Journal, JournalEntry, outbox};

/// A record is made here before its report is published.
const STAGED: Journal = Journal::named("hook");
/// It moves here afterwards. Its hooks are then due, whatever becomes of the input and the report.
const PUBLISHED: Journal = Journal::named("due-hook");

#[derive(Serialize, Deserialize)]
struct HookRecord {
    /// Relative to the inbox. It is no `PathBuf`, since that must be UTF-8 to be stored.
    input: OsString,
    source_hash: ContentHash,
    /// If it is not stored, it is the report's.
    status: Option<Status>,
}

#[derive(Debug)]
pub struct PendingHook {
    pub(super) input: InboxPath,
    pub(super) status: Status,
    entry: JournalEntry,
}

impl PendingHook {
    /// Is called before the report is published.
    pub fn record(
        outbox: &Path,
        input: &InboxPath,
        source_hash: ContentHash,
        status: Status,
    ) -> io::Result<Self> {
        let entry = STAGED
            .add(outbox, &HookRecord { input: input.path().into(), source_hash, status: Some(status) })?;
        entry.sync().inspect_err(|_| entry.remove())?;
        Ok(Self { input: input.clone(), status, entry })
    }

    /// Those of an earlier run. If that did not get to publish a report, its job will run again anyway.
    pub(super) fn load(outbox: &Path) -> Vec<Self> {
        let status_in_outbox = |record: &HookRecord, input: &InboxPath| {
            let report = outbox::read_report(&Folder::open(outbox, input.folder()).ok()?, &input.name)?;
            (report.source_hash == Some(record.source_hash)).then_some(report.status)
        };
        let mut hooks = Vec::new();
        for (journal, is_published) in [(PUBLISHED, true), (STAGED, false)] {
            for (entry, record) in journal.load::<HookRecord>(outbox) {
                let input = InboxPath::of(record.input.as_ref());
                let status = input.as_ref().and_then(|input| {
                    record.status.filter(|_| is_published).or_else(|| status_in_outbox(&record, input))
                });
                match input.zip(status) {
                    Some((input, status)) => hooks.push(Self { input, status, entry }),
                    None => entry.remove(),
                }
            }
        }
        hooks
    }

    /// If that fails, the hooks still run now, and after a restart unless the report has changed.
    pub(super) fn mark_published(&mut self) {
        let _ = self.entry.move_to(&PUBLISHED);
    }

    /// Its hooks have run, or its report will not be published.
    pub fn forget(self) {
        self.entry.remove();
    }
}
