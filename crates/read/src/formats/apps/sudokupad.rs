//! The JSON of SudokuPad. It is a drawing, and no list of rules: only its regions, cages and flags have a fixed
//! meaning. All that is drawn besides them is reported.

use serde_json::Value;
use sudokud_core::grid::{CellAt, ExtraRule, Layout, RuleKind};
use sudokud_faults::{AppFault, Marking, Quote};

use super::fpuzzles::read_hidden_field;
use super::json_values::{self, is_on, is_one_of, items, mark, number, square, text};
use super::puzzle::{AppNote, AppPuzzle};
use crate::grid::Mark;
use crate::words::{Declaration, whole_grid_rules};

const DRAWINGS: &str = "lines arrows overlays underlays bgimage";
const OTHER_KEYS: &str = "id cells cellSize regions cages metadata settings videos duration author source \
    msgcorrect msgincorrect msgvalid msginvalid msgunknown bgimageopacity bgimagetarget";

/// `None` unless it has a square grid.
pub fn read(document: &Value) -> Option<AppPuzzle> {
    let cells =
        square(&document["cells"]).filter(|_| items(&document["cells"]).iter().all(Value::is_array))?;
    let mut puzzle = AppPuzzle::of(Ok(cells.iter().map(|cell| mark(&cell["value"])).collect()));
    let has_marks =
        |cell: &&Value| cell.as_object().into_iter().flatten().any(|(key, it)| key != "value" && is_on(it));
    puzzle.notes.extend(cells.iter().any(has_marks).then_some(AppNote::Drawing(Marking::CellMarks)));
    let regions: Option<Vec<_>> = items(&document["regions"]).iter().map(cell_list).collect();
    let cages = items(&document["cages"]).iter().try_for_each(|cage| read_cage(cage, &mut puzzle));
    match regions.zip(cages) {
        Some((regions, ())) => read_regions(regions, cells.len().isqrt(), &mut puzzle),
        None => puzzle.givens = Err(AppFault::SudokuPadArea),
    }
    let fields = [document, &document["metadata"]].into_iter().filter_map(Value::as_object).flatten();
    for (key, value) in fields.filter(|(key, value)| !is_one_of(key, OTHER_KEYS) && is_on(value)) {
        match key.as_str() {
            "title" => puzzle.id = text(value).into(),
            "rules" => {
                let parts = std::iter::once(value).chain(items(value));
                puzzle.notes.extend(parts.map(|part| AppNote::Prose(text(part).into())))
            }
            "solution" => puzzle.solution = json_values::solution(value),
            "global" => items(value).iter().for_each(|name| read_flag(&text(name), &mut puzzle)),
            key if is_one_of(key, DRAWINGS) => {
                puzzle.notes.push(AppNote::Drawing(Marking::Drawing(Quote::of(key))))
            }
            key if ["", "true"].contains(&&*text(value)) => read_flag(key, &mut puzzle),
            key => puzzle.notes.push(AppNote::UnknownKey(key.into())),
        }
    }
    // The dots and letters that lift a negative rule are only drawn.
    let is_negative = |rule: &ExtraRule| {
        matches!(rule.kind, RuleKind::NonConsecutive | RuleKind::NegativeRatio | RuleKind::NegativeXv)
    };
    if is_on(&document["overlays"]) || is_on(&document["underlays"]) {
        puzzle.rules.retain(|rule| !is_negative(rule));
    }
    let is_jigsaw = puzzle.map.as_ref().is_some_and(|map| !has_usual_boxes(map));
    for rule in puzzle.rules.iter_mut().filter(|rule| is_jigsaw && rule.kind == RuleKind::Disjoint) {
        rule.kind = RuleKind::DisjointRegions;
    }
    Some(puzzle)
}

fn has_usual_boxes(map: &[Mark]) -> bool {
    Layout::from_letters(&map.iter().map(|mark| mark.0).collect::<Vec<_>>())
        .is_some_and(|layout| layout.is_standard())
}

fn read_flag(name: &str, puzzle: &mut AppPuzzle) {
    match whole_grid_rules(name) {
        Some(rules) => puzzle.rules.extend(rules),
        None => puzzle.notes.push(AppNote::UnknownRule(name.into())),
    }
}

/// Each cell is `[row, column]`, from 0.
fn cell_list(cells: &Value) -> Option<Vec<CellAt>> {
    items(cells).iter().map(|cell| CellAt::new(number(&cell[0])?.into(), number(&cell[1])?.into())).collect()
}

fn read_cage(cage: &Value, puzzle: &mut AppPuzzle) -> Option<()> {
    let cells = cell_list(&cage["cells"])?;
    if read_hidden_field(cage, puzzle) || cells.is_empty() && !is_on(&cage["value"]) {
        return Some(());
    }
    if text(&cage["style"]) == "extraregion" {
        // Its sum is made up.
        puzzle.rules.push(ExtraRule::new(RuleKind::ExtraRegion, cells, None));
        return Some(());
    }
    // A cage whose digits may repeat is only drawn, unless it has a `sum`. Its label may mean anything.
    let label = number(&cage["value"]).filter(|_| cage.get("unique").is_none_or(is_on));
    let sum = number(&cage["sum"]).or(label).filter(|&sum| sum > 0);
    // As in any killer, the digits of a cage with a sum differ unless it says otherwise.
    let is_distinct = cage.get("unique").map_or(sum.is_some(), is_on);
    let kind = match sum {
        _ if cells.is_empty() => None,
        None if is_distinct && is_on(&cage["hidden"]) => Some(RuleKind::ExtraRegion),
        _ if is_distinct => Some(RuleKind::Killer),
        _ => sum.map(|_| RuleKind::LittleKiller),
    };
    if kind.is_none() || sum.is_none() && is_on(&cage["value"]) {
        puzzle.notes.push(AppNote::Drawing(Marking::CageWithoutSum));
    }
    puzzle.rules.extend(kind.map(|kind| ExtraRule::new(kind, cells, sum)));
    Some(())
}

fn read_regions(mut regions: Vec<Vec<CellAt>>, size: usize, puzzle: &mut AppPuzzle) {
    regions.retain(|region| !region.is_empty());
    let mut map = vec![Mark::EMPTY; size * size];
    let is_whole = regions.len() == size && regions.iter().all(|region| region.len() == size);
    for (label, region) in (b'A'..=b'Z').zip(&regions) {
        let inside = region.iter().filter(|cell| usize::from(cell.row.max(cell.column)) < size);
        inside.for_each(|cell| map[cell.index(size)] = Mark(label));
    }
    if is_whole && !map.contains(&Mark::EMPTY) {
        return puzzle.map = Some(map);
    }
    puzzle.notes.push(AppNote::Boxes(Declaration::NoBoxes));
    // Such outlines may be anything, such as the frame of a smaller grid with clues around it.
    puzzle.notes.extend(regions.first().map(|_| AppNote::Drawing(Marking::Outline)));
}
