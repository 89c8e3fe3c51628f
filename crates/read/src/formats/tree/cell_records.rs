//! A grid that has one record for each cell, or for each given, with that cell's row and column.

use sudokud_faults::{GridFault, Quote};

use super::nodes::{Node, NodeKind};
use crate::words::WordList;

/// The sizes that a grid may have if only some of its cells are listed.
const USUAL_SIZES: [usize; 5] = [4, 6, 9, 16, 25];

/// As it is written, so it may count from 0 or from 1.
#[derive(Clone, Copy)]
pub struct Coordinates {
    pub row: usize,
    pub column: usize,
}

impl Coordinates {
    /// From the keys of a record, or from a pair with the row first.
    pub fn of(node: Node) -> Option<Self> {
        let field = |list: WordList| {
            node.children()
                .find(|field| list.has(field.key()) && field.is_value() != (list == WordList::PositionKey))
        };
        if node.kind() == NodeKind::List {
            let mut numbers = node.children().map(Node::number);
            let (row, column) = (numbers.next()??, numbers.next()??);
            return numbers.next().is_none().then_some(Self { row, column });
        }
        match (field(WordList::RowKey), field(WordList::ColumnKey)) {
            (Some(row), Some(column)) => Some(Self { row: row.number()?, column: column.number()? }),
            _ => Self::of(field(WordList::PositionKey)?),
        }
    }

    pub fn is_key(key: &str) -> bool {
        WordList::RowKey.has(key) || WordList::ColumnKey.has(key)
    }
}

/// The grid that some coordinates lie in.
#[derive(Clone, Copy)]
pub struct GridBounds {
    pub size: usize,
    /// The number of the first row and column.
    first: usize,
}

impl GridBounds {
    /// `None` if there is no telling whether they count from 0 or from 1.
    pub fn around(cells: &[Coordinates], highest_digit: usize) -> Option<Self> {
        let lines = || cells.iter().flat_map(|cell| [cell.row, cell.column]);
        let first = lines().min()?.min(1);
        let span = lines().max()?.checked_add(1)? - first;
        let is_whole = span.checked_mul(span) == Some(cells.len());
        let size = if is_whole {
            span
        } else {
            USUAL_SIZES.into_iter().find(|&size| size >= span.max(highest_digit))?
        };
        // One stray row does not make a 9x9 grid a 16x16 one.
        let is_used = size <= 9 || span * 4 > size * 3;
        ((4..=25).contains(&size) && is_used && (first == 0 || span == size)).then_some(Self { size, first })
    }

    pub fn index(self, cell: Coordinates) -> usize {
        (cell.row - self.first) * self.size + cell.column - self.first
    }
}

/// The cells row by row, with an empty node for each that is not listed. The error says why that cannot be done.
pub fn in_order<'a>(
    records: &[Node<'a>],
    places: &[Coordinates],
    value_key: &str,
) -> Result<Vec<Node<'a>>, GridFault> {
    let digits = records.iter().filter_map(|record| record.get(value_key)?.number());
    // A digit that is too high is a slip in a 9x9 grid, and no sign of a larger one.
    let bounds =
        GridBounds::around(places, digits.max().unwrap_or(0).min(9)).ok_or(GridFault::UnclearOrigin)?;
    let is_known = |key: &str| records.iter().any(|it| it.get(value_key).and(it.get(key)).is_some());
    let has_other_digit =
        |record: &Node| record.children().any(|it| it.number().is_some() && !is_known(it.key()));
    let is_whole = records.len() == bounds.size.pow(2);
    if !is_whole && records.iter().any(|record| record.get(value_key).is_none() && has_other_digit(record)) {
        return Err(GridFault::OtherValueKey(Quote::of(value_key)));
    }
    let mut cells = vec![None; bounds.size * bounds.size];
    for (&record, &place) in records.iter().zip(places) {
        if cells[bounds.index(place)].replace(record).is_some() {
            return Err(GridFault::RepeatedCell);
        }
    }
    Ok(cells.into_iter().map(|cell| cell.unwrap_or(records[0].emptied())).collect())
}
