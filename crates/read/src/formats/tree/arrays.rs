//! Finds the grids that are spread over many nodes: a list of cells, or a list of rows.

use sudokud_core::grid::{MAX_SIZE, size_for};
use sudokud_faults::GridFault;

use super::cage_list;
use super::cell_records::Coordinates;
use super::cells::{self, is_cell};
use super::nodes::{Node, NodeKind};
use crate::formats::text::read_rows;
use crate::grid::{Damage, Mark, RawGrid, Remains};
use crate::place::Snippet;
use crate::record::{RecordPart, Records};
use crate::words::{Label, Meaning, MentionedRules, Role};

/// What `row3`, `B7` and `r2c5` have in common with their neighbours.
fn stem(node: Node<'_>) -> Option<&str> {
    let key = node.key();
    let stem = key.trim_end_matches(|symbol: char| symbol.is_ascii_digit() || "_- ".contains(symbol));
    let is_coordinate =
        key.len() <= 6 && !key.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic));
    if is_coordinate { Some("") } else { Some(stem).filter(|_| stem.len() < key.len() || node.is_element()) }
}

/// The children that may be the cells or the rows of a grid: all of a list, or those with like names.
#[inline]
pub fn run_in(node: Node<'_>) -> Vec<Node<'_>> {
    let is_part = |child: &Node| {
        child.text().len() <= 130 && (child.text().len() < 36 || child.text().contains([' ', ',']))
    };
    if node.kind() == NodeKind::List {
        return if node.children().all(|child| is_part(&child)) {
            node.children().collect()
        } else {
            Vec::new()
        };
    } else if node.children().filter(|child| is_part(child) && stem(*child).is_some()).nth(3).is_none() {
        return Vec::new();
    }
    let children: Vec<_> = node.children().collect();
    let runs = children.chunk_by(|one, next| {
        is_part(one) && is_part(next) && stem(*one).is_some() && stem(*one) == stem(*next)
    });
    runs.max_by_key(|run| run.len()).filter(|run| run.len() >= 4).unwrap_or_default().to_vec()
}

/// The cells of a row that is a list, or has one.
fn row_cells(row: Node<'_>) -> Option<Vec<Node<'_>>> {
    let own =
        Some(run_in(row)).filter(|run| !row.is_value() && (row.kind() == NodeKind::List || !run.is_empty()));
    let cells = own.or_else(|| {
        row.children().find(|child| child.nodes.len() > 4 && child.kind() == NodeKind::List).map(run_in)
    })?;
    (are_cells(&cells) && cells.iter().all(|&cell| cell.is_value() || run_in(cell).len() < 9))
        .then_some(cells)
}

/// A word among cells is a mistyped one, and must not hide its grid.
fn are_cells(nodes: &[Node]) -> bool {
    let mut odd = nodes.iter().filter(|&&node| !is_cell(node));
    odd.clone().count() * 4 <= nodes.len() && odd.all(|node| node.is_value() && node.text().len() < 16)
}

/// Writes the grid that `run` makes, if it makes one or was meant to.
pub fn read(run: &[Node], label: &Label, depth: usize, out: &mut Records) -> bool {
    let Some(&first) = run.first() else { return false };
    let is_named = matches!(label.role, Role::Puzzle | Role::Grid | Role::Solution) && label.is_exact;
    // Two pairs of numbers are a 2x2 grid only where a grid is expected.
    let least_size = if is_named && !label.is_called("cells") || depth == 1 { 1 } else { 4 };
    let is_number = |node: Node| node.number().is_some();
    if run.len() == 2 && matches!(label.role, Role::BoxSize | Role::Map) && run.iter().copied().all(is_number)
    {
        out.property(label, Snippet::unquoted(&format!("{}x{}", first.text(), run[1].text()), first.place()));
        return true;
    } else if label.role == Role::Map
        && let Some(map) = regions_from_lists(run, 0)
    {
        out.grid(label.clone(), Ok(map));
        return true;
    }
    if first.kind() != NodeKind::List && !first.is_value() && read_records(run, label, out) {
        return true;
    }
    if let Some(rows) = run.iter().map(|&row| row_cells(row)).collect::<Option<Vec<_>>>() {
        return read_nested(&rows, label, least_size, out);
    } else if is_text_rows(run, least_size) && label.role != Role::Rules {
        return read_rows(label, run.iter().map(|&row| row_text(row).unwrap_or(row).snippet()), out);
    } else if are_cells(run) {
        return read_flat(run, label, out);
    }
    let Some(damage) = deep_nesting(run) else { return false };
    out.grid(label.clone(), Err(damage));
    true
}

/// Records that are the cages of a killer, or the cells of a grid with their rows and columns.
fn read_records(run: &[Node], label: &Label, out: &mut Records) -> bool {
    let names_cages = |name: &str| MentionedRules::of(name) == MentionedRules::of("cage");
    let is_named = names_cages(&label.name) || names_cages(run[0].key());
    if (is_named || label.name.is_empty())
        && let Some(cages) = cage_list::read(run, !is_named)
    {
        out.push(RecordPart::Cages(cages, run[0].place()));
        return true;
    }
    // Under other names, a few such records are moves or hints.
    let is_whole = size_for(run.len()).is_some_and(|size| size >= 4);
    let may_be_givens =
        matches!(label.role, Role::Puzzle | Role::Grid) || label.name.is_empty() || run[0].is_element();
    (is_whole || may_be_givens && run.len() >= 4)
        && !out.names_other_data(label)
        && run.iter().all(|&record| is_cell(record) && Coordinates::of(record).is_some())
        && cells::read(run, label, false, out)
}

/// The text of an element, or else its one attribute that is long enough to be a row.
fn row_text(row: Node<'_>) -> Option<Node<'_>> {
    let mut long = row.children().filter(|field| row.is_element() && field.text().len() > 3);
    row.get("").or_else(|| long.next().filter(|field| long.next().is_none() && field.text().len() < 36))
}

fn is_text_rows(run: &[Node], least_size: usize) -> bool {
    let text = |row: &Node| {
        if row.is_value() {
            Some(row.text().len()).filter(|_| row.kind() != NodeKind::Bare)
        } else {
            row_text(*row).map(|it| it.text().len())
        }
    };
    let Some(lengths) = run.iter().map(text).collect::<Option<Vec<_>>>() else { return false };
    let is_square = lengths.iter().all(|&len| len == run.len());
    // Sixteen cells with nothing over 4 are a small puzzle, and not a row of a large one.
    let is_small_puzzle = |row: &Node| {
        size_for(row.text().len())
            .is_some_and(|size| size >= 4 && row.text().chars().all(|it| Mark::of_char(it).fits(size)))
    };
    (least_size.max(2)..=60).contains(&run.len())
        && (is_square
            || (run.len() < 16 || !are_cells(run))
                && lengths.iter().any(|&len| len > 4)
                && !run.iter().any(is_small_puzzle))
        && (is_square
            || run.iter().any(|row| !row.is_value() || row.text().contains(|it: char| it.is_ascii_digit())))
}

fn read_flat(run: &[Node], label: &Label, out: &mut Records) -> bool {
    let (first, len) = (run[0], run.len());
    let is_keyed =
        first.kind() != NodeKind::TextElement && first.kind() != NodeKind::Element && !first.key().is_empty();
    let is_in_order = || {
        run.is_sorted_by_key(|cell| (cell.key().len(), cell.key())) || run.is_sorted_by_key(|cell| cell.key())
    };
    if len >= 16
        && Coordinates::of(first).is_none()
        && size_for(len).is_some()
        && (!is_keyed || is_in_order())
        && cells::read(run, label, false, out)
    {
        return true;
    }
    let values = run.iter().filter(|cell| cell.is_value());
    let is_cell_name = |text: &str| {
        text.len() <= 6
            && text.starts_with(['r', 'R'])
            && text.contains(['c', 'C'])
            && text.ends_with(|it: char| it.is_ascii_digit())
    };
    if is_keyed && len >= 8 && stem(first) == Some("") && first.key().len() > 1
        || is_cell_name(first.text())
        || len >= 8 && Coordinates::of(first).is_some()
    {
        write_cell_list(run, label, out);
        return true;
    }
    let is_near = len.abs_diff(81) <= 9 || len > 81 && len.is_multiple_of(81);
    let is_damaged = is_near
        && len != 81
        && values.filter(|cell| !Mark::of(cell.text()).fits(9)).count() * 4 < len
        && cells::has_values(run);
    if is_damaged {
        let fault = GridFault::ListLength { cells: len };
        out.grid(label.clone(), Err(first.damage(run, fault)));
    }
    is_damaged
}

/// Cells that are listed by their coordinates may be a rule, or a puzzle in a form that is not read.
fn write_cell_list(parts: &[Node], label: &Label, out: &mut Records) {
    let place = parts[0].place();
    out.push(RecordPart::OpenCellList(label.clone()));
    for value in parts.iter().flat_map(|part| part.values()) {
        let key = out.label(value.key());
        out.remainder(&key, value.snippet());
    }
    out.close(place);
}

fn read_nested(rows: &[Vec<Node>], label: &Label, least_size: usize, out: &mut Records) -> bool {
    let (size, widths) = (rows.len(), || rows.iter().map(Vec::len));
    let votes = |width: usize| widths().take(30).filter(|&other| other == width).count();
    let usual = widths().take(30).max_by_key(|&width| (votes(width), width == size)).unwrap_or(0);
    let Some(&first) = rows.iter().flatten().next() else { return false };
    let is_square = widths().all(|width| width == size);
    let fit = |size: usize| {
        rows.iter().flatten().filter(|cell| !cell.is_value() || Mark::of(cell.text()).fits(size)).count()
            * 100
            / widths().sum::<usize>()
    };
    let fault = match () {
        () if is_square
            && label.has(Meaning::Box)
            && label.role == Role::Map
            && cells::layer(&rows.concat(), Some).is_some_and(|grid| grid.is_puzzle_like()) =>
        {
            GridFault::BoxOrder
        }
        () if is_square && (least_size..=MAX_SIZE).contains(&size) => {
            return cells::read(&rows.concat(), label, true, out);
        }
        // Each row is a whole puzzle.
        () if usual >= 16 && size_for(usual).is_some_and(|side| side > 5 || fit(side) == 100) => {
            return false;
        }
        () if is_square && size > MAX_SIZE && fit(size) == 100 => {
            GridFault::TooLarge { rows: size, width: size }
        }
        () if size == 81 && !widths().all(|width| width == usual) && fit(9) == 100 => {
            out.grid(
                label.clone(),
                Err(Damage {
                    remains: Remains::Candidates,
                    ..first.damage(&rows.concat(), GridFault::Candidates)
                }),
            );
            return true;
        }
        () if widths().all(|width| width == usual)
            && (2..=3).contains(&usual)
            && first.number().is_some()
            && !(usual == 3 && size <= 4 && least_size == 1) =>
        {
            write_cell_list(&rows.concat(), label, out);
            return true;
        }
        () if usual < least_size.max(3)
            || usual > MAX_SIZE
            || size * 2 < usual
            || size > usual * 2 && !size.is_multiple_of(usual)
            || fit(usual.max(9)) < 75 =>
        {
            return false;
        }
        () if !cells::has_values(&rows.concat()) => return false,
        () => match (1..).zip(rows).find(|(_, row)| row.len() != usual) {
            Some((number, row)) => {
                let fault = GridFault::UnevenRow { row: number, cells: Some(row.len()), width: usual };
                out.grid(label.clone(), Err(row.first().unwrap_or(&first).damage(&rows.concat(), fault)));
                return true;
            }
            None => GridFault::NotSquare { rows: size, width: usual },
        },
    };
    let label = if fault == GridFault::BoxOrder { Label::implied(Role::Puzzle) } else { label.clone() };
    out.grid(label, Err(first.damage(&rows.concat(), fault)));
    true
}

/// A grid whose cells are lists of candidates, or that is nested box by box.
fn deep_nesting(run: &[Node]) -> Option<Damage> {
    let nodes = || run.iter().flat_map(|part| part.nodes);
    let is_numbers = run.len() > 1
        && run[0].nodes.len() < 120
        && nodes()
            .all(|node| !matches!(node.kind, NodeKind::Object | NodeKind::Element) && node.text.len() <= 4);
    let lengths = || run.iter().flat_map(|row| row.children()).map(|cell| cell.nodes.len());
    let is_square = is_numbers && run.len() >= 4 && run.iter().all(|row| row.children().count() == run.len());
    let (fault, remains) = match () {
        () if is_square
            && (lengths().min() != lengths().max() || lengths().max() == Some(1))
            && lengths().filter(|&it| it == run.len() + 1).count() * 2 < lengths().count() =>
        {
            (GridFault::Candidates, Remains::Candidates)
        }
        () if is_numbers
            && nodes().filter(|node| node.kind != NodeKind::List).count() == 81
            && run.len().is_multiple_of(3) =>
        {
            (GridFault::BoxOrder, Remains::Puzzle)
        }
        () => return None,
    };
    Some(Damage { remains, ..run[0].damage(run, fault) })
}

/// A map from a list of each region's cells. A cell is its index, or a pair that counts from `first`.
pub fn regions_from_lists(regions: &[Node], first: usize) -> Option<RawGrid> {
    let size = regions.len();
    let mut marks = vec![Mark::EMPTY; size_for(size * size).filter(|&size| size >= 4)?.pow(2)];
    for (label, region) in (b'A'..).zip(regions) {
        for cell in region.get("cells").unwrap_or(*region).children() {
            let mut numbers =
                cell.children().map(|number| number.number()?.checked_sub(first).filter(|&it| it < size));
            let index = match (numbers.next(), numbers.next()) {
                // Where pairs count from 1, as in ipuz, the column comes first.
                (Some(one), Some(other)) if first == 1 => other? * size + one?,
                (Some(one), Some(other)) => one? * size + other?,
                _ => cell.number()?,
            };
            *marks.get_mut(index).filter(|mark| **mark == Mark::EMPTY)? = Mark(label);
        }
    }
    (!marks.contains(&Mark::EMPTY)).then(|| RawGrid::of_marks(&marks, regions[0].snippet()))?
}
