//! Grids as they were written, and what their symbols stand for.

pub mod alphabet;
mod damage;
pub mod map;
mod mark;
pub mod samurai;
mod written;

pub use self::damage::{Damage, Remains, is_rounded, wrong_length};
pub use self::mark::Mark;
pub use self::written::{RawGrid, WrittenCell, cells_of, has_patches, has_samurai_holes};

/// A grid, or what is left of one.
pub type Content = Result<RawGrid, Damage>;
