//! Five grids in a row that are declared a samurai are one puzzle.

use sudokud_core::grid::{ExtraRule, RuleKind};

use super::item::{GridRole, Item};
use crate::grid::{Content, Damage, RawGrid, samurai};
use crate::place::Snippet;

/// `rules` are those of the settings.
#[expect(clippy::vec_box, reason = "an item keeps one box from section to section")]
pub fn join(items: &mut Vec<Box<Item>>, rules: &[ExtraRule]) {
    let is_part = |item: &Item| {
        let mut rules = item.declared.0.iter().flat_map(|declared| &declared.rules).chain(rules);
        let is_nine = item.role == GridRole::Puzzle && item.grid().is_some_and(|grid| grid.size == 9);
        is_nine && rules.any(|rule| rule.kind == RuleKind::Samurai)
    };
    if !items.len().is_multiple_of(5) || !items.iter().all(|item| is_part(item)) {
        return;
    }
    for first in 0..items.len() / 5 {
        let others: Vec<_> = items.drain(first + 1..first + 5).collect();
        let parts = || [&items[first]].into_iter().chain(&others);
        let solution = joined(parts().filter_map(|part| part.solution.as_ref()?.grid()));
        let Some(givens) = joined(parts().filter_map(|part| part.grid())) else { continue };
        let puzzle = &mut items[first];
        puzzle.content = givens;
        puzzle.attached.extend(puzzle.solution.take().map(|own| own.extent));
        puzzle.solution =
            solution.map(|content| Item::new(Default::default(), content, puzzle.extent.clone()));
        let answers = others.iter().flat_map(|part| &part.solution);
        puzzle.attached.extend(others.iter().chain(answers).map(|part| part.extent.clone()));
    }
}

/// `None` if there is no grid.
fn joined<'a>(grids: impl Iterator<Item = &'a RawGrid>) -> Option<Content> {
    let (mut marks, mut grids) = (samurai::blank(), grids.enumerate().peekable());
    let place = grids.peek()?.1.place;
    match grids.try_for_each(|(at, grid)| samurai::fill(&mut marks, samurai::places_of_grid(at), &grid.marks))
    {
        Ok(()) => RawGrid::of_marks(&marks, Snippet::unquoted("", place)).map(Ok),
        Err(fault) => Some(Err(Damage::of_puzzle(place.note(fault)))),
    }
}
