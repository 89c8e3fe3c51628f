//! Reads an input a second time, and finds the logged records in it.

mod archive;
mod document;
mod window;
mod work;

pub use self::archive::ZipSource;
pub use self::document::{TreeDocument, with_document};
pub use self::window::{LineWindow, each_window};
pub use self::work::{ByteSource, PartWork};
