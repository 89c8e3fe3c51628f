//! `export`: writes the puzzles that pass and repeat nothing, for the command, the daemon and the page alike.
//!
//! ```text
//!  sorter  ------>  writer  ------>  verify
//!  a sink of the    `back` edits a file by its records' ranges;    reads the new
//!  pipeline         `convert` carries their `fields` elsewhere     file back
//! ```
//!
//! The writer reads each input a second time, through `source`.

mod back;
mod convert;
mod error;
mod fields;
mod filter;
mod ledger;
mod options;
mod record;
mod route;
mod sorted;
mod sorter;
mod source;
mod spool;
mod verify;
mod writer;

pub use self::convert::LEAST_SIZE;
pub use self::error::ExportError;
pub use self::filter::{ExportFilter, LeftOut, WantedSymmetry, parse_range, parse_symmetry};
pub use self::ledger::{ExportCounts, Ledger};
pub use self::options::{AddedField, ExportOptions};
pub use self::route::{BankFormat, Extension, Route};
pub use self::sorted::Sorted;
pub use self::sorter::Sorter;
pub use self::writer::{ExportWriter, OwnCopy};
