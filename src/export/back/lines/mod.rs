//! Edits a text whose records are lines: a list, a table, JSON Lines, or grids with one row a line.

mod amending;
mod cutting;
mod editor;
mod edits;

pub use self::editor::LinesEditor;
