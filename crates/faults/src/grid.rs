//! Why some cells make no grid, or are not allowed in it.

use sudokud_core::grid::{Alphabet, CellAt, MAX_SIZE};

use crate::spell::Quote;

/// A `size` is the side of the grid that was expected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GridFault {
    Missing,
    MissingUnder(Quote),
    NotAGrid {
        text: Quote,
        size: usize,
    },
    WrongLength {
        cells: usize,
        size: usize,
    },
    /// It is short, and all digits.
    LostZeros {
        cells: usize,
        size: usize,
    },
    MapLength {
        cells: usize,
        size: usize,
    },
    FieldCount {
        cells: usize,
        size: usize,
    },
    ListLength {
        cells: usize,
    },
    /// `cells` is `None` if they cannot be told apart.
    UnevenRow {
        row: usize,
        cells: Option<usize>,
        width: usize,
    },
    NotSquare {
        rows: usize,
        width: usize,
    },
    TooLarge {
        rows: usize,
        width: usize,
    },
    UnclearCells,
    LooseGivens,
    Rounded(Quote),
    Candidates,
    BoxOrder,
    DrawnWalls,
    ListedByCoordinates,
    UnclearOrigin,
    RepeatedCell,
    /// With the key that most of them have.
    OtherValueKey(Quote),
    NumberTooLarge {
        number: u64,
        size: usize,
        alphabet: Alphabet,
    },
    BadSymbol {
        text: Quote,
        size: usize,
        alphabet: Alphabet,
    },
    UnsavedFormula,
    SamuraiMark,
    SamuraiRow {
        cells: usize,
        width: usize,
    },
    SamuraiLines {
        lines: usize,
        needed: usize,
    },
    SamuraiOverlap(CellAt),
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn use_symbols(alphabet: Alphabet, size: usize) -> String {
    format!("Use {} for givens, and - _ . 0 or a space for blanks.", alphabet.describe(size))
}

impl GridFault {
    /// `noun` is what the grid is called.
    pub(crate) fn words(&self, noun: &str) -> String {
        let length = |cells: usize, size: usize| {
            format!("This {noun} has {cells} cells, but a {size}x{size} one has {}.", size * size)
        };
        match *self {
            Self::Missing => format!("The {noun} is missing from this line. Fill it in, or remove the line."),
            Self::MissingUnder(ref key) => {
                format!("There is no puzzle under {key:?}. Give the givens as a grid, in a string or an array.")
            }
            Self::NotAGrid { ref text, size } => format!(
                "The text {text:?} is not a {noun} of {} cells. Mend it, or start the line with # if it is a remark.",
                size * size
            ),
            Self::WrongLength { cells, size } if cells < size * size => length(cells, size) + " Add the missing cells.",
            Self::WrongLength { cells, size } => length(cells, size) + " Remove the extra characters.",
            Self::LostZeros { cells, size } => {
                length(cells, size)
                    + " If a spreadsheet dropped its leading zeros, import the column as text; else add the missing cells."
            }
            Self::MapLength { cells, size } => {
                format!("This box map has {cells} cells, but its puzzle has {}. Give every cell one label.", size * size)
            }
            Self::FieldCount { cells, size } => format!(
                "This line has {cells} cells, but a {size}x{size} {noun} has {}. Give every cell one field.",
                size * size
            ),
            Self::ListLength { cells } => {
                format!("This list has {cells} cells, which make no square grid; a 9x9 one has 81. Add or remove cells.")
            }
            Self::UnevenRow { row, cells, width } => format!(
                "The {noun} has uneven rows: row {row} has {}, where {width} are expected. Give every row the same number of cells.",
                cells.map_or("cells that cannot be told apart".into(), |cells| counted(cells, "cell"))
            ),
            Self::NotSquare { rows, width } => format!(
                "The {noun} is not square: it has {} of {width} cells. {}",
                counted(rows, "row"),
                if rows + 2 > 2 * width {
                    "If these are several grids, one has lost or gained a row: put an empty line after each, to see which."
                } else {
                    "Add or remove rows or cells until the two are equal."
                }
            ),
            Self::TooLarge { rows, width } => {
                format!("The {noun} is {rows}x{width}, past the size limit of {MAX_SIZE}x{MAX_SIZE}.")
            }
            Self::LooseGivens => format!(
                "The digits from here on look like givens, but make no {noun}. Put a title such as \"Puzzle 1\" and an empty row between grids, and write their blanks as dots. If they are no givens, put a word in each row."
            ),
            Self::UnclearCells => format!(
                "These lines make no {noun}: their cells cannot be told apart. Write one row a line, and one character a cell."
            ),
            Self::Rounded(ref number) => format!(
                "A spreadsheet has rounded this {noun} to the number {number}, and its digits are gone. Go back to the original file, and import the column as text."
            ),
            Self::Candidates => "This is a grid of candidates (pencil marks), not a puzzle. Export the givens only.".into(),
            Self::BoxOrder => "These cells are listed box by box, and only row by row is read. Give them as rows.".into(),
            Self::DrawnWalls => "This grid has regions or cages that are drawn as walls, and those are not read from text. Give it as plain rows, with a box map or a cage file.".into(),
            Self::ListedByCoordinates => "The givens are listed by their coordinates, in a form that is not read. Give them as a grid, or as records with a row, a column and a value.".into(),
            Self::UnclearOrigin => "These cells are listed by row and column, but one lies outside the grid, or there is no telling whether they count from 0 or from 1. Check them, and list the blank cells too.".into(),
Self::OtherValueKey(ref key) => format!("One of these cells has its digit under another key than {key:?}. Give them all the same keys."),
            Self::RepeatedCell => "Two of these cells have the same row and column. List each cell once.".into(),
            Self::NumberTooLarge { number: number @ 10.., size: size @ ..=9, .. } => format!(
                "The number {number} is larger than the size of a {size}x{size} puzzle. Candidate lists are not read: leave such a cell blank."
            ),
            Self::NumberTooLarge { number, size, alphabet } => format!(
                "The {} {number} is larger than the size of a {size}x{size} puzzle. {}",
                if number > 9 { "number" } else { "digit" },
                use_symbols(alphabet, size)
            ),
            Self::BadSymbol { ref text, size, alphabet } => match text.to_string().parse::<char>() {
                Ok(symbol) => format!("The character {symbol:?} is not allowed. {}", use_symbols(alphabet, size)),
                Err(_) => format!("The cell {text:?} is not allowed. {}", use_symbols(alphabet, size)),
            },
            Self::UnsavedFormula => "This cell is a formula whose value was not saved. Open the workbook in a spreadsheet, and save it again.".into(),
            Self::SamuraiMark => "This row of a samurai has a mark that is no digit and no blank. Correct it.".into(),
            Self::SamuraiRow { cells, width } => {
                format!("This row of a samurai has {cells} cells, but needs {width}. Check it against its source.")
            }
            Self::SamuraiLines { lines, needed } => format!("This samurai has {lines} of its {needed} lines. Add the others."),
            Self::SamuraiOverlap(cell) => format!(
                "Two grids of this samurai give different digits for {cell}, which they share. List them as top left, top right, middle, bottom left, bottom right."
            ),
        }
    }
}
