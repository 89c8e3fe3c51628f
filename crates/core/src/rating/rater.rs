//! The rater's loop: applies the easiest technique that makes progress, until the grid is full.

use super::board::{Board, UnitKind};
use super::chains::{self, ChainKind};
use super::deductions::{Deductions, SolvingStep};
use super::technique::{Rating, Technique};
use super::{patterns, sets, singles, uniqueness};
use crate::grid::{Alphabet, PuzzleRef};
use crate::solve::Budget;

/// The steps of a solution, and the rating that follows from them.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub steps: Vec<SolvingStep>,
    pub rating: Rating,
}

/// The puzzle must have exactly one solution. `None` if time ran out.
pub fn rate(puzzle: PuzzleRef, budget: Budget) -> Option<Rating> {
    solve_by_techniques(puzzle, budget, None).map(|explanation| explanation.rating)
}

/// Like [`rate`], but also gives each step, with its reason in words.
pub fn explain(puzzle: PuzzleRef, budget: Budget, alphabet: Alphabet) -> Option<Explanation> {
    solve_by_techniques(puzzle, budget, Some(alphabet))
}

/// Steps are recorded only if there is an alphabet to spell them in.
fn solve_by_techniques(puzzle: PuzzleRef, budget: Budget, alphabet: Option<Alphabet>) -> Option<Explanation> {
    let timer = budget.start()?;
    let mut board = Board::new(puzzle, alphabet.unwrap_or(Alphabet::PLAIN));
    let mut found = Deductions::new(timer, alphabet.is_some());
    let mut explanation = Explanation { steps: Vec::new(), rating: Rating::of(Technique::None, 0) };
    while !board.is_full() {
        let easiest = Technique::ALL.iter().copied().find(|&technique| {
            look_for(technique, &board, &mut found);
            !found.is_empty()
        });
        if timer.expired() {
            return None;
        }
        let Some(technique) = easiest else {
            return Some(Explanation { rating: Rating::of(Technique::BeyondChains, 0), ..explanation });
        };
        explanation.rating = explanation.rating.max(Rating::of(technique, found.extra_difficulty));
        explanation.steps.extend(found.apply(technique, &mut board));
    }
    Some(explanation)
}

/// Adds to `found` everything that one technique can deduce from the board as it stands.
pub fn look_for(technique: Technique, board: &Board, found: &mut Deductions) {
    match technique {
        Technique::None | Technique::BeyondChains => {}
        Technique::HiddenSingleInBox => singles::hidden(board, found, UnitKind::Region),
        Technique::HiddenSingleInLine => singles::hidden(board, found, UnitKind::Line),
        Technique::SingleByPointing => singles::after_pointing(board, found),
        Technique::SingleByHiddenPair => sets::single_after_hidden(board, found, 2),
        Technique::NakedSingle => singles::naked(board, found),
        Technique::SingleByHiddenTriple => sets::single_after_hidden(board, found, 3),
        Technique::Pointing => patterns::locked(board, found, UnitKind::Region),
        Technique::Claiming => patterns::locked(board, found, UnitKind::Line),
        Technique::NakedPair => sets::naked(board, found, 2),
        Technique::XWing => sets::fish(board, found, 2),
        Technique::HiddenPair => sets::hidden(board, found, 2),
        Technique::NakedTriple => sets::naked(board, found, 3),
        Technique::Swordfish => sets::fish(board, found, 3),
        Technique::HiddenTriple => sets::hidden(board, found, 3),
        Technique::XyWing => patterns::wing(board, found, 2),
        Technique::XyzWing => patterns::wing(board, found, 3),
        Technique::UniqueRectangle => uniqueness::rectangle(board, found),
        Technique::NakedQuad => sets::naked(board, found, 4),
        Technique::Jellyfish => sets::fish(board, found, 4),
        Technique::HiddenQuad => sets::hidden(board, found, 4),
        Technique::BivalueGrave => uniqueness::bivalue_grave(board, found),
        Technique::XChain => chains::find(board, found, ChainKind::OneDigit),
        Technique::AlternatingChain => chains::find(board, found, ChainKind::Alternating),
        Technique::ForcingChain => chains::find(board, found, ChainKind::Forcing),
    }
}
