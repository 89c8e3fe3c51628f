//! The last step: checks a puzzle's symbols, rules and map, and puts it into the batch.

use sudokud_core::grid::{BoxShape, ExtraRule, Layout, RuleCells, RuleKind, RuleKinds};

use super::declared::{Declared, SharedMap};
use super::item::{Item, Use};
use crate::batch::{Batch, Extra, SoundPuzzle};
use crate::grid::alphabet::Symbols;
use crate::grid::{Cages, RawGrid, has_samurai_holes};
use crate::note::{Note, Warning, WarningKind};
use crate::options::ReadOptions;

/// The warning for a puzzle whose own regions are overridden.
pub const OWN_MAP_IGNORED: &str =
    "The puzzle has regions of its own, but the box map file was used. Remove one of the two.";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Puzzles,
    /// Every grid is a box map.
    Map,
}

/// What a file is read for.
#[derive(Clone, Debug, Default)]
pub struct Target {
    pub purpose: Purpose,
    pub options: ReadOptions,
    /// The map beside it in a zip archive.
    pub map: Option<SharedMap>,
    /// The cages beside it in a zip archive.
    pub cages: Option<Cages>,
}

impl Target {
    /// Whether a plain 9x9 line needs nothing but its own cells.
    pub fn is_plain(&self) -> bool {
        self.purpose == Purpose::Puzzles
            && self.map.is_none()
            && self.cages.is_none()
            && self.options.size.is_none_or(|size| size == 9)
    }

    pub(super) fn write(&self, mut item: Item, batch: &mut Batch) {
        if self.purpose == Purpose::Map {
            return write_map(item, batch);
        }
        let line = item.line();
        let mut declared = item.declared.0.take();
        let mut extra = Extra::default();
        if let Some(declared) = &mut declared {
            (extra.warnings, extra.sheet) = (std::mem::take(&mut declared.warnings), declared.sheet.clone());
        }
        let mut grid = match item.content {
            Ok(grid) => grid,
            Err(damage) => return batch.push(line, &item.id, None, Extra { faults: damage.notes, ..extra }),
        };
        extra.warnings.append(&mut grid.take_warnings());
        let unfit_rules = self.settle_rules(&mut grid, declared.as_deref_mut(), &mut extra).err();
        let stated = item.solution.as_ref().map(|it| it.grid().filter(|stated| stated.size == grid.size));
        let symbols = Symbols::guess(&grid, stated.flatten());
        extra.faults = match self.refusal(&grid, declared.as_deref()).or(unfit_rules) {
            Some(message) => vec![Note::at_line(line, message)],
            None if item.used_as == Use::Orphan && symbols.accepts(&grid) => vec![grid.place.note("This box map has no puzzle. Put the givens beside it, or name the file after its puzzle, as in NAME.boxmap.txt.")],
None if symbols.accepts(&grid) => Vec::new(),
            // One note that names a box map does more good than twenty about its letters.
            None if grid.is_map_like() => vec![grid.note(0, |_| "This looks like a box map, not a puzzle: its letters are not allowed as givens. Name the file after its puzzle, as in NAME.boxmap.txt.".into())],
            None => symbols.faults(&grid),
        };
        match self.layout(&grid, declared.as_deref(), &mut extra.warnings) {
            Ok(layout) => extra.layout = layout,
            Err(mut notes) => extra.faults.append(&mut notes),
        }
        if symbols.may_count_from_zero(&grid) {
            let size = grid.size;
            let message = format!(
                "0 was read as a blank, but this puzzle may count from 0: it has other blanks, and no {size}. If it does, write {size} for each 0."
            );
            extra.warnings.push(WarningKind::AmbiguousFormat.at(Note::at_line(line, message)));
        }
        let puzzle = extra.faults.is_empty().then_some(SoundPuzzle { symbols, givens: &grid, stated });
        batch.push(line, &item.id, puzzle, extra);
    }

    /// Gives `extra` the puzzle's own rules, and notes those that its text only speaks of.
    fn settle_rules(
        &self,
        grid: &mut RawGrid,
        declared: Option<&mut Declared>,
        extra: &mut Extra,
    ) -> Result<(), String> {
        let has_map = self.map.is_some()
            || self.options.has_map_file
            || declared.as_ref().is_some_and(|it| it.map.is_some());
        let (mut rules, mentions) = declared
            .map(|it| (std::mem::take(&mut it.rules), std::mem::take(&mut it.mentions)))
            .unwrap_or_default();
        // `Variant: killer` only names the cages that are given elsewhere.
        let is_named_only = |rule: &mut ExtraRule| {
            rule.cells.is_empty() && rule.numbers.is_empty() && rule.kind.cells() != RuleCells::None
        };
        let named: RuleKinds = rules.extract_if(.., is_named_only).map(|rule| rule.kind).collect();
        let has_none = rules.is_empty();
        let is_samurai = !has_map && has_samurai_holes(&grid.marks);
        if has_none && (is_samurai || self.cages.is_some()) {
            rules.extend_from_slice(&self.options.rules);
        }
        if is_samurai {
            grid.unify_blanks();
            rules.push(ExtraRule::whole_grid(RuleKind::Samurai));
        }
        if let Some(cages) = &self.cages {
            rules.extend_from_slice(cages.for_size(grid.size)?);
        }
        extra.rules = rules;
        if mentions.is_empty() && named.is_empty() {
            return Ok(());
        }
        let in_force =
            extra.rules.iter().chain(self.options.rules.iter().filter(|_| has_none)).map(|rule| rule.kind);
        let applied: RuleKinds =
            in_force.chain(self.options.has_cage_file.then_some(RuleKind::Killer)).collect();
        extra.warnings.extend(mentions.iter().filter_map(|mention| mention.warning(applied, has_map)));
        match named.iter().find(|&kind| !applied.has(kind)) {
            Some(RuleKind::Killer) => Err(
                "The puzzle declares an extra rule (killer), but has no cages. Put them beside the file as NAME.cages.txt.".into(),
            ),
            Some(kind) => Err(format!(
                "The puzzle declares an extra rule ({0}), but not its cells. List them, as in {0}:r1c1r1c2, or use f-puzzles JSON.",
                kind.name()
            )),
            None => Ok(()),
        }
    }

    fn has_map(&self, declared: &Declared) -> bool {
        declared.map.is_some() || self.map.is_some() || self.options.has_map_file
    }

    fn refusal(&self, grid: &RawGrid, declared: Option<&Declared>) -> Option<String> {
        let size = grid.size;
        if let Some(wanted) = self.options.size.filter(|&wanted| wanted != size) {
            return Some(wrong_size(size, wanted));
        }
        match declared? {
            Declared { rule: Some(rule), .. } => Some(format!(
                "The puzzle declares an extra rule ({rule}) that is not known, or not in this form. Write it as in killer=12:r1c1r1c2, with a name from the manual's page on variants, or remove it to solve the puzzle without that rule."
            )),
            declared @ Declared { is_jigsaw: true, .. } if !self.has_map(declared) => Some(
                "The puzzle is declared a jigsaw, but has no box map. Add its regions, or put its map beside the file as NAME.boxmap.txt.".into(),
            ),
            Declared { is_in_box_order: true, .. } => {
                Some("The cells are listed box by box, and only row by row is read. List them by rows.".into())
            }
            _ => None,
        }
    }

    /// The regions that the file gives a puzzle, if it gives any.
    fn layout(
        &self,
        grid: &RawGrid,
        declared: Option<&Declared>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Option<Layout>, Vec<Note>> {
        let (size, line) = (grid.size, grid.place.line);
        let own_map = declared.and_then(|declared| declared.map.as_ref());
        if own_map.is_some() && self.map.is_some() {
            warnings.push(WarningKind::IgnoredField.at(Note::at_line(line, OWN_MAP_IGNORED)));
        }
        if let Some(SharedMap { line, map }) = self.map.as_ref().or(own_map) {
            let map = map.as_ref().as_ref().map_err(Vec::clone)?;
            if map.layout.size() != size {
                return Err(vec![Note::at_line(*line, map_of_other_size(map.layout.size(), size))]);
            }
            warnings.extend(map.warnings.iter().cloned());
            return Ok(Some(map.layout.clone()));
        }
        let Some(declared) = declared else { return Ok(grid.boxes().map(Layout::boxes)) };

        let shape = match (declared.box_height, declared.box_width) {
            _ if declared.has_no_boxes => Some(BoxShape { height: 1, width: size }),
            (Some(height), Some(width)) => Some(BoxShape { height, width }),
            (Some(height), None) => Some(BoxShape { height, width: size / height }),
            (None, Some(width)) => Some(BoxShape { height: size / width, width }),
            (None, None) => grid.boxes(),
        };
        match shape {
            Some(shape) if shape.area() != size => {
                let message = format!(
                    "The file states boxes of {shape}, which do not fit a {size}x{size} puzzle. Correct the shape, or remove it."
                );
                Err(vec![Note::at_line(line, message)])
            }
            shape => Ok(shape.map(Layout::boxes)),
        }
    }
}

pub fn map_of_other_size(map: usize, size: usize) -> String {
    format!("The box map is {map}x{map}, but the puzzle is {size}x{size}. Give them the same size.")
}

pub fn wrong_size(size: usize, wanted: usize) -> String {
    format!(
        "This puzzle is {size}x{size}, but only {wanted}x{wanted} puzzles are accepted here. If it is meant to be one, check it for missing or extra rows and cells."
    )
}

fn write_map(mut item: Item, batch: &mut Batch) {
    let SharedMap { line, map } = item.declared.get().map.take().unwrap_or_else(|| item.to_map());
    match (&*map, item.grid()) {
        (Ok(map), Some(givens)) => {
            let puzzle = SoundPuzzle { symbols: Symbols::guess(givens, None), givens, stated: None };
            let extra = Extra {
                layout: Some(map.layout.clone()),
                warnings: map.warnings.clone(),
                ..Extra::default()
            };
            batch.push(line, "", Some(puzzle), extra);
        }
        (Ok(_), None) => batch.push_fault(
            item.note("The grid beside this box map cannot be read. Keep only the map in this file."),
        ),
        (Err(faults), _) => batch.push(line, "", None, Extra { faults: faults.clone(), ..Extra::default() }),
    }
}
