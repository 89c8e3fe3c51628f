//! Notices a list of answers under a name that says nothing, such as `Sheet2` or `y`.
//!
//! Taken for puzzles, such grids would pass even if they were the wrong solutions.

use sudokud_faults::ReadingDoubt;

use super::item::{GridRole, Item};
use crate::grid::RawGrid;
use crate::note::WarningKind;
use crate::words::Role;

/// What the grids of a document have been, up to here.
#[derive(Debug, Default)]
pub enum GridRun {
    #[default]
    None,
    /// Part-filled grids, with no full one among them.
    Puzzles { first: Box<RawGrid>, are_several: bool },
    /// Full grids, of which the first solved the first of such puzzles.
    Answers,
}

impl GridRun {
    /// Takes the next grid. `starts_list` says that it is the first of a list or of a sheet.
    pub fn follow(&mut self, item: &mut Item, starts_list: bool) {
        let is_unnamed = item.role == GridRole::Puzzle && item.label.role != Role::Puzzle;
        match (&mut *self, item.grid()) {
            (Self::Answers, _) if item.is_nearly_full() && is_unnamed => call_solution(item),
            (Self::Puzzles { first, are_several }, Some(grid))
                if grid.is_full()
                    && is_unnamed
                    && (starts_list || *are_several && grid.solves_roughly(first)) =>
            {
                if grid.solves_roughly(first) {
                    *self = Self::Answers;
                    call_solution(item);
                } else {
                    let warning = WarningKind::AmbiguousFormat.at(item.note(ReadingDoubt::MayBeSolutions));
                    item.declared.warn(warning);
                    *self = Self::None;
                }
            }
            _ if item.is_nearly_full() => *self = Self::None,
            _ if item.role != GridRole::Puzzle => {}
            (Self::Puzzles { are_several, .. }, _) => *are_several = true,
            (_, Some(grid)) => *self = Self::Puzzles { first: Box::new(grid.clone()), are_several: false },
            (_, None) => {}
        }
    }
}

fn call_solution(item: &mut Item) {
    (item.label.role, item.label.is_exact, item.role) = (Role::Solution, false, GridRole::Solution);
}
