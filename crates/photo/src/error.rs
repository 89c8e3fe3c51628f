//! Why a picture gives no puzzle. Each message is meant for the person who took the picture, and
//! says what to do next.

use sudokud_core::solve::Timer;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PhotoError {
    #[error("The picture is damaged or cut short ({0}). Copy or export it again.")]
    Damaged(String),
    #[error("The picture is past the limit of {0} megapixels. Scale it down, or raise max_photo_megapixels.")]
    TooLarge(u64),
    #[error(
        "No Sudoku grid was found in the picture. Take it again from straight above, sharp and with the whole grid in view."
    )]
    NoGrid,
    #[error(
        "The grid in the picture is of another size, about {rows}x{columns}, or is cut off; only whole 9x9 grids are read. Type it into a text file."
    )]
    OtherSize { rows: usize, columns: usize },
    #[error(
        "The picture shows a jigsaw: its thick lines do not form 3x3 boxes. Put its box map beside it, as NAME.boxmap.txt."
    )]
    Jigsaw,
    #[error(
        "The grid has handwriting, or other marks that are not printed digits. Use a picture of the untouched puzzle, or correct the reading."
    )]
    Handwriting,
    #[error("The grid has no digits that can be read. Take a sharper picture of a printed puzzle.")]
    NoDigits,
    #[error("Too many digits are unclear. Take a sharper picture, or correct the reading.")]
    Unclear,
    #[error("The time ran out while the picture was read.")]
    OutOfTime,
}

pub fn check_time(timer: &Timer) -> Result<(), PhotoError> {
    if timer.expired() { Err(PhotoError::OutOfTime) } else { Ok(()) }
}
