//! The rows under a header. Each is a record, and its fields have the names of their columns.

use std::ops::Range;

use sudokud_core::grid::size_for;

use super::inline;
use super::line_kind::{split_fields, unquote};
use super::line_record::warn_of_other_size;
use super::value::{read_rows, read_value};
use crate::grid::{Mark, RawGrid, WrittenCell};
use crate::place::{Locator, Snippet};
use crate::record::{InputRange, RecordKind, RecordPart, Records, TableHeader};
use crate::words::{Label, Role, WordList};

#[derive(Debug, PartialEq, Eq)]
pub struct Table {
    pub delimiter: char,
    pub columns: Vec<Label>,
    /// The first of the columns that each hold one cell, and how many such columns there are.
    cell_columns: Option<Range<usize>>,
    /// The runs of columns that each hold one row of a grid, such as `row1` to `row9`.
    row_columns: Vec<Range<usize>>,
}

/// A column's name without its number.
fn stem(name: &str) -> &str {
    name.trim_end_matches(|symbol: char| symbol.is_ascii_digit())
}

/// A run of numbered columns holds a grid if each of its fields has a cell for each column.
fn row_columns(names: &[&str], fields: &[&str]) -> Vec<Range<usize>> {
    let (mut runs, mut start) = (Vec::new(), 0);
    for run in names.chunk_by(|one, next| stem(one) == stem(next) && stem(one) != *one) {
        let columns = start..start + run.len();
        let is_row =
            |field: &&str| field.chars().filter(|symbol| !" ,\"".contains(*symbol)).count() == run.len();
        let rows =
            fields.get(columns.clone()).map_or(0, |fields| fields.iter().copied().filter(is_row).count());
        start = columns.end;
        runs.extend(([4, 6, 9].contains(&run.len()) && rows * 2 > run.len()).then_some(columns));
    }
    runs
}

/// How many fields a line has, less the empty ones at its end.
fn filled_width(line: &str, delimiter: char) -> usize {
    split_fields(line, delimiter)
        .enumerate()
        .filter(|(_, field)| !field.trim().is_empty())
        .last()
        .map_or(0, |it| it.0 + 1)
}

impl Table {
    /// `None` unless `header` names the columns of `row`.
    pub fn new(header: &str, row: &str, out: &mut Records) -> Option<Self> {
        let fits = |&delimiter: &char| {
            let width = filled_width(header, delimiter);
            // One stray delimiter in the first row must not cost a table its header.
            let names_puzzle =
                || split_fields(header, delimiter).any(|name| Label::new(unquote(name)).is(Role::Puzzle));
            let row_width = filled_width(row, delimiter);
            width > 1
                && row.contains(delimiter)
                && (row_width <= width || row_width < width + 4 && names_puzzle())
        };
        let delimiter =
            ['|', ';', ',', '\t'].into_iter().filter(fits).max_by_key(|&it| filled_width(header, it))?;
        let names: Vec<_> =
            split_fields(header, delimiter).take(filled_width(header, delimiter)).map(unquote).collect();
        let mut columns: Vec<_> =
            names.iter().map(|name| Label { is_id: false, ..out.label(name) }).collect();
        let is_numbered = |name: &&str| name.ends_with(|symbol: char| symbol.is_ascii_digit());
        let (start, count) = (
            names.iter().position(is_numbered).unwrap_or(0),
            names.iter().filter(|it| is_numbered(it)).count(),
        );
        let is_grids =
            count >= 16 && (size_for(count).is_some() || count % 2 == 0 && size_for(count / 2).is_some());
        let cell_columns = is_grids
            .then_some(start..start + count)
            .filter(|range| names[range.clone()].iter().all(is_numbered));
        let has_roles = columns.iter().any(|column| column.is_exact);
        let is_sentence = |name: &&str| name.split_whitespace().count() > 4 || name.ends_with([':', '!']);
        let is_name = |name: &&str| name.contains(char::is_alphabetic);
        let is_header = is_grids
            || has_roles
            || names.iter().any(is_name) && split_fields(row, delimiter).count() >= names.len();
        if !is_header || names.iter().filter(|it| is_sentence(it)).count() * 2 >= names.len() {
            return None;
        }
        // A data frame leaves its index without a name. With no other id, the first column tells the rows apart.
        let has_id = columns.iter().any(|column| column.role == Role::Id);
        if !has_id && names[0].is_empty() && delimiter != '|' {
            columns[0] = Label::implied(Role::Id);
        }
        let grid_columns = split_fields(row, delimiter)
            .filter(|field| field.len() >= 16 && field.contains(['.', '0']))
            .count();
        columns.iter_mut().for_each(|column| {
            column.is_id = grid_columns > 1 && !column.is_exact && !column.name.is_empty()
        });
        let row_columns = row_columns(&names, &split_fields(row, delimiter).collect::<Vec<_>>());
        Some(Self { delimiter, columns, cell_columns, row_columns })
    }

    pub fn write_header(&self, line: u64, out: &mut Records) {
        let names = self.columns.iter().map(|column| column.name.clone()).collect();
        let header = TableHeader { sheet: "".into(), line, delimiter: self.delimiter, names };
        out.push(RecordPart::Header(header.into()));
    }

    /// Joined files repeat their header.
    pub fn is_header(&self, line: &str) -> bool {
        let mut names = split_fields(line, self.delimiter).map(unquote);
        self.columns.iter().all(|column| names.next() == Some(&column.name))
    }

    /// Whether a line has a field for each column, or at least no more than that.
    pub fn fits(&self, line: &str) -> bool {
        let mut fields = split_fields(line, self.delimiter);
        let width = fields.by_ref().take(self.columns.len()).count();
        // In a short row, a solution may have slid into the puzzle's column.
        let has_slid =
            || line.len() < 100 && !line.contains(['.', '0']) && line.trim().len() >= 16 && width == 1;
        fields.all(|field| field.trim().is_empty())
            && (width == self.columns.len() || width > 0 && !has_slid() && line.contains(self.delimiter))
    }

    /// Whether a line sums up the rows above it.
    pub fn is_total(&self, line: Snippet) -> bool {
        let first = split_fields(line.text, self.delimiter).map(unquote).find(|field| !field.is_empty());
        first.is_some_and(|field| field.len() < 20 && WordList::Total.has_word_of(field))
            && inline::find(line, inline::Expected::ANY).iter().all(|piece| piece.content.is_err())
    }

    /// Returns whether the row has a grid, or a field that is called its puzzle.
    pub fn read_row(&self, line: Snippet, size: usize, out: &mut Records) -> bool {
        out.at(InputRange::Lines(line.place.line..line.place.after(line.text).line + 1));
        let has_grid = out.try_record(RecordKind::Fields, Label::default(), |out| {
            self.read_fields(line, size, out);
            line.place
        });
        let mut fields =
            self.columns.iter().zip(split_fields(line.text, self.delimiter).chain(std::iter::repeat("")));
        has_grid || fields.any(|(label, field)| label.is(Role::Puzzle) && !label.counts_clues(unquote(field)))
    }

    fn read_fields(&self, line: Snippet, size: usize, out: &mut Records) {
        let mut locator = Locator::new(line.place);
        let mut cells = Vec::new();
        let mut rows = Vec::new();
        let missing = std::iter::repeat(&line.text[line.text.len()..]);
        for (index, (label, raw)) in
            self.columns.iter().zip(split_fields(line.text, self.delimiter).chain(missing)).enumerate()
        {
            // Spaces around a grid are padding, unless the grid needs them as blanks.
            let text = if raw.len() == size * size && !raw.contains(['"', '\'', '.', '0']) {
                raw
            } else {
                unquote(raw)
            };
            if let Some(columns) = self.cell_columns.as_ref().filter(|columns| columns.contains(&index)) {
                cells.push(WrittenCell { mark: Mark::of(text), text });
                if let Some(grid) = size_for(columns.len())
                    .map_or(cells.len() * 2 == columns.len(), |_| index + 1 == columns.end)
                    .then(|| RawGrid::new(&cells, |cell| line.part(cells[cell].text)))
                    .flatten()
                {
                    out.grid(Label::default(), Ok(grid));
                    cells.clear();
                }
                continue;
            }
            let value = Snippet { text, place: locator.move_to(line.text, line.offset_of(text)), ..line };
            if let Some(columns) = self.row_columns.iter().find(|columns| columns.contains(&index)) {
                rows.push(value);
                if index + 1 == columns.end {
                    let label = Label { is_exact: true, is_id: false, ..out.label(stem(&label.name)) };
                    read_rows(&label, rows.drain(..), out);
                }
                continue;
            }
            let is_other_size = label.role == Role::Puzzle
                && text.len() != size * size
                && size_for(text.len()).is_some_and(|it| it >= 4);
            if is_other_size
                && let Some(Ok(mut grid)) =
                    inline::find(value, inline::Expected::ANY).pop().map(|it| it.content)
            {
                warn_of_other_size(&mut grid, size);
                out.grid(label.clone(), Ok(grid));
            } else if text.contains("\"\"") {
                read_value(
                    label.clone(),
                    Snippet { text: &text.replace("\"\"", "\""), ..value },
                    true,
                    size,
                    out,
                );
            } else {
                read_value(label.clone(), value, true, size, out);
            }
        }
    }
}
