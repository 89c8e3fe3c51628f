//! Solves as people do, always with the easiest technique that gets anywhere,
//! and rates a puzzle by the hardest that it took.
//!
//! A round applies everything that its technique finds. No choice is made, so
//! the order of cells cannot matter, and equivalent puzzles get the same rating.

mod board;
mod chains;
mod patterns;
mod sets;
mod singles;
#[cfg(test)]
mod tests;
mod uniqueness;

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

pub use self::board::{Action, Step};
use self::board::{Board, Findings};
use crate::grid::Puzzle;
use crate::read::Alphabet;
use crate::solve::Budget;

/// From the easiest to the hardest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Technique {
    /// The grid is already full.
    None,
    HiddenSingleInBox,
    HiddenSingleInLine,
    LockedSingle,
    PairSingle,
    NakedSingle,
    TripleSingle,
    Pointing,
    Claiming,
    NakedPair,
    XWing,
    HiddenPair,
    NakedTriple,
    Swordfish,
    HiddenTriple,
    XyWing,
    XyzWing,
    UniqueRectangle,
    NakedQuad,
    Jellyfish,
    HiddenQuad,
    BivalueGrave,
    XChain,
    Chain,
    ForcingChain,
    /// None of the above is enough.
    Beyond,
}

struct Rung {
    technique: Technique,
    name: &'static str,
    /// In tenths. Chains add to it for their length.
    difficulty: u8,
    find: fn(&Board, &mut Findings),
}

const fn rung(
    technique: Technique,
    name: &'static str,
    difficulty: u8,
    find: fn(&Board, &mut Findings),
) -> Rung {
    Rung { technique, name, difficulty, find }
}

const LADDER: [Rung; 26] = [
    rung(Technique::None, "none", 0, |_, _| {}),
    rung(Technique::HiddenSingleInBox, "hidden_single_in_box", 10, |board, found| {
        singles::hidden(board, found, true)
    }),
    rung(Technique::HiddenSingleInLine, "hidden_single_in_line", 14, |board, found| {
        singles::hidden(board, found, false)
    }),
    rung(Technique::LockedSingle, "single_by_pointing", 18, singles::after_pointing),
    rung(Technique::PairSingle, "single_by_hidden_pair", 21, |board, found| {
        sets::single_after_hidden(board, found, 2)
    }),
    rung(Technique::NakedSingle, "naked_single", 24, singles::naked),
    rung(Technique::TripleSingle, "single_by_hidden_triple", 27, |board, found| {
        sets::single_after_hidden(board, found, 3)
    }),
    rung(Technique::Pointing, "pointing", 30, |board, found| patterns::locked(board, found, true)),
    rung(Technique::Claiming, "claiming", 33, |board, found| patterns::locked(board, found, false)),
    rung(Technique::NakedPair, "naked_pair", 36, |board, found| sets::naked(board, found, 2)),
    rung(Technique::XWing, "x_wing", 39, |board, found| sets::fish(board, found, 2)),
    rung(Technique::HiddenPair, "hidden_pair", 41, |board, found| sets::hidden(board, found, 2)),
    rung(Technique::NakedTriple, "naked_triple", 43, |board, found| sets::naked(board, found, 3)),
    rung(Technique::Swordfish, "swordfish", 45, |board, found| sets::fish(board, found, 3)),
    rung(Technique::HiddenTriple, "hidden_triple", 47, |board, found| sets::hidden(board, found, 3)),
    rung(Technique::XyWing, "xy_wing", 50, |board, found| patterns::wing(board, found, 2)),
    rung(Technique::XyzWing, "xyz_wing", 52, |board, found| patterns::wing(board, found, 3)),
    rung(Technique::UniqueRectangle, "unique_rectangle", 55, uniqueness::rectangle),
    rung(Technique::NakedQuad, "naked_quad", 57, |board, found| sets::naked(board, found, 4)),
    rung(Technique::Jellyfish, "jellyfish", 58, |board, found| sets::fish(board, found, 4)),
    rung(Technique::HiddenQuad, "hidden_quad", 59, |board, found| sets::hidden(board, found, 4)),
    rung(Technique::BivalueGrave, "bivalue_grave", 61, uniqueness::bivalue_grave),
    rung(Technique::XChain, "x_chain", 64, |board, found| chains::find(board, found, chains::Kind::OneDigit)),
    rung(Technique::Chain, "alternating_chain", 72, |board, found| {
        chains::find(board, found, chains::Kind::Alternating)
    }),
    rung(Technique::ForcingChain, "forcing_chain", 84, |board, found| {
        chains::find(board, found, chains::Kind::Forcing)
    }),
    rung(Technique::Beyond, "beyond_chains", 100, |_, _| {}),
];

impl Technique {
    pub fn name(self) -> &'static str {
        LADDER[self as usize].name
    }

    /// The rating of its simplest case.
    pub fn difficulty(self) -> Difficulty {
        Difficulty(LADDER[self as usize].difficulty)
    }
}

impl FromStr for Technique {
    type Err = ();

    fn from_str(name: &str) -> Result<Self, ()> {
        LADDER.iter().find(|rung| rung.name == name).map(|rung| rung.technique).ok_or(())
    }
}

impl Serialize for Technique {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// From 0 to 10, kept in tenths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Difficulty(u8);

impl Difficulty {
    pub fn value(self) -> f64 {
        f64::from(self.0) / 10.0
    }

    pub fn from_value(value: f64) -> Self {
        Self((value * 10.0).round() as u8)
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rating {
    pub difficulty: Difficulty,
    pub technique: Technique,
}

#[derive(Clone, Debug)]
pub struct Explanation {
    pub steps: Vec<(Technique, Step)>,
    pub rating: Rating,
}

/// The puzzle must have exactly one solution. `None` if time ran out.
pub fn rate(puzzle: Puzzle, budget: Budget) -> Option<Rating> {
    climb(puzzle, budget, None).map(|explanation| explanation.rating)
}

/// Like [`rate`], with each step in words.
pub fn explain(puzzle: Puzzle, budget: Budget, alphabet: Alphabet) -> Option<Explanation> {
    climb(puzzle, budget, Some(alphabet))
}

fn climb(puzzle: Puzzle, budget: Budget, words: Option<Alphabet>) -> Option<Explanation> {
    let timer = budget.start()?;
    let mut board = Board::new(puzzle, words.unwrap_or(Alphabet::PLAIN));
    let mut findings = Findings::new(timer, words.is_some());
    let rated = |technique: Technique, extra: u8| Rating {
        difficulty: Difficulty(technique.difficulty().0 + extra),
        technique,
    };
    let mut explanation = Explanation { steps: Vec::new(), rating: rated(Technique::None, 0) };
    while !board.is_full() {
        let fruitful = LADDER.iter().find(|rung| {
            (rung.find)(&board, &mut findings);
            !findings.is_empty()
        });
        if timer.expired() {
            return None;
        }
        let Some(Rung { technique, .. }) = fruitful else {
            return Some(Explanation { rating: rated(Technique::Beyond, 0), ..explanation });
        };
        explanation.rating = explanation.rating.max(rated(*technique, findings.extra_difficulty));
        explanation.steps.extend(findings.apply(&mut board).into_iter().map(|step| (*technique, step)));
    }
    Some(explanation)
}
