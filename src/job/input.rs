//! A job's files.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

pub enum Bytes {
    /// Opened when its turn comes.
    Path(PathBuf),
    Open(Box<dyn Read + Send>),
    Unreadable(io::Error),
    /// A box map that has no puzzle beside it.
    LoneMap,
}

impl Bytes {
    /// `None` for a lone map.
    pub(super) fn open(self) -> Option<io::Result<Box<dyn Read + Send>>> {
        match self {
            Self::Path(path) => Some(File::open(path).map(|file| Box::new(file) as _)),
            Self::Open(reader) => Some(Ok(reader)),
            Self::Unreadable(error) => Some(Err(error)),
            Self::LoneMap => None,
        }
    }
}

pub struct MapInput {
    pub name: String,
    pub bytes: Bytes,
}

pub struct Input {
    /// As reports show it.
    pub name: String,
    pub bytes: Bytes,
    /// More than one is an error.
    pub maps: Vec<MapInput>,
    /// Its size as stored, if known.
    pub len: u64,
}
