//! Turns a grid of region labels into a layout, or says why it is not one.

use std::sync::Arc;

use sudokud_core::grid::Layout;
use sudokud_faults::{MapFault, Quote, ReadingDoubt, RegionArea};

use super::mark::Mark;
use super::written::RawGrid;
use crate::note::{Note, Warning, WarningKind};

#[derive(Clone, Debug)]
pub struct BoxMap {
    pub layout: Arc<Layout>,
    pub warnings: Vec<Warning>,
}

fn label(key: u8) -> String {
    Mark(key).spell_label()
}

pub fn read(grid: &RawGrid) -> Result<BoxMap, Vec<Note>> {
    let complaint = |text: &str| MapFault::BadLabel(Quote::of(text)).into();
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
        warnings.push(
            WarningKind::SplitRegion.at(Note::at_line(grid.place.line, ReadingDoubt::SplitRegions(split))),
        );
    }
    Ok(BoxMap { layout: layout.into(), warnings })
}

fn uneven(grid: &RawGrid, keys: &[u8]) -> Note {
    let size = grid.size;
    let area = |key: u8| keys.iter().filter(|&&other| other == key).count();
    let mut used = keys.to_vec();
    used.sort_unstable();
    used.dedup();
    let areas = used.iter().map(|&key| RegionArea { label: label(key), cells: area(key) }).collect();
    // With too many labels, the likely slip is the rarest.
    let rarest = used.iter().rev().min_by_key(|&&key| area(key)).filter(|_| used.len() > size);
    match rarest.and_then(|key| keys.iter().position(|other| other == key)) {
        Some(cell) => grid.note(cell, |_| {
            MapFault::ExtraLabel { label: Quote::of(&label(keys[cell])), size, areas }.into()
        }),
        None => Note::at_line(grid.place.line, MapFault::UnequalAreas { size, areas }),
    }
}
