//! Runs the network over the cells of a grid, and no more often than it must.

use sudokud_core::solve::Timer;

use crate::cells::{self, CROPS, Crop};
use crate::classes::{Decoration, Probabilities, QUESTIONS, Style};
use crate::error::{PhotoError, check_time};
use crate::gray::Gray;
use crate::mesh::Mesh;
use crate::net::Net;

pub struct Classifier<'a> {
    pub image: &'a Gray,
    pub net: &'a Net,
}

impl Classifier<'_> {
    fn classify(&self, mesh: &Mesh, cell: usize, crops: &[Crop]) -> Probabilities {
        cells::classify(self.image, mesh, cell, self.net, crops)
    }

    /// Of the four turns of the grid, the one in which the most symbols look like upright print. The rules cannot
    /// help, since a turned grid is just as valid.
    pub fn upright(&self, mesh: &Mesh, timer: &Timer) -> Result<Mesh, PhotoError> {
        const ENOUGH: usize = 20;
        let (mut filled, mut printed) = (Vec::new(), 0);
        for cell in mesh.cells() {
            let look = self.classify(mesh, cell, &CROPS[..1]);
            filled.extend((look.filled() > 0.5).then_some((cell, look)));
            printed += usize::from(look.filled() - look.style(Style::Handwriting) > 0.9);
            if printed == ENOUGH {
                break;
            }
        }
        filled.sort_by(|a, b| a.1.style(Style::Handwriting).total_cmp(&b.1.style(Style::Handwriting)));
        let (mut cells, looks): (Vec<usize>, Vec<Probabilities>) = filled.into_iter().take(ENOUGH).unzip();
        let print = |looks: &[Probabilities]| looks.iter().map(|look| look.style(Style::Print)).sum::<f32>();
        let (mut mesh, mut best) = (mesh.clone(), (print(&looks), mesh.clone()));
        // A turn must be clearly better, so that a grid with no digits stays as it came.
        const BETTER: f32 = 0.3;
        for _ in 1..4 {
            if best.0 + BETTER > cells.len() as f32 {
                break;
            }
            check_time(timer)?;
            cells.iter_mut().for_each(|cell| *cell = mesh.turned_cell(*cell));
            mesh = mesh.turned();
            let looks: Vec<_> = cells.iter().map(|&cell| self.classify(&mesh, cell, &CROPS[..1])).collect();
            if print(&looks) > best.0 + BETTER {
                best = (print(&looks), mesh.clone());
            }
        }
        Ok(best.1)
    }

    /// A bare cell is looked at in one crop, and any other in all only if the first two leave a doubt.
    pub fn classify_all(&self, mesh: &Mesh, timer: &Timer) -> Result<Vec<Probabilities>, PhotoError> {
        let classify = |cell: usize| {
            check_time(timer)?;
            let glance = self.classify(mesh, cell, &CROPS[..1]);
            if glance.filled() < 0.005 && glance.decoration(Decoration::None) > 0.98 {
                return Ok(glance);
            }
            let first = Probabilities::mean(&[glance, self.classify(mesh, cell, &CROPS[1..2])]);
            let is_sure = QUESTIONS[0].clone().any(|symbol| first.symbol(symbol) > 0.99)
                && first.style(Style::Handwriting) < 0.01;
            Ok(if is_sure {
                first
            } else {
                Probabilities::mean(&[first, self.classify(mesh, cell, &CROPS[2..])])
            })
        };
        mesh.cells().map(classify).collect()
    }

    /// Whether numbers stand in line with the rows or the columns, as the clues of a sandwich do.
    pub fn has_clues_outside(&self, mesh: &Mesh) -> bool {
        let size = mesh.size;
        let sides = mesh.clone().turns();
        let has_clue = |side: &Mesh, column: usize| {
            let look = self.classify(side, column, &[Crop { shift: [0.0, -1.0], ..CROPS[0] }]);
            self.image.contains(side.cell(column).at(0.5, -0.8), 0.0) && look.filled() > 0.95
        };
        // A title is on one side only.
        sides.filter(|side| 3 * (0..size).filter(|&column| has_clue(side, column)).count() >= size).count()
            >= 2
    }
}
