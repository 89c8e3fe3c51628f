//! Turns the bytes of a file into puzzles, each with its place in the file. This crate is a part of
//! sudokud, and has no stable interface.
//!
//! **Every grid in the input is used or reported. Every rule that it declares is applied or reported.**
//! Each step hands plain data to the next:
//!
//! 1. `reader` takes a file, or each member of a zip archive, with the box map and the cages of `companion`.
//! 2. `file` unpacks and decodes it, and turns sheets and web pages into lines.
//! 3. One of the `formats` writes `record`s: grids, values and declarations, each with its range in the input.
//! 4. `pair` gives each grid its role, from the table in `words`, and packs the puzzles into a [`Batch`]. What no
//!    grid covers must pass the test in `remainder`.
//! 5. `resolve` gives each puzzle its regions and its rules. From there on, the batch is only read.
//!
//! `driver` runs steps 3 to 5 a chunk at a time. Its `short_cut` packs records that are all written alike, and a
//! [`PictureReader`] those of a picture. Both then go through step 5 like any other.
//!
//! No input may cause a panic, and memory stays within the [`Limits`]. What cannot be read becomes a
//! malformed entry, with a [`Note`] that names the place and the fix.

mod batch;
mod companion;
mod driver;
mod entry;
mod file;
mod format;
mod formats;
mod grid;
mod limits;
mod malformed;
mod note;
mod options;
mod pair;
mod picture;
mod place;
mod reader;
mod record;
mod remainder;
mod resolve;
mod setup;
mod short_cut;
mod supervision;
mod unparsed;
mod words;

pub use self::batch::Batch;
pub use self::companion::{FileError, NamedFile, read_cages, read_companions, read_map};
pub use self::driver::Chunk;
pub use self::entry::{Entry, EntryBody, ReadPuzzle};
pub use self::file::{
    CellValue, Database, DatabaseTable, Gunzipped, ReadAt, Sheet, SheetCell, Stem, StemIndex, TextEncoding,
    companion_kind, gunzip, quoted_name,
};
pub use self::format::Format;
pub use self::formats::{NodeKind, Outline, has_whole_grid, split_fields, unquote};
pub use self::limits::Limits;
pub use self::malformed::Faults;
pub use self::note::{Excerpt, Note, Unread, Warning, WarningKind};
pub use self::options::{BoxesSetting, FoundFields, NameFilter, ReadOptions};
pub use self::picture::{
    PhotoGrid, PictureBody, PictureEntries, PictureEntry, PictureFile, PictureOrigin, PicturePuzzle,
    PictureReader, VariantLines,
};
pub use self::reader::Reader;
pub use self::record::{InputRange, TableHeader};
pub use self::remainder::could_hold_clues;
pub use self::setup::CompanionFiles;
pub use self::supervision::{Supervision, Supervisor};
pub use self::unparsed::UnparsedFile;
pub use self::words::{
    Caption, GradeReader, Label, Role, StatedGrade, UnappliedRules, grade_key, is_plain_sudoku,
    is_same_grade, is_usual_grade, whole_grid_rules,
};
