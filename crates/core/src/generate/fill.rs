//! Finds random solutions: scatters some digits over an empty grid, and has the solver complete it.

use fearless_simd::Level;

use crate::grid::{self, Layout, MAX_SIZE, PuzzleRef, RuleKind};
use crate::random::{self, Rng};
use crate::solve::{self, Answers, Budget, TickLimit};

/// One cell in so many gets a digit. Most classic grids then still have solutions, and the solver's own habits
/// choose among few of them.
const CELLS_PER_DIGIT: usize = 5;
/// A grid that led nowhere is followed by one with fewer digits, this many times. Then it starts over, with more time.
const TRIES_PER_ROUND: u32 = 8;
const FIRST_TICKS: u32 = 8;

/// One solution for each of `rngs`, one after the other. `None` if time ran out. The layout must have a solution.
pub fn fill(level: Level, layout: &Layout, rngs: &mut [Rng], budget: Budget) -> Option<Vec<u8>> {
    let len = layout.size().pow(2);
    let cells: Vec<usize> = (0..len).filter(|&cell| !layout.is_hole(cell)).collect();
    let (mut solutions, mut answers) = (vec![0; rngs.len() * len], Answers::default());
    let mut open: Vec<usize> = (0..rngs.len()).collect();
    let mut tries = 0;
    while !open.is_empty() {
        let digits = (0..tries % TRIES_PER_ROUND).fold(cells.len() / CELLS_PER_DIGIT, |left, _| left * 3 / 4);
        let mut scattered = vec![0; open.len() * len];
        for (&index, givens) in open.iter().zip(scattered.chunks_mut(len)) {
            scatter(layout, &cells, digits, &mut rngs[index], givens);
        }
        let puzzles: Vec<_> = scattered.chunks(len).map(|givens| PuzzleRef { givens, layout }).collect();
        let mut solved = |at: usize, answer: solve::Answer| {
            let solution = answer.solution()?;
            solutions[open[at] * len..][..len].copy_from_slice(solution);
            Some(())
        };
        let mut is_solved = Vec::new();
        if layout.is_classic() {
            solve::solve_all_on(level, &puzzles, budget, &mut answers);
            is_solved.extend((0..open.len()).map(|at| solved(at, answers.get(at)).is_some()));
        } else {
            // It may take very long to prove that there is no solution. Ticks end that alike on any machine.
            for (at, &puzzle) in puzzles.iter().enumerate() {
                let clock = &TickLimit::new(budget.clock, FIRST_TICKS << (tries / TRIES_PER_ROUND).min(24));
                solve::solve_all_on(level, &[puzzle], Budget { clock, ..budget }, &mut answers);
                is_solved.push(solved(at, answers.get(0)).is_some());
            }
        }
        budget.start()?;
        let mut is_solved = is_solved.into_iter();
        open.retain(|_| is_solved.next() == Some(false));
        tries += 1;
    }
    if layout.rule_kinds().iter().all(RuleKind::ignores_values) {
        // The solver tries digits in a fixed order, which would favour some in each cell.
        for (solution, rng) in solutions.chunks_mut(len).zip(rngs) {
            let relabelled = random::relabel(solution, layout.digits(), rng);
            solution.copy_from_slice(&relabelled);
        }
    }
    Some(solutions)
}

/// Writes up to `digits` random digits that break no rule into random `cells`.
fn scatter(layout: &Layout, cells: &[usize], digits: usize, rng: &mut Rng, givens: &mut [u8]) {
    let size = layout.size() as u32;
    // A samurai has more regions than rows.
    let [mut rows, mut columns, mut regions] = [[0u32; 2 * MAX_SIZE]; 3];
    let (mut left, mut tries) = (digits, 4 * digits);
    while left > 0 && tries > 0 {
        tries -= 1;
        let (cell, digit) = (cells[rng.below(cells.len())], 1 + rng.below(layout.digits()));
        let (row, column) = ((cell as u32 / size) as usize, (cell as u32 % size) as usize);
        let region = layout.regions().get(cell).map_or(row, |&region| region.into());
        if givens[cell] != 0 || (rows[row] | columns[column] | regions[region]) >> digit & 1 == 1 {
            continue;
        }
        givens[cell] = digit as u8;
        if layout.rules().is_some() && !grid::breaches(PuzzleRef { givens, layout }).is_empty() {
            givens[cell] = 0;
            continue;
        }
        for taken in [&mut rows[row], &mut columns[column], &mut regions[region]] {
            *taken |= 1 << digit;
        }
        left -= 1;
    }
}
