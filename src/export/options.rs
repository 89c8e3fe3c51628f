//! What an export is asked to do to the puzzles, wherever they go.

use std::path::PathBuf;

use sudokud_read::{Label, Role};

use super::filter::ExportFilter;

#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    pub filter: ExportFilter,
    /// Whether the repairs that are certain are made.
    pub fixes: bool,
    /// No field is here twice.
    pub added: Vec<AddedField>,
    /// Whether each record that is left out or changed is listed.
    pub lists_changes: bool,
    /// Nothing will be written, so the puzzles are only counted.
    pub only_counts: bool,
    /// The folder for nameless files that hold what must wait.
    pub spool: PathBuf,
}

impl ExportOptions {
    pub fn may_change_records(&self) -> bool {
        self.fixes || !self.added.is_empty()
    }

    pub fn needs_ratings(&self) -> bool {
        self.filter.needs_ratings()
            || self.added.iter().any(|it| matches!(it, AddedField::Rating | AddedField::Band))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum AddedField {
    Solution,
    Rating,
    Band,
    Source,
}

impl AddedField {
    /// Whether a key or a column with this name is for it.
    pub fn is_named(self, name: &str) -> bool {
        match self {
            Self::Solution => Label::new(name).is(Role::Solution),
            _ => name.eq_ignore_ascii_case(self.name()),
        }
    }

    pub fn name(self) -> &'static str {
        ["solution", "rating", "band", "source"][self as usize]
    }
}
