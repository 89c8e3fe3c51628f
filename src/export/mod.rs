//! `export`: writes the puzzles that pass and repeat nothing into one file.
//!
//! It is a sink of the pipeline. `filter` says which puzzles go in, `records` finds the user's own text for
//! each, and `bank` writes that, or else the puzzle in a plain form.

mod bank;
mod exporter;
mod filter;
mod records;
mod table;

pub use self::bank::{Bank, BankFormat};
pub use self::exporter::{ExportCounts, Exporter};
pub use self::filter::{ExportFilter, WantedSymmetry, parse_band, parse_range, parse_symmetry};
