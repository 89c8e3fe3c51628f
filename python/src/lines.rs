//! The rows as a file of lines, which is made as the pipeline reads it. Row 1 is line 1, and so on.
//!
//! On a bare line, a complete grid would be taken for the solution of the puzzle above it. So where there may be one,
//! the lines are JSON, whose keys say what each grid is.

use std::io::{self, Read};

use sudokud::embedded::Format;
use sudokud_core::grid;

use crate::grids::{GridRow, Grids};

const ROWS_AT_ONCE: usize = 512;

pub struct PuzzleLines {
    puzzles: Grids,
    solutions: Grids,
    is_json: bool,
    next_row: usize,
    text: io::Cursor<Vec<u8>>,
}

/// Why a stated solution is no complete grid for its puzzle. `None` if it is one, or if none is stated.
pub fn solution_fault(puzzle: &[u8], solution: GridRow) -> Option<String> {
    let holes = |grid: &[u8]| grid.len() == grid::SAMURAI_SIZE.pow(2);
    let is_blank =
        |(cell, &digit): (usize, &u8)| digit == 0 && !(holes(puzzle) && grid::is_samurai_hole(cell));
    match solution {
        GridRow::Missing => None,
        GridRow::Unreadable(row) => Some(row.reason.clone()),
        GridRow::Cells(cells) if cells.len() != puzzle.len() => {
            Some("it has another size than its puzzle".into())
        }
        GridRow::Cells(cells) => {
            (cells.contains(&0) && cells.iter().enumerate().any(is_blank)).then(|| "it has blanks".into())
        }
    }
}

impl PuzzleLines {
    pub fn new(puzzles: &Grids, solutions: &Grids) -> Self {
        let is_plain = |row| match puzzles.get(row) {
            GridRow::Cells(cells) => cells.len() == 81 && cells.contains(&0),
            _ => true,
        };
        let is_json = solutions.row_count() > 0 || !(0..puzzles.row_count()).all(is_plain);
        Self {
            puzzles: puzzles.clone(),
            solutions: solutions.clone(),
            is_json,
            next_row: 0,
            text: Default::default(),
        }
    }

    pub fn format(&self) -> Format {
        if self.is_json { Format::JsonLines } else { Format::Lines }
    }

    /// About how many bytes it has.
    pub fn len(&self) -> u64 {
        (self.puzzles.cell_count() + self.solutions.cell_count() + self.puzzles.row_count()) as u64
    }

    fn write_rows(&mut self) {
        let rows = self.next_row..self.puzzles.row_count().min(self.next_row + ROWS_AT_ONCE);
        self.next_row = rows.end;
        self.text.set_position(0);
        let text = self.text.get_mut();
        text.clear();
        for row in rows {
            match self.puzzles.get(row) {
                GridRow::Cells(puzzle) if self.is_json => write_object(text, puzzle, self.solutions.get(row)),
                GridRow::Cells(puzzle) => write_grid(text, puzzle),
                GridRow::Unreadable(_) | GridRow::Missing => {}
            }
            text.push(b'\n');
        }
    }
}

fn write_grid(text: &mut Vec<u8>, cells: &[u8]) {
    text.extend(cells.iter().map(|&digit| grid::symbol(digit)));
}

fn write_object(text: &mut Vec<u8>, puzzle: &[u8], solution: GridRow) {
    // Beside a solution, a grid of ones would be read as marking its givens. Alone it is invalid, as it should be.
    let solution = if puzzle.iter().all(|&digit| digit == 1) { GridRow::Missing } else { solution };
    text.extend_from_slice(br#"{"puzzle":""#);
    write_grid(text, puzzle);
    if !matches!(solution, GridRow::Missing) {
        text.extend_from_slice(br#"","solution":""#);
    }
    match solution {
        GridRow::Missing => {}
        GridRow::Cells(cells) if solution_fault(puzzle, solution).is_none() => write_grid(text, cells),
        // The reader could take it for a second puzzle, or for a remark. A grid of ones is surely wrong.
        _ => text.resize(text.len() + puzzle.len(), b'1'),
    }
    text.extend_from_slice(br#""}"#);
}

impl Read for PuzzleLines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.text.position() == self.text.get_ref().len() as u64 {
            self.write_rows();
        }
        self.text.read(buffer)
    }
}
