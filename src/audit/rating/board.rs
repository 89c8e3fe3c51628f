//! The pencil marks, and what a round finds in them.

use crate::grid::{self, Layout, Puzzle, Unit, bits};
use crate::read::Alphabet;
use crate::solve::Timer;

/// Here digits count from 0, so that a set of them is a plain mask.
pub struct Board<'a> {
    pub layout: &'a Layout,
    pub size: usize,
    /// Empty for a filled cell.
    pub candidates: Vec<u32>,
    /// Rows, columns, then regions.
    pub units: Vec<(Unit, Vec<usize>)>,
    /// For each cell, its units and its position in each.
    homes: Vec<Vec<(usize, usize)>>,
    /// By unit, then digit: the positions where the digit may still go.
    places: Vec<u32>,
    blanks: usize,
    alphabet: Alphabet,
}

impl<'a> Board<'a> {
    pub fn new(puzzle: Puzzle<'a>, alphabet: Alphabet) -> Self {
        let (layout, size) = (puzzle.layout, puzzle.size());
        let units: Vec<_> = layout.units().map(|unit| (unit, layout.cells_of(unit))).collect();
        let mut homes = vec![Vec::new(); size * size];
        for (unit, (_, cells)) in units.iter().enumerate() {
            cells.iter().enumerate().for_each(|(position, &cell)| homes[cell].push((unit, position)));
        }
        let all = (1 << size) - 1;
        let places = vec![all; units.len() * size];
        let mut board = Self {
            layout,
            size,
            candidates: vec![all; size * size],
            units,
            homes,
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

    pub fn is_region(&self, unit: usize) -> bool {
        unit >= 2 * self.size
    }

    pub fn units_of(&self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        self.homes[cell].iter().map(|&(unit, _)| unit)
    }

    /// The cells at these positions of a unit.
    pub fn cells(&self, unit: usize, positions: u32) -> impl Iterator<Item = usize> {
        bits(positions).map(move |position| self.units[unit].1[position])
    }

    /// The cells of a unit where a digit may go.
    pub fn spots(&self, unit: usize, digit: usize) -> impl Iterator<Item = usize> {
        self.cells(unit, self.places(unit, digit))
    }

    /// The other cells that share a unit with `cell` and may hold `digit`. Some come twice.
    pub fn rivals(&self, cell: usize, digit: usize) -> impl Iterator<Item = usize> {
        self.homes[cell]
            .iter()
            .flat_map(move |&(unit, position)| self.cells(unit, self.places(unit, digit) & !(1 << position)))
    }

    pub fn is_in(&self, cell: usize, unit: usize) -> bool {
        self.units_of(cell).any(|own| own == unit)
    }

    fn remove(&mut self, cell: usize, digit: usize) {
        self.candidates[cell] &= !(1 << digit);
        for &(unit, position) in &self.homes[cell] {
            self.places[unit * self.size + digit] &= !(1 << position);
        }
    }

    fn place(&mut self, cell: usize, digit: usize) {
        bits(self.candidates[cell]).for_each(|other| self.remove(cell, other));
        for home in 0..self.homes[cell].len() {
            let unit = self.homes[cell][home].0;
            bits(self.places(unit, digit))
                .for_each(|position| self.remove(self.units[unit].1[position], digit));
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
        self.layout.unit_name(self.units[unit].0)
    }
}

/// `a, b and c`.
pub fn and(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// Here digits count from 1, as in a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Place { cell: usize, digit: u8 },
    Remove { cell: usize, digit: u8 },
}

#[derive(Clone, Debug)]
pub struct Step {
    pub reason: String,
    pub actions: Vec<Action>,
}

pub struct Findings<'a> {
    pub timer: Timer<'a>,
    /// For the length of a chain, in tenths.
    pub extra_difficulty: u8,
    actions: Vec<Action>,
    /// With the number of actions that each accounts for; absent unless words are wanted.
    reasons: Option<Vec<(String, usize)>>,
}

impl<'a> Findings<'a> {
    pub fn new(timer: Timer<'a>, wants_words: bool) -> Self {
        Self { timer, extra_difficulty: 0, actions: Vec::new(), reasons: wants_words.then(Vec::new) }
    }

    #[cfg(test)]
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    pub fn is_empty(&self) -> bool {
        self.actions.is_empty()
    }

    fn add(&mut self, actions: impl Iterator<Item = Action>, reason: impl FnOnce() -> String) {
        let before = self.actions.len();
        self.actions.extend(actions);
        if let Some(reasons) = self.reasons.as_mut().filter(|_| self.actions.len() > before) {
            reasons.push((reason(), self.actions.len() - before));
        }
    }

    pub fn place(&mut self, cell: usize, digit: usize, reason: impl FnOnce() -> String) {
        self.add([Action::Place { cell, digit: digit as u8 + 1 }].into_iter(), reason);
    }

    /// Removes from each cell those of `digits` that it has.
    pub fn remove(
        &mut self,
        board: &Board,
        cells: impl IntoIterator<Item = usize>,
        digits: u32,
        reason: impl FnOnce() -> String,
    ) {
        let from = |cell: usize| {
            bits(board.candidates[cell] & digits)
                .map(move |digit| Action::Remove { cell, digit: digit as u8 + 1 })
        };
        self.add(cells.into_iter().flat_map(from), reason);
    }

    /// Carries out the round, and returns the steps that did something new.
    pub fn apply(&mut self, board: &mut Board) -> Vec<Step> {
        self.extra_difficulty = 0;
        let mut actions = self.actions.drain(..).map(|action| {
            let (Action::Place { cell, digit } | Action::Remove { cell, digit }) = action;
            board.has(cell, usize::from(digit) - 1).then(|| {
                let change =
                    if matches!(action, Action::Place { .. }) { Board::place } else { Board::remove };
                change(board, cell, usize::from(digit) - 1);
                action
            })
        });
        let reasons = self.reasons.iter_mut().flat_map(|reasons| reasons.drain(..));
        let steps = reasons
            .map(|(reason, len)| Step { reason, actions: actions.by_ref().take(len).flatten().collect() });
        let steps = steps.filter(|step| !step.actions.is_empty()).collect();
        actions.for_each(drop);
        steps
    }
}
