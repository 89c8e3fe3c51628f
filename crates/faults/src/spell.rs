//! Values as messages spell them.

use std::fmt;

/// The start of a user's text, short enough for a message. With `{:?}` it is put in quotes.
#[derive(Clone, PartialEq, Eq)]
pub struct Quote(Box<str>);

impl Quote {
    pub fn of(text: &str) -> Self {
        Self::up_to(24, text)
    }

    pub fn up_to(chars: usize, text: &str) -> Self {
        match text.char_indices().nth(chars) {
            Some((end, _)) => Self(format!("{}...", &text[..end]).into()),
            None => Self(text.into()),
        }
    }
}

impl fmt::Display for Quote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Quote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

/// A limit, spelled exactly: `50 MB`, and not `47.7 MiB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [
            ("GiB", 1 << 30),
            ("GB", 1_000_000_000),
            ("MiB", 1 << 20),
            ("MB", 1_000_000),
            ("KiB", 1 << 10),
            ("kB", 1000),
        ];
        let (name, unit) =
            units.into_iter().find(|&(_, unit)| self.0.is_multiple_of(unit)).unwrap_or(("bytes", 1));
        write!(f, "{} {name}", self.0 / unit)
    }
}
