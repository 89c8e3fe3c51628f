//! The kinds of boxes that a file's puzzles were checked with.

use serde::{Deserialize, Serialize};
use sudokud_core::grid::LayoutKind;

/// Each kind once, sorted by name. It is stored as a list of those names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(into = "Vec<String>", try_from = "Vec<String>")]
pub struct LayoutKinds(Vec<LayoutKind>);

impl LayoutKinds {
    pub fn insert(&mut self, kind: LayoutKind) {
        if !self.0.contains(&kind) {
            self.0.push(kind);
            self.0.sort_by_key(LayoutKind::to_string);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|&kind| self.insert(kind));
    }

    pub fn as_slice(&self) -> &[LayoutKind] {
        &self.0
    }
}

impl From<LayoutKinds> for Vec<String> {
    fn from(kinds: LayoutKinds) -> Self {
        kinds.0.iter().map(LayoutKind::to_string).collect()
    }
}

impl TryFrom<Vec<String>> for LayoutKinds {
    type Error = &'static str;

    fn try_from(names: Vec<String>) -> Result<Self, Self::Error> {
        let kinds = names.iter().map(|name| LayoutKind::from_name(name));
        kinds.collect::<Option<_>>().map(Self).ok_or("unknown kind of boxes")
    }
}
