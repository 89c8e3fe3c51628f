//! What the formats find in a file, as plain data: records with their ranges, grids, values and declarations.

mod declared;
mod mention;
mod part;
mod range;
mod records;

pub use self::declared::{Declared, MaybeDeclared, SharedMap};
pub use self::part::{RecordKind, RecordPart, TableHeader};
pub use self::range::InputRange;
pub use self::records::Records;
