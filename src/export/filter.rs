//! Which puzzles are exported, and why each of the others is not.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use sudokud_core::Symmetry;
use sudokud_core::rating::can_rate;

use crate::outcome::{Original, Row, Verdict};

#[derive(Clone, Debug, Default)]
pub struct ExportFilter {
    pub rating: Option<RangeInclusive<f64>>,
    /// Any of these will do. Empty means all.
    pub bands: Vec<SmolStr>,
    pub clues: Option<RangeInclusive<f64>>,
    pub symmetry: Option<WantedSymmetry>,
    pub limit: Option<u64>,
    pub strict: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum WantedSymmetry {
    None,
    Any,
    Including(Symmetry),
}

/// A puzzle counts under the first of these that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum LeftOut {
    Verdict(Verdict),
    WrongSolution,
    WrongGrade,
    /// Its repair is certain, but its cells could not be found in its record.
    NotRepaired,
    /// In a table or a tree, a grid under 4x4 is not told from other values.
    TooSmall,
    CompleteGrid,
    InCatalogue,
    Duplicate,
    Warning,
    HasExtraRules,
    NotRated,
    Rating,
    Band,
    Clues,
    Symmetry,
    Limit,
}

impl LeftOut {
    /// Whether a duplicate of such a puzzle could still be wanted.
    pub fn may_spare_a_copy(self) -> bool {
        !matches!(self, Self::Verdict(_) | Self::InCatalogue | Self::Duplicate | Self::Limit)
    }

    /// Whether more time might have let it in.
    pub fn is_undecided(self) -> bool {
        matches!(self, Self::Verdict(Verdict::Timeout) | Self::NotRated)
    }

    /// As the list of changes has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Verdict(_) | Self::WrongSolution | Self::WrongGrade | Self::Duplicate => self.words(),
            Self::NotRepaired => "not_repaired",
            Self::TooSmall => "too_small",
            Self::CompleteGrid => "no_blanks",
            Self::InCatalogue => "in_catalogue",
            Self::Warning => "warning",
            Self::HasExtraRules | Self::NotRated => "not_rated",
            Self::Rating => "rating",
            Self::Band => "band",
            Self::Clues => "clues",
            Self::Symmetry => "symmetry",
            Self::Limit => "limit",
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Verdict(verdict) => verdict.name(),
            Self::WrongSolution => "wrong_solution",
            Self::WrongGrade => "wrong_grade",
            Self::NotRepaired => "in a spelling that --fix cannot edit",
            Self::TooSmall => "too small for any but its own format",
            Self::CompleteGrid => "with no blanks",
            Self::InCatalogue => "in the catalogue",
            Self::Duplicate => "duplicate",
            Self::Warning => "with a warning, under --strict",
            Self::HasExtraRules => "with rules that have no rating",
            Self::NotRated => "not rated in time",
            Self::Rating => "outside --rating",
            Self::Band => "outside --band",
            Self::Clues => "outside --clues",
            Self::Symmetry => "without that --symmetry",
            Self::Limit => "past --limit",
        }
    }
}

/// What is known of a row besides its own fields.
pub struct RowStanding<'a> {
    pub original: Option<Original<'a>>,
    pub has_warning: bool,
    /// It was to be compared with the others, but time ran out.
    pub is_uncompared: bool,
    /// It is a complete grid among puzzles.
    pub is_stray_grid: bool,
    /// Its stated solution is wrong, and will be corrected.
    pub gets_new_solution: bool,
    pub gets_new_grade: bool,
}

impl ExportFilter {
    pub fn needs_ratings(&self) -> bool {
        self.rating.is_some() || !self.bands.is_empty()
    }

    /// Whether it lets in every puzzle that has no problem.
    pub fn takes_all(&self) -> bool {
        !self.needs_ratings() && self.clues.is_none() && self.symmetry.is_none() && self.limit.is_none()
    }

    /// `taken` is the number of puzzles that have been let in so far.
    #[inline]
    pub fn refusal(&self, row: &Row, standing: &RowStanding, taken: u64) -> Option<LeftOut> {
        let Some(puzzle) = row.puzzle.filter(|_| row.verdict == Verdict::Unique) else {
            return Some(LeftOut::Verdict(row.verdict));
        };
        let is_outside = |range: &Option<RangeInclusive<f64>>, value: f64| {
            range.as_ref().is_some_and(|it| !it.contains(&value))
        };
        let rating = row.facts.rating;
        Some(match () {
            () if row.wrong_solution && !standing.gets_new_solution => LeftOut::WrongSolution,
            () if row.wrong_grade && !standing.gets_new_grade => LeftOut::WrongGrade,
            () if standing.is_stray_grid => LeftOut::CompleteGrid,
            () if standing.is_uncompared => LeftOut::Verdict(Verdict::Timeout),
            () if standing.original.is_some_and(|original| original.is_in_catalogue) => LeftOut::InCatalogue,
            () if standing.original.is_some() => LeftOut::Duplicate,
            () if self.strict && standing.has_warning => LeftOut::Warning,
            () if self.needs_ratings() && !can_rate(puzzle.layout.rule_kinds()) => LeftOut::HasExtraRules,
            () if self.needs_ratings() && rating.is_none() => LeftOut::NotRated,
            () if rating.is_some_and(|it| is_outside(&self.rating, it.difficulty.value())) => LeftOut::Rating,
            () if !self.bands.is_empty()
                && row.facts.band.as_ref().is_none_or(|band| !self.bands.contains(band)) =>
            {
                LeftOut::Band
            }
            () if self.clues.is_some() && is_outside(&self.clues, puzzle.clues() as f64) => LeftOut::Clues,
            () if self.symmetry.is_some_and(|wanted| !wanted.is_met_by(Symmetry::of(puzzle))) => {
                LeftOut::Symmetry
            }
            () if self.limit.is_some_and(|limit| taken >= limit) => LeftOut::Limit,
            () => return None,
        })
    }
}

impl WantedSymmetry {
    pub fn is_met_by(self, symmetry: Symmetry) -> bool {
        match self {
            Self::None => symmetry == Symmetry::NONE,
            Self::Any => symmetry != Symmetry::NONE,
            Self::Including(wanted) => symmetry.includes(wanted),
        }
    }
}

/// `A..B` takes in both ends. Either may be left out, and one number stands for itself.
pub fn parse_range(text: &str) -> Result<RangeInclusive<f64>, &'static str> {
    let (start, end) = text.split_once("..").unwrap_or((text, text));
    let bound = |bound: &str, open: f64| {
        if bound.is_empty() && !text.is_empty() { Some(open) } else { bound.trim().parse().ok() }
    };
    let range = bound(start, 0.0).zip(bound(end, f64::INFINITY)).map(|(start, end)| start..=end);
    range
        .filter(|range| !range.is_empty() && !text.contains("..."))
        .ok_or("use A..B with the lower number first, or A.., ..B or A")
}

pub fn parse_symmetry(text: &str) -> Result<WantedSymmetry, String> {
    match text {
        "none" => Ok(WantedSymmetry::None),
        "any" => Ok(WantedSymmetry::Any),
        name => Symmetry::from_name(name).map(WantedSymmetry::Including).ok_or_else(|| {
            format!("use one of: none, any, {}", Symmetry::EACH.map(Symmetry::name).join(", "))
        }),
    }
}
