//! The hash that tells whether files have changed.
//!
//! It is stored in reports and manifests, so the function and its spelling must not change.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::num::ParseIntError;
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

/// A 128-bit XXH3 hash, spelled as 32 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ContentHash(u128);

impl ContentHash {
    pub fn of(hasher: &Xxh3) -> Self {
        Self(hasher.digest128())
    }

    /// A number under `limit` that is always the same for this hash.
    pub fn below(self, limit: u64) -> u64 {
        self.0 as u64 % limit
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        Self::of_bytes(File::open(path)?)
    }

    pub fn of_bytes(mut file: impl Read) -> io::Result<Self> {
        let (mut hasher, mut buffer) = (Xxh3::new(), vec![0; 1 << 16]);
        loop {
            match file.read(&mut buffer)? {
                0 => return Ok(Self::of(&hasher)),
                len => hasher.update(&buffer[..len]),
            }
        }
    }
}

impl fmt::Display for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl From<ContentHash> for String {
    fn from(hash: ContentHash) -> Self {
        hash.to_string()
    }
}

impl TryFrom<String> for ContentHash {
    type Error = ParseIntError;

    fn try_from(text: String) -> Result<Self, ParseIntError> {
        u128::from_str_radix(&text, 16).map(Self)
    }
}
