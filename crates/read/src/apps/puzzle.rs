//! What the parser of an app's format gives.

use crate::grid::Mark;
use crate::words::Declaration;

pub struct AppPuzzle<'a> {
    pub id: &'a str,
    /// The cells, or why there are none.
    pub givens: Result<Vec<Mark>, String>,
    pub map: Option<Vec<Mark>>,
    pub declaration: Option<Declaration<'static>>,
}

impl AppPuzzle<'_> {
    pub fn of(givens: Result<Vec<Mark>, String>) -> Self {
        Self { id: "", givens, map: None, declaration: None }
    }
}
