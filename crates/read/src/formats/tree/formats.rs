//! Knows ipuz, f-puzzles and SudokuPad by their keys, and reads ipuz by its definition. A key that it does not
//! define may be a rule, so it is reported.

use serde_json::Value;
use sudokud_core::grid::{CellAt, ExtraRule, RuleKind, size_for};
use sudokud_faults::{Marking, PuzzleFault};

use super::arrays::regions_from_lists;
use super::cells::layer;
use super::nodes::{Node, NodeKind};
use crate::formats::apps::json_values::is_one_of;
use crate::formats::apps::{fpuzzles, sudokupad};
use crate::grid::{Content, Damage, Mark, RawGrid};
use crate::record::{RecordKind, RecordPart, Records};
use crate::words::{Declaration, Label, Role};

const IPUZ_OTHER_KEYS: &str = "version kind puzzle solution saved boxes zones cages charset displaycharset empty block styles \
    cageborder showoperators copyright publisher publication url uniqueid author editor date difficulty origin \
    checksum volatile dimensions";

/// Passes an object on if it is in one of these formats, and says whether it was.
#[inline]
pub fn read(node: Node, label: &Label, out: &mut Records) -> bool {
    if node.kind() != NodeKind::Object || node.nodes.len() < 8 {
        return false;
    }
    let names_ipuz = |field: Node| {
        std::iter::once(field).chain(field.children()).any(|it| it.text().contains("ipuz.org/"))
    };
    if ["version", "kind"].iter().filter_map(|key| node.get(key)).any(names_ipuz) {
        return read_ipuz(node, label, out);
    }
    let cells = node.get("grid").map(cells_of).unwrap_or_default();
    let has = |key| node.get(key).is_some();
    let puzzle = match () {
        () if has("size") && is_fpuzzles(node, &cells) => fpuzzles::read(&to_value(node)),
        () if has("cells") && has("regions") && (has("cellSize") || has("metadata") && has("cages")) => {
            sudokupad::read(&to_value(node))
        }
        () => None,
    };
    puzzle.map(|puzzle| puzzle.write(label, node.snippet(), out)).is_some()
}

/// Other formats have a `size` and a `grid` of objects too, with flags and blanks of their own.
fn is_fpuzzles(node: Node, cells: &[Node]) -> bool {
    let keys = || {
        cells.iter().flat_map(|cell| cell.children()).map(Node::key).filter(|key| !fpuzzles::is_cell_key(key))
    };
    let is_other_flag =
        |key: &str| matches!(Label::new(&key.to_lowercase()).role, Role::Puzzle | Role::Editable);
    let has_spelled_blank = || cells.iter().any(|cell| cell.get("value").is_some_and(|value| !value.is_on()));
    let has_flags = || cells.iter().any(|cell| cell.get("given").is_some() || cell.get("value").is_none());
    let has_clues = |field: Node| {
        field.children().any(|clue| ["cell", "cells", "lines"].iter().any(|key| clue.get(key).is_some()))
    };
    let has_own_key = || node.children().any(|field| fpuzzles::is_own_key(field.key()) || has_clues(field));
    cells.iter().all(|cell| cell.kind() == NodeKind::Object)
        && (has_flags() || !has_spelled_blank())
        && (keys().next().is_none() || has_own_key() && !keys().any(is_other_flag))
}

/// Links hold these formats too, so they are read from a tree that needs no text behind it.
fn to_value(node: Node) -> Value {
    match node.kind() {
        NodeKind::List => node.children().map(to_value).collect(),
        NodeKind::Object => node.children().map(|field| (field.key(), to_value(field))).collect(),
        NodeKind::Bare if is_one_of(node.text(), "null None") => Value::Null,
        NodeKind::Bare => node.text().to_lowercase().into(),
        _ => node.text().into(),
    }
}

fn read_ipuz(node: Node, label: &Label, out: &mut Records) -> bool {
    let cells = node.get("puzzle").map(cells_of).unwrap_or_default();
    if cells.is_empty() {
        return false;
    }
    let place = node.place();
    out.open(RecordKind::Fields, label.clone());
    read_ipuz_grids(node, &cells, out);
    read_ipuz_rules(node, out);
    for field in node.children().filter(|field| !is_one_of(field.key(), IPUZ_OTHER_KEYS) && field.is_on()) {
        let (label, value) = (out.label(field.key()), field.snippet());
        let is_remark = is_one_of(field.key(), "intro explanation annotation notes difficulty date source");
        match label.role {
            Role::Id | Role::Rules | Role::Unrelated if field.is_value() => out.property(&label, value),
            _ if is_remark => out.remark(value),
            _ if field.is_value() && field.text() != "true" || field.key().contains(':') => {
                out.declare(Some(Declaration::Mention(field.key())), value)
            }
            _ => out.declare(Some(Declaration::Rule(field.key())), value),
        }
    }
    out.close(place);
    true
}

/// The cells of a square of rows, or of a flat list. Empty if they are neither.
fn cells_of(grid: Node<'_>) -> Vec<Node<'_>> {
    let size = grid.children().count();
    let is_nested = grid.children().all(|row| row.kind() == NodeKind::List && row.children().count() == size);
    let cells: Vec<_> = if is_nested {
        grid.children().flat_map(Node::children).collect()
    } else {
        grid.children().collect()
    };
    let is_square = size_for(cells.len()).is_some()
        && cells.iter().all(|cell| cell.kind() != NodeKind::List && cell.text().len() < 8);
    if is_square { cells } else { Vec::new() }
}

fn write_solution(node: Node, read: impl Fn(&[Node]) -> Option<RawGrid>, out: &mut Records) {
    let Some(solution) = node.get("solution").filter(|solution| solution.is_on()) else { return };
    let grid =
        read(&cells_of(solution)).or_else(|| RawGrid::classic(solution.text().as_bytes(), solution.place()));
    let content: Content =
        grid.ok_or_else(|| Damage::of_puzzle(solution.place().note(PuzzleFault::SolutionIsNoGrid)));
    out.grid(Label::implied(Role::Solution), content);
}

/// A cell with a style is an object.
fn ipuz_value(cell: Node<'_>) -> Node<'_> {
    ["given", "value", "cell"].iter().find_map(|key| cell.get(key)).unwrap_or(cell)
}

fn read_ipuz_grids(node: Node, cells: &[Node], out: &mut Records) {
    let text = |key| node.get(key).map(Node::text);
    let charset = text("charset").filter(|charset| charset.chars().count().pow(2) == cells.len());
    let read = |cells: &[Node]| {
        let digit =
            |symbol: char| Some(Mark::of_number(charset?.chars().position(|it| it == symbol)? as u32 + 1));
        let mark = |&cell: &Node| match ipuz_value(cell).text() {
            value
                if value == text("empty").unwrap_or("0")
                    && (text("empty").is_some() || digit('0').is_none()) =>
            {
                Mark(b'.')
            }
            value => value.parse().ok().and_then(digit).unwrap_or(Mark::of(value)),
        };
        let is_plain =
            text("empty").is_none() && charset.is_none_or(|charset| "123456789".starts_with(charset));
        match is_plain {
            true => layer(cells, |cell| Some(ipuz_value(cell))),
            false => RawGrid::of_marks(&cells.iter().map(mark).collect::<Vec<_>>(), cells.first()?.snippet()),
        }
    };
    if let Some(cell) = cells.iter().find(|cell| cell.get("style").is_some_and(|style| style.is_on())) {
        out.declare(Some(Declaration::Drawing(&Marking::CellStyle)), cell.snippet());
    }
    read(cells).into_iter().for_each(|grid| out.grid(Label::implied(Role::Puzzle), Ok(grid)));
    write_solution(node, read, out);
}

/// The cells of a zone or a cage. Each is `[column, row]` from 1, and a `rect` has two corners.
fn ipuz_cells(area: Node) -> Option<Vec<CellAt>> {
    let numbers =
        |list: Node| list.children().map(|it| it.number()?.checked_sub(1)).collect::<Option<Vec<_>>>();
    if let Some(rect) = area.get("rect") {
        let [left, top, right @ ..25, bottom @ ..25] = numbers(rect)?[..] else { return None };
        return (top..=bottom)
            .flat_map(|row| (left..=right).map(move |column| CellAt::new(row, column)))
            .collect();
    }
    let cell =
        |pair: Node| if let [column, row] = numbers(pair)?[..] { CellAt::new(row, column) } else { None };
    area.get("cells").unwrap_or(area).children().map(cell).collect()
}

fn read_ipuz_rules(node: Node, out: &mut Records) {
    let (source, text) = (node.snippet(), |key| node.get(key).map(Node::text));
    let list = |key| node.get(key).into_iter().flat_map(Node::children).collect::<Vec<_>>();
    let (mut zones, cages) = (list("zones"), list("cages"));
    let kinds = node.get("kind").into_iter().flat_map(|kind| std::iter::once(kind).chain(kind.children()));
    let names: Vec<_> = kinds.filter_map(|kind| kind.text().split('#').next()?.rsplit('/').next()).collect();
    for &name in &names {
        let declaration = match name {
            "" | "sudoku" | "wordoku" => Declaration::Plain,
            "latinsquare" => Declaration::NoBoxes,
            "jigsawsudoku" => Declaration::Jigsaw,
            "diagonalsudoku" | "hypersudoku" | "killersudoku" => Declaration::Known(name),
            _ => Declaration::Rule(name),
        };
        out.declare(Some(declaration), source);
    }
    let has_no_boxes = text("boxes") == Some("false");
    out.declare(has_no_boxes.then_some(Declaration::NoBoxes), source);
    // The regions of a jigsaw come first, and any further zones are extra ones.
    let size = node.get("puzzle").map_or(0, |puzzle| cells_of(puzzle).len().isqrt());
    let replaces_boxes = has_no_boxes || names.contains(&"jigsawsudoku") && text("boxes").is_none();
    if let Some(map) =
        zones.get(..size).filter(|_| replaces_boxes).and_then(|first| regions_from_lists(first, 1))
    {
        out.grid(Label::implied(Role::Map), Ok(map));
        zones.drain(..size);
    }
    let zone = |zone: &Node| Some(ExtraRule::new(RuleKind::ExtraRegion, ipuz_cells(*zone)?, None));
    let cage = |cage: &Node| {
        cage.get("operator").is_none_or(|operator| ["", "+"].contains(&operator.text())).then_some(())?;
        let sum = cage
            .get("value")
            .filter(|value| value.is_on())
            .map(|value| value.text().parse())
            .transpose()
            .ok()?;
        Some(ExtraRule::new(RuleKind::Killer, ipuz_cells(*cage)?, sum))
    };
    for (key, rules) in
        [("zones", zones.iter().map(zone).collect()), ("cages", cages.iter().map(cage).collect())]
    {
        match rules {
            Some(rules) => out.push(RecordPart::Rules(rules)),
            None => out.declare(Some(Declaration::Rule(key)), source),
        }
    }
}
