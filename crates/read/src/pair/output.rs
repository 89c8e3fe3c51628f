//! Checks the symbols of a puzzle that has been paired, and packs it into the batch.

use sudokud_core::grid::{ExtraRule, RuleKind};
use sudokud_faults::{MapFault, PuzzleFault, ReadingDoubt};

use super::item::{GridRole, Item};
use crate::batch::{Batch, Extra, Ranges, SoundPuzzle};
use crate::grid::alphabet::Symbols;
use crate::grid::has_samurai_holes;
use crate::note::{Note, WarningKind};
use crate::record::SharedMap;
use crate::setup::{FileSetup, Purpose};

pub fn write(mut item: Item, setup: &FileSetup, batch: &mut Batch) {
    if setup.purpose == Purpose::Map {
        return write_map(item, batch);
    }
    let (line, ranges, mut extra) = (item.line(), item.take_ranges(), Extra::default());
    if let Some(declared) = &mut item.declared.0 {
        (extra.warnings, extra.sheet) =
            (std::mem::take(&mut declared.warnings), std::mem::take(&mut declared.sheet));
    }
    let mut grid = match item.content {
        Ok(grid) => grid,
        Err(damage) => {
            return batch.push(line, ranges, &item.id, None, Extra { faults: damage.notes, ..extra });
        }
    };
    extra.warnings.append(&mut grid.take_warnings());
    extra.declared = item.declared;
    if let Some(boxes) = grid.boxes() {
        extra.declared.assume_boxes(boxes);
    }
    if setup.companions.map.is_none() && !extra.declared.has_map() && has_samurai_holes(&grid.marks) {
        grid.unify_blanks();
        extra.declared.get().seen_rules.push(ExtraRule::whole_grid(RuleKind::Samurai));
    }
    let stated = item.solution.as_ref().map(|it| it.grid().filter(|stated| stated.size == grid.size));
    let symbols = Symbols::guess(&grid, stated.flatten());
    extra.faults = match symbols.accepts(&grid) {
        true if item.role == GridRole::Orphan => vec![grid.place.note(PuzzleFault::LoneMap)],
        true => Vec::new(),
        // One note that names a box map does more good than twenty about its letters.
        false if grid.is_map_like() => vec![grid.note(0, |_| PuzzleFault::LooksLikeMap.into())],
        false => symbols.faults(&grid),
    };
    if symbols.may_count_from_zero(&grid) {
        let doubt = ReadingDoubt::MayCountFromZero { size: grid.size };
        extra.warnings.push(WarningKind::AmbiguousFormat.at(Note::at_line(line, doubt)));
    }
    batch.push(line, ranges, &item.id, Some(SoundPuzzle { symbols, givens: &grid, stated }), extra);
    item.solution.iter().for_each(|solution| batch.place_solution(solution.line()));
}

fn write_map(mut item: Item, batch: &mut Batch) {
    let SharedMap { line, map, .. } = item.declared.get().map.take().unwrap_or_else(|| item.to_map());
    match (&*map, item.grid()) {
        (Ok(map), Some(givens)) => {
            let puzzle = SoundPuzzle { symbols: Symbols::guess(givens, None), givens, stated: None };
            let extra = Extra {
                layout: Some(map.layout.clone()),
                warnings: map.warnings.clone(),
                ..Extra::default()
            };
            batch.push(line, Ranges::default(), "", Some(puzzle), extra);
        }
        (Ok(_), None) => batch.push_fault(item.note(MapFault::BesideDamagedGrid)),
        (Err(faults), _) => batch.push(
            line,
            Ranges::default(),
            "",
            None,
            Extra { faults: faults.clone(), ..Extra::default() },
        ),
    }
}
