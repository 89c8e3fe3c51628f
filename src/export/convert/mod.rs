//! Writes the kept puzzles of any files as one bank in a chosen format, with their fields as columns or keys.

mod bank;
mod carry;
mod puzzles;
mod table;
mod workbook;

pub use self::carry::Carrying;
pub use self::puzzles::LEAST_SIZE;
pub use self::puzzles::{Converter, convert_member};
pub use self::table::spreadsheet_text;
pub use self::workbook::WorkbookWriter;
