//! What a reader warns of. The puzzle is checked all the same, but perhaps not as it was meant.

use sudokud_core::grid::RuleKind;

use crate::fix::Fix;
use crate::spell::Quote;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadingDoubt {
    #[error("Short rows were padded with blanks (line {}). Write blanks as - or . so that no editor strips them.", .0.iter().map(u64::to_string).collect::<Vec<_>>().join(", "))]
    PaddedRows(Vec<u64>),
    #[error("The box map has regions in several pieces: {}. That is allowed; check that you meant it.", .0.join(", "))]
    SplitRegions(Vec<String>),
    #[error(
        "The file says it has {stated} puzzles, but it has {found}. It may be cut short: copy it again, or correct the count."
    )]
    WrongCount { stated: u64, found: u64 },
    #[error(
        "This was read as a {size}x{size} puzzle, among {usual}x{usual} ones. If it is one of those, restore its missing cells."
    )]
    OtherSize { size: usize, usual: usize },

    #[error("These {lines} lines were read as {size}x{size} puzzles, but could be one {lines}x{lines} grid.")]
    MayBeOneGrid { lines: usize, size: usize },
    #[error(
        "0 was read as a blank, but this puzzle may count from 0: it has other blanks, and no {size}. If it does, write {size} for each 0."
    )]
    MayCountFromZero { size: usize },
    #[error(
        "The grid has an empty row or column at its edge, so it could be placed in more than one way. Write blanks as . to decide."
    )]
    UnclearPlacing,
    #[error(
        "This full grid does not solve the puzzle before it, so it was checked as a puzzle of its own. If it is a solution, write \"Solution\" in front of it."
    )]
    MayBeSolution,
    #[error(
        "These full grids were checked as puzzles of their own. If they are the solutions of the puzzles before them, call them \"solutions\"."
    )]
    MayBeSolutions,

    #[error(
        "This grid is in a comment, so it was not checked. If it is a puzzle, give it a line of its own."
    )]
    GridInComment,
    /// With its name, if it has one.
    #[error("{} was not checked, because another grid beside it is the puzzle.", .0.as_ref().map_or("This grid".into(), |name| format!("The grid under {name:?}")))]
    SpareGrid(Option<Quote>),
    #[error(
        "A spreadsheet has rounded this solution to a number, so it was not checked. Import the column as text."
    )]
    RoundedSolution,
    #[error("The puzzle has regions of its own, but the box map file was used. Remove one of the two.")]
    OwnMapIgnored,
    #[error(
        "The table {0:?} was not checked, because its names speak of a player's progress. If it holds puzzles, call their column \"puzzle\"."
    )]
    ProgressTable(Quote),
    #[error(
        "The pictures in this document were not read. If any shows a puzzle, save the document as a PDF."
    )]
    PicturesInDocument,

    #[error("The file speaks of a Sudoku variant that was not applied: \"{0}\".")]
    NamesVariant(Quote),
    #[error("The file speaks of a jigsaw, but the puzzle has no box map.")]
    NamesJigsaw,
    #[error("Rules in words cannot be applied: \"{0}\".")]
    RulesInWords(Quote),
    #[error(
        "The walls of this grid are not those of plain boxes, and regions that are drawn in text are not read. If it is a jigsaw, give it a box map."
    )]
    DrawnWalls,
    #[error("{0} may stand for a rule that was not applied.")]
    MayBeRule(Marking),
    #[error(
        "{0} splits the filled cells into classes, which may be givens and a player's digits. All were read as givens."
    )]
    CellClasses(Marking),
}

impl ReadingDoubt {
    pub(crate) fn fix(&self) -> Option<Fix> {
        match self {
            Self::MayBeOneGrid { .. } => Some(Fix::ChooseFormat),
            Self::SpareGrid(_) => Some(Fix::ChooseField),
            _ => None,
        }
    }
}

/// Something in a file whose meaning is not known. It displays as the start of a sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Marking {
    #[error("The attribute {0:?} of the cells")]
    Attribute(Quote),
    #[error("The name of their elements")]
    ElementName,
    #[error("The markup of a table")]
    TableMarkup,
    #[error("The key {0:?} of some cells")]
    CellKey(Quote),
    #[error("The colour of some cells")]
    CellColour,
    #[error("The style of some cells")]
    CellStyle,
    #[error("The marks in some cells")]
    CellMarks,
    #[error("The drawing under {0:?}")]
    Drawing(Quote),
    #[error("The {} clue {text:?}", .kind.name())]
    Clue { kind: RuleKind, text: Quote },
    #[error("A cage that has no plain sum")]
    CageWithoutSum,
    #[error("An outline that is none of the grid's regions")]
    Outline,
    #[error("The letter {0}")]
    Letter(Quote),
}
