//! Grids with one row a line: plain, drawn, or in the cells of a spreadsheet.
//!
//! `cutter` tries the `readings` in turn. For each, `rows` splits the lines in one `style`, `axis` finds where a
//! grid can lie among them, `cut` makes grids of each placing, and `choose` takes the best.
//! `diagnose` explains lines that no reading fits.

mod axis;
mod choose;
mod cut;
mod cutter;
mod diagnose;
mod readings;
mod rows;
mod style;
mod titles;
mod window;

pub use self::cut::CutGrid;
pub use self::cutter::Cutter;
pub use self::diagnose::{diagnose, loose_givens};
pub use self::rows::{BlockLine, Surroundings, block_lines};
