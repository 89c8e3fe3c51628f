//! Makes grids of the nodes that are their cells.
//!
//! A cell may be an object, such as `{"value": 5, "given": true}`. Each of its keys is then a grid of its
//! own, and the pairing treats them like any fields of one record.

use super::cell_records::{self, Coordinates};
use super::classes::CellClasses;
use super::nodes::{Node, NodeKind};
use crate::formats::text::plain;
use crate::grid::{Mark, RawGrid, WrittenCell};
use crate::place::Snippet;
use crate::record::{RecordKind, Records};
use crate::words::{Declaration, Label, Meaning, Role, WordList, has_word, meaning_of};

const MAX_KEYS: usize = 24;

pub fn is_cell(node: Node) -> bool {
    match node.kind() {
        NodeKind::List => false,
        NodeKind::Object | NodeKind::Element => {
            node.nodes.len() < 100
                && node.children().nth(MAX_KEYS).is_none()
                && node.nodes.iter().all(|it| {
                    it.text.len() < 40 && it.text.len() != 16 && it.len < 60 || it.len == node.nodes.len()
                })
        }
        _ => node.text().len() <= 5 || Mark::of_short(node.text().trim()).is_some(),
    }
}

fn is_value_key(key: &str) -> bool {
    key.is_empty() || WordList::ValueKey.has(key)
}

/// Whether the nodes have digits in them, and are not some other objects.
pub fn has_values(cells: &[Node]) -> bool {
    cells.iter().any(|cell| cell.is_value() || cell.children().any(|field| is_value_key(field.key())))
}

/// The key of the digit in the records of cells. It has a usual name, or is all that they have besides their places.
fn value_key<'a>(keys: &[&'a str], may_be_any: bool, out: &mut Records) -> Option<&'a str> {
    let mut others = keys.iter().copied().filter(|key| !Coordinates::is_key(key));
    let only = others.next().filter(|_| may_be_any && others.next().is_none());
    let named = |key: &&str| out.label(key).is(Role::Puzzle);
    keys.iter().copied().find(|key| is_value_key(key)).or(only).or_else(|| keys.iter().copied().find(named))
}

/// The grid of the values that `field` finds in the cells.
pub fn layer<'a>(cells: &[Node<'a>], field: impl Fn(Node<'a>) -> Option<Node<'a>>) -> Option<RawGrid> {
    let written = |&cell: &Node<'a>| {
        let text = field(cell).map_or("", Node::text).trim();
        WrittenCell {
            mark: if text.is_ascii() { Mark::of(text) } else { Mark::of(plain(text).trim()) },
            text,
        }
    };
    let written: Vec<_> = cells.iter().map(written).collect();
    RawGrid::new(&written, |index| Snippet::unquoted("", cells[index].place()))
}

/// Writes a square of cells, unless it is some other list. `is_nested` says that it came as rows.
pub fn read(cells: &[Node], label: &Label, is_nested: bool, out: &mut Records) -> bool {
    let is_grid = |grid: &RawGrid| {
        grid.is_plausible(if grid.size >= 9 || is_nested { 70 } else { 100 })
            || grid.is_map_like()
            || is_nested && label.role != Role::Other
    };
    if cells.iter().all(|cell| cell.is_value()) {
        let mut grid = layer(cells, Some).filter(is_grid);
        grid.iter_mut().for_each(|grid| CellClasses::of(cells, grid).note_possible_givens(grid, &[]));
        return grid.map(|grid| out.grid(label.clone(), Ok(grid))).is_some();
    }
    let mut keys: Vec<&str> = Vec::new();
    for field in cells.iter().flat_map(|cell| cell.children()).filter(|field| field.is_value()) {
        keys.extend((keys.len() < MAX_KEYS && !keys.contains(&field.key())).then_some(field.key()));
    }
    let places: Option<Vec<_>> = cells.iter().map(|&cell| Coordinates::of(cell)).collect();
    let value_key = value_key(&keys, is_nested || places.is_some(), out);
    let Some(value_key) = value_key.or((keys.is_empty() && is_nested).then_some("")) else { return false };
    let (place, listed) = (cells[0].place(), cells.len());
    let cells = match places
        .map_or_else(|| Ok(cells.to_vec()), |places| cell_records::in_order(cells, &places, value_key))
    {
        Ok(cells) => cells,
        Err(_) if is_nested => cells.to_vec(),
        Err(fault) => {
            out.grid(label.clone(), Err(cells[0].damage(cells, fault)));
            return true;
        }
    };
    let Some(mut values) =
        layer(&cells, |cell| if cell.is_value() { Some(cell) } else { cell.get(value_key) }).filter(is_grid)
    else {
        return false;
    };
    keys.retain(|&key| key != value_key && !Coordinates::is_key(key));
    let label_of = |key: &str, out: &mut Records| {
        // `readOnly` is one word.
        let is_one_word = meaning_of(key) == Meaning::Puzzle;
        Label {
            is_id: false,
            is_exact: true,
            ..out.label(&if is_one_word { key.to_lowercase() } else { key.into() })
        }
    };
    let classes = CellClasses::of(&cells, &values);
    let mut fields = Vec::new();
    for &key in keys.iter().filter(|key| !WordList::Drawing.has_word_of(key) || classes.may_be_map(key)) {
        let (mut label, Some(grid)) = (label_of(key, out), layer(&cells, |cell| cell.get(key))) else {
            continue;
        };
        if label.role == Role::Progress && (grid.is_mask() || grid.is_empty()) && has_word(key, "user") {
            label.role = Role::Editable;
        }
        fields.push((label, grid));
    }
    let is_flag = |key: &&str| matches!(label_of(key, out).role, Role::Puzzle | Role::Editable);
    let flags: Vec<_> = keys.iter().copied().filter(is_flag).collect();
    if flags.is_empty() && fields.iter().all(|(label, _)| label.role != Role::Editable) {
        classes.note_possible_givens(&mut values, &keys);
    }
    classes.note_drawings(&mut values, &keys, &flags);
    values.place = place;
    out.open(RecordKind::Fields, label.clone());
    out.grid(Label { name: "value".into(), ..Label::implied(Role::Grid) }, Ok(values));
    for (label, grid) in fields {
        let is_flags = grid.is_mask() || grid.is_empty();
        match label.role {
            Role::Puzzle | Role::Editable => out.grid(label, Ok(grid)),
            // Only the listed cells have their regions, so those can show no more than whether they are the boxes.
            Role::Map if listed < cells.len() => out.declare(
                (!classes.follows_boxes(&label.name)).then_some(Declaration::Jigsaw),
                Snippet::unquoted("", place),
            ),
            Role::Solution | Role::Map if !is_flags => out.grid(label, Ok(grid)),
            Role::Rule | Role::WeakRule if !grid.is_empty() => {
                out.property(&Label { role: Role::Rule, ..label }, Snippet::unquoted("true", place))
            }
            // The rest is the state of a game: coordinates, colours, the player's own digits.
            _ => {}
        }
    }
    out.close(place);
    true
}
