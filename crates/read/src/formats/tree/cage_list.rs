//! A killer's cages as a list, each with its sum and its cells.

use sudokud_core::grid::{CellAt, ExtraRule, RuleKind};

use super::cell_records::{Coordinates, GridBounds};
use super::nodes::Node;
use crate::setup::Cages;
use crate::words::{Label, Role, WordList};

struct ListedCage {
    sum: u16,
    cells: Vec<Coordinates>,
}

fn cell_of(node: Node) -> Option<Coordinates> {
    let named = CellAt::parse_start(node.text()).filter(|(_, rest)| rest.is_empty());
    let named = named.map(|(cell, _)| Coordinates {
        row: usize::from(cell.row) + 1,
        column: usize::from(cell.column) + 1,
    });
    named.or_else(|| Coordinates::of(node))
}

/// `None` if it has any other field than an id, since that may be an operator or another rule.
fn cage_of(node: Node) -> Option<ListedCage> {
    let (mut sum, mut cells) = (None, Vec::new());
    for field in node.children() {
        if WordList::SumKey.has(field.key()) && sum.is_none() {
            sum = Some(field.text().trim().parse().ok().filter(|&sum| sum > 0)?);
        } else if let Some(cell) = cell_of(field).filter(|_| field.is_element()) {
            cells.push(cell);
        } else if !field.is_value() && cells.is_empty() {
            cells = field.children().map(cell_of).collect::<Option<_>>()?;
        } else if Label::new(field.key()).role != Role::Id {
            return None;
        }
    }
    Some(ListedCage { sum: sum?, cells }).filter(|cage| !cage.cells.is_empty())
}

pub fn is_cage(node: Node) -> bool {
    node.children().any(|field| WordList::SumKey.has(field.key())) && cage_of(node).is_some()
}

/// `None` unless all the nodes are cages, and it is clear where those lie. With `must_cover`, they fill their grid.
pub fn read(nodes: &[Node], must_cover: bool) -> Option<Cages> {
    let cages: Vec<_> = nodes.iter().copied().map(cage_of).collect::<Option<_>>()?;
    let cells: Vec<_> = cages.iter().flat_map(|cage| &cage.cells).copied().collect();
    let bounds =
        GridBounds::around(&cells, 0).filter(|bounds| !must_cover || bounds.size.pow(2) == cells.len())?;
    let rule = |cage: &ListedCage| {
        let cells = cage.cells.iter().map(|&cell| CellAt::of(bounds.index(cell), bounds.size));
        ExtraRule::new(RuleKind::Killer, cells, Some(cage.sum))
    };
    Some(Cages { size: bounds.size, rules: cages.iter().map(rule).collect() })
}
