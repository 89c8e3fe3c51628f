//! What one round of a technique finds, kept apart from the board until the round is over.
//!
//! Reasons are passed as closures, so that plain rating never pays for their wording.

use super::board::Board;
use super::technique::Technique;
use crate::grid::bits;
use crate::solve::Timer;

/// What a step does to one cell. Cells count from 0 in reading order, and digits from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[expect(missing_docs, reason = "the fields are the same in both")]
pub enum Action {
    /// The digit goes in the cell.
    Place { cell: usize, digit: u8 },
    /// The digit is no candidate of the cell any more.
    Remove { cell: usize, digit: u8 },
}

impl Action {
    /// Returns false if the board no longer has that candidate.
    #[doc(hidden)]
    pub fn apply(self, board: &mut Board) -> bool {
        let (Self::Place { cell, digit } | Self::Remove { cell, digit }) = self;
        let change = if matches!(self, Self::Place { .. }) { Board::place } else { Board::remove };
        let is_candidate = board.has(cell, usize::from(digit) - 1);
        if is_candidate {
            change(board, cell, usize::from(digit) - 1);
        }
        is_candidate
    }
}

/// One use of a technique.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SolvingStep {
    /// The easiest one that makes progress.
    pub technique: Technique,
    /// Why the actions follow, as a sentence for a player.
    pub reason: String,
    /// There is at least one.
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

    /// Removes from each cell all but the digits that are listed for it.
    pub fn keep_only(
        &mut self,
        board: &Board,
        cells: &[usize],
        kept: &[u32],
        reason: impl FnOnce() -> String,
    ) {
        let from = |(&cell, kept): (&usize, &u32)| {
            bits(board.candidates[cell] & !kept)
                .map(move |digit| Action::Remove { cell, digit: digit as u8 + 1 })
        };
        self.add(cells.iter().zip(kept).flat_map(from), reason);
    }

    /// Drops the round, and says whether it had this step, for the same reason. The steps must be explained.
    pub fn take_has(&mut self, step: &SolvingStep) -> bool {
        let mut actions = self.actions.drain(..);
        self.reasons.iter_mut().flat_map(|reasons| reasons.drain(..)).any(|reason| {
            let own: Vec<_> = actions.by_ref().take(reason.actions).collect();
            reason.text == step.reason && step.actions.iter().all(|action| own.contains(action))
        })
    }

    /// Carries out the whole round.
    pub fn apply_all(&mut self, board: &mut Board) {
        self.reasons.iter_mut().for_each(Vec::clear);
        self.actions.drain(..).for_each(|action| _ = action.apply(board));
    }

    /// Carries out the first step of the round, and drops the others. The steps must be explained.
    pub fn apply_first(&mut self, technique: Technique, board: &mut Board) -> Option<SolvingStep> {
        let Reason { text, actions } = self.reasons.as_mut()?.drain(..).next()?;
        let actions = self.actions.drain(..).take(actions).filter(|action| action.apply(board)).collect();
        Some(SolvingStep { technique, reason: text, actions })
    }
}
