//! The limits on input, which keep any file from using up the memory or the disk.

use bytesize::ByteSize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// A streamed file after unpacking, or all the members of a zip archive together.
    pub collection: ByteSize,
    pub line: ByteSize,
    /// A file that is held whole: JSON, XML, HTML, a PDF, an unpacked workbook, a zip archive or one of its members.
    pub document: ByteSize,
    /// How much plain text is held at once, to pair answers with puzzles that came long before them.
    pub lookahead: ByteSize,
    /// Nesting of JSON, XML and folders.
    pub depth: usize,
    pub photo: ByteSize,
    pub photo_megapixels: u64,
    /// Of a PDF or a TIFF.
    pub pages: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            collection: ByteSize::gib(16),
            line: ByteSize::mib(1),
            document: ByteSize::mib(256),
            lookahead: ByteSize::mib(4),
            depth: 64,
            photo: ByteSize::mb(50),
            photo_megapixels: 64,
            pages: 1000,
        }
    }
}

/// A limit as the length of a buffer.
pub fn as_len(size: ByteSize) -> usize {
    usize::try_from(size.0).unwrap_or(usize::MAX)
}
