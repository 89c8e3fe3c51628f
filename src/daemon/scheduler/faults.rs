//! A fault that lasts, such as a full disk. It stands until every file that it has hit is through.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::daemon::index::InboxPath;
use crate::spell::{counted, printable};

/// No more files than this are named in the log for one fault.
const MAX_LOGGED: usize = 100;

#[derive(Default)]
pub struct LastingFault {
    /// A sentence for each file.
    files: BTreeMap<Arc<InboxPath>, String>,
}

impl LastingFault {
    pub fn add(&mut self, key: &Arc<InboxPath>, message: String) {
        if !self.files.contains_key(key) && self.files.len() < MAX_LOGGED {
            tracing::error!(input = key.to_text(), "{}", printable(&message));
        }
        self.files.insert(key.clone(), message);
    }

    /// Says that a file is through, or gone. Returns whether that has ended the fault.
    pub fn remove(&mut self, key: &InboxPath) -> bool {
        self.files.remove(key).is_some() && self.files.is_empty()
    }

    pub fn warning(&self) -> Option<String> {
        let first = self.files.values().next()?;
        Some(match self.files.len() as u64 - 1 {
            0 => first.clone(),
            others => format!("{first} (and the same for {})", counted(others, "other file")),
        })
    }
}
