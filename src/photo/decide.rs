//! From odds to a reading. A unique solution is no proof of a right reading, and
//! the printed puzzle may itself be at fault. So the rules only ever choose among
//! the readings of doubtful cells, and every such cell is named.

use super::cells::{Class, Odds};
use super::{Doubt, Refusal};
use crate::grid::{Layout, Puzzle};
use crate::solve::{self, Answer, Answers, Budget};

const CONFIDENT: f32 = 0.93;
/// A puzzle that fails gives cause to name cells that are only nearly sure.
const BEYOND_DOUBT: f32 = 0.995;
const POSSIBLE: f32 = 0.02;
/// A reading at least this likely, relative to the one taken, is a close rival.
const CLOSE: f32 = 0.3;
/// More doubtful cells than this are refused; fewer pass if the solution is not unique.
const MAX_DOUBTS: usize = 6;
const MAX_UNBACKED_DOUBTS: usize = 2;
/// One odd glyph of a font can look handwritten in every cell that has it. So few are only doubts.
const MAX_HANDWRITTEN: usize = 5;

pub struct Decision {
    pub givens: Vec<u8>,
    pub doubts: Vec<Doubt>,
    pub objection: Option<Refusal>,
}

struct Variant {
    givens: Vec<u8>,
    /// Relative to the likeliest.
    likelihood: f32,
}

pub fn decide(odds: &[Odds], layout: &Layout, budget: Budget) -> Decision {
    let is_handwritten = |odds: &Odds| odds[Class::Handwriting.index()] > 0.6;
    let likeliest = |odds: &Odds| {
        (0..10u8).max_by(|&a, &b| odds[usize::from(a)].total_cmp(&odds[usize::from(b)])).unwrap_or(0)
    };
    let first: Vec<u8> = odds.iter().map(likeliest).collect();
    // Which digit it is and whether it is upright print are separate questions.
    let sureness = |cell: usize| {
        let printed: f32 = odds[cell][..10].iter().sum();
        odds[cell][usize::from(first[cell])] / if printed > 0.5 { printed } else { 1.0 }
    };
    let below = |level: f32| (0..81).filter(|&cell| sureness(cell) < level).collect::<Vec<_>>();
    let doubtful = below(CONFIDENT);
    let decision = |givens: &[u8], cells: &[usize], objection| {
        let doubts = cells.iter().map(|&cell| Doubt {
            cell,
            repaired_from: Some(first[cell]).filter(|&digit| digit != givens[cell]),
        });
        Decision { givens: givens.to_vec(), doubts: doubts.collect(), objection }
    };
    if odds.iter().filter(|odds| is_handwritten(odds)).count() > MAX_HANDWRITTEN {
        let printed: Vec<_> = odds
            .iter()
            .zip(&first)
            .map(|(odds, &digit)| if is_handwritten(odds) { 0 } else { digit })
            .collect();
        return Decision { givens: printed, ..decision(&first, &doubtful, Some(Refusal::Handwriting)) };
    } else if doubtful.len() > MAX_DOUBTS {
        return decision(&first, &doubtful, Some(Refusal::Unclear));
    } else if first.iter().all(|&digit| digit == 0) {
        return decision(&first, &doubtful, Some(Refusal::NoDigits));
    }

    let variants = variants(odds, &first, &doubtful);
    let mut answers = Answers::default();
    solve::solve_all(
        &variants.iter().map(|variant| Puzzle { givens: &variant.givens, layout }).collect::<Vec<_>>(),
        budget,
        &mut answers,
    );
    // A given is never added just to make the solution unique.
    let only_adds = |index: usize| {
        index > 0 && first.iter().zip(&variants[index].givens).all(|(&old, &new)| old == 0 || old == new)
    };
    let solution =
        |index: usize| if let Answer::Unique(solution) = answers.get(index) { Some(solution) } else { None };
    let Some(taken) = (0..variants.len()).find(|&index| solution(index).is_some() && !only_adds(index))
    else {
        let mut named = below(BEYOND_DOUBT);
        named.sort_by(|&a, &b| sureness(a).total_cmp(&sureness(b)));
        named.truncate(MAX_DOUBTS);
        return decision(&first, &named, (doubtful.len() > MAX_UNBACKED_DOUBTS).then_some(Refusal::Unclear));
    };
    let is_rival = |index: usize| {
        variants[index].likelihood > CLOSE * variants[taken].likelihood
            && solution(index).is_some()
            && solution(index) != solution(taken)
    };
    decision(
        &variants[taken].givens,
        &doubtful,
        (taken + 1..variants.len()).any(is_rival).then_some(Refusal::Unclear),
    )
}

/// The likeliest reading, then those that differ from it in one or two doubtful cells.
fn variants(odds: &[Odds], first: &[u8], doubtful: &[usize]) -> Vec<Variant> {
    let others = |&cell: &usize| {
        (0..10u8)
            .filter(move |&digit| digit != first[cell] && odds[cell][usize::from(digit)] >= POSSIBLE)
            .map(move |digit| (cell, digit))
    };
    let changes: Vec<_> = doubtful.iter().flat_map(others).collect();
    let with = |changes: &[(usize, u8)]| {
        let mut variant = Variant { givens: first.to_vec(), likelihood: 1.0 };
        for &(cell, digit) in changes {
            variant.givens[cell] = digit;
            variant.likelihood *= odds[cell][usize::from(digit)] / odds[cell][usize::from(first[cell])];
        }
        variant
    };
    let pairs = changes
        .iter()
        .flat_map(|&one| changes.iter().filter(move |other| other.0 > one.0).map(move |&other| [one, other]));
    let mut variants: Vec<_> = [with(&[])]
        .into_iter()
        .chain(changes.iter().map(|&change| with(&[change])))
        .chain(pairs.map(|pair| with(&pair)))
        .collect();
    variants.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
    variants
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::from_line;
    use crate::solve::Unpaced;

    /// The sample puzzle, sure of every cell but those that `change` sets.
    fn decided(change: impl Fn(&mut [Odds])) -> (Vec<u8>, Decision) {
        let givens =
            from_line(&include_str!("../../inbox/classic.txt").replace('\n', "").replace('-', ".")).unwrap();
        let mut odds: Vec<Odds> = givens.iter().map(|&digit| odds_of(&[(digit, 1.0)])).collect();
        change(&mut odds);
        (givens, decide(&odds, Layout::standard(9), Budget { clock: &Unpaced::default(), per_puzzle: None }))
    }

    fn odds_of(digits: &[(u8, f32)]) -> Odds {
        std::array::from_fn(|class| {
            digits.iter().find(|(digit, _)| usize::from(*digit) == class).map_or(0.0, |(_, odds)| *odds)
        })
    }

    #[test]
    fn a_doubtful_clash_is_repaired_and_named() {
        let (givens, decision) = decided(|odds| odds[0] = odds_of(&[(6, 0.6), (5, 0.4)]));
        assert_eq!(
            (decision.givens, decision.doubts, decision.objection),
            (givens, vec![Doubt { cell: 0, repaired_from: Some(6) }], None)
        );
    }

    #[test]
    fn a_confident_clash_stays() {
        let (_, decision) = decided(|odds| odds[0] = odds_of(&[(6, 0.97), (5, 0.03)]));
        assert_eq!((decision.givens[0], decision.objection), (6, None));
    }

    #[test]
    fn no_given_is_added_for_uniqueness() {
        let (_, decision) = decided(|odds| {
            (odds[0], odds[1]) = (odds_of(&[(0, 0.6), (5, 0.4)]), odds_of(&[(0, 0.6), (6, 0.4)]))
        });
        assert_eq!((&decision.givens[..2], decision.doubts.len()), (&[0, 0][..], 2));
    }
}
