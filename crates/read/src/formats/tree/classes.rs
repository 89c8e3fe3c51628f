//! Finds the attributes that split a grid's cells into classes. Those may be givens and a player's digits, or
//! the marks of a rule.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use sudokud_core::grid::Layout;
use sudokud_faults::{Marking, Quote, ReadingDoubt};

use super::nodes::Node;
use crate::grid::RawGrid;
use crate::note::Unread;
use crate::words::{UnappliedRules, WordList};

pub struct CellClasses<'a> {
    cells: &'a [Node<'a>],
    size: usize,
    is_filled: Vec<bool>,
}

/// Whether the cells with the same `cause` are all of one class.
fn follows<Cause: Hash + Eq>(classes: &[&str], cause: impl Fn(usize) -> Cause) -> bool {
    let mut seen = HashMap::new();
    classes.iter().enumerate().all(|(cell, class)| *seen.entry(cause(cell)).or_insert(class) == class)
}

impl<'a> CellClasses<'a> {
    pub fn of(cells: &'a [Node<'a>], grid: &RawGrid) -> Self {
        Self { cells, size: grid.size, is_filled: grid.marks.iter().map(|mark| !mark.is_blank()).collect() }
    }

    fn by_key(&self, key: &str) -> Vec<&'a str> {
        self.cells.iter().map(|cell| cell.get(key).map_or("", |field| field.text().trim())).collect()
    }

    /// What has as many values as a row has cells is a coordinate, a region or a digit.
    fn are_few(&self, classes: &[&str]) -> bool {
        classes.iter().collect::<HashSet<_>>().len() < self.size
    }

    pub fn may_be_map(&self, key: &str) -> bool {
        !self.are_few(&self.by_key(key))
    }

    /// Whether all the cells of a box that have `key` have the same value there.
    pub fn follows_boxes(&self, key: &str) -> bool {
        let boxes = Layout::standard(self.size).regions();
        follows(&self.by_key(key), |cell| self.cells[cell].get(key).map(|_| boxes[cell]))
    }

    /// Borders go by rows or columns, and backgrounds by boxes.
    fn are_layout(&self, classes: &[&str]) -> bool {
        let (size, boxes) = (self.size, Layout::standard(self.size));
        follows(classes, |cell| cell / size)
            || follows(classes, |cell| cell % size)
            || follows(classes, |cell| boxes.regions()[cell])
    }

    /// Notes it if one of the `keys`, or the name of their element, splits the filled cells.
    pub fn note_possible_givens(&self, grid: &mut RawGrid, keys: &[&str]) {
        let splits = |classes: &[&str]| {
            let filled = classes.iter().zip(&self.is_filled).filter(|(_, is_filled)| **is_filled);
            filled.collect::<HashSet<_>>().len() > 1 && self.are_few(classes) && !self.are_layout(classes)
        };
        let is_split_by_name = || {
            self.cells[0].is_element()
                && splits(&self.cells.iter().map(|cell| cell.key()).collect::<Vec<_>>())
        };
        let key = keys.iter().find(|key| splits(&self.by_key(key)));
        let what = key.map(|key| Marking::Attribute(Quote::of(key)));
        if let Some(what) = what.or_else(|| is_split_by_name().then_some(Marking::ElementName)) {
            grid.warn(Unread::CellClasses.at(grid.place.note(ReadingDoubt::CellClasses(what))));
        }
    }

    /// Notes it if colours or shapes show something other than which cells are filled, or have one of the `flags`.
    pub fn note_drawings(&self, grid: &mut RawGrid, keys: &[&str], flags: &[&str]) {
        let flags: Vec<_> = flags.iter().map(|flag| self.by_key(flag)).collect();
        let state =
            |cell: usize| (self.is_filled[cell], flags.iter().map(|flag| flag[cell]).collect::<Vec<_>>());
        let may_be_rule = |classes: &[&str]| !self.are_layout(classes) && !follows(classes, state);
        if let Some(key) =
            keys.iter().find(|key| WordList::Drawing.has_word_of(key) && may_be_rule(&self.by_key(key)))
        {
            let doubt = ReadingDoubt::MayBeRule(Marking::Attribute(Quote::of(key)));
            grid.warn(Unread::Rules(UnappliedRules::UNKNOWN).at(grid.place.note(doubt)));
        }
    }
}
