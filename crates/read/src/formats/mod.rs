//! The formats of text. Each writes what it finds as plain `Records`, and gives no grid its role.

mod apps;
pub mod cage_file;
mod detect;
mod lines;
mod samurai;
mod text;
mod tree;

pub use self::detect::Syntax;
pub use self::lines::LineSyntax;
pub use self::text::{LineCheckpoint, LineReader, Plan, has_whole_grid, split_fields, unquote};
pub use self::tree::{JsonReader, NodeKind, Outline, TreeSyntax, XmlReader};
