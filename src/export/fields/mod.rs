//! The fields of a record, whatever its format. They serve both to edit it and to carry it to another format.

mod amend;
mod cells;
mod field;
mod line;
mod sheet;
mod span;
mod tree;
mod yaml;

pub use self::amend::{Amendment, FieldRoom, NewField, NewValue, amend, value_to_add};
pub use self::cells::{LONGEST_SHARED_RECORD, fields_holding, is_grid_like, stray_grids};
pub use self::field::{Field, ValueKind};
pub use self::line::{TextRecord, line_fields};
pub use self::sheet::{CellPlace, cells_in, sheet_record};
pub use self::span::{Spans, TextSpan, contains, span_of};
pub use self::tree::{Tree, TreeFormat};
