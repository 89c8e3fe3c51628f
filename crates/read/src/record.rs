//! What every reader produces: grids of symbols that know where they came from.

use std::fmt;

use crate::names;
use crate::note::{Note, Warning, WarningKind};

/// A cell as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mark {
    Empty,
    Char(char),
    Number(i32),
    Word(Box<str>),
}

impl Mark {
    /// A field that is set apart from its neighbours.
    pub fn of(field: &str) -> Self {
        let mut chars = field.chars();
        match (chars.next(), chars.next()) {
            (None, _) => return Self::Empty,
            (Some(c), None) => return Self::Char(c),
            _ => {}
        }
        // Data frames write 5 as 5.0 or 5.000e+00, and a missing value as NaN.
        let field = field.strip_suffix("e+00").unwrap_or(field);
        let whole = field
            .split_once(['.', ','])
            .filter(|(_, zeros)| !zeros.is_empty() && zeros.bytes().all(|byte| byte == b'0'));
        match whole.map_or(field, |(whole, _)| whole).parse::<i32>() {
            Ok(0) if !field.starts_with(['-', '+']) => Self::Empty,
            Ok(digit @ 1..=9) if !field.starts_with('+') => Self::Char(char::from(b'0' + digit as u8)),
            Ok(number @ (-1 | 10..)) if !field.starts_with('+') => Self::Number(number),
            _ if ["null", "none", "nan", "na", "nil", "..", "--", "__"]
                .iter()
                .any(|word| field.eq_ignore_ascii_case(word)) =>
            {
                Self::Empty
            }
            _ => Self::Word(field.into()),
        }
    }

    /// Like [`Mark::of`], if the field is short enough to be one cell.
    pub fn of_short(field: &str) -> Option<Self> {
        let short = field.len() <= 2 || field.chars().count() == 1;
        // `000` is three cells, not one.
        let spelled = || {
            field.len() <= 5
                && (field.contains(['n', 'N']) || field[1..].contains(".0") && !field.starts_with('.'))
        };
        let mark =
            (short || field.is_ascii() && (spelled() || field.ends_with("e+00"))).then(|| Self::of(field))?;
        (short || !matches!(mark, Self::Word(_))).then_some(mark)
    }

    pub fn char(&self) -> Option<char> {
        if let Self::Char(c) = self { Some(*c) } else { None }
    }

    pub fn is_common_blank(&self) -> bool {
        matches!(self, Self::Empty | Self::Char('-' | '_' | ' ' | '.' | '0'))
    }

    pub fn is_blank(&self) -> bool {
        self.is_common_blank()
            || matches!(self, Self::Number(-1) | Self::Char('*' | 'x' | 'X' | '+' | '?' | '·' | '•' | '□'))
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Char(c) => c.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub mark: Mark,
    pub line: u64,
    pub column: u32,
}

#[derive(Clone, Debug)]
pub struct SourceLine {
    pub number: u64,
    pub text: String,
}

/// A square of cells whose symbols are not yet checked.
#[derive(Clone, Debug)]
pub struct RawGrid {
    pub size: usize,
    pub cells: Vec<Cell>,
    /// The lines to quote in errors.
    pub source: Vec<SourceLine>,
}

impl RawGrid {
    pub fn new(cells: Vec<Cell>) -> Option<Self> {
        Some(Self { size: sudokud_core::grid::size_for(cells.len())?, cells, source: Vec::new() })
    }

    pub fn quoting(mut self, number: u64, text: &str) -> Self {
        self.source.push(SourceLine { number, text: text.into() });
        self
    }

    pub fn line(&self) -> u64 {
        self.cells[0].line
    }

    pub fn marks(&self) -> impl Iterator<Item = &Mark> + Clone {
        self.cells.iter().map(|cell| &cell.mark)
    }

    pub fn note(&self, cell: &Cell, message: String) -> Note {
        let note = Note::at(cell.line, cell.column, message);
        match self.source.iter().find(|line| line.number == cell.line) {
            Some(line) => note.quoting(&line.text),
            None => note,
        }
    }

    /// Whether no cell is blank. In large grids `0` and `x` may be digits.
    pub fn is_full(&self) -> bool {
        let may_be_digit = |mark: &Mark| self.size > 9 && matches!(mark, Mark::Char('0' | 'x' | 'X'));
        let once_a_row = |mark: &Mark| {
            self.cells.chunks(self.size).all(|row| row.iter().filter(|cell| cell.mark == *mark).count() == 1)
        };
        let mut blanks = self.marks().filter(|mark| mark.is_blank());
        match blanks.next() {
            None => true,
            Some(first) => may_be_digit(first) && once_a_row(first) && blanks.all(may_be_digit),
        }
    }

    /// Whether this grid has every symbol that `puzzle` has.
    pub fn extends(&self, puzzle: &Self) -> bool {
        self.size == puzzle.size
            && puzzle.marks().zip(self.marks()).all(|(given, mark)| given == mark || given.is_blank())
    }

    /// Whether it only flags cells, with 0 and 1.
    pub fn is_mask(&self) -> bool {
        let ones = self.marks().filter(|mark| **mark == Mark::Char('1')).count();
        ones > self.size && ones + self.marks().filter(|mark| mark.is_blank()).count() == self.cells.len()
    }

    /// Whether `0` may be a digit here, though it is read as a blank.
    pub fn may_count_from_zero(&self) -> bool {
        let size = self.size;
        let zeros: Vec<_> = (0..size * size)
            .filter(|&cell| self.cells[cell].mark == Mark::Char('0'))
            .take(size + 1)
            .collect();
        let clash = |(index, a): (usize, &usize)| {
            zeros[..index].iter().any(|b| a / size == b / size || a % size == b % size)
        };
        let is_top = |mark: &Mark| {
            *mark == Mark::Number(size as i32)
                || mark.char().and_then(|c| c.to_digit(36)) == Some(size as u32)
        };
        let blanks = || self.marks().filter(|mark| mark.is_blank()).count();
        size >= 6
            && !zeros.is_empty()
            && !zeros.iter().enumerate().any(clash)
            && !self.marks().any(is_top)
            && blanks() > 2 * size
    }

    /// Whether the symbols form patches, as region labels do and digits must not.
    pub fn is_map_like(&self) -> bool {
        let size = self.size;
        let alike =
            |a: usize, b: usize| self.cells[a].mark == self.cells[b].mark && !self.cells[a].mark.is_blank();
        let joins = (0..size * size).map(|cell| {
            usize::from(cell % size > 0 && alike(cell, cell - 1))
                + usize::from(cell >= size && alike(cell, cell - size))
        });
        let all_letters = (3..=9).contains(&size)
            && self.marks().all(|mark| mark.char().is_some_and(|c| c.is_ascii_alphabetic()));
        let first = &self.cells[0].mark;
        let varied = self.marks().filter(|mark| *mark == first).count() <= 3 * size
            && self.marks().filter(|mark| mark.is_blank()).count() <= 2 * size;
        let is_label =
            |mark: &Mark| !matches!(mark, Mark::Word(_)) && (size > 9 || !matches!(mark, Mark::Number(_)));
        varied
            && self.marks().all(is_label)
            && (all_letters || size >= 4 && joins.sum::<usize>() * 2 >= size * size)
    }
}

/// A solution that a file states.
#[derive(Clone, Debug)]
pub enum Claim {
    Grid(RawGrid),
    /// It is not even a grid.
    Damaged,
}

/// One puzzle, and all that its file says about it.
#[derive(Clone, Debug)]
pub struct Record {
    pub line: u64,
    pub id: String,
    pub givens: RawGrid,
    pub solution: Option<Claim>,
    pub map: Option<RawGrid>,
    pub boxes: Option<sudokud_core::grid::BoxShape>,
    pub warnings: Vec<Warning>,
}

impl Record {
    pub fn new(givens: RawGrid) -> Self {
        Self {
            line: givens.line(),
            id: String::new(),
            givens,
            solution: None,
            map: None,
            boxes: None,
            warnings: Vec::new(),
        }
    }

    /// Sorts unnamed grids from one line or object into puzzle, solution and map.
    pub fn from_grids(mut grids: Vec<RawGrid>) -> Option<Self> {
        let mut take = |wanted: &dyn Fn(&RawGrid) -> bool, spare: usize| {
            let index = grids.iter().position(wanted).filter(|_| grids.len() > spare)?;
            Some(grids.remove(index))
        };
        let map = take(&RawGrid::is_map_like, 1);
        let givens = take(&|grid| !grid.is_full(), 0).or_else(|| take(&|_| true, 0))?;
        let solution = take(&RawGrid::is_full, 0).or_else(|| take(&|grid| grid.extends(&givens), 0));
        let warnings = grids.iter().take(3).map(|extra| {
            let message = "This grid is neither the solution nor the map of the one beside it, and was not read. If it is a puzzle, give it its own line.";
            WarningKind::IgnoredField.at(extra.note(&extra.cells[0], message.into()))
        });
        Some(Self {
            solution: solution.map(Claim::Grid),
            map,
            warnings: warnings.collect(),
            ..Self::new(givens)
        })
    }
}

/// A puzzle, or a place where one should have been.
#[derive(Clone, Debug)]
pub enum Parsed {
    Record(Box<Record>),
    Malformed { id: String, notes: Vec<Note> },
}

impl From<Record> for Parsed {
    fn from(record: Record) -> Self {
        Self::Record(Box::new(record))
    }
}

impl From<Note> for Parsed {
    fn from(note: Note) -> Self {
        Self::Malformed { id: String::new(), notes: vec![note] }
    }
}

impl Parsed {
    pub fn line(&self) -> u64 {
        match self {
            Self::Record(record) => record.line,
            Self::Malformed { notes, .. } => notes.first().map_or(1, |note| note.line),
        }
    }

    pub fn id_mut(&mut self) -> &mut String {
        match self {
            Self::Record(record) => &mut record.id,
            Self::Malformed { id, .. } => id,
        }
    }

    pub fn named(mut self, id: &str) -> Self {
        if self.id_mut().is_empty() {
            *self.id_mut() = id.chars().take(MAX_ID_CHARS).collect();
        }
        self
    }

    /// Refuses the puzzle because it is under a rule that we do not know.
    pub fn under_extra_rule(mut self, rule: &str) -> Self {
        let notes = vec![names::extra_rule_note(self.line(), rule)];
        Self::Malformed { id: std::mem::take(self.id_mut()), notes }
    }
}

pub const MAX_ID_CHARS: usize = 200;
