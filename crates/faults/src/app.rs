//! Why a text in the format of an app or a forum gives no puzzle.

use sudokud_core::grid::CellAt;

use crate::spell::Quote;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AppFault {
    #[error("This line has more than one puzzle. Give each a line of its own.")]
    SeveralInLine,
    #[error(
        "These pencil marks are damaged, first at {0}. Give each of 81 cells nine places, each with its own digit or a dot."
    )]
    PencilMarks(CellAt),
    #[error("This OpenSudoku game has version {0}, and versions 1 to 5 are read. Export it as .sdm.")]
    OpenSudokuVersion(u32),
    #[error("This OpenSudoku game does not have 81 whole cells. Export it again.")]
    OpenSudokuCells,
    #[error("This is a Solo seed, which holds no puzzle. Copy the game id, which has a colon, instead.")]
    SoloSeed,
    #[error("This Solo id does not describe a whole {size}x{size} grid. Copy it again.")]
    SoloCells { size: usize },
    #[error("This spelling of SumoCue is not read. Copy the text that starts with 3x3: instead.")]
    SumoCue,
    #[error("This killer has {0} marks, but needs one for each of 81 cells. Copy it again.")]
    KillerMarks(usize),
    #[error("This killer does not have a number for each of 81 cells. Copy it again.")]
    KillerNumbers,
    #[error(
        "In this killer, the marks from {0} lead to no sum: they loop, leave the grid, or are not known. Copy it again."
    )]
    KillerPointers(CellAt),
    #[error(
        "This SudokuWiki link is for a killer, a jigsaw or another kind whose links are not read. Give the puzzle as an f-puzzles link, or as text."
    )]
    SudokuWikiKind,
    #[error("This SudokuWiki link does not have 81 whole cells. Copy it again.")]
    SudokuWikiCells,
    #[error("This Penpa link is a drawing, and is not read. Give the puzzle as an f-puzzles link.")]
    Penpa,
    #[error(
        "This SudokuPad link is in the packing scf, which is not read. Export the puzzle as an f-puzzles link or as JSON."
    )]
    ScfPacking,
    #[error(
        "This link holds no puzzle, only its key on a server, and nothing is fetched. Use the long link, which holds the puzzle, or its JSON."
    )]
    ShortLink,
    #[error("This link is damaged or cut short, or unpacks to more than 1 MiB. Copy all of it again.")]
    DamagedLink,
    #[error("This link holds no square grid of up to 25x25 cells, so it is no Sudoku that can be checked.")]
    NoGridInLink,
    #[error(
        "A clue under {0:?} is not as f-puzzles writes it, so its rule cannot be applied. Export the puzzle again."
    )]
    FpuzzlesClue(Quote),
    #[error("A region or a cage is not as SudokuPad writes it. Export the puzzle again.")]
    SudokuPadArea,
}
