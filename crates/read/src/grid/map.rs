//! Turns a grid of region labels into a layout, or says why it is not one.

use sudokud_core::grid::Layout;

use super::mark::Mark;
use super::written::RawGrid;
use crate::note::{Note, Warning, WarningKind, brief};

#[derive(Clone, Debug)]
pub struct BoxMap {
    pub layout: Layout,
    pub warnings: Vec<Warning>,
}

fn label(key: u8) -> String {
    Mark(key).spell_label()
}

pub fn read(grid: &RawGrid) -> Result<BoxMap, Vec<Note>> {
    let complaint = |text: &str| {
        format!(
            "The label {:?} is not allowed in a box map. Give every cell the letter or digit of its region.",
            brief(text)
        )
    };
    let bad_cells = (0..grid.marks.len()).filter(|&cell| grid.marks[cell].value().is_none());
    let faults: Vec<_> = bad_cells.take(20).map(|cell| grid.note(cell, complaint)).collect();
    if !faults.is_empty() {
        return Err(faults);
    }
    let keys: Vec<u8> = grid.marks.iter().map(|mark| mark.0.to_ascii_uppercase()).collect();
    let mut warnings = Vec::new();
    let Some(layout) = Layout::from_keys(&keys, label) else {
        return Err(vec![uneven(grid, &keys)]);
    };
    let split: Vec<_> = layout.split_regions().into_iter().map(|region| layout.label(region)).collect();
    if !split.is_empty() {
        let message = format!(
            "The box map has regions in several pieces: {}. That is allowed; check that you meant it.",
            split.join(", ")
        );
        warnings.push(WarningKind::SplitRegion.at(Note::at_line(grid.place.line, message)));
    }
    Ok(BoxMap { layout, warnings })
}

fn uneven(grid: &RawGrid, keys: &[u8]) -> Note {
    let size = grid.size;
    let area = |key: u8| keys.iter().filter(|&&other| other == key).count();
    let mut used = keys.to_vec();
    used.sort_unstable();
    used.dedup();
    let areas: Vec<_> = used.iter().map(|&key| format!("{} has {}", label(key), area(key))).collect();
    let areas = areas.join(", ");
    let fix = format!("Give each of {size} regions {size} cells.");
    // With too many labels, the likely slip is the rarest.
    let rarest = used.iter().rev().min_by_key(|&&key| area(key)).filter(|_| used.len() > size);
    match rarest.and_then(|key| keys.iter().position(|other| other == key)) {
        Some(cell) => grid.note(
            cell,
            |_| format!("The letter {} is not allowed: a {size}x{size} box map has only {size} regions, and this one has {} ({areas}). {fix}", label(keys[cell]), used.len()),
        ),
        None => Note::at_line(grid.place.line, format!("The regions of the box map are of unequal area: {areas}. {fix}")),
    }
}
