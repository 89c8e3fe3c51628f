//! From the bytes of a file to text: unpacking, decoding, and the kinds of file that are not text.

mod archive;
mod content;
mod html;
mod ods;
mod ranges;
mod sheet;
mod source;
mod stem;
mod workbook;

pub use self::archive::{Archive, Member, MemberContent, PackedFile};
pub use self::content::{FileContent, open};
pub use self::html::html_lines;
pub use self::ranges::{ReadAt, UnreadLines};
pub use self::sheet::{NumberedLine, Sheet};
pub use self::source::{ReadStop, Source, Usage};
pub use self::stem::{Stem, StemIndex, companion_kind};
