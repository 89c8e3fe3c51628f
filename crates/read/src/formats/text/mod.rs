//! Plain text: one puzzle a line, tables, grids with one row a line, and any of them inside prose.
//!
//! `line_reader` takes a file's lines one by one. A row of a `table` is read by its columns, and any other line
//! by `running_text`, which looks for whole grids in it (`inline`) and else keeps it. `held` then finds
//! the grids of several lines among those, with the help of `blocks`.

mod blocks;
mod held;
mod inline;
mod line_kind;
mod line_reader;
mod line_record;
mod plan;
mod remarks;
mod running_text;
mod table;
mod value;

pub use self::inline::is_damaged;
pub use self::line_kind::{clean, comment, plain, split_fields, unquote};
pub use self::line_reader::{LineCheckpoint, LineReader};
pub use self::plan::{Plan, has_answers, has_whole_grid};
pub use self::remarks::read_comment;
pub use self::value::{read_rows, read_value};
