//! The rater's loop: applies the easiest technique that makes progress, until the grid is full.

use std::sync::LazyLock;

use super::board::{Board, Scope, UnitKind};
use super::chains::{self, ChainKind};
use super::deductions::{Deductions, SolvingStep};
use super::set_filter::SetFilter;
use super::technique::{Rating, Technique};
use super::{killer, patterns, sets, singles, uniqueness};
use crate::grid::{Alphabet, PuzzleRef};
use crate::solve::Budget;

/// Each of these three places only what a harder technique and a hidden single would, and takes longer to
/// look for. Once the rating has reached that one, leaving it out leads to the same board, and to the same rating.
fn is_needless(technique: Technique, rating: Rating) -> bool {
    match technique {
        Technique::SingleByPointing => rating.technique >= Technique::Pointing,
        Technique::SingleByHiddenPair => rating.technique >= Technique::HiddenPair,
        Technique::SingleByHiddenTriple => rating.technique >= Technique::HiddenTriple,
        _ => false,
    }
}

const SUBSETS: [Technique; 8] = {
    use Technique::*;
    [
        SingleByHiddenPair,
        SingleByHiddenTriple,
        NakedPair,
        HiddenPair,
        NakedTriple,
        HiddenTriple,
        NakedQuad,
        HiddenQuad,
    ]
};

/// The steps of a solution, and the puzzle's rating.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Explanation {
    /// In order. The first is a hint.
    pub steps: Vec<SolvingStep>,
    /// False if the techniques were not enough to fill the grid.
    pub is_complete: bool,
    /// That of the whole puzzle.
    pub rating: Rating,
}

/// The puzzle must have no other solution, and rules that [`can_rate`](super::can_rate) accepts. `None` if time ran out.
pub fn rate(puzzle: PuzzleRef, solution: &[u8], budget: Budget) -> Option<Rating> {
    let mut board = Board::new(puzzle, Alphabet::PLAIN);
    let mut found = Deductions::new(budget.start()?, false);
    let mut rating = Rating::of(Technique::None, 0);
    // A technique that has dealt with all that it found need only look where the board has changed since.
    let techniques = techniques_for(&board);
    let mut unseen = vec![board.scope; techniques.len()];
    let mut filter = SetFilter::new(&board, solution);
    while !board.is_full() {
        let changed = std::mem::take(&mut board.changed);
        unseen.iter_mut().for_each(|scope| scope.add(changed));
        filter.unseen.add(changed);
        let technique = find_easiest(techniques, &mut found, |index, technique, found| {
            if is_needless(technique, rating) {
                return;
            }
            board.scope = unseen[index];
            match technique {
                Technique::XWing | Technique::Swordfish | Technique::Jellyfish => {
                    filter.narrow_digits(&mut board)
                }
                _ if SUBSETS.contains(&technique) => filter.narrow_units(&mut board),
                _ => {}
            }
            look_for(technique, &board, found);
            // Of the chains, a round takes only the shortest.
            if found.is_empty() || technique < Technique::XChain {
                unseen[index] = Scope::default();
            }
        })?;
        if technique == Technique::BeyondChains {
            return Some(Rating::of(technique, 0));
        }
        rating = rating.max(Rating::of(technique, found.extra_difficulty));
        found.apply_all(&mut board);
    }
    Some(rating)
}

/// Like [`rate`], but also gives each step, with its reason in words.
///
/// Unlike the rater, a player takes one step and then looks again. So each reason is true of the board as the
/// steps before it have left it, and no easier step was free.
pub fn explain(
    puzzle: PuzzleRef,
    solution: &[u8],
    budget: Budget,
    alphabet: Alphabet,
) -> Option<Explanation> {
    let mut found = Deductions::new(budget.start()?, true);
    let rating = rate(puzzle, solution, budget)?;
    let (mut board, mut steps) = (Board::new(puzzle, alphabet), Vec::new());
    while !board.is_full() {
        let Some(step) = next_step(&mut board, &mut found)? else { break };
        steps.push(step);
    }
    Some(Explanation { steps, is_complete: board.is_full(), rating })
}

/// Takes the easiest step, if there is any. The outer `None` says that time ran out.
pub(super) fn next_step(board: &mut Board, found: &mut Deductions) -> Option<Option<SolvingStep>> {
    let technique =
        find_easiest(techniques_for(board), found, |_, technique, found| look_for(technique, board, found))?;
    Some(found.apply_first(technique, board))
}

fn techniques_for(board: &Board) -> &'static [Technique] {
    static LISTS: LazyLock<[Vec<Technique>; 2]> = LazyLock::new(|| {
        [false, true]
            .map(|has_rules| Technique::ALL.iter().copied().filter(|it| it.applies(has_rules)).collect())
    });
    &LISTS[usize::from(board.variant.is_some())]
}

/// Fills `found` from the easiest technique that makes progress. `None` if time ran out.
fn find_easiest(
    techniques: &[Technique],
    found: &mut Deductions,
    mut look_for: impl FnMut(usize, Technique, &mut Deductions),
) -> Option<Technique> {
    found.extra_difficulty = 0;
    let easiest = techniques.iter().copied().enumerate().find(|&(index, technique)| {
        look_for(index, technique, found);
        !found.is_empty()
    });
    let easiest = easiest.map_or(Technique::BeyondChains, |(_, technique)| technique);
    // A round of singles takes little longer than a look at the clock.
    (easiest <= Technique::NakedSingle || !found.timer.expired()).then_some(easiest)
}

/// Adds to `found` everything that one technique can deduce from the board as it stands.
pub fn look_for(technique: Technique, board: &Board, found: &mut Deductions) {
    match technique {
        _ if !technique.applies(board.variant.is_some()) => {}
        Technique::None | Technique::BeyondChains => {}
        Technique::CageSingle => killer::last_cell(board, found),
        Technique::CageSets => killer::possible_sets(board, found),
        Technique::CageNeedsDigit => killer::needed_digits(board, found),
        Technique::CageArrangement => killer::arrangements(board, found),
        Technique::LeftoverSum => killer::leftover_sums(board, found),
        Technique::WideLeftoverSum => killer::wide_leftover_sums(board, found),
        Technique::SeesAllPlaces => patterns::seen_by_all(board, found),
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
