//! JSON and XML.
//!
//! `json` and `xml` turn their syntax into the same `nodes`. `builder` holds a part of the tree until it is
//! complete or too large to be one grid, and `walk` then passes it on. On the way, `arrays` finds the grids
//! that are spread over many nodes, and `formats` the apps' formats that have a definition.

mod arrays;
mod builder;
mod cage_list;
mod cell_records;
mod cells;
mod classes;
mod formats;
mod json;
mod nodes;
mod outline;
mod walk;
mod xml;

pub use self::builder::TreeSyntax;
pub use self::json::JsonReader;
pub use self::nodes::NodeKind;
pub use self::outline::Outline;
pub use self::xml::XmlReader;
