//! Why a picture, or a grid in it, gives no puzzle. Each message is meant for the person who took the
//! picture, and says what to do next.

use sudokud_core::solve::Timer;
use sudokud_faults::{Fix, Message};

use crate::variant_mark::VariantMark;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PhotoError {
    #[error("The picture is damaged or cut short ({0}). Copy or export it again.")]
    Damaged(String),
    #[error("The picture is past the limit of {0} megapixels. Scale it down.")]
    TooLarge(u64),
    #[error("The file is past the limit of {0} pages. Split it.")]
    TooManyPages(usize),
    #[error("The picture has a side of over {0} pixels. Crop it to the puzzle, or scale it down.")]
    TooLong(u32),
    #[error("This kind of picture is not read ({0}). Export it as PNG or PDF.")]
    Unsupported(String),
    #[error("The picture is an animation. Save the frame that shows the puzzle as a picture of its own.")]
    Animated,
    #[error(
        "No Sudoku grid was found in the picture. Take it again from straight above, sharp and with the whole grid in view."
    )]
    NoGrid,
    #[error(
        "The grid is cut off at the edge, or only a part of it could be made out. Have the whole grid in view, and sharp."
    )]
    CutOff,
    #[error(
        "The lines of the grid could not be followed. If it is a photo, take it again from straight above, and sharp."
    )]
    FaintLines,
    #[error(
        "The grid has about {rows}x{columns} cells, or is partly hidden; only whole square grids from 4x4 to 16x16 are read."
    )]
    OtherSize { rows: usize, columns: usize },
    #[error(
        "The grid of about {rows}x{columns} cells looks like a table or a crossword. If it is a Sudoku, give it as text."
    )]
    NoSudoku { rows: usize, columns: usize },
    #[error("The grid is joined to others, as in a samurai, and those are not read from pictures.")]
    Joined,
    #[error("The thick lines or colours do not cut the grid into {0} regions of {0} cells.")]
    UnclearWalls(usize),
    #[error("The grid is no classic Sudoku: it has {0}. Those are not read from pictures.")]
    Variant(VariantMark),
    #[error("The grid has no printed digits that can be read. Take a sharper picture of a printed puzzle.")]
    NoDigits,
    #[error(
        "Too many digits are unclear. Take a sharper picture that is not mirrored, or correct the reading."
    )]
    Unclear,
    #[error("The time ran out while the picture was read.")]
    OutOfTime,
    /// The caller could not make a picture of a page, and says why.
    #[error("{0}")]
    Page(String),
    /// The same, where this machine is at fault and not the file. It may work later.
    #[error("{0}")]
    System(String),
}

impl PhotoError {
    /// With the advice that differs by who reads it.
    pub fn message(&self) -> Message {
        Message::from(self.to_string()).and(match self {
            Self::TooLarge(_) => Fix::RaiseLimit("max_photo_megapixels".into()).into(),
            Self::TooManyPages(_) => Fix::RaiseLimit("max_pages".into()).into(),
            Self::OtherSize { .. } | Self::Joined => Fix::TypePuzzle.into(),
            Self::UnclearWalls(_) => Fix::AddMapToPicture.into(),
            Self::Variant(VariantMark::Cages | VariantMark::SmallPrint) => Fix::AddCages.into(),
            Self::Variant(_) => {
                "Write the puzzle with its rules in a file that can state them, such as JSON or f-puzzles."
                    .into()
            }
            _ => Message::default(),
        })
    }

    /// Whether a whole picture or page was not looked at.
    pub fn leaves_page_unread(&self) -> bool {
        matches!(
            self,
            Self::Damaged(_)
                | Self::TooLarge(_)
                | Self::TooLong(_)
                | Self::TooManyPages(_)
                | Self::Unsupported(_)
                | Self::Animated
                | Self::Page(_)
        )
    }

    pub(crate) fn damaged(error: impl ToString) -> Self {
        Self::Damaged(error.to_string().chars().take(200).collect())
    }
}

pub fn check_time(timer: &Timer) -> Result<(), PhotoError> {
    if timer.expired() { Err(PhotoError::OutOfTime) } else { Ok(()) }
}
