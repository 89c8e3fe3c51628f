//! Works out what `--fix` and `--add` change in one record. Its format then makes those changes.

use std::ops::Range;

use sudokud_core::grid;

use super::cells::{CellSpot, fields_holding, is_grid_like, locate};
use super::field::{Field, ValueKind};
use crate::export::filter::LeftOut;
use crate::export::ledger::Applied;
use crate::export::options::{AddedField, ExportOptions};
use crate::export::record::{KeptPuzzle, LoggedRecord, StatedSolution};
use crate::export::sorted::SortedPart;
use crate::outcome::Part;

/// How a record can take a field that it lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldRoom {
    None,
    /// It has several puzzles, so no field is any one's own.
    Shared,
    /// Its table gets a column for each field of `--add`.
    Column,
    Key,
    /// At the end of its line, with no name.
    Line,
}

#[derive(Clone, Debug)]
pub enum NewValue {
    Text(String),
    Number(String),
    /// A grid with the quotes and the brackets that the puzzle has.
    Raw(String),
}

/// New text for a range of a field's raw text.
pub struct CellEdit {
    pub field: usize,
    pub span: Range<usize>,
    pub text: String,
}

pub struct FilledField {
    pub field: usize,
    pub value: NewValue,
}

pub struct NewField {
    pub name: AddedField,
    pub value: NewValue,
}

#[derive(Default)]
pub struct Amendment {
    pub cells: Vec<CellEdit>,
    pub filled: Vec<FilledField>,
    pub new: Vec<NewField>,
    /// The last field that holds the puzzle.
    pub puzzle_field: Option<usize>,
    pub applied: Applied,
}

/// `None` if the puzzle has no such value, as a samurai has no rating.
pub fn value_to_add(name: AddedField, part: &SortedPart, record: &LoggedRecord) -> Option<NewValue> {
    let puzzle = record.kept()?;
    Some(match name {
        AddedField::Solution => NewValue::Text(grid::to_line(&puzzle.solution)),
        AddedField::Rating => NewValue::Number(format!("{:.1}", puzzle.grade.as_ref()?.rating)),
        AddedField::Band => NewValue::Text(puzzle.band()?.into()),
        AddedField::Source => {
            let place = Part {
                member: part.member.as_deref().unwrap_or(""),
                sheet: &record.sheet,
                page: record.page,
            };
            let item = record.item.filter(|&item| item > record.line);
            NewValue::Text(format!("{}:{}{}", part.file, record.line, place.with_item(&part.file, item)))
        }
    })
}

/// `fields` are those of all the record's ranges. Nothing that has a value is overwritten, except by a repair.
pub fn amend(
    fields: &[Field],
    room: FieldRoom,
    record: &LoggedRecord,
    part: &SortedPart,
    options: &ExportOptions,
) -> Amendment {
    let Some(puzzle) = record.kept() else { return Amendment::default() };
    let givens = fields_holding(fields, puzzle.givens_in_file(), puzzle.alphabet());
    let mut amendment = Amendment { puzzle_field: givens.clone().last(), ..Amendment::default() };
    if amendment.repair(fields, puzzle, &givens).is_none() {
        return Amendment {
            applied: Applied { dropped: Some(LeftOut::NotRepaired), ..Applied::default() },
            ..Amendment::default()
        };
    }
    let misses_solution = options.fixes && !options.added.contains(&AddedField::Solution);
    for name in
        misses_solution.then_some(AddedField::Solution).into_iter().chain(options.added.iter().copied())
    {
        let is_asked_for = options.added.contains(&name);
        let (own, value) = match name {
            AddedField::Solution if puzzle.stated != StatedSolution::None => continue,
            AddedField::Solution => {
                (solution_field(fields, &givens), Some(spelled_solution(fields, puzzle, &givens)))
            }
            _ => (
                fields.iter().position(|field| name.is_named(field.own_name())),
                value_to_add(name, part, record),
            ),
        };
        let Some(value) = value else {
            amendment.applied.not_added.push(name);
            continue;
        };
        let (NewValue::Text(text) | NewValue::Number(text) | NewValue::Raw(text)) = &value;
        match (own.filter(|_| room != FieldRoom::Shared), room) {
            (Some(field), _) if name == AddedField::Solution || fields[field].is_empty() => {
                amendment.filled.push(FilledField { field, value })
            }
            (Some(_), _) => continue,
            // A solution is missing only if the file has others.
            _ if !is_asked_for && (room == FieldRoom::Column || !part.states_solutions) => continue,
            (None, FieldRoom::Line) if fields.iter().any(|field| field.text == *text) => continue,
            // Its name is taken by a flag or a count.
            (None, FieldRoom::Column | FieldRoom::Key)
                if fields.iter().any(|field| name.is_named(&field.name)) =>
            {
                amendment.applied.not_added.push(name);
                continue;
            }
            (None, FieldRoom::Column | FieldRoom::Key) => amendment.new.push(NewField { name, value }),
            (None, FieldRoom::Line) if !givens.is_empty() => amendment.new.push(NewField { name, value }),
            (None, FieldRoom::None | FieldRoom::Shared | FieldRoom::Line) => {
                amendment.applied.not_added.push(name);
                continue;
            }
        }
        amendment.applied.added.push(name);
    }
    amendment
}

impl Amendment {
    /// `None` if it needs a repair that cannot be made.
    fn repair(&mut self, fields: &[Field], puzzle: &KeptPuzzle, givens: &Range<usize>) -> Option<()> {
        if let Some(mistyped) = &puzzle.mistyped {
            self.cells = cell_edits(fields, mistyped, &puzzle.givens, puzzle)?;
        }
        if let Some(wrong) = &puzzle.wrong_grade {
            let is_it = |field: &Field| wrong.is_in(field.own_name(), &field.text);
            let (field, band) = (fields.iter().position(is_it)?, puzzle.band()?.to_owned());
            let is_number = fields[field].kind == ValueKind::Number && band.parse::<u32>().is_ok();
            self.filled.push(FilledField {
                field,
                value: if is_number { NewValue::Number(band) } else { NewValue::Text(band) },
            });
        }
        let StatedSolution::Wrong(stated) = &puzzle.stated else { return Some(()) };
        match cell_edits(fields, stated, &puzzle.solution, puzzle)
            .filter(|_| stated.iter().any(|&digit| digit != 0))
        {
            Some(edits) => self.cells = edits,
            None => {
                let is_other_grid = |&at: &usize| !givens.contains(&at) && is_grid_like(&fields[at].text);
                let mut others = (0..fields.len()).filter(is_other_grid);
                let only_other = others.next().filter(|_| others.next().is_none() && !givens.is_empty());
                let field = solution_field(fields, givens).or(only_other)?;
                self.filled.push(FilledField { field, value: spelled_solution(fields, puzzle, givens) });
            }
        }
        Some(())
    }
}

/// The edits that turn the grid `old` into `new`.
fn cell_edits(fields: &[Field], old: &[u8], new: &[u8], puzzle: &KeptPuzzle) -> Option<Vec<CellEdit>> {
    let (alphabet, spots) = (puzzle.alphabet(), locate(fields, old, puzzle.alphabet())?);
    let edit = |cell: usize| {
        let CellSpot { field, span } = spots[cell].clone()?;
        let text = match new[cell] {
            // A blank is written as the others are.
            0 => spots[old.iter().position(|&digit| digit == 0)?]
                .as_ref()
                .map(|it| fields[it.field].raw[it.span.clone()].into())?,
            digit => alphabet.spell(digit),
        };
        Some(CellEdit { field, span, text })
    };
    (0..new.len()).filter(|&cell| old[cell] != new[cell]).map(edit).collect()
}

/// The field that is called the solution, unless it only says that there is one, or how many.
fn solution_field(fields: &[Field], givens: &Range<usize>) -> Option<usize> {
    let is_it = |field: &Field| {
        AddedField::Solution.is_named(field.own_name())
            && field.kind != ValueKind::Flag
            && (field.text.len() > 4 || field.text.parse::<u32>().is_err())
    };
    (0..fields.len()).find(|at| !givens.contains(at) && is_it(&fields[*at]))
}

/// The solution in the spelling of its puzzle, if one field has all of that.
fn spelled_solution(fields: &[Field], puzzle: &KeptPuzzle, givens: &Range<usize>) -> NewValue {
    let like_puzzle = || {
        let [field] = &fields[givens.clone()] else { return None };
        let (alphabet, mut text, mut at) = (puzzle.alphabet(), String::new(), 0);
        // How a text of several lines is indented and quoted depends on where it stands.
        (field.raw.starts_with('[') || !field.raw.contains('\n')).then_some(())?;
        if field.raw.len() == puzzle.solution.len() && puzzle.last_symbol.is_none() {
            return Some(grid::to_line(&puzzle.solution));
        }
        for (spot, &digit) in locate(&fields[givens.clone()], puzzle.givens_in_file(), alphabet)?
            .into_iter()
            .zip(&puzzle.solution)
        {
            let span = spot?.span;
            text.extend(
                [&field.raw[at..span.start], &*alphabet.spell(digit)].into_iter().filter(|_| digit != 0),
            );
            at = if digit == 0 { at } else { span.end };
        }
        // Words around a puzzle are not true of its solution.
        let (text, cells) =
            (text + &field.raw[at..], puzzle.solution.iter().map(|&digit| alphabet.spell(digit).len()));
        Some(text).filter(|text| text.matches(char::is_alphanumeric).count() <= cells.sum())
    };
    like_puzzle().map_or_else(|| NewValue::Text(grid::to_line(&puzzle.solution)), NewValue::Raw)
}
