//! Reads one picture: finds the grid, turns it upright, classifies its cells, and decides.

use sudokud_core::grid::Layout;
use sudokud_core::solve::{Budget, Timer};

use crate::cells::{self, Class};
use crate::decide::{self, Doubt};
use crate::error::{PhotoError, check_time};
use crate::gray::Gray;
use crate::lattice::Mesh;
use crate::locate::locate;
use crate::net::{Net, Probabilities};

/// A grid that was found, whether or not its digits can be trusted.
#[derive(Clone, Debug)]
pub struct PhotoReading {
    pub givens: Vec<u8>,
    /// Cells to check against the picture.
    pub doubts: Vec<Doubt>,
    /// The picture has another grid of about the same size.
    pub has_second_grid: bool,
    /// Set if the reading must not be used as it is.
    pub fault: Option<PhotoError>,
    /// The grid, straightened and upright.
    pub picture: Gray,
}

/// `map` is the user's box map, if there is one.
pub fn read(
    image: &Gray,
    net: &Net,
    map: Option<&Layout>,
    budget: Budget,
    timer: &Timer,
) -> Result<PhotoReading, PhotoError> {
    check_time(timer)?;
    let located = locate(image, timer)?;
    let mesh = upright(image, &located.mesh, net, timer)?;
    let probabilities = cells::classify(image, &mesh, net, &cells::CROPS);
    check_time(timer)?;
    let mut decision = decide::decide(&probabilities, map.unwrap_or(Layout::standard(9)), budget);
    check_time(timer)?;
    if map.is_none() && located.is_jigsaw {
        decision.fault = Some(PhotoError::Jigsaw);
    }
    Ok(PhotoReading {
        givens: decision.givens,
        doubts: decision.doubts,
        has_second_grid: located.has_second_grid,
        fault: decision.fault,
        picture: mesh.straighten(image, 44),
    })
}

/// Of the four turns of the grid, the one in which the fewest digits look turned. The picture's EXIF
/// tag is too often wrong to use. The rules cannot help either, since a turned grid is just as valid.
fn upright(image: &Gray, mesh: &Mesh, net: &Net, timer: &Timer) -> Result<Mesh, PhotoError> {
    let mut best = (f32::MAX, mesh.clone());
    for mesh in std::iter::successors(Some(mesh.clone()), |mesh| Some(mesh.turned())).take(4) {
        check_time(timer)?;
        let probabilities = cells::classify(image, &mesh, net, &cells::CROPS[..1]);
        let turned: f32 = probabilities
            .iter()
            .map(|probabilities: &Probabilities| probabilities[Class::Turned.index()])
            .sum();
        // A turn must be clearly better, so that a grid with no digits stays as it came.
        if turned < best.0 - 0.2 {
            best = (turned, mesh);
        }
    }
    Ok(best.1)
}
