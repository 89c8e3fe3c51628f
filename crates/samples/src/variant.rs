//! Generates puzzles with extra rules: a solution first, and then rules that are true of it.

use std::sync::Arc;

use super::{Rng, Sample, full_grid, jigsaw_for, keep_clues};
use sudokud_core::grid::{
    self, CellAt, ExtraRule, Layout, PuzzleRef, RuleCells, RuleKind, RuleSet, SAMURAI_SIZE,
};
use sudokud_core::solve::{Budget, TickLimit, solve_one};

/// How often a random rule is drawn in the hope that it is true of the solution.
const TRIES: usize = 60;

impl Sample {
    /// A puzzle with rules of each kind, which may turn out unique, multiple, unsolvable or invalid.
    /// `None` if the kinds do not fit this size, or no solution for them was found soon.
    pub fn with_rules(size: usize, kinds: &[RuleKind], most_blanks: usize, rng: &mut Rng) -> Option<Self> {
        let plain = match rng.below(4) {
            _ if kinds.contains(&RuleKind::Samurai) => Layout::standard(SAMURAI_SIZE).clone(),
            0 => jigsaw_for(&full_grid(size, rng), size, rng),
            _ => Layout::standard(size).clone(),
        };
        let (whole, local): (Vec<RuleKind>, Vec<RuleKind>) =
            kinds.iter().partition(|kind| kind.cells() == RuleCells::None);
        // A rule about unmarked neighbours is met either by the solution or by adding marks.
        let (marked, solved): (Vec<_>, Vec<_>) =
            whole.into_iter().partition(|kind| !kind.ignores_values() && rng.below(3) > 0);
        let mut rules: Vec<_> = solved.into_iter().map(ExtraRule::whole_grid).collect();
        let layout = ruled(&plain, &rules)?;
        let solution = some_solution(&layout, rng)?;
        let solved = PuzzleRef { givens: &solution, layout: &layout };
        for kind in local {
            if kind == RuleKind::Killer && rng.below(2) == 0 {
                rules.extend(cover_with_cages(solved, rng));
                continue;
            }
            let count = rules.len();
            (0..=rng.below(2 * size)).for_each(|_| rules.extend(true_rule(kind, solved, rng)));
            (rules.len() > count).then_some(())?;
        }
        for kind in marked {
            rules.push(ExtraRule::whole_grid(kind));
            rules.extend(marks_for(kind, PuzzleRef { givens: &solution, layout: &ruled(&plain, &rules)? }));
        }
        let blanks = most_blanks - rng.below(most_blanks / 2 + 1);
        let mut givens = keep_clues(&solution, solution.len().saturating_sub(blanks), rng);
        if rng.below(3) == 0 {
            damage(&mut givens, &mut rules, &layout, rng);
        }
        Some(Self { givens, layout: ruled(&plain, &rules)? })
    }
}

fn ruled(plain: &Layout, rules: &[ExtraRule]) -> Option<Layout> {
    plain.with_rules(Arc::new(RuleSet::new(rules.to_vec()))).ok()
}

fn some_solution(layout: &Layout, rng: &mut Rng) -> Option<Vec<u8>> {
    let mut givens = vec![0; layout.size().pow(2)];
    for digit in rng.order(layout.digits()).into_iter().take(layout.digits() / 2) {
        givens[random_cell(layout, rng).index(layout.size())] = digit as u8 + 1;
    }
    let budget = Budget { clock: &TickLimit::new(Budget::UNLIMITED.clock, 20), per_puzzle: None };
    solve_one(PuzzleRef { givens: &givens, layout }, budget).get(0).solution().map(<[u8]>::to_vec)
}

fn random_cell(layout: &Layout, rng: &mut Rng) -> CellAt {
    let mut cells = std::iter::repeat_with(|| rng.below(layout.size().pow(2)));
    CellAt::of(cells.find(|&cell| !layout.is_hole(cell)).unwrap_or_default(), layout.size())
}

const STEPS: [[i8; 2]; 8] = [[0, 1], [1, 0], [0, -1], [-1, 0], [1, 1], [1, -1], [-1, 1], [-1, -1]];

fn step(layout: &Layout, from: CellAt, [down, across]: [i8; 2]) -> Option<CellAt> {
    let to =
        CellAt { row: from.row.checked_add_signed(down)?, column: from.column.checked_add_signed(across)? };
    let size = layout.size();
    (usize::from(to.row.max(to.column)) < size && !layout.is_hole(to.index(size))).then_some(to)
}

/// Up to `len` cells, each a step from the one before. Only a line takes diagonal steps.
fn walk(layout: &Layout, len: usize, is_line: bool, rng: &mut Rng) -> Vec<CellAt> {
    let mut cells = vec![random_cell(layout, rng)];
    for _ in 0..4 * len {
        let next = step(layout, cells[cells.len() - 1], STEPS[rng.below(if is_line { 8 } else { 4 })]);
        cells.extend(next.filter(|next| cells.len() < len && !cells.contains(next)));
    }
    cells
}

/// The cells from one edge to another, through a random cell.
fn ray(layout: &Layout, [down, across]: [i8; 2], rng: &mut Rng) -> Vec<CellAt> {
    let from = |start, by| std::iter::successors(Some(start), move |&cell| step(layout, cell, by));
    let start = from(random_cell(layout, rng), [-down, -across]).last();
    start.into_iter().flat_map(|start| from(start, [down, across])).collect()
}

fn random_cells(kind: RuleKind, layout: &Layout, rng: &mut Rng) -> Vec<CellAt> {
    match (kind, kind.cells()) {
        (RuleKind::Sandwich | RuleKind::XSum | RuleKind::Skyscraper, _) => {
            ray(layout, STEPS[rng.below(4)], rng)
        }
        (RuleKind::LittleKiller, _) => ray(layout, STEPS[4 + rng.below(4)], rng),
        (RuleKind::ExtraRegion, _) => (0..layout.digits()).map(|_| random_cell(layout, rng)).collect(),
        (RuleKind::Quadruple, _) => walk(layout, 4, false, rng),
        (_, RuleCells::One) => vec![random_cell(layout, rng)],
        (_, RuleCells::Two) => walk(layout, 2, false, rng),
        (_, cells) => walk(layout, 2 + rng.below(6), cells == RuleCells::Line, rng),
    }
}

fn true_rule(kind: RuleKind, solved: PuzzleRef, rng: &mut Rng) -> Option<ExtraRule> {
    let (layout, digits) = (solved.layout, solved.layout.digits());
    let digit = |cell: &CellAt| u16::from(solved.givens[cell.index(layout.size())]);
    (0..TRIES).find_map(|_| {
        let mut cells = random_cells(kind, layout, rng);
        let numbers: Vec<u16> = match kind {
            RuleKind::ExtraRegion => {
                cells.sort_by_key(digit);
                cells.dedup_by_key(|cell| digit(cell));
                Vec::new()
            }
            RuleKind::Killer if rng.below(6) == 0 => Vec::new(),
            RuleKind::Killer | RuleKind::LittleKiller => vec![cells.iter().map(digit).sum()],
            RuleKind::Quadruple => cells[..=rng.below(cells.len())].iter().map(digit).collect(),
            RuleKind::Candidates => (1..=digits as u16).filter(|_| rng.below(2) == 0).collect(),
            RuleKind::Xv => vec![5 + 5 * rng.below(2) as u16],
            RuleKind::Arrow => vec![1 + rng.below(2) as u16],
            RuleKind::Sandwich | RuleKind::XSum => vec![rng.below(digits * digits / 2) as u16],
            _ => (0..*kind.numbers().start()).map(|_| 1 + rng.below(digits / 2 + 1) as u16).collect(),
        };
        let rule = ExtraRule::new(kind, cells, numbers);
        let mut rules = vec![rule.clone()];
        rules.extend(layout.is_samurai().then(|| ExtraRule::whole_grid(RuleKind::Samurai)));
        let plain = if layout.is_samurai() { Layout::standard(SAMURAI_SIZE) } else { layout };
        grid::is_solution(PuzzleRef { layout: &ruled(plain, &rules)?, ..solved }, solved.givens)
            .then_some(rule)
    })
}

/// Cages over the whole grid, as in a printed killer.
fn cover_with_cages(solved: PuzzleRef, rng: &mut Rng) -> Vec<ExtraRule> {
    let (layout, size) = (solved.layout, solved.size());
    let mut free = solved.givens.to_vec();
    let mut cages = Vec::new();
    for first in rng.order(free.len()) {
        let (mut cells, mut digits) = (Vec::new(), Vec::new());
        let mut next = Some(CellAt::of(first, size));
        for _ in 0..2 + rng.below(12) {
            if let Some(cell) =
                next.filter(|it| free[it.index(size)] > 0 && !digits.contains(&free[it.index(size)]))
            {
                cells.push(cell);
                digits.push(std::mem::take(&mut free[cell.index(size)]));
            }
            next =
                cells.get(rng.below(cells.len())).and_then(|&cell| step(layout, cell, STEPS[rng.below(4)]));
        }
        let sum = digits.into_iter().map(u16::from).sum();
        cages.extend((sum > 0).then(|| ExtraRule::new(RuleKind::Killer, cells, Some(sum))));
    }
    cages
}

/// A dot, an X or a V for each pair of neighbours that would break the rule without.
fn marks_for(kind: RuleKind, solved: PuzzleRef) -> Vec<ExtraRule> {
    let mark = |cells: &[usize]| {
        let [a, b] = [cells[0], cells[1]].map(|cell| u16::from(solved.givens[cell]));
        let (mark, number) = match kind {
            RuleKind::NonConsecutive => (RuleKind::Difference, 1),
            RuleKind::NegativeRatio => (RuleKind::Ratio, a.max(b) / a.min(b)),
            _ => (RuleKind::Xv, a + b),
        };
        ExtraRule::new(mark, cells.iter().map(|&cell| CellAt::of(cell, solved.size())), Some(number))
    };
    grid::breaches(solved).iter().filter(|it| it.rule.kind == kind).map(|it| mark(&it.cells)).collect()
}

/// Changes a rule's number, or writes a digit that is likely to be wrong but breaks no rule at once.
fn damage(givens: &mut [u8], rules: &mut [ExtraRule], layout: &Layout, rng: &mut Rng) {
    if let Some(number) = rules.get_mut(rng.below(3 * rules.len())).and_then(|rule| rule.numbers.first_mut())
    {
        return *number += 1;
    }
    let cell = random_cell(layout, rng).index(layout.size());
    for digit in rng.order(layout.digits()) {
        givens[cell] = digit as u8 + 1;
        if !grid::is_invalid(PuzzleRef { givens, layout }) {
            break;
        }
    }
}
