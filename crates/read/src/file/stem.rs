//! Pairs a puzzle file with its box map by name: `NAME.txt` goes with `NAME.boxmap.txt`.

use std::ffi::{OsStr, OsString};

pub const MAP_WITHOUT_PUZZLE: &str =
    "This box map has no puzzle. Put the puzzle beside it with the same stem: NAME.txt for NAME.boxmap.txt.";

pub fn several_maps<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.collect();
    format!("There is more than one box map for this puzzle: {}. Keep one of them.", names.join(" and "))
}

/// The part of a name that a puzzle file and its map have in common, in lower case.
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
    /// The name without `.gz`, and then without its last extension.
    pub fn of_puzzle(name: &OsStr) -> Self {
        let name = lowercase(name);
        Self(without_extension(name.strip_suffix(b".gz").unwrap_or(&name)).to_vec())
    }

    pub fn to_name(&self) -> OsString {
        String::from_utf8_lossy(&self.0).into_owned().into()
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

#[cfg(test)]
mod tests {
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
}
