//! The pencil marks of a puzzle that is being solved by hand.
//!
//! The candidates of each cell and the places of each digit in each unit are two views of the same
//! marks, and always agree.

use std::ops::Range;

use crate::grid::{self, Alphabet, Layout, PuzzleRef, Unit, bits};

#[derive(Clone, Copy)]
pub enum UnitKind {
    /// A row or a column.
    Line,
    Region,
}

/// A unit, and its cells in reading order.
pub struct BoardUnit {
    name: Unit,
    pub cells: Vec<usize>,
}

/// One of a cell's units, and the cell's position in it.
#[derive(Clone, Copy)]
struct Membership {
    unit: usize,
    position: usize,
}

/// Here digits count from 0, so that a set of them is a plain mask.
pub struct Board<'a> {
    pub layout: &'a Layout,
    pub size: usize,
    /// By cell. A filled cell has none.
    pub candidates: Vec<u32>,
    /// Rows, columns, then regions.
    pub units: Vec<BoardUnit>,
    /// By cell.
    memberships: Vec<Vec<Membership>>,
    /// By unit, then digit: the positions where the digit may still go.
    places: Vec<u32>,
    blanks: usize,
    alphabet: Alphabet,
}

impl<'a> Board<'a> {
    pub fn new(puzzle: PuzzleRef<'a>, alphabet: Alphabet) -> Self {
        let (layout, size) = (puzzle.layout, puzzle.size());
        let units: Vec<_> =
            layout.units().map(|unit| BoardUnit { name: unit, cells: layout.cells_of(unit) }).collect();
        let mut memberships = vec![Vec::new(); size * size];
        for (unit, BoardUnit { cells, .. }) in units.iter().enumerate() {
            cells
                .iter()
                .enumerate()
                .for_each(|(position, &cell)| memberships[cell].push(Membership { unit, position }));
        }
        let all = (1 << size) - 1;
        let places = vec![all; units.len() * size];
        let mut board = Self {
            layout,
            size,
            candidates: vec![all; size * size],
            units,
            memberships,
            places,
            blanks: size * size,
            alphabet,
        };
        for (cell, &given) in puzzle.givens.iter().enumerate().filter(|(_, given)| **given != 0) {
            board.place(cell, usize::from(given) - 1);
        }
        board
    }

    pub fn is_full(&self) -> bool {
        self.blanks == 0
    }

    pub fn places(&self, unit: usize, digit: usize) -> u32 {
        self.places[unit * self.size + digit]
    }

    pub fn has(&self, cell: usize, digit: usize) -> bool {
        self.candidates[cell] >> digit & 1 == 1
    }

    /// The indexes of the units of one kind.
    pub fn units_of_kind(&self, kind: UnitKind) -> Range<usize> {
        match kind {
            UnitKind::Line => 0..2 * self.size,
            UnitKind::Region => 2 * self.size..self.units.len(),
        }
    }

    pub fn units_of(&self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        self.memberships[cell].iter().map(|membership| membership.unit)
    }

    /// The cells at these positions of a unit.
    pub fn cells(&self, unit: usize, positions: u32) -> impl Iterator<Item = usize> {
        bits(positions).map(move |position| self.units[unit].cells[position])
    }

    /// The cells of a unit where a digit may go.
    pub fn cells_for(&self, unit: usize, digit: usize) -> impl Iterator<Item = usize> {
        self.cells(unit, self.places(unit, digit))
    }

    /// The other cells that share a unit with `cell` and may hold `digit`. Some come twice.
    pub fn peers_with(&self, cell: usize, digit: usize) -> impl Iterator<Item = usize> {
        self.memberships[cell].iter().flat_map(move |&Membership { unit, position }| {
            self.cells(unit, self.places(unit, digit) & !(1 << position))
        })
    }

    pub fn is_in(&self, cell: usize, unit: usize) -> bool {
        self.units_of(cell).any(|own| own == unit)
    }

    pub fn remove(&mut self, cell: usize, digit: usize) {
        self.candidates[cell] &= !(1 << digit);
        for &Membership { unit, position } in &self.memberships[cell] {
            self.places[unit * self.size + digit] &= !(1 << position);
        }
    }

    pub fn place(&mut self, cell: usize, digit: usize) {
        bits(self.candidates[cell]).for_each(|other| self.remove(cell, other));
        for index in 0..self.memberships[cell].len() {
            let unit = self.memberships[cell][index].unit;
            bits(self.places(unit, digit))
                .for_each(|position| self.remove(self.units[unit].cells[position], digit));
        }
        self.blanks -= 1;
    }

    pub fn digit_name(&self, digit: usize) -> String {
        self.alphabet.spell(digit as u8 + 1)
    }

    pub fn digit_names(&self, digits: u32) -> String {
        and(bits(digits).map(|digit| self.digit_name(digit)))
    }

    pub fn cell_name(&self, cell: usize) -> String {
        grid::cell_name(cell, self.size)
    }

    pub fn cell_names(&self, cells: impl IntoIterator<Item = usize>) -> String {
        and(cells.into_iter().map(|cell| self.cell_name(cell)))
    }

    pub fn unit_name(&self, unit: usize) -> String {
        self.layout.unit_name(self.units[unit].name)
    }
}

/// Joins items as `a, b and c`.
pub fn and(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}
