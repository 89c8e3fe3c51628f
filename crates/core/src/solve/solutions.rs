//! Lists solutions and true candidates, with the solvers that only tell none, one and several apart.
//!
//! A puzzle with several solutions is split at a cell where two of them differ, into one puzzle for
//! each digit that fits there. The parts share no solution, so none is listed twice. They are solved
//! in batches, which keeps the lanes full, and each listed solution has passed the rule check.

use super::answers::{Answer, Answers};
use super::batch::solve_all;
use super::budget::Budget;
use super::lanes::LaneFamily;
use crate::grid::PuzzleRef;

const MAX_BATCH: u64 = 2048;

/// Shows `each` the solutions, but no more than `limit`, and returns their number. `None` if time ran out.
pub fn each_solution(
    puzzle: PuzzleRef,
    limit: u64,
    budget: Budget,
    each: &mut dyn FnMut(&[u8]),
) -> Option<u64> {
    let mut answers = Answers::default();
    let mut parts = vec![puzzle.givens.to_vec()];
    let mut counted = 0;
    while !parts.is_empty() && counted < limit {
        // The newest parts go first. They have the most givens, so the list stays short.
        let wanted = (limit - counted).min(MAX_BATCH) as usize;
        let batch = parts.split_off(parts.len().saturating_sub(wanted));
        let puzzles: Vec<_> = batch.iter().map(|givens| PuzzleRef { givens, ..puzzle }).collect();
        solve_all(&puzzles, budget, &mut answers);
        let mut pairs = Vec::new();
        for (index, &part) in puzzles.iter().enumerate() {
            match answers.get(index) {
                Answer::Unique(solution) => {
                    counted += 1;
                    each(solution);
                }
                Answer::Multiple { first, second } => {
                    pairs.extend([first, second]);
                    let cell = first.iter().zip(second).position(|(one, other)| one != other);
                    parts.extend(cell.into_iter().flat_map(|cell| split(part, cell)));
                }
                Answer::Unsolvable | Answer::Invalid => {}
                Answer::Timeout | Answer::NotSearched => return None,
            }
        }
        if let Some(last) = usize::try_from(limit - counted).ok().and_then(|left| pairs.get(..left)) {
            last.iter().for_each(|solution| each(solution));
            return Some(limit);
        }
    }
    Some(counted)
}

/// By cell: a bit for each digit that some solution has there, with bit 1 for the digit 1. `None` if time ran out.
pub fn true_candidates(puzzle: PuzzleRef, budget: Budget) -> Option<Vec<u32>> {
    let (mut found, mut answers) = (vec![0u32; puzzle.givens.len()], Answers::default());
    // Each solution spares many searches, so it only pays to run several at once in the lanes.
    let at_once = if LaneFamily::of(puzzle.layout) == Some(LaneFamily::Boxes) { 128 } else { 1 };
    let blanks = (0..found.len()).filter(|&cell| puzzle.givens[cell] == 0 && !puzzle.layout.is_hole(cell));
    let mut untried = blanks.flat_map(|cell| split(puzzle, cell).map(move |givens| (cell, givens)));
    let mut batch = vec![puzzle.givens.to_vec()];
    let mut is_first = true;
    while !batch.is_empty() {
        let puzzles: Vec<_> = batch.iter().map(|givens| PuzzleRef { givens, ..puzzle }).collect();
        solve_all(&puzzles, budget, &mut answers);
        for index in 0..batch.len() {
            let solutions = match answers.get(index) {
                Answer::Unique(only) => [only, only],
                Answer::Multiple { first, second } => [first, second],
                Answer::Unsolvable | Answer::Invalid => continue,
                Answer::Timeout | Answer::NotSearched => return None,
            };
            for solution in solutions {
                found.iter_mut().zip(solution).for_each(|(digits, digit)| *digits |= 1 << digit & !1);
            }
        }
        if std::mem::take(&mut is_first) && !matches!(answers.get(0), Answer::Multiple { .. }) {
            break;
        }
        let unseen = untried.by_ref().filter(|(cell, givens)| found[*cell] >> givens[*cell] & 1 == 0);
        batch = unseen.take(at_once).map(|(_, givens)| givens).collect();
    }
    Some(found)
}

/// The givens with each digit that fits in `cell` written there.
fn split(puzzle: PuzzleRef, cell: usize) -> impl Iterator<Item = Vec<u8>> {
    let peers = (0..puzzle.givens.len()).filter(|&other| puzzle.layout.sees(cell, other));
    let taken = peers.fold(0u32, |taken, peer| taken | 1 << puzzle.givens[peer]);
    (1..=puzzle.layout.digits() as u8).filter(move |digit| taken >> digit & 1 == 0).map(move |digit| {
        let mut givens = puzzle.givens.to_vec();
        givens[cell] = digit;
        givens
    })
}
