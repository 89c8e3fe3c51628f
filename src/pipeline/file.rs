//! What the pipeline knows of a file apart from its puzzles.

use std::io;
use std::sync::{Arc, Mutex};

use sudokud_faults::Message;
use sudokud_read::{FileError, Format, Note};

use super::clock::FileClock;
use crate::outcome::{FaultLine, FileDigest, Part, Problem, ProblemKind};

/// What all the chunks of one file share.
#[derive(Debug)]
pub struct FileContext {
    pub name: String,
    /// The name of the box map beside it.
    pub box_map: Option<String>,
    pub clock: Arc<FileClock>,
    /// The time that has gone into mending its puzzles.
    pub mend_clock: FileClock,
    /// Many puzzles share one map, so what was found out about the last is kept.
    pub last_map: Mutex<Option<TriedMap>>,
}

impl FileContext {
    /// A note about the box map beside the file is placed in that. One about any other companion is placed at `line`.
    pub fn problem(&self, kind: ProblemKind, note: &Note, line: u64, part: Part) -> Problem {
        match note.companion.as_deref() {
            None => Problem::from_note(&self.name, kind, note).in_part(part),
            Some(map) if Some(map) == self.box_map.as_deref() => Problem::from_note(map, kind, note),
            Some(name) => {
                let message =
                    Message::from(format!("In {name}, line {}:", note.line)).and(note.fault.message());
                let fault_at = Some(FaultLine { file: name.into(), line: note.line });
                Problem { fault_at, ..Problem::new(&self.name, Some(line), kind, message).in_part(part) }
            }
        }
    }
}

#[derive(Debug)]
pub struct TriedMap {
    pub regions: Vec<u8>,
    /// Whether any grid fits it.
    pub is_fillable: bool,
}

/// What is known only once a file has been read to its end. It comes with the last chunk.
#[derive(Debug, Default)]
pub struct FileEnd {
    pub format: Option<Format>,
    pub error: Option<FileError>,
    pub digest: Option<FileDigest>,
}

impl FileEnd {
    pub fn failed(file: &str, error: io::Error) -> Self {
        Self { error: Some(FileError { file: file.into(), error }), ..Self::default() }
    }
}
