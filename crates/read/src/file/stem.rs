//! Pairs a puzzle file with its companions by name: `NAME.txt` goes with `NAME.boxmap.txt` and `NAME.cages.txt`.

use std::ffi::{OsStr, OsString};

/// A file that completes the puzzles of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompanionKind {
    Map,
    Cages,
}

impl CompanionKind {
    pub const ALL: [Self; 2] = [Self::Map, Self::Cages];

    pub fn of(name: &OsStr) -> Option<Self> {
        Self::ALL.into_iter().find(|&kind| Stem::of_kind(name, kind).is_some())
    }

    /// What follows the stem in its name.
    pub fn word(self) -> &'static str {
        if self == Self::Map { "boxmap" } else { "cages" }
    }

    fn noun(self) -> &'static str {
        if self == Self::Map { "box map" } else { "cage file" }
    }

    pub fn has_no_puzzle(self) -> String {
        let (noun, word) = (self.noun(), self.word());
        format!(
            "This {noun} has no puzzle. Put the puzzle beside it with the same stem: NAME.txt for NAME.{word}.txt."
        )
    }

    pub fn several<'a>(self, names: impl Iterator<Item = &'a str>) -> String {
        let names: Vec<_> = names.collect();
        format!(
            "There is more than one {} for this puzzle: {}. Keep one of them.",
            self.noun(),
            names.join(" and ")
        )
    }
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

    /// `None` unless the name is that of a box map or a cage file.
    pub fn of_companion(name: &OsStr) -> Option<Self> {
        CompanionKind::ALL.into_iter().find_map(|kind| Self::of_kind(name, kind))
    }

    fn of_kind(name: &OsStr, kind: CompanionKind) -> Option<Self> {
        let name = lowercase(name);
        let name = name.strip_suffix(b".gz").unwrap_or(&name);
        let stem = |name: &[u8]| {
            let (mark, stem) = name.strip_suffix(kind.word().as_bytes())?.split_last()?;
            b"._".contains(mark).then(|| stem.to_vec())
        };
        stem(name).or_else(|| stem(without_extension(name))).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_pair_with_puzzles_by_stem() {
        let map = |name: &str| Stem::of_companion(name.as_ref());
        for puzzle in ["a", "a.txt", "A.csv.gz"] {
            for name in ["a.boxmap", "a_boxmap", "a.boxmap.txt", "A_BoxMap.TXT", "a.cages", "a_cages.txt"] {
                assert_eq!(map(name), Some(Stem::of_puzzle(puzzle.as_ref())), "{puzzle} {name}");
            }
        }
        assert_eq!(map("a.b.boxmap"), Some(Stem::of_puzzle("a.b.txt".as_ref())));
        assert_eq!([map("boxmap.txt"), map("a.boxmap.old.txt"), map("aboxmap")], [None, None, None]);
    }
}
