//! Puts extra rules on a layout, once it is sure that they make sense there. All later code trusts that.

use std::sync::Arc;

use super::extra_rule::{CellAt, ExtraRule, RuleSet};
use super::layout::{BoxShape, Layout, LayoutKind, SAMURAI_SIZE, is_samurai_hole};
use super::rule_kind::{RuleCells, RuleKind};

/// The rules of one puzzle may list this many cells together. It bounds the solver's memory.
const MAX_LISTED_CELLS: usize = 5000;

impl Layout {
    /// The error is a sentence that says what does not fit, and what to do.
    pub fn with_rules(&self, rules: Arc<RuleSet>) -> Result<Self, String> {
        let size = self.size();
        let layout = match rules.kinds().has(RuleKind::Samurai) {
            true if size == SAMURAI_SIZE && self.is_standard() => Self::samurai(),
            true => {
                return Err(format!(
                    "A samurai is five 9x9 grids with the usual boxes, in 21 rows or on five lines, but this is a {size}x{size} puzzle. Check its layout, or remove the rule."
                ));
            }
            false => self.clone(),
        };
        if rules.as_slice().iter().map(|rule| rule.cells.len()).sum::<usize>() > MAX_LISTED_CELLS {
            return Err(format!("The extra rules list more than {MAX_LISTED_CELLS} cells. Use fewer."));
        }
        let boxes = layout.nominal_boxes();
        for rule in rules.as_slice() {
            if let Some(fault) = misfit(rule, &layout, boxes) {
                let text = rule.to_string();
                let shown = &text[..text.len().min(60)];
                return Err(format!(
                    "The extra rule {shown} cannot be applied: {fault}. Correct it, or remove it."
                ));
            }
        }
        Ok(layout.ruled_by(rules))
    }

    /// With only those of its rules for which `keep` is true. That is given each one's position.
    pub fn keeping_rules(&self, keep: impl Fn(usize) -> bool) -> Self {
        let rules = self.extra_rules().iter().enumerate();
        let kept = rules.filter(|&(at, _)| keep(at)).map(|(_, rule)| rule.clone()).collect();
        self.clone().ruled_by(Arc::new(RuleSet::new(kept)))
    }

    /// The rules that a setter places as clues, such as cages, each with its position among all.
    pub fn clue_rules(&self) -> impl Iterator<Item = (usize, &ExtraRule)> {
        self.extra_rules().iter().enumerate().filter(|(_, rule)| rule.kind.is_clue())
    }

    /// With rules as [`Layout::rule_text`] gives them. `None` if those are damaged.
    pub fn with_rule_text(&self, text: &str) -> Option<Self> {
        self.with_rules(Arc::new(RuleSet::new(ExtraRule::parse_all(text).ok()?))).ok()
    }

    /// The boxes that rules such as `disjoint` count by. A jigsaw has the usual ones for that.
    pub fn nominal_boxes(&self) -> Option<BoxShape> {
        match self.kind() {
            LayoutKind::Boxes(shape) => Some(shape),
            _ => BoxShape::squarest(self.digits()),
        }
    }
}

/// `boxes` are the layout's nominal ones.
#[inline(always)]
fn misfit(rule: &ExtraRule, layout: &Layout, boxes: Option<BoxShape>) -> Option<String> {
    use RuleKind as Kind;
    let (size, digits, len, number) =
        (layout.size(), layout.digits(), rule.cells.len(), rule.number() as usize);
    let is_samurai = size != digits;
    let is_outside = |it: &CellAt| {
        (usize::from(it.row.max(it.column)) >= size) || is_samurai && is_samurai_hole(it.index(size))
    };
    let (mut last, mut has_twins) = (None, false);
    for &cell in &rule.cells {
        if is_outside(&cell) {
            return Some(format!("{cell} is not in the grid"));
        }
        has_twins |= last.replace(cell) == Some(cell);
    }
    let has_regions = !layout.regions().is_empty();
    let is_house = || {
        let (mut cells, first) = (rule.cells.iter(), rule.cells[0]);
        let is_line =
            cells.clone().all(|cell| cell.row == first.row) || cells.all(|cell| cell.column == first.column);
        len == digits && size == digits && is_line && !has_repeat(rule)
    };
    let fault = match (rule.kind.cells(), rule.kind) {
        (RuleCells::None, _) if len > 0 => "it holds for the whole grid, and takes no cells",
        (RuleCells::One, _) if len != 1 => "it takes one cell",
        (RuleCells::Two, _) if len != 2 => "it takes two cells",
        (RuleCells::Set | RuleCells::Line, _) if len == 0 => "its cells are not given",
        // These have their cells sorted.
        (RuleCells::Two | RuleCells::Set, _) if has_twins => "it lists a cell twice",
        _ if rule.numbers.len() < *rule.kind.numbers().start() => "its number is missing",
        _ if rule.numbers.len() > *rule.kind.numbers().end() => "it has too many numbers",
        // The numbers are sorted too.
        (_, Kind::Candidates | Kind::Quadruple)
            if rule.numbers.first() == Some(&0)
                || rule.numbers.last().is_some_and(|&it| usize::from(it) > digits) =>
        {
            "it lists a number that is no digit of this grid"
        }
        (_, Kind::Windoku) if boxes.is_none_or(|it| it.height != it.width) => "it needs square boxes",
        (_, Kind::CenterDot) if boxes.is_none_or(|it| it.area() % 2 == 0) => "it needs boxes with a centre",
        (_, Kind::Disjoint) if boxes.is_none() => "it needs boxes",
        (_, Kind::Asterisk) if digits != 9 => "it needs a 9x9 grid",
        (_, Kind::DisjointRegions | Kind::RegionSum | Kind::BoxIndexer) if !has_regions => "it needs regions",
        (_, Kind::DisjointRegions | Kind::RowIndexer | Kind::ColumnIndexer) if size != digits => {
            "it needs a single grid"
        }
        (_, Kind::Entropic) if digits < 3 => "the digits do not make three groups",
        (_, Kind::Clone) if len % 2 == 1 => "its two parts differ in size",
        (_, Kind::Arrow) if !(1..=3).contains(&number) || number >= len => {
            "it needs a bulb of 1 to 3 cells, and a line"
        }
        (_, Kind::Arrow) if number > 1 && digits > 9 => "a bulb of several cells needs digits up to 9",
        (_, Kind::Between | Kind::Lockout | Kind::DoubleArrow) if len < 2 => "it needs two ends",
        (_, Kind::Sandwich | Kind::XSum | Kind::Skyscraper) if !is_house() => {
            "it needs a whole row or column of a single grid"
        }
        _ => return None,
    };
    Some(fault.into())
}

fn has_repeat(rule: &ExtraRule) -> bool {
    rule.cells.iter().enumerate().any(|(index, cell)| rule.cells[..index].contains(cell))
}
