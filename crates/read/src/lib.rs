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
mod companion;
mod detect;
mod document;
mod ending;
mod file;
mod file_reader;
mod format;
mod grid;
mod limits;
mod malformed;
mod note;
mod options;
mod pattern;
mod picture;
mod place;
mod reader;
mod record;
mod remainder;
mod resolve;
mod samurai;
mod setup;
mod stream;
mod supervision;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod words;

pub use self::batch::{Batch, Entry, EntryBody, ReadPuzzle, SourceLines};
pub use self::companion::{FileError, NamedFile, read_cages, read_companions, read_map};
pub use self::file::{ReadAt, Stem, StemIndex, companion_kind};
pub use self::file_reader::Chunk;
pub use self::format::Format;
pub use self::limits::Limits;
pub use self::malformed::Faults;
pub use self::note::{Excerpt, Note, Unread, Warning, WarningKind};
pub use self::options::{BoxesSetting, FoundFields, NameFilter, ReadOptions};
pub use self::picture::{
    PhotoGrid, PictureBody, PictureEntries, PictureEntry, PictureFile, PictureOrigin, PicturePuzzle,
    PictureReader, VariantLines,
};
pub use self::reader::Reader;
pub use self::remainder::could_hold_clues;
pub use self::setup::CompanionFiles;
pub use self::supervision::{Supervision, Supervisor};
pub use self::words::{UnappliedRules, whole_grid_rules};
