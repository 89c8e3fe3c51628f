//! Finds the place of the fault in a variant that has no solution, among its cages, dots and lines as well as its givens.

use super::trials::clue_cells;
use crate::grid::{CellAt, ExtraRule, PuzzleRef, RuleKind};
use crate::solve::{self, Answer, Answers, Budget, TickLimit};

/// With few clues left, a proof that there is no solution may take very long. A search that looks at its clock
/// more often than this is given up.
const TICKS_PER_TRIAL: u32 = 40;

/// A clue without which the puzzle has a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SuspectRule {
    /// The cage, dot or line.
    pub rule: ExtraRule,
    /// What its cells then add up to, if it is a cage and just one solution is left.
    pub true_sum: Option<u32>,
}

/// Some clues that have no solution even without the others.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Conflict {
    /// Their positions in reading order.
    pub givens: Vec<usize>,
    /// The cages, dots and lines.
    pub rules: Vec<ExtraRule>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Clue {
    Given(usize),
    /// By its position among the rules.
    Rule(usize),
}

/// The cages whose sum a solution would explain come first.
pub fn suspects(puzzle: PuzzleRef, budget: Budget) -> Vec<SuspectRule> {
    let suspect = |(position, rule): (usize, &ExtraRule)| {
        let answers = solve_without(puzzle, &[Clue::Rule(position)], budget);
        let solution = answers.get(0).solution()?;
        let digits = || rule.cells.iter().map(|cell| u32::from(solution[cell.index(puzzle.size())]));
        let all_differ =
            digits().fold(0u32, |set, digit| set | 1 << digit).count_ones() as usize == rule.cells.len();
        let tells_sum = rule.kind == RuleKind::Killer && answers.is_unique(0) && all_differ;
        Some(SuspectRule { rule: rule.clone(), true_sum: tells_sum.then(|| digits().sum()) })
    };
    let mut found: Vec<_> = puzzle.layout.clue_rules().filter_map(suspect).collect();
    found.sort_by_key(|it| it.true_sum.is_none());
    found
}

/// The smallest that is found around `centre`.
pub fn find(puzzle: PuzzleRef, centre: Option<CellAt>, budget: Budget) -> Conflict {
    use RuleKind::{Maximum, Minimum, NegativeRatio, NegativeXv, NonConsecutive};
    // Under these, a clue that is dropped makes the rules stricter, and so could make a conflict that is not there.
    if [NonConsecutive, NegativeRatio, NegativeXv, Minimum, Maximum]
        .iter()
        .any(|&it| puzzle.layout.rule_kinds().has(it))
    {
        return Conflict::default();
    }
    let Some(centre) = centre else { return narrow_down(puzzle, &|_| 0, budget) };
    let down = |cell: CellAt| u32::from(centre.row.abs_diff(cell.row));
    let across = |cell: CellAt| u32::from(centre.column.abs_diff(cell.column));
    let region = |cell: CellAt| puzzle.layout.regions().get(cell.index(puzzle.size()));
    let by_region = |cell| if region(cell) == region(centre) { 0 } else { down(cell) + across(cell) };
    // Sums clash within a few rows, a few columns, or a region.
    let distances: [&dyn Fn(CellAt) -> u32; 3] = [&by_region, &down, &across];
    let found = distances.map(|distance| narrow_down(puzzle, distance, budget));
    found.into_iter().min_by_key(|it| it.givens.len() + it.rules.len()).unwrap_or_default()
}

/// Drops every clue that it can, starting with the farthest.
fn narrow_down(puzzle: PuzzleRef, distance: &dyn Fn(CellAt) -> u32, budget: Budget) -> Conflict {
    let givens =
        clue_cells(puzzle.givens).map(|cell| (distance(CellAt::of(cell, puzzle.size())), Clue::Given(cell)));
    let rules = puzzle.layout.clue_rules().map(|(position, rule)| {
        (rule.cells.iter().copied().map(distance).min().unwrap_or(0), Clue::Rule(position))
    });
    let mut clues: Vec<_> = givens.chain(rules).collect();
    clues.sort_by_key(|&(distance, _)| std::cmp::Reverse(distance));

    let mut dropped = Vec::new();
    for (_, clue) in clues {
        dropped.push(clue);
        if !matches!(solve_without(puzzle, &dropped, budget).get(0), Answer::Unsolvable | Answer::Invalid) {
            dropped.pop();
        }
    }
    let kept_rules =
        puzzle.layout.clue_rules().filter(|&(position, _)| !dropped.contains(&Clue::Rule(position)));
    Conflict {
        givens: clue_cells(puzzle.givens).filter(|&cell| !dropped.contains(&Clue::Given(cell))).collect(),
        rules: kept_rules.map(|(_, rule)| rule.clone()).collect(),
    }
}

fn solve_without(puzzle: PuzzleRef, dropped: &[Clue], budget: Budget) -> Answers {
    let mut givens = puzzle.givens.to_vec();
    for clue in dropped {
        if let &Clue::Given(cell) = clue {
            givens[cell] = 0;
        }
    }
    let layout = &puzzle.layout.keeping_rules(|position| !dropped.contains(&Clue::Rule(position)));
    let clock = &TickLimit::new(budget.clock, TICKS_PER_TRIAL);
    solve::solve_one(PuzzleRef { givens: &givens, layout }, Budget { clock, ..budget })
}
