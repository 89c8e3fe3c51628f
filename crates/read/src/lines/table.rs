//! Files with a header row. The content says which columns hold grids; the
//! names only say which grid is which.

use super::fields::rounded_solution;
use crate::field::{self, Spot};
use crate::names::{self, FieldRole};
use crate::record::{Claim, Parsed, RawGrid, Record};
use crate::text::{self, column_of};

#[derive(Debug)]
pub struct Columns {
    pub delimiter: char,
    names: Vec<String>,
    roles: Vec<FieldRole>,
    puzzle: usize,
    solution: Option<usize>,
    map: Option<usize>,
    id: Option<usize>,
}

const DELIMITERS: [char; 4] = ['\t', ',', ';', '|'];

/// A line's fields, less the empty ones that a trailing delimiter makes.
fn fields(line: &str, delimiter: char) -> Vec<&str> {
    let mut fields = text::split_fields(line, delimiter);
    while fields.pop_if(|field| field.trim().is_empty()).is_some() {}
    fields
}

/// Spaces around a grid are padding, unless the grid needs them as blanks.
fn grid_in(raw: &str, spot: Spot) -> Option<RawGrid> {
    let padded = || field::compact(raw, spot).filter(|_| !raw.contains(['"', '\'', '.', '0']));
    field::grid(text::unquote(raw), spot).filter(|grid| grid.size >= 4).or_else(padded)
}

impl Columns {
    /// `None` unless `header` names the columns of `rows`, which hold puzzles of `size`.
    pub fn new(header: &str, rows: &[&str], size: usize) -> Option<Self> {
        let splits = |delimiter: &char| {
            header.contains(*delimiter) && rows.first().is_some_and(|row| row.contains(*delimiter))
        };
        let delimiter =
            DELIMITERS.into_iter().filter(splits).max_by_key(|&delimiter| fields(header, delimiter).len())?;
        let names: Vec<String> =
            fields(header, delimiter).into_iter().map(|name| text::unquote(name).into()).collect();
        let rows: Vec<_> =
            rows.iter().map(|row| fields(row, delimiter)).filter(|row| row.len() <= names.len()).collect();
        let roles: Vec<_> = names.iter().map(|name| names::role(name)).collect();
        let grids_in = |column: usize| -> Vec<RawGrid> {
            let grids = rows.iter().filter_map(|row| grid_in(row.get(column)?, Spot { line: 0, column: 0 }));
            grids
                .filter(|grid| {
                    grid.size == size
                        && (field::likeness(grid) >= 70 || grid.is_map_like() || field::letters_only(grid))
                })
                .collect()
        };
        let grids: Vec<_> = (0..names.len().min(200)).map(grids_in).collect();
        let is_blank = |column: usize| {
            rows.iter().all(|row| row.get(column).is_none_or(|field| field.trim().is_empty()))
        };
        let is_damaged = |column: usize| {
            rows.iter().any(|row| {
                row.get(column).is_some_and(|raw| field::is_damaged(text::unquote(raw), size * size))
            })
        };
        let mut taken = Vec::new();
        let mut pick = |role: FieldRole, looks_right: &dyn Fn(&RawGrid) -> bool| {
            let free = || (0..grids.len()).filter(|column| !taken.contains(column));
            let mostly = |column: usize| {
                grids[column].iter().filter(|grid| looks_right(grid)).count() * 2 > grids[column].len()
            };
            let has_grids = |column: usize| !grids[column].is_empty() || is_damaged(column);
            let named = || free().filter(|&column| roles[column] == role);
            let unclaimed = |column: usize| {
                matches!(roles[column], FieldRole::Unknown | FieldRole::Puzzle | FieldRole::Id)
            };
            let column = (named().find(|&column| mostly(column)))
                .or_else(|| named().find(|&column| has_grids(column)))
                .or_else(|| free().find(|&column| unclaimed(column) && mostly(column)))
                .or_else(|| named().find(|&column| is_blank(column)));
            taken.extend(column);
            column
        };
        let puzzle = pick(FieldRole::Puzzle, &|grid| !grid.is_full() && !grid.is_map_like())?;
        let map = pick(FieldRole::Map, &RawGrid::is_map_like);
        let solution = pick(FieldRole::Solution, &RawGrid::is_full);
        let unnamed_index = (names[0].is_empty() && !is_blank(0)).then_some(0);
        let id = (0..names.len())
            .filter(|column| !taken.contains(column))
            .find(|&column| roles[column] == FieldRole::Id)
            .or(unnamed_index);
        Some(Self { delimiter, names, roles, puzzle, solution, map, id: id.filter(|&id| id != puzzle) })
    }

    pub fn is_puzzle_then_solution(&self) -> bool {
        (self.names.len(), self.puzzle, self.solution) == (2, 0, Some(1))
    }

    /// Joined files repeat their header.
    pub fn is_header(&self, line: &str) -> bool {
        fields(line, self.delimiter).into_iter().map(text::unquote).eq(self.names.iter().map(String::as_str))
    }

    /// `None` if the line does not have the table's shape.
    pub fn read(&self, line: &str, number: u64, size: usize) -> Option<Parsed> {
        let fields = fields(line, self.delimiter);
        let spot = |raw: &str| Spot { line: number, column: column_of(line, text::unquote(raw)) };
        let raw =
            |column: Option<usize>| fields.get(column?).copied().filter(|raw| !text::unquote(raw).is_empty());
        let grid = |raw: &str| grid_in(raw, spot(raw)).map(|grid| grid.quoting(number, line));
        let bad = |raw: &str, message: String| Parsed::from(spot(raw).note(message).quoting(line));
        let id = raw(self.id).map_or(String::new(), |id| text::unquote(id).replace("\"\"", "\""));
        let columns = text::split_fields(line, self.delimiter).len();
        if fields.is_empty() || fields.len() > self.names.len() {
            return None;
        }
        let puzzle = fields.get(self.puzzle).copied().unwrap_or(&line[line.len()..]);
        let Some(givens) = grid(puzzle).filter(|grid| grid.size == size || field::likeness(grid) == 100)
        else {
            let is_row = columns >= self.names.len();
            return is_row.then(|| bad(puzzle, field::complaint(text::unquote(puzzle), size)).named(&id));
        };
        // A full grid in a short row may be a solution that slid into the puzzle's column.
        if columns < self.names.len() && self.solution.is_some() && givens.is_full() {
            return None;
        }
        let mut record = Record { id: id.clone(), ..Record::new(givens) };
        if let Some(raw) = raw(self.map) {
            match grid(raw) {
                Some(map) => record.map = Some(map),
                None if text::unquote(raw) == "none" => {
                    record.boxes = Some(sudokud_core::grid::BoxShape { height: 1, width: record.givens.size })
                }
                None => {
                    return Some(
                        bad(
                            raw,
                            format!(
                                "This box map is not a grid of {} labels. Give every cell one label.",
                                record.givens.cells.len()
                            ),
                        )
                        .named(&id),
                    );
                }
            }
        }
        match raw(self.solution).map(|raw| (raw, grid(raw))) {
            Some((_, Some(grid))) if grid.marks().all(|mark| mark.is_blank()) => {}
            Some((_, Some(grid))) => record.solution = Some(Claim::Grid(grid)),
            Some((raw, None)) if text::is_rounded(text::unquote(raw)) => {
                record.warnings.push(rounded_solution(spot(raw), line))
            }
            Some((raw, None)) if raw.len() * 2 >= record.givens.cells.len() && !raw.trim().contains(' ') => {
                record.solution = Some(Claim::Damaged)
            }
            _ => {}
        }
        let rule =
            fields.iter().zip(&self.roles).zip(&self.names).find_map(|((field, role), name)| match role {
                FieldRole::Rules if names::names_extra_rule(field) => Some(text::unquote(field)),
                FieldRole::ExtraRule if names::is_on(field) => Some(name.as_str()),
                _ => None,
            });
        Some(match rule {
            Some(rule) => Parsed::from(record).under_extra_rule(rule),
            None => record.into(),
        })
    }
}
