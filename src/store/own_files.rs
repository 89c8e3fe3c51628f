//! The daemon's own files, in `outbox/.sudokud/`: its lock, its status, its crash records, its receipts and its journals.

use std::fs::File;
use std::io;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::folder::Folder;
use super::outbox;
use super::temp_file::TempFile;
use crate::report::json;

const FOLDER: &str = ".sudokud";

pub fn folder(outbox: &Path) -> io::Result<Folder> {
    Folder::open(outbox, FOLDER.as_ref())
}

pub fn make_folder(outbox: &Path) -> io::Result<Folder> {
    Folder::make_in_outbox(outbox, FOLDER.as_ref())
}

pub fn write(outbox: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    let folder = make_folder(outbox)?;
    TempFile::with_content(&folder, bytes)?.replace(&folder, name.as_ref())
}

pub fn write_json(outbox: &Path, name: &str, document: &impl Serialize) -> io::Result<()> {
    write(outbox, name, json::pretty(document).as_bytes())
}

/// Like [`write_json`], for a file that must survive a power cut.
pub fn write_lasting_json(outbox: &Path, name: &str, document: &impl Serialize) -> io::Result<()> {
    let folder = make_folder(outbox)?;
    let temp = TempFile::with_content(&folder, json::pretty(document).as_bytes())?;
    folder.read(temp.name())?.sync_data()?;
    temp.replace(&folder, name.as_ref())
}

pub fn read(outbox: &Path, name: &str) -> Option<Vec<u8>> {
    outbox::read(&folder(outbox).ok()?, name.as_ref())
}

/// `None` if the file is missing or damaged.
pub fn read_json<T: DeserializeOwned>(outbox: &Path, name: &str) -> Option<T> {
    serde_json::from_slice(&read(outbox, name)?).ok()
}

/// A file that is written in place, because it changes with every job.
pub struct InPlaceFile(File);

impl InPlaceFile {
    pub fn open(outbox: &Path, name: &str) -> io::Result<Self> {
        folder(outbox)?.open_or_create(name.as_ref()).map(Self)
    }

    pub fn file(&self) -> &File {
        &self.0
    }

    pub fn clear(&self) -> io::Result<()> {
        self.0.set_len(0)
    }
}
