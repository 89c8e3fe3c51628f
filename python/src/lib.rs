//! The native part of the Python package. `sudokud/__init__.py` has the functions that users call.
//!
//! `grids` copies the rows out of Python, so that all work can run without the GIL. `check` and `generate` are those of
//! the command, and `by_row` has the functions that the command lacks.

mod by_row;
mod grids;
mod interrupt;
mod lines;
mod pieces;
mod results;
mod spelling;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;
    use sudokud::embedded::CallOptions;

    use super::by_row::{self, Scores};
    #[pymodule_export]
    use super::grids::Grids;
    use super::interrupt::without_gil;
    use super::lines::PuzzleLines;
    #[pymodule_export]
    use super::results::Results;
    use super::results::ResultsText;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn check(
        py: Python,
        puzzles: &Grids,
        solutions: &Grids,
        flags: Vec<OsString>,
        regions: Option<String>,
    ) -> PyResult<Results> {
        let (options, lines) = (CallOptions { flags, regions }, PuzzleLines::new(puzzles, solutions));
        let (format, len, text) = (lines.format(), lines.len(), ResultsText::default());
        without_gil(py, |may_go_on| options.check(lines, format, len, Box::new(text.clone()), may_go_on))?;
        Ok(Results::new(text.finish(), puzzles, solutions))
    }

    #[pyfunction]
    fn score(
        py: Python,
        puzzles: &Grids,
        predictions: &Grids,
        flags: Vec<OsString>,
        regions: Option<String>,
    ) -> PyResult<Scores> {
        without_gil(py, |may_go_on| {
            by_row::score(puzzles, predictions, &CallOptions { flags, regions }, may_go_on)
        })
    }

    #[pyfunction]
    fn canonical(
        py: Python,
        puzzles: &Grids,
        flags: Vec<OsString>,
        regions: Option<String>,
    ) -> PyResult<Vec<Option<String>>> {
        without_gil(py, |may_go_on| by_row::canonical(puzzles, &CallOptions { flags, regions }, may_go_on))
    }

    #[derive(IntoPyObject)]
    struct Generated {
        puzzles: Vec<String>,
        shortfall: Option<String>,
    }

    #[pyfunction]
    fn generate(
        py: Python,
        count: u64,
        flags: Vec<OsString>,
        regions: Option<String>,
    ) -> PyResult<Generated> {
        let made = without_gil(py, |may_go_on| CallOptions { flags, regions }.generate(count, may_go_on))?;
        Ok(Generated { puzzles: made.puzzles, shortfall: made.shortfall })
    }
}
