//! Grids as they were written, and what their symbols stand for.

pub mod alphabet;
mod cages;
mod damage;
pub mod map;
mod mark;
pub mod samurai;
mod written;

pub use self::cages::Cages;
pub use self::damage::{CANDIDATES, Damage, Remains, is_rounded, too_large, uneven_row, wrong_length};
pub use self::mark::Mark;
pub use self::written::{RawGrid, WrittenCell, cells_of, has_patches, has_samurai_holes};
