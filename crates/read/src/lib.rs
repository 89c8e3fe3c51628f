//! Turns the bytes of a file into puzzles, each with its place in the file. This crate is a part of
//! sudokud, and has no stable interface.
//!
//! **Every grid in the input is used or reported. Every rule that it declares is applied or reported.**
//! Three steps keep that promise:
//!
//! 1. `file` unpacks and decodes, and `detect` chooses a syntax.
//! 2. The syntax readers, `text`, `tree` and `apps`, find grids and properties. They know no Sudoku meaning.
//! 3. `assemble` gives each grid its role, from the one table in `words`, and fills a [`Batch`].
//!
//! `stream` drives those steps for a text of any length, and `document` for a file that is held whole.
//! Both use `pattern` as a short cut for records that are all written alike.
//!
//! No input may cause a panic, and memory stays within the [`Limits`]. What cannot be read becomes a
//! malformed entry, with a [`Note`] that names the place and the fix.

mod apps;
mod assemble;
mod batch;
mod cage_file;
mod detect;
mod document;
mod ending;
mod faults;
mod file;
mod format;
mod grid;
mod limits;
mod note;
mod options;
mod pattern;
mod picture;
mod place;
mod reader;
mod remainder;
mod samurai;
mod stream;
mod supervision;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod words;

pub use self::assemble::{OWN_MAP_IGNORED, map_of_other_size, wrong_size};
pub use self::batch::{Batch, Entry, EntryBody, ReadPuzzle, SourceLines};
pub use self::cage_file::read_cages;
pub use self::faults::Faults;
pub use self::file::{CompanionKind, ReadAt, Stem};
pub use self::format::Format;
pub use self::grid::Cages;
pub use self::grid::map::BoxMap;
pub use self::limits::{Limits, spell_size};
pub use self::note::{Excerpt, Note, Unread, Warning, WarningKind};
pub use self::options::{FoundFields, NameFilter, ReadOptions};
pub use self::picture::{
    PhotoGrid, PictureBody, PictureEntry, PictureFile, PictureOrigin, PicturePuzzle, VariantLines,
};
pub use self::reader::{Chunk, Reader, read_map};
pub use self::remainder::could_hold_clues;
pub use self::supervision::{Supervision, Supervisor};
pub use self::words::{UnappliedRules, whole_grid_rules};
