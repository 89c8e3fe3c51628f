//! Finds repeated puzzles among hundreds of millions, in three steps.
//!
//! 1. A worker reduces each puzzle to a [`Fingerprint`].
//! 2. It looks the fingerprints up in the [`DuplicateTable`], and gets the same id for the
//!    same fingerprint. Workers do this side by side, in any order.
//! 3. The tally shows each chunk's ids to [`FirstPlaces`] in input order. That takes no step for a puzzle
//!    that was new to the table, so the one part that cannot be shared among workers is short.

mod fingerprint;
mod first_places;
mod names;
mod paged;
mod table;

pub use self::fingerprint::{DuplicateMode, Fingerprint, Fingerprinter, FormCells};
pub use self::first_places::{FirstPlaces, Place, Repeat};
pub use self::names::{NO_ID, RowNames};
pub use self::table::{ChunkIds, DuplicateTable};
