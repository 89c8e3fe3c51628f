//! Turns each cell's probabilities into givens.
//!
//! A unique solution does not prove that a reading is right, and the printed puzzle may itself be at
//! fault. So the rules are used only to choose among the readings of doubtful cells, and every such
//! cell is named.

use sudokud_core::grid::{Layout, PuzzleRef};
use sudokud_core::solve::{self, Answer, Answers, Budget};

use crate::reading::Doubt;
use crate::symbols::DigitOdds;

/// A cell whose likeliest digit is less probable than this is doubtful.
const CONFIDENT: f32 = 0.93;
/// If the puzzle fails, cells below this probability are named too.
const BEYOND_DOUBT: f32 = 0.995;
/// A digit that is less probable than this is never tried.
const POSSIBLE: f32 = 0.02;
/// Nor are more than this many, which bounds the work.
const MAX_CHANGES: usize = 20;
/// If another solvable reading is this likely, relative to the one taken, neither is trusted.
const CLOSE: f32 = 0.3;
/// The most doubtful cells that a reading with a unique solution may have. A large or full grid may have more.
const MAX_DOUBTS: usize = 6;
/// The most that any other reading may have.
const MAX_DOUBTS_IF_NOT_UNIQUE: usize = 2;

/// How many solutions a reading has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolutionCount {
    None,
    One,
    /// Or the search has not ended.
    Several,
}

pub struct Decision {
    pub givens: Vec<u8>,
    pub doubts: Vec<Doubt>,
    pub solutions: SolutionCount,
    /// It must not be used as it is.
    pub is_unclear: bool,
}

/// One way to read the whole grid.
struct Alternative {
    givens: Vec<u8>,
    /// Relative to the likeliest.
    likelihood: f32,
}

pub fn decide(odds: &[DigitOdds], layout: &Layout, budget: Budget) -> Decision {
    let likeliest =
        |odds: &DigitOdds| (0..odds.len()).max_by(|&a, &b| odds[a].total_cmp(&odds[b])).unwrap_or(0) as u8;
    let first: Vec<u8> = odds.iter().map(likeliest).collect();
    let confidence = |cell: usize| odds[cell][usize::from(first[cell])];
    let below = |level: f32| (0..odds.len()).filter(|&cell| confidence(cell) < level).collect::<Vec<_>>();
    let doubtful = below(CONFIDENT);
    let decision = |givens: &[u8], cells: &[usize], solutions, is_unclear| {
        let doubts = cells.iter().map(|&cell| Doubt {
            cell,
            repaired_from: Some(first[cell]).filter(|&digit| digit != givens[cell]),
        });
        Decision { givens: givens.to_vec(), doubts: doubts.collect(), solutions, is_unclear }
    };
    let given_count = first.iter().filter(|&&digit| digit != 0).count();
    if doubtful.len() > MAX_DOUBTS.max(given_count / 9).min(2 * MAX_DOUBTS) {
        return decision(&first, &doubtful, SolutionCount::None, true);
    }

    let alternatives = alternatives(odds, &first, &doubtful);
    let mut answers = Answers::default();
    solve::solve_all(
        &alternatives
            .iter()
            .map(|alternative| PuzzleRef { givens: &alternative.givens, layout })
            .collect::<Vec<_>>(),
        budget,
        &mut answers,
    );
    // A given is never added just to make the solution unique.
    let only_adds = |index: usize| {
        index > 0 && first.iter().zip(&alternatives[index].givens).all(|(&old, &new)| old == 0 || old == new)
    };
    let solution =
        |index: usize| if let Answer::Unique(solution) = answers.get(index) { Some(solution) } else { None };
    let Some(taken) = (0..alternatives.len()).find(|&index| solution(index).is_some() && !only_adds(index))
    else {
        let mut named = below(BEYOND_DOUBT);
        named.sort_by(|&a, &b| confidence(a).total_cmp(&confidence(b)));
        named.truncate(MAX_DOUBTS);
        let has_none = matches!(answers.get(0), Answer::Invalid | Answer::Unsolvable);
        let solutions = if has_none { SolutionCount::None } else { SolutionCount::Several };
        return decision(&first, &named, solutions, doubtful.len() > MAX_DOUBTS_IF_NOT_UNIQUE);
    };
    let is_close_contender = |index: usize| {
        alternatives[index].likelihood > CLOSE * alternatives[taken].likelihood
            && solution(index).is_some()
            && solution(index) != solution(taken)
    };
    let is_unclear = (taken + 1..alternatives.len()).any(is_close_contender);
    decision(&alternatives[taken].givens, &doubtful, SolutionCount::One, is_unclear)
}

/// The likeliest reading, then those that differ from it in one or two doubtful cells.
fn alternatives(odds: &[DigitOdds], first: &[u8], doubtful: &[usize]) -> Vec<Alternative> {
    let others = |&cell: &usize| {
        (0..odds[cell].len() as u8)
            .filter(move |&digit| digit != first[cell] && odds[cell][usize::from(digit)] >= POSSIBLE)
            .map(move |digit| (cell, digit))
    };
    let mut changes: Vec<_> = doubtful.iter().flat_map(others).collect();
    changes.sort_by(|a, b| odds[b.0][usize::from(b.1)].total_cmp(&odds[a.0][usize::from(a.1)]));
    changes.truncate(MAX_CHANGES);
    let with = |changes: &[(usize, u8)]| {
        let mut alternative = Alternative { givens: first.to_vec(), likelihood: 1.0 };
        for &(cell, digit) in changes {
            alternative.givens[cell] = digit;
            alternative.likelihood *= odds[cell][usize::from(digit)] / odds[cell][usize::from(first[cell])];
        }
        alternative
    };
    let pairs = changes
        .iter()
        .flat_map(|&one| changes.iter().filter(move |other| other.0 > one.0).map(move |&other| [one, other]));
    let mut alternatives: Vec<_> = [with(&[])]
        .into_iter()
        .chain(changes.iter().map(|&change| with(&[change])))
        .chain(pairs.map(|pair| with(&pair)))
        .collect();
    alternatives.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
    alternatives
}

#[cfg(test)]
mod tests {
    use super::*;
    use sudokud_core::grid::from_line;

    const PUZZLE: &str = "56...3...2.8..5..3.......4.....9..5.3.5.1.7.4.4..2.....3.......8..7..9.2...6...75";

    /// Decides on the puzzle, sure of every cell but those that `change` sets.
    fn decided(change: impl Fn(&mut [DigitOdds])) -> (Vec<u8>, Decision) {
        let givens = from_line(PUZZLE).unwrap();
        let mut odds: Vec<DigitOdds> = givens.iter().map(|&digit| odds_of(&[(digit, 1.0)])).collect();
        change(&mut odds);
        (givens, decide(&odds, Layout::standard(9), Budget::UNLIMITED))
    }

    fn odds_of(digits: &[(u8, f32)]) -> DigitOdds {
        (0..10)
            .map(|own| digits.iter().find(|(digit, _)| *digit == own).map_or(0.0, |(_, chance)| *chance))
            .collect()
    }

    #[test]
    fn a_doubtful_clash_is_repaired_and_named() {
        let (givens, decision) = decided(|odds| odds[0] = odds_of(&[(6, 0.6), (5, 0.4)]));
        assert_eq!(
            (decision.givens, decision.doubts, decision.is_unclear),
            (givens, vec![Doubt { cell: 0, repaired_from: Some(6) }], false)
        );
    }

    #[test]
    fn a_confident_clash_stays() {
        let (_, decision) = decided(|odds| odds[0] = odds_of(&[(6, 0.97), (5, 0.03)]));
        assert_eq!((decision.givens[0], decision.is_unclear), (6, false));
    }

    #[test]
    fn no_given_is_added_for_uniqueness() {
        let (_, decision) = decided(|odds| {
            (odds[0], odds[1]) = (odds_of(&[(0, 0.6), (5, 0.4)]), odds_of(&[(0, 0.6), (6, 0.4)]))
        });
        assert_eq!((&decision.givens[..2], decision.doubts.len()), (&[0, 0][..], 2));
    }
}
