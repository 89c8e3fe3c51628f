//! What file names mean: which are maps, which are ignored, and how to print them.

use std::ffi::OsStr;
use std::fmt::Write;
use std::path::Path;

use globset::{GlobBuilder, GlobSet};

/// A path as text. Bytes that are not UTF-8 are spelled `\xNN`.
pub fn display(path: impl AsRef<OsStr>) -> String {
    let mut text = String::new();
    for chunk in path.as_ref().as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

/// A stem in lower case. A file and its map have the same one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Stem(Vec<u8>);

fn lowercase(name: &OsStr) -> Vec<u8> {
    name.to_str()
        .map_or_else(|| name.as_encoded_bytes().to_ascii_lowercase(), |name| name.to_lowercase().into_bytes())
}

fn without_extension(name: &[u8]) -> &[u8] {
    name.iter().rposition(|&byte| byte == b'.').filter(|&dot| dot > 0).map_or(name, |dot| &name[..dot])
}

impl Stem {
    /// The name less `.gz`, and then less its last extension.
    pub fn of_puzzle(name: &OsStr) -> Self {
        let name = lowercase(name);
        Self(without_extension(name.strip_suffix(b".gz").unwrap_or(&name)).to_vec())
    }

    /// `None` unless the name is that of a box map.
    pub fn of_map(name: &OsStr) -> Option<Self> {
        let name = lowercase(name);
        let name = name.strip_suffix(b".gz").unwrap_or(&name);
        let stem =
            |name: &[u8]| name.strip_suffix(b".boxmap").or(name.strip_suffix(b"_boxmap")).map(<[u8]>::to_vec);
        stem(name).or_else(|| stem(without_extension(name))).map(Self)
    }
}

/// What editors, browsers, sync tools and file servers leave in a folder.
const LITTER: &[&str] = &[
    ".*",
    "~*",
    "*~",
    "#*#",
    "4913",
    "thumbs.db",
    "ehthumbs.db",
    "desktop.ini",
    "icon\r",
    "@eadir",
    "#recycle",
    "#snapshot",
    "__macosx",
    "$recycle.bin",
    "system volume information",
    "lost+found",
    "*.part",
    "*.partial",
    "*.filepart",
    "*.crdownload",
    "*.download",
    "*.opdownload",
    "*.tmp",
    "*.temp",
    "*.bak",
    "*.swp",
    "*.swx",
    "*.!sync",
    "*.!qb",
    "*:zone.identifier",
];

/// Names of files and folders that are no inputs, in any letter case.
#[derive(Clone, Debug)]
pub struct Ignore(Option<GlobSet>);

impl Ignore {
    pub fn new(extra: &[String]) -> Result<Self, globset::Error> {
        let globs = extra
            .iter()
            .map(|pattern| GlobBuilder::new(pattern.trim_end_matches('/')).case_insensitive(true).build());
        let globs = globs.collect::<Result<Vec<_>, _>>()?;
        Ok(Self(if globs.is_empty() { None } else { Some(GlobSet::new(globs)?) }))
    }

    pub fn built_in() -> Self {
        Self(None)
    }

    pub fn matches(&self, name: &OsStr) -> bool {
        let bytes = name.as_encoded_bytes();
        // Each built-in pattern has one `*` at most, and a scan asks about every file.
        let is_litter = |pattern: &&str| match pattern.split_once('*') {
            None => bytes.eq_ignore_ascii_case(pattern.as_bytes()),
            Some((start, end)) => {
                let tail =
                    bytes.len().checked_sub(end.len()).filter(|&at| at >= start.len()).map(|at| &bytes[at..]);
                bytes.starts_with(start.as_bytes())
                    && tail.is_some_and(|tail| tail.eq_ignore_ascii_case(end.as_bytes()))
            }
        };
        LITTER.iter().any(is_litter) || self.0.as_ref().is_some_and(|extra| extra.is_match(Path::new(name)))
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn maps_pair_with_puzzles_by_stem() {
        let map = |name: &str| Stem::of_map(name.as_ref());
        for puzzle in ["a", "a.txt", "A.csv.gz"] {
            for name in ["a.boxmap", "a_boxmap", "a.boxmap.txt", "A_BoxMap.TXT"] {
                assert_eq!(map(name), Some(Stem::of_puzzle(puzzle.as_ref())), "{puzzle} {name}");
            }
        }
        assert_eq!(map("a.b.boxmap"), Some(Stem::of_puzzle("a.b.txt".as_ref())));
        assert_eq!([map("boxmap.txt"), map("a.boxmap.old.txt"), map("aboxmap")], [None, None, None]);
    }

    #[test]
    fn ignores_litter_and_extra_patterns_in_any_case() {
        let ignore = Ignore::new(&["*.md".into()]).unwrap();
        for name in
            [".DS_Store", "THUMBS.DB", "#p.txt#", "~$p.xlsx", "p.txt.PART", "a.boxmap.bak", "README.MD"]
        {
            assert!(ignore.matches(name.as_ref()), "{name}");
        }
        for name in ["p.txt", "#", "#1.txt", "49130", "part", "-p.txt"] {
            assert!(!ignore.matches(name.as_ref()), "{name}");
        }
    }

    #[test]
    fn spells_out_bytes_that_are_not_utf8() {
        assert_eq!(display(OsStr::from_bytes(b"caf\xe9 \xc3\xa9")), "caf\\xE9 é");
    }
}
