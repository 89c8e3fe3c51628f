//! Grids with one row a line: plain, drawn, or in the cells of a spreadsheet.
//!
//! `cutter` tries the `readings` in turn. For each, `rows` splits the lines in one `style`, `axis` finds where a
//! grid can lie among them, and `cut` chooses a placing. `diagnose` explains lines that no reading fits.

mod axis;
mod cut;
mod cutter;
mod diagnose;
mod readings;
mod rows;
mod style;
mod window;

pub use self::cut::{Cut, CutGrid};
pub use self::cutter::Cutter;
pub use self::diagnose::diagnose;
pub use self::readings::Surroundings;
pub use self::rows::{BlockLine, block_lines};
