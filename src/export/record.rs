//! What has been decided about one record. It waits in a spool until its file is read again.

use serde::{Deserialize, Serialize};
use sudokud_core::grid::{Alphabet, Layout, LayoutKind};
use sudokud_read::InputRange;

use super::filter::LeftOut;

#[derive(Debug, Serialize, Deserialize)]
pub struct LoggedRecord {
    pub sheet: String,
    pub page: Option<u32>,
    pub line: u64,
    pub item: Option<u64>,
    pub id: String,
    /// The record's own comes first.
    pub ranges: Vec<InputRange>,
    pub fate: Fate,
}

#[derive(Debug, Serialize, Deserialize)]
#[expect(
    clippy::large_enum_variant,
    reason = "most records are kept, and a box would cost each an allocation"
)]
pub enum Fate {
    /// The message is there only if changes are listed.
    LeftOut {
        why: LeftOut,
        message: String,
    },
    Kept(KeptPuzzle),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct KeptPuzzle {
    #[serde(with = "serde_bytes")]
    pub givens: Vec<u8>,
    #[serde(with = "serde_bytes")]
    pub solution: Vec<u8>,
    /// The givens in the file, if they have a typo.
    pub mistyped: Option<Vec<u8>>,
    pub stated: StatedSolution,
    /// How its file spells the highest digit, if not in the plain way.
    pub last_symbol: Option<String>,
    /// It is empty for standard boxes.
    pub regions: String,
    pub rules: String,
    pub grade: Option<PuzzleGrade>,
    /// As its file states it. It is empty unless grades were read.
    pub stated_grade: String,
    /// It is to be replaced by the band.
    pub wrong_grade: Option<WrongGrade>,
    /// See [`super::verify::checksum_of`].
    pub checksum: u64,
    pub has_no_blanks: bool,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StatedSolution {
    None,
    Right,
    /// It has 0 where it has no digit.
    Wrong(Vec<u8>),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PuzzleGrade {
    pub rating: f64,
    /// `None` if it is above all the bands.
    pub band: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct WrongGrade {
    pub text: String,
    /// It is empty if the field has no name.
    pub field: String,
}

impl WrongGrade {
    pub fn is_in(&self, name: &str, value: &str) -> bool {
        value.trim() == self.text && (name.is_empty() || name.eq_ignore_ascii_case(&self.field))
    }
}

impl LoggedRecord {
    pub fn kept(&self) -> Option<&KeptPuzzle> {
        if let Fate::Kept(puzzle) = &self.fate { Some(puzzle) } else { None }
    }
}

/// The regions of a layout as a map would give them. It is empty for standard boxes.
pub fn regions_text(layout: &Layout) -> String {
    let size = layout.size();
    match layout.kind() {
        _ if layout.is_standard() || layout.is_samurai() => String::new(),
        // Regions that are the rows add no rule.
        LayoutKind::Latin => (0..size * size).map(|cell| char::from(b'A' + (cell / size) as u8)).collect(),
        _ => layout.to_letters(),
    }
}

impl KeptPuzzle {
    pub fn size(&self) -> usize {
        self.givens.len().isqrt()
    }

    pub fn alphabet(&self) -> Alphabet {
        let own =
            self.last_symbol.as_ref().and_then(|symbol| Alphabet::with_last_symbol(symbol, self.size()));
        own.unwrap_or(Alphabet::PLAIN)
    }

    pub fn band(&self) -> Option<&str> {
        self.grade.as_ref()?.band.as_deref()
    }

    pub fn has_repair(&self) -> bool {
        self.has_repaired_grid() || self.wrong_grade.is_some()
    }

    pub fn has_repaired_grid(&self) -> bool {
        self.mistyped.is_some() || matches!(self.stated, StatedSolution::Wrong(_))
    }

    pub fn givens_in_file(&self) -> &[u8] {
        self.mistyped.as_deref().unwrap_or(&self.givens)
    }

    pub fn solution_in_file(&self) -> Option<&[u8]> {
        match &self.stated {
            StatedSolution::None => None,
            StatedSolution::Right => Some(&self.solution),
            StatedSolution::Wrong(stated) => Some(stated),
        }
    }

    pub fn layout(&self) -> Option<Layout> {
        let plain = match &*self.regions {
            "" => Layout::standard(self.size()).clone(),
            regions => Layout::from_letters(regions.as_bytes())?,
        };
        if self.rules.is_empty() { Some(plain) } else { plain.with_rule_text(&self.rules) }
    }
}
