//! What the user can say about how files are read.

use std::ffi::OsStr;
use std::fmt::Debug;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use sudokud_core::grid::ExtraRule;

use crate::format::Format;
use crate::limits::Limits;
use crate::supervision::Supervision;

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// `None` means that the content decides.
    pub format: Option<Format>,
    pub limits: Limits,
    /// The column, key or attribute that holds the puzzle, where a record has several grids.
    pub puzzle_field: Option<String>,
    pub solution_field: Option<String>,
    /// All readers with copies of these options share it.
    pub found_fields: Arc<FoundFields>,
    /// Puzzles of any other size are malformed.
    pub size: Option<usize>,
    /// The members of a zip archive that are no inputs.
    pub ignore: Option<Arc<dyn NameFilter>>,
    /// The file has a box map beside it, so a jigsaw in it needs none of its own.
    pub has_map_file: bool,
    /// The file has cages beside it.
    pub has_cage_file: bool,
    /// The extra rules of the puzzles that declare none. The caller applies them, unless a puzzle has rules of its own.
    pub rules: Vec<ExtraRule>,
    /// The length of the file, or 0 if it is not known. It saves time, and changes no result.
    pub file_len: u64,
    pub supervision: Supervision,
}

/// Whether any file has had the name of `puzzle_field`, and that of `solution_field`.
#[derive(Debug, Default)]
pub struct FoundFields {
    pub puzzle: AtomicBool,
    pub solution: AtomicBool,
}

pub trait NameFilter: Debug + Send + Sync {
    fn matches(&self, name: &OsStr) -> bool;
}
