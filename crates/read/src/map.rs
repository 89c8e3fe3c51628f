//! Turns a grid of region labels into a layout, or says why it is not one.

use sudokud_core::grid::Layout;

use crate::note::{Note, Warning, WarningKind, brief};
use crate::record::{Mark, RawGrid};

pub fn layout(grid: &RawGrid, warnings: &mut Vec<Warning>) -> Result<Layout, Vec<Note>> {
    // Numbers get the keys above the ASCII ones.
    let key = |mark: &Mark| match *mark {
        Mark::Char(c) if c.is_ascii_alphanumeric() => Some(c.to_ascii_uppercase() as u8),
        Mark::Number(number @ 10..=99) => Some(128 + number as u8),
        _ => None,
    };
    let label = |key: u8| if key < 128 { char::from(key).to_string() } else { (key - 128).to_string() };
    let Some(keys) = grid.marks().map(key).collect::<Option<Vec<u8>>>() else {
        let bad = grid.cells.iter().filter(|cell| key(&cell.mark).is_none()).take(20);
        let message = |mark: &Mark| {
            format!(
                "The label {:?} is not allowed in a box map. Give every cell the letter or digit of its region.",
                brief(&mark.to_string())
            )
        };
        return Err(bad.map(|cell| grid.note(cell, message(&cell.mark))).collect());
    };
    let Some(layout) = Layout::from_keys(&keys, label) else {
        return Err(vec![uneven(grid, &keys, label)]);
    };
    let split: Vec<_> = layout.split_regions().into_iter().map(|region| layout.label(region)).collect();
    if !split.is_empty() {
        let message = format!(
            "The box map has regions in several pieces: {}. That is allowed; check that you meant it.",
            split.join(", ")
        );
        warnings.push(WarningKind::SplitRegion.at(Note::at_line(grid.line(), message)));
    }
    Ok(layout)
}

fn uneven(grid: &RawGrid, keys: &[u8], label: impl Fn(u8) -> String) -> Note {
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
            &grid.cells[cell],
            format!("The letter {} is not allowed: a {size}x{size} box map has only {size} regions, and this one has {} ({areas}). {fix}", label(keys[cell]), used.len()),
        ),
        None => Note::at_line(grid.line(), format!("The regions of the box map are of unequal area: {areas}. {fix}")),
    }
}
