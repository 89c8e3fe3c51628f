//! Grids with one row a line: plain, drawn, or in the cells of a spreadsheet.
//!
//! `style` splits a line into cells, `axis` finds where a grid can lie among rows or among columns, and
//! `cut` chooses between those readings. `diagnose` explains lines that no reading fits.

mod axis;
mod cut;
mod diagnose;
mod rows;
mod style;

pub use self::cut::{Cutter, Surroundings};
pub use self::diagnose::diagnose;
pub use self::rows::BlockLine;
