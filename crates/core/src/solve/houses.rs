//! The extra rules that only add houses. A house is a set of cells that has each digit once.
//!
//! The lanes and the clause solver can apply these rules, and no others.

use crate::grid::{self, ExtraRule, Layout, RuleKind, RulePart};

/// The rules for the whole grid that only add houses.
pub const HOUSE_KINDS: [RuleKind; 7] = [
    RuleKind::Diagonal,
    RuleKind::RisingDiagonal,
    RuleKind::FallingDiagonal,
    RuleKind::Windoku,
    RuleKind::Disjoint,
    RuleKind::CenterDot,
    RuleKind::Asterisk,
];

#[inline]
fn adds_houses(rule: &ExtraRule, layout: &Layout) -> bool {
    HOUSE_KINDS.contains(&rule.kind)
        || rule.kind == RuleKind::ExtraRegion && rule.cells.len() == layout.size()
}

/// The layout's extra rules. `None` if any of them does something else than add houses.
#[inline]
pub fn house_rules(layout: &Layout) -> Option<&[ExtraRule]> {
    Some(layout.extra_rules()).filter(|rules| rules.iter().all(|rule| adds_houses(rule, layout)))
}

/// The houses that the rules of a layout add or imply.
pub fn extra_houses(layout: &Layout) -> Vec<Vec<usize>> {
    let mut houses = hidden_windows(layout);
    for rule in layout.extra_rules().iter().filter(|rule| adds_houses(rule, layout)) {
        grid::each_part(layout, rule, &mut |part| {
            if let RulePart::Distinct(cells) = part {
                houses.push(cells.to_vec());
            }
        });
    }
    houses
}

/// The rows of a line of windows have every digit as often as the windows do, and once more. So the cells
/// between the windows make houses too, and so do the cells that are left after those.
pub fn hidden_windows(layout: &Layout) -> Vec<Vec<usize>> {
    if !layout.rule_kinds().has(RuleKind::Windoku) || layout.is_samurai() {
        return Vec::new();
    }
    let size = layout.size();
    let period = size.isqrt() + 1;
    let group = |line: usize| if line.is_multiple_of(period) { 0 } else { 1 + line / period };
    let groups = (0..period - 1).flat_map(|other| [[0, other], [other, 0]]).skip(1);
    let house =
        |wanted| (0..size * size).filter(|cell| [group(cell / size), group(cell % size)] == wanted).collect();
    groups.map(house).collect()
}
