//! What is known of a file before it is read: the settings, and the box map and the cages that come with it.

use sudokud_core::ExtraRule;

use crate::grid::map::BoxMap;
use crate::note::Note;
use crate::options::ReadOptions;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Puzzles,
    /// Every grid is a box map.
    Map,
}

#[derive(Clone, Debug, Default)]
pub struct FileSetup {
    pub purpose: Purpose,
    pub options: ReadOptions,
    pub companions: CompanionFiles,
}

/// What the files beside a puzzle file hold, or what is wrong with them.
#[derive(Clone, Debug, Default)]
pub struct CompanionFiles {
    pub(crate) map: Option<Result<BoxMap, Vec<Note>>>,
    pub(crate) cages: Option<Result<Cages, Vec<Note>>>,
}

#[derive(Clone, Debug)]
pub struct Cages {
    pub size: usize,
    pub rules: Vec<ExtraRule>,
}
