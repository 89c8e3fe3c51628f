//! What is known of the number of clues that a puzzle can have.

use crate::grid::{Layout, RuleKind};
use crate::symmetry::Symmetry;

/// No puzzle with fewer has just one solution.
pub fn fewest_clues(layout: &Layout) -> usize {
    let has_usual_rules = layout.is_standard() && layout.rules().is_none();
    match layout.size() {
        // These were proved by searches of all grids.
        4 if has_usual_rules => 4,
        6 if has_usual_rules => 8,
        9 if has_usual_rules => 17,
        // Two digits that are not given could change places.
        _ if layout.rule_kinds().iter().all(RuleKind::ignores_values) => layout.digits() - 1,
        _ => 0,
    }
}

/// Taking clues away at random does not get stuck above this. The record for a classic puzzle is 40 of 81.
pub fn most_minimal_clues(layout: &Layout, symmetry: Symmetry) -> usize {
    let cells = layout.size().pow(2);
    match layout.size() {
        _ if layout.regions().is_empty() => cells,
        _ if symmetry == Symmetry::NONE => cells / 2,
        9.. => cells * 3 / 4,
        _ => cells,
    }
}
