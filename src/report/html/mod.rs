//! The HTML report: one page that needs no other file, no network and no script.
//!
//! `maud` escapes everything that is put into the page. Each list has a limit in bytes, and together
//! those keep a page under 2 MB, or 12 MB with the grids and the pictures of a book.

pub mod book;
mod charts;
mod drawing;
mod editable;
mod figures;
mod fixes;
mod grades;
mod page;
mod parts;
mod problems;
mod rule_drawing;

#[cfg(feature = "web")]
pub use self::drawing::rules_alone;
#[cfg(feature = "web")]
pub use self::fixes::for_audience;
#[cfg(feature = "web")]
pub use self::page::STYLE;
pub use self::page::page;
