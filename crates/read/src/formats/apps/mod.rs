//! The formats of Sudoku apps and forums, each parsed by its definition.

pub mod fpuzzles;
pub mod json_values;
mod killer;
mod lines;
mod links;
mod lz_string;
mod opensudoku;
mod puzzle;
mod solo;
pub mod sudokupad;
mod sudokuwiki;
mod zipped_json;

pub use self::killer::cages;
pub use self::lines::parse;
