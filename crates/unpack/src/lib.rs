//! Opens archives, workbooks and web pages.
//!
//! The libraries for those are generic, so they are compiled in whichever crate calls them, once for each type of
//! input. Here that is done once, and a debug build does not optimise it along with the reader. So no function
//! here may be generic.

use std::io::{self, Cursor, Read, Seek};

use calamine::{Reader, Xls, XlsError, Xlsx, XlsxError};
use html5gum::{DefaultEmitter, Token, Tokenizer};
use zip::ZipArchive;
use zip::result::ZipResult;

pub trait ReadAndSeek: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> ReadAndSeek for T {}

/// The bytes of a file.
pub type PackedBytes<'a> = Box<dyn ReadAndSeek + 'a>;

pub fn zip(file: PackedBytes) -> ZipResult<ZipArchive<PackedBytes>> {
    ZipArchive::new(file)
}

pub fn xlsx(file: PackedBytes) -> Result<Xlsx<PackedBytes>, XlsxError> {
    Xlsx::new(file)
}

pub fn xls(bytes: &[u8]) -> Result<Xls<Cursor<&[u8]>>, XlsError> {
    Xls::new(Cursor::new(bytes))
}

/// The records of an xls workbook.
pub fn xls_records(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes))?;
    let mut records = Vec::new();
    let name = if file.exists("Workbook") { "Workbook" } else { "Book" };
    file.open_stream(name)?.take(bytes.len() as u64).read_to_end(&mut records)?;
    Ok(records)
}

/// The tags and the text of a web page, each with its place in bytes.
pub fn html_tokens(html: &str) -> Box<dyn Iterator<Item = Token<usize>> + '_> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    Box::new(Tokenizer::new_with_emitter(html, emitter).map(|Ok(token)| token))
}
