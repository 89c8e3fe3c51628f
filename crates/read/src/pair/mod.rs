//! Gives every grid of the records its role, and pairs each puzzle with its solution, its map and its rules.
//!
//! Each record that is open has a section here. A grid is paired within its section, and then in those around it,
//! by id, by its givens or by order. Nothing else pairs the grids of a text.
//!
//! What must stay true: **every grid is used or reported**, and **every declared rule is applied or
//! reported**. An `Item` is dropped only where a comment says what it is known to be.

mod closing;
mod companions;
mod fields;
mod item;
mod output;
mod pairer;
mod running;
mod samurais;
mod section;
mod stack;
mod unnamed;

pub use self::pairer::Pairer;
pub use self::stack::{Checkpoint, Pass};
