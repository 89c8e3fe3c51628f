//! What the network tells of a cell. It answers three questions apart: which symbol the cell has, how
//! that was put there, and what else is drawn in the cell.

use std::ops::Range;

/// What a cell may hold. The first is a blank, and the digits 1 to 9 are at their own indexes.
pub const SYMBOLS: [&str; 41] = [
    "-", "1", "2", "3", "4", "5", "6", "7", "8", "9", "0", "10", "11", "12", "13", "14", "15", "16", "A",
    "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M", "N", "O", "P", "a", "b", "c", "d", "e", "f",
    "g",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Print,
    Handwriting,
    /// Print that is not upright, or is mirrored.
    Turned,
}

/// What a cell has besides its symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decoration {
    None,
    /// Candidates, or a number in a corner.
    SmallPrint,
    /// The outline of a killer cage.
    Cage,
    /// A thin line from corner to corner.
    Diagonal,
    /// A part of a thermometer, an arrow or the like.
    Line,
    /// A circle or a square.
    Shape,
}

/// Where the answers to each question are among the network's outputs.
pub const QUESTIONS: [Range<usize>; 3] = [0..STYLES, STYLES..DECORATIONS, DECORATIONS..OUTPUTS];
pub const OUTPUTS: usize = DECORATIONS + Decoration::Shape as usize + 1;
const STYLES: usize = SYMBOLS.len();
const DECORATIONS: usize = STYLES + Style::Turned as usize + 1;

/// The probability of each answer. Those of one question add up to 1.
#[derive(Clone, Copy, Debug)]
pub struct Probabilities(pub [f32; OUTPUTS]);

impl Probabilities {
    /// `index` is one of [`SYMBOLS`].
    pub fn symbol(&self, index: usize) -> f32 {
        self.0[index]
    }

    /// That the cell has a symbol at all.
    pub fn filled(&self) -> f32 {
        1.0 - self.0[0]
    }

    /// That the cell has a symbol, and in this style.
    pub fn style(&self, style: Style) -> f32 {
        self.filled() * self.0[STYLES + style as usize]
    }

    pub fn decoration(&self, decoration: Decoration) -> f32 {
        self.0[DECORATIONS + decoration as usize]
    }

    pub fn mean(all: &[Self]) -> Self {
        Self(std::array::from_fn(|index| all.iter().map(|one| one.0[index]).sum::<f32>() / all.len() as f32))
    }
}
