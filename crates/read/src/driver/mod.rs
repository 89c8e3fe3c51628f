//! Takes the text of one file through its format and the pairing, a chunk at a time.
//!
//! `parser` does that for every format. `stream` feeds it lines on several workers at once, and `document` a file
//! that is held whole, since that may have to be read twice.

mod document;
mod file_reader;
mod parser;
mod stream;
mod tables;

pub use self::file_reader::{Chunk, FileReader};
