//! From the bytes of a file to text: unpacking, decoding, and the kinds of file that are not text.

mod archive;
mod content;
mod database;
mod docx;
mod html;
mod ods;
mod ranges;
mod sheet;
mod source;
mod stem;
mod workbook;
mod xls_records;

pub use self::archive::{Archive, Member, MemberContent, PackedFile};
pub use self::content::{FileContent, Gunzipped, gunzip, open};
pub use self::database::{Database, DatabaseTable, quoted_name};
pub use self::html::html_lines;
pub use self::ranges::{ReadAt, UnreadLines};
pub use self::sheet::{CellValue, NumberedLine, Sheet, SheetCell};
pub use self::source::{ReadStop, Source, TextEncoding, Usage};
pub use self::stem::{Stem, StemIndex, companion_kind};
