//! The form of a puzzle with extra rules: the least of its eight turns and flips, with the rules turned too.
//!
//! Rows cannot be swapped under such rules, and digits can be relabelled only if no rule looks at their values.

use crate::grid::{self, CellAt, ExtraRule, Layout, MAX_SIZE, PuzzleRef, RuleKind, RuleSet};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct VariantForm {
    /// The givens, followed by the regions, which are numbered from 1.
    pub cells: Vec<u8>,
    pub rules: Vec<ExtraRule>,
}

pub fn of_variant(puzzle: PuzzleRef, rules: &RuleSet) -> VariantForm {
    let (size, kinds, layout) = (puzzle.size(), rules.kinds(), puzzle.layout);
    let may_relabel = kinds.iter().all(RuleKind::ignores_values);
    let form = |way: usize| {
        let mut cells = grid::turn(puzzle.givens, size, way);
        if may_relabel {
            renumber(&mut cells, true);
        }
        if !layout.is_samurai() && !layout.regions().is_empty() {
            cells.extend(grid::turn(layout.regions(), size, way));
            renumber(&mut cells[size * size..], false);
        }
        let turned = RuleSet::new(rules.as_slice().iter().map(|rule| turned_rule(rule, size, way)).collect());
        VariantForm { cells, rules: turned.as_slice().to_vec() }
    };
    (1..ways_to_turn(layout)).map(form).fold(form(0), VariantForm::min)
}

/// How many of the ways of [`grid::turn`] its rules can follow: all, or only the first.
pub fn ways_to_turn(layout: &Layout) -> usize {
    // These rules count in reading order, or by boxes that are wider than high.
    let is_oblong = layout.nominal_boxes().is_some_and(|boxes| boxes.height != boxes.width);
    let has_direction = |kind| match kind {
        RuleKind::Disjoint | RuleKind::CenterDot => is_oblong,
        kind => kind == RuleKind::DisjointRegions || kind >= RuleKind::RowIndexer,
    };
    if layout.rule_kinds().iter().any(has_direction) { 1 } else { 8 }
}

/// Numbers the values from 1, in the order in which they first appear.
pub(super) fn renumber(cells: &mut [u8], keeps_zero: bool) {
    let (mut labels, mut used) = ([0; MAX_SIZE + 1], 0);
    for value in cells.iter_mut().filter(|value| !(keeps_zero && **value == 0)) {
        let label = &mut labels[usize::from(*value)];
        if *label == 0 {
            used += 1;
            *label = used;
        }
        *value = *label;
    }
}

/// The rule as [`grid::turn`] moves its cells.
pub fn turned_rule(rule: &ExtraRule, size: usize, way: usize) -> ExtraRule {
    let flip = |line: u8, bit: usize| if way & bit == 0 { line } else { size as u8 - 1 - line };
    let moved = |&CellAt { row, column }: &CellAt| match way & 4 {
        0 => CellAt { row: flip(row, 1), column: flip(column, 2) },
        _ => CellAt { row: flip(column, 1), column: flip(row, 2) },
    };
    let swaps_diagonals = (way & 1 == 0) != (way & 2 == 0);
    let kind = match rule.kind {
        RuleKind::RisingDiagonal if swaps_diagonals => RuleKind::FallingDiagonal,
        RuleKind::FallingDiagonal if swaps_diagonals => RuleKind::RisingDiagonal,
        kind => kind,
    };
    ExtraRule { kind, cells: rule.cells.iter().map(moved).collect(), numbers: rule.numbers.clone() }
}
