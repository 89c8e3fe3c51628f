//! Stores as text those types that check what they hold, so that reading one back checks it again.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::candidates::Candidates;
use super::grid::Grid;
use super::puzzle::Puzzle;
use crate::grid::{self, ExtraRule, RuleKind};
use crate::rating::{Difficulty, Technique};
use crate::symmetry::Symmetry;

macro_rules! as_text {
    ($($name:ident: $write:expr, $read:expr;)*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(&$write(self))
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $read(String::deserialize(deserializer)?.as_str()).map_err(D::Error::custom)
            }
        }
    )*};
}

as_text! {
    Grid: Grid::to_string, str::parse::<Grid>;
    Puzzle: Puzzle::to_string, str::parse::<Puzzle>;
    ExtraRule: ExtraRule::to_string, one_rule;
    Candidates: Candidates::to_string, candidates;
    RuleKind: |kind: &RuleKind| kind.name(), |name| RuleKind::from_name(name).ok_or("no rule has this name");
    Technique: Technique::to_string, |name| Technique::from_name(name).ok_or("no technique has this name");
    Symmetry: Symmetry::to_string, |name| Symmetry::from_name(name).ok_or("no symmetry has this name");
}

fn one_rule(text: &str) -> Result<ExtraRule, String> {
    let rules = ExtraRule::list(text).map_err(|error| error.to_string())?;
    <[_; 1]>::try_from(rules).map(|[rule]| rule).map_err(|_| "expected just one rule".into())
}

fn candidates(text: &str) -> Result<Candidates, &'static str> {
    let read = || {
        let size = grid::size_for(text.split_whitespace().count())? as u32;
        let add = |bits: u32, symbol: char| {
            Some(bits | 1 << symbol.to_digit(36).filter(|digit| (1..=size).contains(digit))?)
        };
        let cell = |cell: &str| if cell == "." { Some(0) } else { cell.chars().try_fold(0, add) };
        Some(Candidates { cells: text.split_whitespace().map(cell).collect::<Option<_>>()? })
    };
    read().ok_or("expected the digits of each cell of a square grid, with a space between two cells")
}

impl Serialize for Difficulty {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.value())
    }
}

impl<'de> Deserialize<'de> for Difficulty {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Some(f64::deserialize(deserializer)?).filter(|value| (0.0..=10.0).contains(value));
        value.map(Self::from_value).ok_or_else(|| D::Error::custom("a difficulty is from 0 to 10"))
    }
}
