//! Counts solutions, with the solvers that only tell none, one and several apart.
//!
//! A puzzle with several solutions is split at a cell where two of them differ, into one puzzle for
//! each digit that fits there. The parts share no solution, so their counts add up. They are solved
//! in batches, which keeps the lanes full, and each counted solution has passed the rule check.

use super::answers::{Answer, Answers};
use super::batch::solve_all;
use super::budget::Budget;
use crate::grid::PuzzleRef;

const MAX_BATCH: u64 = 2048;

/// The number of solutions, or `limit` if there are at least that many. `None` if time ran out.
pub fn count_solutions(puzzle: PuzzleRef, limit: u64, budget: Budget) -> Option<u64> {
    let mut answers = Answers::default();
    let mut parts = vec![puzzle.givens.to_vec()];
    let mut counted = 0;
    while !parts.is_empty() && counted < limit {
        // The newest parts go first. They have the most givens, so the list stays short.
        let wanted = (limit - counted).min(MAX_BATCH) as usize;
        let batch = parts.split_off(parts.len().saturating_sub(wanted));
        let puzzles: Vec<_> = batch.iter().map(|givens| PuzzleRef { givens, ..puzzle }).collect();
        solve_all(&puzzles, budget, &mut answers);
        let mut at_least_more = 0;
        for (index, &part) in puzzles.iter().enumerate() {
            match answers.get(index) {
                Answer::Unique(_) => counted += 1,
                Answer::Multiple { first, second } => {
                    at_least_more += 2;
                    let cell = first.iter().zip(second).position(|(one, other)| one != other);
                    parts.extend(cell.into_iter().flat_map(|cell| split(part, cell)));
                }
                Answer::Unsolvable | Answer::Invalid => {}
                Answer::Timeout | Answer::NotSearched => return None,
            }
        }
        if counted + at_least_more >= limit {
            return Some(limit);
        }
    }
    Some(counted)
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
