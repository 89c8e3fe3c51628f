//! ipuz and f-puzzles, read by their definitions. A key that they do not define may be a rule, so it is reported.

use sudokud_core::grid::{BoxShape, Layout, size_for};

use super::arrays::regions_from_lists;
use super::cells::layer;
use super::nodes::{Node, NodeKind};
use crate::assemble::{Assembler, Content, SectionKind};
use crate::grid::{Damage, Mark, RawGrid};
use crate::words::{Declaration, Label, Role};

const IPUZ_OTHER_KEYS: &str = "version kind puzzle solution saved boxes zones charset displaycharset empty block styles \
    cageborder showoperators copyright publisher publication url uniqueid author editor date difficulty origin \
    checksum volatile dimensions";
const FPUZZLES_OTHER_KEYS: &str =
    "size grid solution author disabledlogic truecandidatesoptions highlightConflicts successMessage";
const FPUZZLES_CELL_KEYS: &str =
    "value given region c cArray highlight centerPencilMarks cornerPencilMarks givenPencilMarks candidates";

fn is_one_of(key: &str, keys: &str) -> bool {
    keys.split_whitespace().any(|known| known == key)
}

/// Passes an object on if it is in one of these formats, and says whether it was.
#[inline]
pub fn read(node: Node, label: &Label, out: &mut Assembler) -> bool {
    if node.kind() != NodeKind::Object || node.nodes.len() < 8 {
        return false;
    }
    let names_ipuz = |field: Node| {
        std::iter::once(field).chain(field.children()).any(|it| it.text().contains("ipuz.org/"))
    };
    let is_ipuz = ["version", "kind"].iter().filter_map(|key| node.get(key)).any(names_ipuz);
    let cells = node.get(if is_ipuz { "puzzle" } else { "grid" }).map(cells_of).unwrap_or_default();
    let is_fpuzzles_cell = |cell: &Node| {
        cell.kind() == NodeKind::Object && cell.children().all(|it| is_one_of(it.key(), FPUZZLES_CELL_KEYS))
    };
    // Where every cell has a value and none has a flag, the values are the givens of some other format.
    let has_flags = || cells.iter().any(|cell| cell.get("given").is_some() || cell.get("value").is_none());
    let is_fpuzzles = node.get("size").is_some() && cells.iter().all(is_fpuzzles_cell) && has_flags();
    if cells.is_empty() || !is_ipuz && !is_fpuzzles {
        return false;
    }
    let place = node.place();
    out.open(SectionKind::Record, label.clone());
    if is_ipuz {
        read_ipuz(node, &cells, out)
    } else {
        read_fpuzzles(node, &cells, out)
    }
    let known_keys = if is_ipuz { IPUZ_OTHER_KEYS } else { FPUZZLES_OTHER_KEYS };
    // The key that names a rule is a better reason than the line that draws it.
    let is_drawing = |field: &Node| is_one_of(field.key(), "line circle rectangle text cage");
    let fields = node.children().filter(|field| !is_one_of(field.key(), known_keys) && field.is_on());
    for field in fields.clone().filter(|it| !is_drawing(it)).chain(fields.filter(is_drawing)) {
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

fn pass_solution(node: Node, read: impl Fn(&[Node]) -> Option<RawGrid>, out: &mut Assembler) {
    let Some(solution) = node.get("solution").filter(|solution| solution.is_on()) else { return };
    let grid =
        read(&cells_of(solution)).or_else(|| RawGrid::classic(solution.text().as_bytes(), solution.place()));
    let content: Content =
        grid.ok_or_else(|| Damage::of_puzzle(solution.place().note("This solution is no grid.")));
    out.grid(Label::implied(Role::Solution), content);
}

/// A cell with a style is an object.
fn ipuz_value(cell: Node<'_>) -> Node<'_> {
    ["given", "value", "cell"].iter().find_map(|key| cell.get(key)).unwrap_or(cell)
}

fn read_ipuz(node: Node, cells: &[Node], out: &mut Assembler) {
    let (source, text) = (node.snippet(), |key| node.get(key).map(Node::text));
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
    read(cells).into_iter().for_each(|grid| out.grid(Label::implied(Role::Puzzle), Ok(grid)));
    pass_solution(node, read, out);
    let kinds = node.get("kind").into_iter().flat_map(|kind| std::iter::once(kind).chain(kind.children()));
    let names: Vec<_> = kinds.filter_map(|kind| kind.text().split('#').next()?.rsplit('/').next()).collect();
    for &name in &names {
        let declaration = match name {
            "" | "sudoku" => Declaration::Plain,
            "latinsquare" => Declaration::NoBoxes,
            "jigsawsudoku" => Declaration::Jigsaw,
            _ => Declaration::Rule(name),
        };
        out.declare(Some(declaration), source);
    }
    let has_no_boxes = text("boxes") == Some("false");
    out.declare(has_no_boxes.then_some(Declaration::NoBoxes), source);
    if let Some(zones) = node.get("zones").filter(|zones| zones.is_on()) {
        let replaces_boxes = has_no_boxes || names.contains(&"jigsawsudoku") && text("boxes").is_none();
        match regions_from_lists(&zones.children().collect::<Vec<_>>(), 1).filter(|_| replaces_boxes) {
            Some(map) => out.grid(Label::implied(Role::Map), Ok(map)),
            None => out.declare(Some(Declaration::Rule("zones")), source),
        }
    }
}

fn read_fpuzzles(node: Node, cells: &[Node], out: &mut Assembler) {
    let source = node.snippet();
    let is_given = |cell: &Node| cell.get("given").is_some_and(Node::is_on);
    let Some(givens) = layer(cells, |cell| cell.get("value").filter(|_| is_given(&cell))) else { return };
    let size = givens.size;
    out.grid(Label::implied(Role::Puzzle), Ok(givens));
    pass_solution(node, |cells| layer(cells, Some), out);
    if cells.iter().any(|cell| cell.get("givenPencilMarks").is_some_and(Node::is_on)) {
        out.declare(Some(Declaration::Rule("givenPencilMarks")), source);
    }
    if cells.iter().any(|cell| cell.get("region").is_some()) {
        // A cell with no region of its own stays in its box. `null` takes it out of all regions.
        let boxes = Layout::boxes(BoxShape::squarest(size).unwrap_or(BoxShape { height: 1, width: size }));
        let region = |(index, cell): (usize, &Node)| match cell.get("region") {
            Some(region) => region.number(),
            None => Some(boxes.regions().get(index).map_or(index / size, |&region| region.into())),
        };
        let label = |region: Option<usize>| {
            region.filter(|&region| region < 26).map_or(Mark(b'.'), |it| Mark(b'A' + it as u8))
        };
        let marks: Vec<_> = cells.iter().enumerate().map(region).map(label).collect();
        RawGrid::of_marks(&marks, source)
            .into_iter()
            .for_each(|map| out.grid(Label::implied(Role::Map), Ok(map)));
    }
}
