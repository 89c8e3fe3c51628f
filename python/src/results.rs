//! The results file of a check, from which each column is made when it is first asked for.
//!
//! All columns of a million rows would take several times as long as the check, and most callers want two or three.

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use sudokud_core::grid;

use crate::grids::{GridRow, Grids};
use crate::lines::solution_fault;
use crate::pieces::{PiecePlace, Pieces};

const ROWS_PER_SIGNAL_CHECK: usize = 1 << 14;
const LINE_COLUMN: usize = 1;
const VERDICT_COLUMN: usize = 3;
const PUZZLE_COLUMN: usize = 4;

#[pyclass(frozen, module = "sudokud._native")]
pub struct Results {
    text: Pieces,
    puzzles: Grids,
    solutions: Grids,
    /// By row of the input.
    places: OnceLock<Vec<Option<PiecePlace>>>,
}

/// Takes the results file as it is written, and keeps each row in one piece.
#[derive(Clone, Default)]
pub struct ResultsText(Arc<Mutex<WrittenRows>>);

#[derive(Default)]
struct WrittenRows {
    whole: Pieces,
    unfinished: Vec<u8>,
}

impl ResultsText {
    pub fn finish(self) -> Pieces {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner).whole)
    }
}

impl Write for ResultsText {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let WrittenRows { whole, unfinished } = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let end =
            if unfinished.is_empty() { memchr::memrchr(b'\n', bytes) } else { memchr::memchr(b'\n', bytes) };
        let Some(end) = end else { return unfinished.write(bytes) };
        if unfinished.is_empty() {
            whole.push(&bytes[..=end])?;
        } else {
            whole.push(&[&std::mem::take(unfinished), &bytes[..=end]].concat())?;
        }
        Ok(end + 1)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ColumnType {
    Integer,
    Decimal,
    /// Empty is `None`.
    Truth,
    /// Empty is false.
    Mark,
    /// Empty is `None`.
    Text,
    /// Empty is the empty string, so that it can be searched.
    Words,
}

impl ColumnType {
    fn of(name: &str) -> Self {
        match name {
            "line" | "clues" | "solutions" | "page" | "item" => Self::Integer,
            "rating" => Self::Decimal,
            "minimal" | "stated_solution" => Self::Truth,
            "wrong_solution" | "in_catalogue" => Self::Mark,
            "message" | "kinds" => Self::Words,
            _ => Self::Text,
        }
    }

    fn value<'py>(self, py: Python<'py>, field: &str) -> PyResult<Bound<'py, PyAny>> {
        match self {
            Self::Integer => field.parse::<u64>().ok().into_bound_py_any(py),
            Self::Decimal => field.parse::<f64>().ok().into_bound_py_any(py),
            Self::Truth => field.parse::<bool>().ok().into_bound_py_any(py),
            Self::Mark => (field == "true").into_bound_py_any(py),
            Self::Text => Some(field).filter(|it| !it.is_empty()).into_bound_py_any(py),
            Self::Words => field.into_bound_py_any(py),
        }
    }
}

/// A field of a row that ends with a line end. No field has one in it, and a `'` at its start only guards it.
fn field(row: &[u8], column: usize) -> Cow<'_, str> {
    let (mut start, mut commas, mut is_quoted) = (0, 0, false);
    let mut at = 0;
    while let Some(&byte) = row.get(at) {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b',' if is_quoted => {}
            b',' if commas < column => (start, commas) = (at + 1, commas + 1),
            b',' | b'\n' => break,
            // Most fields are empty, so only a filled one is worth a search.
            _ => at += memchr::memchr3(b',', b'"', b'\n', &row[at + 1..]).unwrap_or(0),
        }
        at += 1;
    }
    let text = str::from_utf8(&row[start..at]).unwrap_or_default();
    let inner = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    let unguarded = inner.unwrap_or(text);
    let unguarded = unguarded.strip_prefix('\'').unwrap_or(unguarded);
    if inner.is_some() { unguarded.replace("\"\"", "\"").into() } else { unguarded.into() }
}

impl Results {
    pub fn new(text: Pieces, puzzles: &Grids, solutions: &Grids) -> Self {
        Self { text, puzzles: puzzles.clone(), solutions: solutions.clone(), places: OnceLock::new() }
    }

    /// A row of the results counts only if it has the very grid that was given, or none.
    fn is_about(&self, row: &[u8], index: usize) -> bool {
        let GridRow::Cells(cells) = self.puzzles.get(index) else { return false };
        let judged = field(row, PUZZLE_COLUMN);
        let is_same = |all: bool, (symbol, &digit): (u8, &u8)| all & (symbol == grid::symbol(digit));
        judged.is_empty() || judged.len() == cells.len() && judged.bytes().zip(cells).fold(true, is_same)
    }

    fn find_places(&self) -> Vec<Option<PiecePlace>> {
        let mut places = vec![None; self.puzzles.row_count()];
        for (piece, text) in (0..).zip(self.text.iter()) {
            for start in [0].into_iter().chain(memchr::memchr_iter(b'\n', text).map(|end| end + 1)) {
                let line = field(&text[start..], LINE_COLUMN).parse::<usize>().ok();
                let index = line.and_then(|line| line.checked_sub(1));
                if let Some(index) = index.filter(|&index| self.is_about(&text[start..], index)) {
                    places[index].get_or_insert(PiecePlace { piece, start: start as u32 });
                }
            }
        }
        places
    }

    /// For a row that the pipeline has not judged.
    fn unjudged_field(&self, index: usize, name: &str, has_run_out: bool) -> String {
        let (verdict, reason, text) = match self.puzzles.get(index) {
            GridRow::Unreadable(row) => {
                ("malformed", format!("This is no puzzle: {}.", row.reason), &*row.text)
            }
            GridRow::Missing => ("malformed", "The puzzle is missing.".into(), ""),
            GridRow::Cells(_) if has_run_out => {
                ("timeout", "The time ran out before this row. Raise runtime.".into(), "")
            }
            GridRow::Cells(_) => ("malformed", "No puzzle was read in this row.".into(), ""),
        };
        match name {
            "file" => "puzzles".into(),
            "verdict" | "kinds" => verdict.into(),
            "message" => reason,
            "text" => text.into(),
            _ => String::new(),
        }
    }

    /// The pipeline has seen a stand-in for such a solution, so its own words would mislead.
    fn message_about_solution(&self, index: usize, message: &str) -> Option<String> {
        let GridRow::Cells(puzzle) = self.puzzles.get(index) else { return None };
        let reason = solution_fault(puzzle, self.solutions.get(index))?;
        let before = &message[..message.find("The stated solution")?];
        Some(format!("{before}The stated solution is no complete grid: {reason}."))
    }
}

#[pymethods]
impl Results {
    fn names(&self) -> Vec<String> {
        let header = self.text.iter().next().and_then(|text| text.split(|&byte| byte == b'\n').next());
        String::from_utf8_lossy(header.unwrap_or_default()).split(',').map(Into::into).collect()
    }

    fn column<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyList>> {
        let column = self
            .names()
            .iter()
            .position(|it| it == name)
            .ok_or_else(|| PyKeyError::new_err(name.to_owned()))?;
        let places = py.detach(|| self.places.get_or_init(|| self.find_places()));
        let last = places.iter().flatten().next_back();
        let has_run_out =
            last.is_some_and(|&place| field(self.text.from(place), VERDICT_COLUMN) == "timeout");
        let (kind, values) = (ColumnType::of(name), PyList::empty(py));
        // Most values are the same as the one before, and can be the same object.
        let (mut last_text, mut last_value) = (Cow::Borrowed(""), kind.value(py, "")?);
        for (index, place) in places.iter().enumerate() {
            if index % ROWS_PER_SIGNAL_CHECK == 0 {
                py.check_signals()?;
            }
            let text = match (name, place) {
                ("line" | "item", _) => {
                    values.append(index + 1)?;
                    continue;
                }
                (_, None) => self.unjudged_field(index, name, has_run_out).into(),
                ("message", &Some(place)) => {
                    let message = field(self.text.from(place), column);
                    self.message_about_solution(index, &message).map_or(message, Cow::Owned)
                }
                (_, &Some(place)) => field(self.text.from(place), column),
            };
            if text != last_text {
                (last_value, last_text) = (kind.value(py, &text)?, text);
            }
            values.append(&last_value)?;
        }
        Ok(values)
    }
}
