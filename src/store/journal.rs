//! Records of work that must be finished even if the process dies. Each is a file in `outbox/.sudokud/`.
//!
//! Others may be able to write there, so a record is only data, and is checked before it is acted on.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::temp_file::TempFile;
use super::{outbox, own_files};

/// The records of one kind.
pub struct Journal(&'static str);

/// Dropping this leaves its record, for the next start to find.
#[derive(Debug)]
pub struct JournalEntry {
    outbox: PathBuf,
    name: OsString,
}

impl Journal {
    pub const fn named(name: &'static str) -> Self {
        Self(name)
    }

    fn unused_name(&self) -> OsString {
        format!("{}-{:016x}.json", self.0, RandomState::new().hash_one(0)).into()
    }

    pub fn add(&self, outbox: &Path, record: &impl Serialize) -> io::Result<JournalEntry> {
        let folder = own_files::make_folder(outbox)?;
        let name = self.unused_name();
        TempFile::with_content(&folder, &serde_json::to_vec(record)?)?.replace(&folder, &name)?;
        Ok(JournalEntry { outbox: outbox.into(), name })
    }

    /// The records that earlier runs have left. Those that are damaged are removed.
    pub fn load<Record: DeserializeOwned>(&self, outbox: &Path) -> Vec<(JournalEntry, Record)> {
        let Ok(folder) = own_files::folder(outbox) else { return Vec::new() };
        let names = folder.names().unwrap_or_default().into_iter();
        let load = |name: OsString| {
            let record = serde_json::from_slice(&outbox::read(&folder, &name)?).ok();
            let entry = JournalEntry { outbox: outbox.into(), name };
            if record.is_none() {
                entry.remove();
            }
            Some((entry, record?))
        };
        names.filter(|name| name.as_encoded_bytes().starts_with(self.0.as_bytes())).filter_map(load).collect()
    }
}

impl JournalEntry {
    /// Makes the record survive a power cut too.
    pub fn sync(&self) -> io::Result<()> {
        let folder = own_files::folder(&self.outbox)?;
        folder.read(&self.name)?.sync_data()?;
        folder.sync()
    }

    /// Makes it a record of another kind, in one step.
    pub fn move_to(&mut self, journal: &Journal) -> io::Result<()> {
        let name = journal.unused_name();
        own_files::folder(&self.outbox)?.rename(&self.name, &name)?;
        self.name = name;
        Ok(())
    }

    /// If that fails, the work is only done once more.
    pub fn remove(&self) {
        let _ = own_files::folder(&self.outbox).and_then(|folder| folder.remove(&self.name));
    }
}
