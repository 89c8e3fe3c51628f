//! What one round of a technique finds, kept apart from the board until the round is over.
//!
//! Reasons are passed as closures, so that plain rating never pays for their wording.

use super::board::Board;
use super::technique::Technique;
use crate::grid::bits;
use crate::solve::Timer;

/// A change to the board. Here digits count from 1, as in a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Place { cell: usize, digit: u8 },
    Remove { cell: usize, digit: u8 },
}

/// One use of a technique.
#[derive(Clone, Debug)]
pub struct SolvingStep {
    pub technique: Technique,
    pub reason: String,
    pub actions: Vec<Action>,
}

/// Why some consecutive actions follow.
struct Reason {
    text: String,
    actions: usize,
}

pub struct Deductions<'a> {
    pub timer: Timer<'a>,
    /// What the length of a chain adds to the rating, in tenths.
    pub extra_difficulty: u8,
    actions: Vec<Action>,
    /// `None` unless the steps are to be explained.
    reasons: Option<Vec<Reason>>,
}

impl<'a> Deductions<'a> {
    pub fn new(timer: Timer<'a>, explains: bool) -> Self {
        Self { timer, extra_difficulty: 0, actions: Vec::new(), reasons: explains.then(Vec::new) }
    }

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
            reasons.push(Reason { text: reason(), actions: self.actions.len() - before });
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
    pub fn apply(&mut self, technique: Technique, board: &mut Board) -> Vec<SolvingStep> {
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
        let steps = reasons.map(|reason| SolvingStep {
            technique,
            reason: reason.text,
            actions: actions.by_ref().take(reason.actions).flatten().collect(),
        });
        let steps = steps.filter(|step| !step.actions.is_empty()).collect();
        // The iterator is lazy, so this carries out the actions that belong to no step.
        actions.for_each(drop);
        steps
    }
}
