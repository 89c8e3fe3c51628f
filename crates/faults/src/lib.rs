//! What can be wrong with a file, as types, and the words for each. This crate is a part of sudokud, and has no
//! stable interface.
//!
//! The readers make a [`Fault`] and no sentence. It is worded when a report shows it, as a [`Message`] that says
//! what is wrong and how to mend it. Where that depends on who reads it, the message holds a [`Fix`].

mod app;
mod doubt;
mod fault;
mod file;
mod fix;
mod grid;
mod message;
mod puzzle;
mod spell;

pub use self::app::AppFault;
pub use self::doubt::{Marking, ReadingDoubt};
pub use self::fault::Fault;
pub use self::file::{FileFault, ForeignFormat};
pub use self::fix::{Audience, CompanionKind, Fix};
pub use self::grid::GridFault;
pub use self::message::{Message, Sentence};
pub use self::puzzle::{CageFault, MapFault, PuzzleFault, RegionArea};
pub use self::spell::{Bytes, Quote};
