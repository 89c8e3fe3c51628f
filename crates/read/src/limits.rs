//! The limits on input, which keep any file from using up the memory or the disk.

use bytesize::ByteSize;

/// In JSON and XML, this many puzzles may wait for what their parents say about them.
pub const MAX_HELD: usize = 1024;

pub fn too_deep(limit: usize) -> String {
    format!("The nesting is past the limit of {limit} levels. Flatten it, or raise max_depth.")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// A streamed file, after decompression.
    pub collection: ByteSize,
    pub line: ByteSize,
    /// A file that is held whole: JSON, XML, or an unpacked workbook.
    pub document: ByteSize,
    /// Nesting of JSON, XML and folders.
    pub depth: usize,
    pub photo: ByteSize,
    pub photo_megapixels: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            collection: ByteSize::gib(16),
            line: ByteSize::mib(1),
            document: ByteSize::mib(256),
            depth: 64,
            photo: ByteSize::mb(50),
            photo_megapixels: 64,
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
