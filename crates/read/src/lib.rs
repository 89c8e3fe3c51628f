//! Turns the bytes of a file into puzzles, each with its place in the file. This crate is a part of
//! sudokud, and has no stable interface.
//!
//! `decode` turns bytes into text, and `detect` chooses a reader for it: `lines` for one puzzle on each
//! line, `blocks` for one row on each line, `json` or `xml`. Each reader makes records, which a
//! [`Batch`] checks and stores.
//!
//! No input may cause a panic, and memory stays within the [`Limits`]. What cannot be read becomes a
//! malformed entry, with a [`Note`] that names the place and the fix.

mod alphabet;
mod batch;
mod blocks;
mod decode;
mod detect;
mod field;
mod json;
mod limits;
mod lines;
mod map;
mod map_file;
mod names;
mod note;
mod reader;
mod record;
mod serial;
mod source;
#[cfg(test)]
mod tests;
mod text;
mod xlsx;
mod xml;

pub use self::batch::{Batch, Entry, EntryBody, ReadPuzzle};
pub use self::detect::Format;
pub use self::limits::{Limits, spell_size};
pub use self::map_file::{BoxMap, read_map};
pub use self::note::{Excerpt, Note, Warning, WarningKind};
pub use self::reader::{Chunk, FileNotes, ReadOptions, Reader};
