//! One entry of a batch, as its callers see it.

use sudokud_core::grid::{Alphabet, Layout, LayoutKind};

use crate::malformed::Faults;
use crate::note::Warning;

#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub line: u64,
    /// UTF-8.
    pub id: &'a [u8],
    pub body: EntryBody<'a>,
    pub warnings: &'a [Warning],
}

#[derive(Clone, Copy, Debug)]
pub enum EntryBody<'a> {
    Puzzle(ReadPuzzle<'a>),
    Malformed(Faults<'a>),
    /// A page that there was no time for.
    OutOfTime,
}

#[derive(Clone, Copy, Debug)]
pub struct ReadPuzzle<'a> {
    pub size: usize,
    pub givens: &'a [u8],
    /// With all its rules.
    pub layout: &'a Layout,
    /// It declares rules, so the `rules` setting does not reach it.
    pub overrides_setting: bool,
    /// The solution that the file states; 0 where it has no digit.
    pub stated: Option<&'a [u8]>,
    pub alphabet: Alphabet,
    /// One ASCII character a cell, as the user typed it.
    pub(crate) typed: &'a [u8],
    pub(crate) blank: u8,
}

impl ReadPuzzle<'_> {
    /// `None` if it has the standard boxes, and no map.
    pub fn own_regions(&self) -> Option<&Layout> {
        Some(self.layout).filter(|layout| {
            layout.kind() == LayoutKind::Map || !layout.is_standard() && !layout.is_samurai()
        })
    }

    /// A cell as the user typed it.
    pub fn typed(&self, cell: usize) -> String {
        match self.givens[cell] {
            digit @ 1.. if self.alphabet == Alphabet::Numbers || self.typed.is_empty() => digit.to_string(),
            _ => char::from(self.typed.get(cell).copied().unwrap_or(self.blank)).to_string(),
        }
    }
}
