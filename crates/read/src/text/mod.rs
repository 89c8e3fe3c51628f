//! Plain text: one puzzle a line, tables, grids with one row a line, and any of them inside prose.
//!
//! `lines` takes a file's lines one by one. A row of a `table` is read by its columns, and any other line
//! by `prose`, which looks for whole grids in it (`inline`) and else keeps it. `held` then finds
//! the grids of several lines among those, with the help of `blocks`.

mod blocks;
mod held;
mod inline;
mod line;
mod lines;
mod plan;
mod prose;
mod record;
mod remarks;
mod table;
mod value;

pub use self::inline::is_damaged;
pub use self::line::{clean, comment, plain};
pub use self::lines::{LineReader, SettledLines};
pub use self::plan::{Plan, has_answers};
pub use self::remarks::read_comment;
pub use self::value::{read_rows, read_value};
