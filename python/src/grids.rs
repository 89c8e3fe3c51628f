//! A column of grids, copied out of Python. A row that is no grid keeps its place, with the reason.

use std::sync::Arc;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyInt, PyString};
use sudokud_core::Grid;

use crate::pieces::{PiecePlace, Pieces};
use crate::spelling;

/// No more than this is kept of a row that is no grid.
const MOST_SHOWN: usize = 2000;
/// No grid has more cells, so a longer sequence is not read to its end.
const MOST_CELLS: usize = 625;

#[pyclass(module = "sudokud._native")]
#[derive(Clone, Default)]
pub struct Grids(Arc<StoredGrids>);

#[derive(Default)]
struct StoredGrids {
    cells: Pieces,
    /// The cells of the row that is being read.
    row: Vec<u8>,
    rows: Vec<StoredRow>,
}

enum StoredRow {
    Cells { place: PiecePlace, len: u16 },
    Unreadable(Box<UnreadableRow>),
    Missing,
}

pub struct UnreadableRow {
    pub text: String,
    pub reason: String,
}

#[derive(Clone, Copy)]
pub enum GridRow<'a> {
    /// A square of 4x4 or more, with no digit larger than its side.
    Cells(&'a [u8]),
    Unreadable(&'a UnreadableRow),
    /// `None`, NaN or an empty string.
    Missing,
}

impl Grids {
    /// A row past the end is missing.
    pub fn get(&self, index: usize) -> GridRow<'_> {
        match self.0.rows.get(index) {
            Some(&StoredRow::Cells { place, len }) => GridRow::Cells(&self.0.cells.from(place)[..len.into()]),
            Some(StoredRow::Unreadable(row)) => GridRow::Unreadable(row),
            Some(StoredRow::Missing) | None => GridRow::Missing,
        }
    }

    pub fn cell_count(&self) -> usize {
        self.0.cells.iter().map(<[u8]>::len).sum()
    }

    fn stored(&mut self) -> PyResult<&mut StoredGrids> {
        Arc::get_mut(&mut self.0).ok_or_else(|| PyRuntimeError::new_err("the grids are in use"))
    }
}

#[pymethods]
impl Grids {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    #[pyo3(name = "__len__")]
    pub fn row_count(&self) -> usize {
        self.0.rows.len()
    }

    /// Adds the rows of an array, with a byte for each cell.
    fn add_digits(&mut self, digits: &[u8], cells_in_row: usize) -> PyResult<()> {
        let (stored, size) = (self.stored()?, cells_in_row.isqrt());
        let is_sound = size * size == cells_in_row
            && (16..=MOST_CELLS).contains(&cells_in_row)
            && digits.len().is_multiple_of(cells_in_row)
            && usize::from(digits.iter().copied().max().unwrap_or(0)) <= size;
        if !is_sound {
            return digits.chunks(cells_in_row.max(1)).try_for_each(|row| stored.add_cells(row));
        }
        let (PiecePlace { piece, start }, len) = (stored.cells.push(digits)?, cells_in_row as u16);
        let starts = (start..).step_by(cells_in_row).take(digits.len() / cells_in_row);
        stored.rows.extend(starts.map(|start| StoredRow::Cells { place: PiecePlace { piece, start }, len }));
        Ok(())
    }

    /// Adds rows that are each a string, or a sequence of numbers or of rows.
    fn add_items(&mut self, items: Vec<Bound<PyAny>>) -> PyResult<()> {
        let stored = self.stored()?;
        items.iter().try_for_each(|item| stored.add_item(item))
    }
}

impl StoredGrids {
    fn add(
        &mut self,
        read: impl FnOnce(&mut Vec<u8>) -> Result<(), String>,
        text: impl FnOnce() -> String,
    ) -> PyResult<()> {
        self.row.clear();
        self.rows.push(match read(&mut self.row) {
            Ok(()) => StoredRow::Cells { place: self.cells.push(&self.row)?, len: self.row.len() as u16 },
            Err(reason) => {
                let text = text().chars().take(MOST_SHOWN).collect();
                StoredRow::Unreadable(Box::new(UnreadableRow { text, reason }))
            }
        });
        Ok(())
    }

    fn add_cells(&mut self, digits: &[u8]) -> PyResult<()> {
        // Python has put this in place of any value that fits no byte.
        let read = |cells: &mut Vec<u8>| match digits.iter().position(|&digit| digit == u8::MAX) {
            Some(cell) => Err(format!("cell {} is no digit; write 0 for a blank", cell + 1)),
            None => spelling::accept(Grid::from_digits(digits), cells),
        };
        let spell = |&digit: &u8| if digit == u8::MAX { "?".into() } else { digit.to_string() };
        self.add(read, || digits.iter().map(spell).collect::<Vec<_>>().join(" "))
    }

    fn add_text(&mut self, text: &str) -> PyResult<()> {
        if text.trim().is_empty() {
            self.rows.push(StoredRow::Missing);
            return Ok(());
        }
        self.add(|cells| spelling::read_into(text, cells), || text.into())
    }

    fn add_item(&mut self, item: &Bound<PyAny>) -> PyResult<()> {
        let mut digits = Vec::new();
        if let Ok(text) = item.cast::<PyString>() {
            self.add_text(&text.to_string_lossy())?;
        } else if let Ok(bytes) = item.cast::<PyBytes>() {
            self.add_text(&String::from_utf8_lossy(bytes.as_bytes()))?;
        } else if item.is_none() || item.cast::<PyFloat>().is_ok_and(|it| it.value().is_nan()) {
            self.rows.push(StoredRow::Missing);
        } else if add_numbers(item, 2, &mut digits) {
            self.add_cells(&digits)?;
        } else {
            let reason = match item.is_instance_of::<PyInt>() || item.is_instance_of::<PyFloat>() {
                true => "it is a number, which may have lost digits; read the column as strings",
                false => "it is neither a string nor a sequence of digits",
            };
            let text = item.str().map(|text| text.to_string()).unwrap_or_default();
            self.add(|_| Err(reason.into()), || text)?;
        }
        Ok(())
    }
}

/// Adds the numbers of a sequence that is nested at most `depth` deep. False if it is anything else.
fn add_numbers(sequence: &Bound<PyAny>, depth: usize, digits: &mut Vec<u8>) -> bool {
    let Ok(mut items) = sequence.try_iter() else { return false };
    items.all(|item| {
        let Ok(item) = item else { return false };
        let text = item.cast::<PyString>().ok().map(|text| text.to_string_lossy());
        match (item.extract::<f64>(), text.as_deref()) {
            (Ok(value), _) => {
                digits.push(if f64::from(value as u8) == value { value as u8 } else { u8::MAX })
            }
            (_, Some("." | "")) => digits.push(0),
            (_, Some(text)) if text.len() <= 2 => digits.push(text.parse().unwrap_or(u8::MAX)),
            _ => return depth > 1 && add_numbers(&item, depth - 1, digits),
        }
        digits.len() <= MOST_CELLS
    })
}
