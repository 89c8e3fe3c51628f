//! Gives a file back in its own form, less the records that are left out, and with the changes that were asked for.

mod archive;
mod database;
mod lines;
mod part;
mod sheets;
mod splice;
mod sql;
mod text;
mod tree;

pub use self::archive::edit_archive;
pub use self::part::edit_part;
