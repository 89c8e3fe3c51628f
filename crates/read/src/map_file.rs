//! Reads a box map that has a file of its own. It goes through the same readers as a puzzle.

use std::io::{self, Read};

use sudokud_core::grid::Layout;

use crate::batch::{Batch, EntryBody, ReadPurpose};
use crate::limits::Limits;
use crate::note::{Note, Warning};
use crate::reader::{ReadOptions, Reader};

/// A box map from a file of its own.
#[derive(Debug)]
pub struct BoxMap {
    pub layout: Layout,
    pub warnings: Vec<Warning>,
}

/// Reads a box map in any of the spellings that a puzzle may have.
pub fn read_map(input: impl Read + Send + 'static, limits: Limits) -> io::Result<Result<BoxMap, Vec<Note>>> {
    let mut reader =
        Reader::open_for(ReadPurpose::Map, Box::new(input), &ReadOptions { format: None, limits });
    let mut found: Option<BoxMap> = None;
    while !reader.is_done() {
        let batch = reader.next_chunk(1 << 14, Batch::default())?.parse();
        for entry in batch.entries() {
            let layout = match entry.body {
                EntryBody::Malformed(faults) => return Ok(Err(faults.to_vec())),
                EntryBody::Picture(_) => {
                    let message =
                        "This is a picture, and a box map must be text. Write one row of letters a line.";
                    return Ok(Err(vec![Note::at_line(1, message)]));
                }
                EntryBody::Puzzle(puzzle) => puzzle.layout,
            };
            if found.is_some() {
                let message = "A second box map starts here. Keep one map in a file, or put each map after its puzzle in the puzzle file.";
                return Ok(Err(vec![Note::at_line(entry.line, message)]));
            }
            found = layout.map(|layout| BoxMap { layout: layout.clone(), warnings: entry.warnings.to_vec() });
        }
    }
    let empty = "The box map is empty, or holds no grid. Give it one row of letters a line, or remove it.";
    Ok(found.ok_or_else(|| vec![Note::at_line(1, empty)]))
}
