//! Gives every grid its role, and pairs each puzzle with its solution, its map and its rules.
//!
//! The syntax readers know no Sudoku meaning. They tell the [`Assembler`] what they see: the start and end
//! of a section, a grid, something that failed to be a grid, a property, a title. Nothing else pairs grids.
//!
//! What must stay true: **every grid is used or reported**, and **every declared rule is applied or
//! reported**. An `Item` is dropped only where a comment says what it is known to be.

mod assembler;
mod closing;
mod companions;
mod fields;
mod flow;
mod item;
mod output;
mod running;
mod samurais;
mod section;
mod unnamed;

pub use self::assembler::Assembler;
pub use self::flow::Settled;
pub use self::item::Content;
pub use self::section::SectionKind;
