//! The limits on input, which keep any file from using up the memory or the disk.

use bytesize::ByteSize;

pub fn too_deep(limit: usize) -> String {
    format!("The nesting is past the limit of {limit} levels. Flatten it, or raise max_depth.")
}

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

/// A limit as messages state it, such as `50 MB`. `ByteSize` itself would round that to `47.7 MiB`.
pub fn spell_size(size: ByteSize) -> String {
    use bytesize::{GB, GIB, KB, KIB, MB, MIB};
    let units = [("GiB", GIB), ("GB", GB), ("MiB", MIB), ("MB", MB), ("KiB", KIB), ("kB", KB)];
    let (name, unit) =
        units.into_iter().find(|&(_, unit)| size.0.is_multiple_of(unit)).unwrap_or(("bytes", 1));
    format!("{} {name}", size.0 / unit)
}

/// A limit as the length of a buffer.
pub fn as_len(size: ByteSize) -> usize {
    usize::try_from(size.0).unwrap_or(usize::MAX)
}
