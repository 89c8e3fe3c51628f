//! The canonical form: one puzzle that stands for all those equivalent to it.
//!
//! Two puzzles are equivalent if relabelling the digits and a symmetry of the grid turn one into the
//! other. They have the same form exactly when they are equivalent.

mod colours;
mod full_grid;
mod puzzle;
mod variant;

pub use self::puzzle::{classic, classic_by_search, general};
pub use self::variant::{VariantForm, of_variant};
pub(crate) use self::variant::{turned_rule, ways_to_turn};
