//! A report whose hooks have not run yet.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::daemon::index::InboxPath;
use crate::hash::ContentHash;
use crate::outcome::Status;
use crate::store::{Folder, Journal, JournalEntry, outbox};

const JOURNAL: Journal = Journal::named("hook");

#[derive(Serialize, Deserialize)]
struct HookRecord {
    /// Relative to the inbox. It is no `PathBuf`, since that must be UTF-8 to be stored.
    input: OsString,
    source_hash: ContentHash,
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
        let entry = JOURNAL.add(outbox, &HookRecord { input: input.path().into(), source_hash })?;
        entry.sync().inspect_err(|_| entry.remove())?;
        Ok(Self { input: input.clone(), status, entry })
    }

    /// Those of an earlier run. If that did not get to publish a report, its job will run again anyway.
    pub(super) fn load(outbox: &Path) -> Vec<Self> {
        let published = |record: &HookRecord| {
            let input = InboxPath::of(record.input.as_ref())?;
            let report = outbox::read_report(&Folder::open(outbox, input.folder()).ok()?, &input.name)?;
            (report.source_hash == Some(record.source_hash)).then_some((input, report.status))
        };
        let mut hooks = Vec::new();
        for (entry, record) in JOURNAL.load(outbox) {
            match published(&record) {
                Some((input, status)) => hooks.push(Self { input, status, entry }),
                None => entry.remove(),
            }
        }
        hooks
    }

    /// Its hooks have run, or its report will not be published.
    pub fn forget(self) {
        self.entry.remove();
    }
}
