//! What the formats find in a file, as plain data.

mod declared;
mod mention;

pub use self::declared::{Declared, MaybeDeclared, SharedMap};
