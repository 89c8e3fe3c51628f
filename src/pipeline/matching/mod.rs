//! Says which puzzle a row is, where its original stands, and whether a catalogue has it.

mod catalogue;
mod identify;
mod places;

pub use self::catalogue::{Catalogue, CatalogueEntry};
pub use self::identify::{RowToIdentify, identify, look_up};
pub use self::places::Places;
