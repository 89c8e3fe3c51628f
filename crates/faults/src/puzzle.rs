//! Why grids that were read make no puzzle: a solution, a map, cages or rules are missing, or do not fit.

use sudokud_core::grid::{BoxShape, RuleKind};

use crate::fix::{CompanionKind, Fix};
use crate::spell::{Bytes, Quote};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PuzzleFault {
    #[error(
        "This solution has no puzzle. Put its puzzle beside it, or give the two the same number. To check it as a finished grid, remove the word that calls it a solution."
    )]
    LoneSolution,
    #[error(
        "This solution has no puzzle just before it, and a section of answers is paired only in a text of up to {0}. Put it beside its puzzle."
    )]
    DistantSolution(Bytes),
    #[error("This solution is not a grid. Correct it, or remove it.")]
    SolutionIsNoGrid,
    #[error("This box map has no puzzle.")]
    LoneMap,
    #[error("This looks like a box map, not a puzzle: its letters are not allowed as givens.")]
    LooksLikeMap,
    #[error("This is an extra rule ({0}) with no puzzle. Add the givens.")]
    LoneRule(Quote),
    #[error(
        "This grid comes with a mask ({0:?}), and there is no telling whether that flags the givens or the blanks. Rename it to \"given\" or \"editable\", or give the givens as a grid."
    )]
    UnclearMask(Quote),

    #[error(
        "This puzzle is {size}x{size}, but only {wanted}x{wanted} puzzles are accepted here. If it is meant to be one, check it for missing or extra rows and cells."
    )]
    WrongSize { size: usize, wanted: usize },
    #[error("The box map is {map}x{map}, but the puzzle is {size}x{size}. Give them the same size.")]
    MapSize { map: usize, size: usize },
    #[error(
        "The cages are for a {cages}x{cages} grid, but the puzzle is {size}x{size}. Give them the same size."
    )]
    CagesSize { cages: usize, size: usize },
    #[error(
        "The file states boxes of {shape}, which do not fit a {size}x{size} puzzle. Correct the shape, or remove it."
    )]
    StatedBoxes { shape: BoxShape, size: usize },
    #[error(
        "The boxes that were asked for do not fit a {size}x{size} puzzle. Set boxes to auto, none, or a shape of {size} cells."
    )]
    BoxesSetting { size: usize },
    #[error("The puzzle is declared a jigsaw, but has no box map.")]
    NoMap,
    #[error("The puzzle declares an extra rule (killer), but has no cages.")]
    NoCages,
    #[error("The puzzle declares an extra rule ({name}), but not its cells. List them, as in {name}:r1c1r1c2, or use f-puzzles JSON.", name = .0.name())]
    NoCellsForRule(RuleKind),
    #[error(
        "The puzzle declares an extra rule ({0}) that is not known, or not in this form. Write it as in killer=12:r1c1r1c2, with a name from the manual's page on variants, or remove it to solve the puzzle without that rule."
    )]
    UnknownRule(Quote),
    /// In the words of the library that applies the rules.
    #[error("{0}")]
    UnfitRule(String),
}

impl PuzzleFault {
    pub(crate) fn fix(&self) -> Option<Fix> {
        match self {
            Self::DistantSolution(_) => Some(Fix::RaiseLimit("max_lookahead_size".into())),
            Self::LoneMap | Self::LooksLikeMap => Some(Fix::AddPuzzle(CompanionKind::Map)),
            Self::NoMap => Some(Fix::AddMap),
            Self::NoCages => Some(Fix::AddCages),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegionArea {
    pub label: String,
    pub cells: usize,
}

fn list(areas: &[RegionArea]) -> String {
    areas.iter().map(|area| format!("{} has {}", area.label, area.cells)).collect::<Vec<_>>().join(", ")
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MapFault {
    #[error("The box map is empty, or holds no grid. Give it one row of letters a line, or remove it.")]
    Empty,
    #[error("This is a picture or a PDF, and a box map must be text. Write one row of letters a line.")]
    Picture,
    #[error(
        "A second box map starts here. Keep one map in a file, or put each map after its puzzle in the puzzle file."
    )]
    Second,
    #[error("The grid beside this box map cannot be read. Keep only the map in this file.")]
    BesideDamagedGrid,
    #[error("The regions are in a form that cannot be read. Give them as a grid with one label a cell.")]
    UnknownForm,
    #[error(
        "The label {0:?} is not allowed in a box map. Give every cell the letter or digit of its region."
    )]
    BadLabel(Quote),
    #[error("The letter {label} is not allowed: a {size}x{size} box map has only {size} regions, and this one has {} ({}). Give each of {size} regions {size} cells.", .areas.len(), list(.areas))]
    ExtraLabel { label: Quote, size: usize, areas: Box<[RegionArea]> },
    #[error("The regions of the box map are of unequal area: {}. Give each of {size} regions {size} cells.", list(.areas))]
    UnequalAreas { size: usize, areas: Box<[RegionArea]> },
}

/// A [`Quote`] is the label of a cage.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CageFault {
    #[error("A cage file must be text: a grid of labels, and then label=sum for each.")]
    NoText,
    #[error(
        "The cage file has no grid of up to 25x25 labels. Write one row a line, and then label=sum for each cage."
    )]
    NoGrid,
    #[error(
        "The grid of cages has {rows} rows, but this one does not have {rows} labels. Give every cell one, and a dot for no cage."
    )]
    UnevenRow { rows: usize },
    #[error(
        "A cage file holds only cages, but this speaks of another rule. Declare that in the puzzle's own file."
    )]
    OtherRule,
    #[error("The cage {0} has no sum. Add {0}=SUM, in the same letter case, or {0}=? if it has none.")]
    NoSum(Quote),
    #[error("The cage {0} has no number for its sum. Write it as a=12, or a=? if it has none.")]
    BadSum(Quote),
    #[error("The cage {0} has two sums. Keep one, or give the other cage a label of its own.")]
    TwoSums(Quote),
    #[error("There is a sum for {0}, but no cell has that label. Labels differ by letter case.")]
    NoCells(Quote),
}
