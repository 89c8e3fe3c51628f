//! How much input is too much.

use std::fmt;
use std::str::FromStr;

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
            collection: ByteSize(16 << 30),
            line: ByteSize(1 << 20),
            document: ByteSize(256 << 20),
            depth: 64,
            photo: ByteSize(50_000_000),
            photo_megapixels: 64,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ByteSize(pub u64);

const UNITS: [(&str, u64); 6] = [
    ("GiB", 1 << 30),
    ("GB", 1_000_000_000),
    ("MiB", 1 << 20),
    ("MB", 1_000_000),
    ("KiB", 1 << 10),
    ("kB", 1_000),
];

impl ByteSize {
    pub fn bytes(self) -> usize {
        usize::try_from(self.0).unwrap_or(usize::MAX)
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match UNITS.iter().find(|(_, unit)| self.0.is_multiple_of(*unit)) {
            Some((name, unit)) => write!(f, "{} {name}", self.0 / unit),
            None => write!(f, "{} bytes", self.0),
        }
    }
}

impl FromStr for ByteSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (number, suffix) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let unit = match suffix.trim() {
            "" | "B" | "bytes" => Some(1),
            suffix => UNITS.iter().find(|(name, _)| name.eq_ignore_ascii_case(suffix)).map(|(_, unit)| *unit),
        };
        let bytes = number.parse::<u64>().ok().zip(unit).and_then(|(number, unit)| number.checked_mul(unit));
        let fix = || "use a positive number of bytes, or a size such as \"64 MiB\"".to_owned();
        bytes.filter(|&bytes| (1..1 << 60).contains(&bytes)).map(Self).ok_or_else(fix)
    }
}
