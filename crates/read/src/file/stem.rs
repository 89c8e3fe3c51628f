//! Pairs a puzzle file with its companions by name: `NAME.txt` goes with `NAME.boxmap.txt` and `NAME.cages.txt`.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};

use sudokud_faults::CompanionKind;

/// What a file with this path is, if it is a companion.
pub fn companion_kind(path: &str) -> Option<CompanionKind> {
    let name = path.rsplit(['/', '\\']).next()?;
    CompanionKind::ALL.into_iter().find(|&kind| Stem::of_kind(name.as_ref(), kind).is_some())
}

/// The files of one folder, by stem.
pub struct StemIndex<File> {
    companions: HashMap<Stem, Vec<File>>,
    puzzles: HashSet<Stem>,
}

impl<File> Default for StemIndex<File> {
    fn default() -> Self {
        Self { companions: HashMap::new(), puzzles: HashSet::new() }
    }
}

impl<File> StemIndex<File> {
    pub fn add(&mut self, name: &OsStr, file: File) {
        match Stem::of_companion(name) {
            Some(stem) => self.companions.entry(stem).or_default().push(file),
            None => drop(self.puzzles.insert(Stem::of_puzzle(name))),
        }
    }

    /// In the order in which they were added.
    pub fn companions_of(&self, puzzle: &OsStr) -> &[File] {
        self.companions.get(&Stem::of_puzzle(puzzle)).map_or(&[], Vec::as_slice)
    }

    /// Whether it is a companion that has its puzzle, and so is read with that.
    pub fn is_paired_companion(&self, name: &OsStr) -> bool {
        Stem::of_companion(name).is_some_and(|stem| self.puzzles.contains(&stem))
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
