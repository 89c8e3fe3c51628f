//! The sets of cells that a symmetry turns into each other. Their clues stay or go together.

use crate::grid::Layout;
use crate::symmetry::Symmetry;

#[derive(Clone, Debug)]
pub struct Orbits {
    /// One cell of each.
    pub firsts: Vec<u16>,
    /// By cell: the next one of its orbit. The last leads back to the first.
    pub next: Vec<u16>,
    /// By cell: how many its orbit has.
    pub sizes: Vec<u8>,
}

impl Orbits {
    pub fn new(layout: &Layout, symmetry: Symmetry) -> Self {
        let cells = layout.size().pow(2);
        let mut orbits = Self { firsts: Vec::new(), next: vec![0; cells], sizes: vec![0; cells] };
        for first in (0..cells).filter(|&cell| !layout.is_hole(cell)) {
            if orbits.sizes[first] > 0 {
                continue;
            }
            let (mut orbit, mut done) = (vec![first], 0);
            while let Some(&cell) = orbit.get(done) {
                for image in symmetry.images_of(cell, layout.size()) {
                    if !orbit.contains(&image) {
                        orbit.push(image);
                    }
                }
                done += 1;
            }
            orbits.firsts.push(first as u16);
            for (&cell, &next) in orbit.iter().zip(orbit.iter().cycle().skip(1)) {
                (orbits.next[cell], orbits.sizes[cell]) = (next as u16, orbit.len() as u8);
            }
        }
        orbits
    }

    /// The numbers of cells that some orbits add up to, in order. All of them together would leave no puzzle.
    pub fn clue_counts(&self) -> Vec<usize> {
        let mut is_sum = vec![true];
        for &first in &self.firsts {
            let size = usize::from(self.sizes[usize::from(first)]);
            is_sum.resize(is_sum.len() + size, false);
            (size..is_sum.len()).rev().for_each(|sum| is_sum[sum] |= is_sum[sum - size]);
        }
        (0..is_sum.len() - 1).filter(|&sum| is_sum[sum]).collect()
    }
}
