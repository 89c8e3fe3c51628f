//! What the user can say about how files are read.

use std::ffi::OsStr;
use std::fmt::{self, Debug};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use sudokud_core::grid::{BoxShape, ExtraRule};

use crate::format::Format;
use crate::limits::Limits;
use crate::picture::PictureReader;
use crate::supervision::Supervision;
use crate::words::GradeReader;

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// `None` means that the content decides.
    pub format: Option<Format>,
    pub limits: Limits,
    /// The column, key or attribute that holds the puzzle, where a record has several grids.
    pub puzzle_field: Option<String>,
    pub solution_field: Option<String>,
    /// With none, the grades that a file states are not read.
    pub grades: Option<Arc<GradeReader>>,
    /// All readers with copies of these options share it.
    pub found_fields: Arc<FoundFields>,
    /// Puzzles of any other size are malformed.
    pub size: Option<usize>,
    /// The members of a zip archive that are no inputs.
    pub ignore: Option<Arc<dyn NameFilter>>,
    pub boxes: BoxesSetting,
    /// The extra rules of the puzzles that declare none.
    pub rules: Vec<ExtraRule>,
    /// With none, pictures and PDFs are refused.
    pub pictures: Option<Arc<dyn PictureReader>>,
    /// The length of the file, or 0 if it is not known. It saves time, and changes no result.
    pub file_len: u64,
    pub supervision: Supervision,
    /// Whether sheets keep their cells beside their lines.
    pub keeps_cells: bool,
}

/// The boxes of a puzzle that has no map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BoxesSetting {
    #[default]
    Auto,
    None,
    Shape(BoxShape),
}

impl fmt::Display for BoxesSetting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::None => f.write_str("none"),
            Self::Shape(shape) => write!(f, "{shape}"),
        }
    }
}

/// Whether any file has had the name of each field that the user has chosen.
#[derive(Debug, Default)]
pub struct FoundFields {
    pub puzzle: AtomicBool,
    pub solution: AtomicBool,
    pub grade: AtomicBool,
}

pub trait NameFilter: Debug + Send + Sync {
    fn matches(&self, name: &OsStr) -> bool;
}
