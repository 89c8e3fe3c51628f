//! Turns each cell's probabilities into givens.
//!
//! A unique solution does not prove that a reading is right, and the printed puzzle may itself be at
//! fault. So the rules are used only to choose among the readings of doubtful cells, and every such
//! cell is named.

use sudokud_core::grid::{Layout, PuzzleRef};
use sudokud_core::solve::{self, Answer, Answers, Budget};

use crate::cells::Class;
use crate::error::PhotoError;
use crate::net::Probabilities;

/// A cell whose likeliest digit is less probable than this is doubtful.
const CONFIDENT: f32 = 0.93;
/// If the puzzle fails, cells below this probability are named too.
const BEYOND_DOUBT: f32 = 0.995;
/// A digit that is less probable than this is never tried.
const POSSIBLE: f32 = 0.02;
/// If another solvable reading is this likely, relative to the one taken, neither is trusted.
const CLOSE: f32 = 0.3;
/// The most doubtful cells that a reading with a unique solution may have.
const MAX_DOUBTS: usize = 6;
/// The most that any other reading may have.
const MAX_DOUBTS_IF_NOT_UNIQUE: usize = 2;
/// A font's odd glyph can look handwritten wherever it appears, so this many such cells are only doubts.
const MAX_HANDWRITTEN: usize = 5;

/// A cell that the user should check against the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Doubt {
    pub cell: usize,
    /// What it looked most like, if the rules led to another digit.
    pub repaired_from: Option<u8>,
}

pub struct Decision {
    pub givens: Vec<u8>,
    pub doubts: Vec<Doubt>,
    pub fault: Option<PhotoError>,
}

/// One way to read the whole grid.
struct Alternative {
    givens: Vec<u8>,
    /// Relative to the likeliest.
    likelihood: f32,
}

pub fn decide(probabilities: &[Probabilities], layout: &Layout, budget: Budget) -> Decision {
    let is_handwritten = |probabilities: &Probabilities| probabilities[Class::Handwriting.index()] > 0.6;
    let likeliest = |probabilities: &Probabilities| {
        (0..10u8)
            .max_by(|&a, &b| probabilities[usize::from(a)].total_cmp(&probabilities[usize::from(b)]))
            .unwrap_or(0)
    };
    let first: Vec<u8> = probabilities.iter().map(likeliest).collect();
    // Which digit it is and whether it is upright print are separate questions.
    let confidence = |cell: usize| {
        let printed: f32 = probabilities[cell][..10].iter().sum();
        probabilities[cell][usize::from(first[cell])] / if printed > 0.5 { printed } else { 1.0 }
    };
    let below = |level: f32| (0..81).filter(|&cell| confidence(cell) < level).collect::<Vec<_>>();
    let doubtful = below(CONFIDENT);
    let decision = |givens: &[u8], cells: &[usize], fault| {
        let doubts = cells.iter().map(|&cell| Doubt {
            cell,
            repaired_from: Some(first[cell]).filter(|&digit| digit != givens[cell]),
        });
        Decision { givens: givens.to_vec(), doubts: doubts.collect(), fault }
    };
    if probabilities.iter().filter(|probabilities| is_handwritten(probabilities)).count() > MAX_HANDWRITTEN {
        let printed: Vec<_> = probabilities
            .iter()
            .zip(&first)
            .map(|(probabilities, &digit)| if is_handwritten(probabilities) { 0 } else { digit })
            .collect();
        return Decision { givens: printed, ..decision(&first, &doubtful, Some(PhotoError::Handwriting)) };
    } else if doubtful.len() > MAX_DOUBTS {
        return decision(&first, &doubtful, Some(PhotoError::Unclear));
    } else if first.iter().all(|&digit| digit == 0) {
        return decision(&first, &doubtful, Some(PhotoError::NoDigits));
    }

    let alternatives = alternatives(probabilities, &first, &doubtful);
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
        return decision(
            &first,
            &named,
            (doubtful.len() > MAX_DOUBTS_IF_NOT_UNIQUE).then_some(PhotoError::Unclear),
        );
    };
    let is_close_contender = |index: usize| {
        alternatives[index].likelihood > CLOSE * alternatives[taken].likelihood
            && solution(index).is_some()
            && solution(index) != solution(taken)
    };
    decision(
        &alternatives[taken].givens,
        &doubtful,
        (taken + 1..alternatives.len()).any(is_close_contender).then_some(PhotoError::Unclear),
    )
}

/// The likeliest reading, then those that differ from it in one or two doubtful cells.
fn alternatives(probabilities: &[Probabilities], first: &[u8], doubtful: &[usize]) -> Vec<Alternative> {
    let others = |&cell: &usize| {
        (0..10u8)
            .filter(move |&digit| digit != first[cell] && probabilities[cell][usize::from(digit)] >= POSSIBLE)
            .map(move |digit| (cell, digit))
    };
    let changes: Vec<_> = doubtful.iter().flat_map(others).collect();
    let with = |changes: &[(usize, u8)]| {
        let mut alternative = Alternative { givens: first.to_vec(), likelihood: 1.0 };
        for &(cell, digit) in changes {
            alternative.givens[cell] = digit;
            alternative.likelihood *=
                probabilities[cell][usize::from(digit)] / probabilities[cell][usize::from(first[cell])];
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
    fn decided(change: impl Fn(&mut [Probabilities])) -> (Vec<u8>, Decision) {
        let givens = from_line(PUZZLE).unwrap();
        let mut probabilities: Vec<Probabilities> =
            givens.iter().map(|&digit| probabilities_of(&[(digit, 1.0)])).collect();
        change(&mut probabilities);
        (givens, decide(&probabilities, Layout::standard(9), Budget::UNLIMITED))
    }

    fn probabilities_of(digits: &[(u8, f32)]) -> Probabilities {
        std::array::from_fn(|class| {
            digits
                .iter()
                .find(|(digit, _)| usize::from(*digit) == class)
                .map_or(0.0, |(_, probabilities)| *probabilities)
        })
    }

    #[test]
    fn a_doubtful_clash_is_repaired_and_named() {
        let (givens, decision) =
            decided(|probabilities| probabilities[0] = probabilities_of(&[(6, 0.6), (5, 0.4)]));
        assert_eq!(
            (decision.givens, decision.doubts, decision.fault),
            (givens, vec![Doubt { cell: 0, repaired_from: Some(6) }], None)
        );
    }

    #[test]
    fn a_confident_clash_stays() {
        let (_, decision) =
            decided(|probabilities| probabilities[0] = probabilities_of(&[(6, 0.97), (5, 0.03)]));
        assert_eq!((decision.givens[0], decision.fault), (6, None));
    }

    #[test]
    fn no_given_is_added_for_uniqueness() {
        let (_, decision) = decided(|probabilities| {
            (probabilities[0], probabilities[1]) =
                (probabilities_of(&[(0, 0.6), (5, 0.4)]), probabilities_of(&[(0, 0.6), (6, 0.4)]))
        });
        assert_eq!((&decision.givens[..2], decision.doubts.len()), (&[0, 0][..], 2));
    }
}
