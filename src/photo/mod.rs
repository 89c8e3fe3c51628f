//! Pixels to a puzzle.
//!
//! [`decode`] makes the picture grey. [`seeds`] finds shapes that may be cells,
//! and from each [`lattice`] follows the printed lines outwards, corner by
//! corner, so that perspective and curled paper need no model of their own.
//! A small network ([`net`]) classifies the [`cells`], and [`decide`] weighs its doubts.

pub mod cells;
mod decide;
pub mod decode;
pub mod gray;
pub mod lattice;
mod locate;
pub mod net;
mod seeds;
mod walls;

pub use locate::{Located, locate};

use self::cells::{Class, Odds};
use self::gray::Gray;
use self::lattice::Mesh;
use self::net::Net;
use crate::grid::Layout;
use crate::solve::{Budget, Timer};

/// A grid that was found, whether or not its digits can be trusted.
#[derive(Clone, Debug)]
pub struct Reading {
    pub givens: Vec<u8>,
    /// Cells to check against the picture.
    pub doubts: Vec<Doubt>,
    /// The picture has another grid of about the same size.
    pub has_rival: bool,
    /// Why the reading must not be used as it is.
    pub objection: Option<Refusal>,
    /// The grid, straightened and upright.
    pub picture: Gray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Doubt {
    pub cell: usize,
    /// What it looked most like, if the rules made us take something else.
    pub repaired_from: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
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
    #[error("The time ran out while the picture was read. Raise RUNTIME, or set it to none.")]
    OutOfTime,
}

fn check_time(timer: &Timer) -> Result<(), Refusal> {
    if timer.expired() { Err(Refusal::OutOfTime) } else { Ok(()) }
}

/// `map` is the layout to read under, where the user has given one.
pub fn read(
    image: &Gray,
    net: &Net,
    map: Option<&Layout>,
    budget: Budget,
    timer: &Timer,
) -> Result<Reading, Refusal> {
    check_time(timer)?;
    let located = locate(image, timer)?;
    let mesh = upright(image, &located.mesh, net, timer)?;
    let odds = cells::classify(image, &mesh, net, &cells::VIEWS);
    check_time(timer)?;
    let mut decision = decide::decide(&odds, map.unwrap_or(Layout::standard(9)), budget);
    check_time(timer)?;
    if map.is_none() && located.is_jigsaw {
        decision.objection = Some(Refusal::Jigsaw);
    }
    Ok(Reading {
        givens: decision.givens,
        doubts: decision.doubts,
        has_rival: located.has_rival,
        objection: decision.objection,
        picture: mesh.straighten(image, 44),
    })
}

/// The turn in which the fewest digits look turned. EXIF is too often wrong to
/// be asked, and the rules cannot help: a turned grid is as valid as an upright one.
pub fn upright(image: &Gray, mesh: &Mesh, net: &Net, timer: &Timer) -> Result<Mesh, Refusal> {
    let mut best = (f32::MAX, mesh.clone());
    for mesh in std::iter::successors(Some(mesh.clone()), |mesh| Some(mesh.turned())).take(4) {
        check_time(timer)?;
        let odds = cells::classify(image, &mesh, net, &cells::VIEWS[..1]);
        let turned: f32 = odds.iter().map(|odds: &Odds| odds[Class::Turned.index()]).sum();
        // With nothing to tell, the picture stays as it came.
        if turned < best.0 - 0.2 {
            best = (turned, mesh);
        }
    }
    Ok(best.1)
}
