//! What the pipeline knows of a file apart from its puzzles.

use std::io;
use std::sync::{Arc, OnceLock};

use sudokud_read::{BoxMap, Cages, Format, Note};

use super::clock::FileClock;
use crate::outcome::FileDigest;

/// The box map beside a puzzle file.
#[derive(Debug)]
pub struct MapFile {
    pub name: String,
    /// The map, or what is wrong with it.
    pub map: Result<BoxMap, Vec<Note>>,
    /// Whether any grid fits the map. It is found out when it is first needed.
    pub is_fillable: OnceLock<bool>,
}

/// The cages beside a puzzle file.
#[derive(Debug)]
pub struct CageFile {
    pub name: String,
    /// The cages, or what is wrong with them.
    pub cages: Result<Cages, Vec<Note>>,
}

/// What all the chunks of one file share.
#[derive(Debug)]
pub struct FileContext {
    pub name: String,
    pub map_file: Option<MapFile>,
    pub cage_file: Option<CageFile>,
    pub clock: Arc<FileClock>,
    /// The time that has gone into mending its puzzles.
    pub mend_clock: FileClock,
}

/// What is known only once a file has been read to its end. It comes with the last chunk.
#[derive(Debug, Default)]
pub struct FileEnd {
    pub format: Option<Format>,
    pub error: Option<FileError>,
    pub digest: Option<FileDigest>,
}

/// The system could not deliver a file or its map.
#[derive(Debug)]
pub struct FileError {
    pub file: String,
    pub error: io::Error,
}

impl FileEnd {
    pub fn failed(file: &str, error: io::Error) -> Self {
        Self { error: Some(FileError { file: file.into(), error }), ..Self::default() }
    }
}
