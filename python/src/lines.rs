//! The rows as a file of lines, which is made as the pipeline reads it. Row 1 is line 1, and so on.

use std::io::{self, Read};

use sudokud_core::grid;

use crate::grids::{GridRow, Grids};

const ROWS_AT_ONCE: usize = 512;

pub struct PuzzleLines {
    puzzles: Grids,
    solutions: Grids,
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
        Self { puzzles: puzzles.clone(), solutions: solutions.clone(), next_row: 0, text: Default::default() }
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
            if let GridRow::Cells(puzzle) = self.puzzles.get(row) {
                text.extend(puzzle.iter().map(|&digit| grid::symbol(digit)));
                match self.solutions.get(row) {
                    GridRow::Missing => {}
                    GridRow::Cells(cells) if solution_fault(puzzle, GridRow::Cells(cells)).is_none() => {
                        text.push(b',');
                        text.extend(cells.iter().map(|&digit| grid::symbol(digit)));
                    }
                    // The reader could take it for a second puzzle, or for a remark. A grid of ones is surely wrong.
                    _ => {
                        text.push(b',');
                        text.resize(text.len() + puzzle.len(), b'1');
                    }
                }
            }
            text.push(b'\n');
        }
    }
}

impl Read for PuzzleLines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.text.position() == self.text.get_ref().len() as u64 {
            self.write_rows();
        }
        self.text.read(buffer)
    }
}
