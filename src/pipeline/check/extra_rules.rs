//! Puts the extra rules on the layouts of a chunk's puzzles.
//!
//! A puzzle's own rules take the place of those of the `rules` setting. The cages of a cage file are added to either.

use std::sync::Arc;

use sudokud_core::grid::{ExtraRule, Layout, RuleSet};
use sudokud_read::{Batch, Note};

use super::layouts::LayoutChooser;
use crate::pipeline::file::{CageFile, FileContext};

/// A layout, and what it was made from. Most puzzles have the same as the one before, and then share it.
struct RuledLayout {
    own_rules: Vec<ExtraRule>,
    layout: Arc<Layout>,
}

pub fn apply(batch: &mut Batch, file: &FileContext, layouts: &LayoutChooser, setting: &[ExtraRule]) {
    if setting.is_empty() && file.cage_file.is_none() && !batch.has_rules() {
        return;
    }
    let mut last: Option<RuledLayout> = None;
    batch.apply_rules(|puzzle, own_rules| {
        // A puzzle with no layout is reported for that.
        let Ok(plain) = layouts.choose(file, puzzle) else { return Ok(None) };
        let is_same =
            |last: &&RuledLayout| last.own_rules == own_rules && last.layout.is_ruled_copy_of(plain);
        if let Some(last) = last.as_ref().filter(is_same) {
            return Ok(Some(last.layout.clone()));
        }
        // Cages are seldom the same twice, so they are not kept to be compared.
        let is_shared = own_rules.len() < 10;
        let kept = is_shared.then(|| own_rules.clone());
        let mut rules = if own_rules.is_empty() { setting.to_vec() } else { own_rules };
        if let Some(CageFile { name, cages }) = &file.cage_file {
            let placed = |note: &Note| format!("In {name}, line {}: {}", note.line, note.message);
            let cages = cages.as_ref().map_err(|notes| notes.iter().map(placed).collect::<String>())?;
            rules.extend_from_slice(cages.for_size(puzzle.size)?);
        }
        if rules.is_empty() {
            return Ok(None);
        }
        let layout = Arc::new(plain.with_rules(Arc::new(RuleSet::new(rules)))?);
        last = kept.map(|own_rules| RuledLayout { own_rules, layout: layout.clone() });
        Ok(Some(layout))
    });
}
