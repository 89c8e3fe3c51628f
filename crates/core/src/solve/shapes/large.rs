//! Candidates for grids from 10x10 up.
//!
//! A position has one set of cells for each digit, called its plane. `W` is the number of words in a
//! set, and `N` the most digits.

use super::cell_set::CellSet;
use super::geometry::Geometry;
use crate::grid::{Layout, MAX_SIZE, PuzzleRef};

/// The intersection rule skips a digit with more places than this in a unit: few cells see them all.
const MAX_PLACES: u32 = 3;

/// A layout as sets of cells.
#[derive(Default)]
pub struct LargeGeometry<const W: usize, const N: usize> {
    size: usize,
    regions: Vec<u8>,
    all: Vec<CellSet<W>>,
    /// Rows, columns, then regions.
    units: Vec<CellSet<W>>,
    /// For each cell, the other cells of its units. The entries past the last cell hold all cells,
    /// so that popping an empty set needs no branch.
    peers: Vec<CellSet<W>>,
    /// For each cell, a bit for each of its units.
    units_of: Vec<u128>,
    /// Scratch space.
    list: Vec<u16>,
    narrow: Vec<CellSet<W>>,
}

impl<const W: usize, const N: usize> LargeGeometry<W, N> {
    #[inline(always)]
    fn set(&mut self, layout: &Layout) {
        let size = layout.size();
        if size == self.size && layout.regions() == self.regions {
            return;
        }
        self.size = size;
        layout.regions().clone_into(&mut self.regions);
        self.list.resize(size * size, 0);
        self.units.clear();
        self.units.resize(if self.regions.is_empty() { 2 * size } else { 3 * size }, CellSet::NONE);
        self.peers.clear();
        self.units_of.clear();
        let mut all = CellSet::NONE;
        for pass in 0..2 {
            for row in 0..size {
                for column in 0..size {
                    let cell = row * size + column;
                    let region = match self.regions.get(cell) {
                        Some(&region) => 2 * size + usize::from(region),
                        None => row,
                    };
                    let mut this = CellSet::NONE;
                    this.insert(cell);
                    if pass == 0 {
                        all |= this;
                        self.units[row] |= this;
                        self.units[size + column] |= this;
                        self.units[region] |= this;
                    } else {
                        self.peers
                            .push((self.units[row] | self.units[size + column] | self.units[region]) & !this);
                        self.units_of.push(1 << row | 1 << (size + column) | 1 << region);
                    }
                }
            }
        }
        self.all = vec![all];
        self.peers.resize(64 * W + 1, all);
        self.narrow.resize(self.units.len() + 1, CellSet::NONE);
    }
}

#[derive(Clone)]
pub struct LargePosition<const W: usize, const N: usize> {
    /// For each digit, the cells where it is or may go.
    planes: [CellSet<W>; N],
    /// Each plane as it was when its units were last examined.
    examined: [CellSet<W>; N],
    /// For each digit, the units that still lack it.
    lacking: [u128; N],
    /// The cells whose digit has not yet been removed from their peers.
    open: CellSet<W>,
    /// The open cells with two candidates, as of the last count.
    pairs: CellSet<W>,
}

impl<const W: usize, const N: usize> LargePosition<W, N> {
    #[inline(always)]
    fn new(geometry: &LargeGeometry<W, N>, givens: &[u8]) -> Self {
        let mut given = [CellSet::NONE; MAX_SIZE + 1];
        for (cell, &digit) in givens.iter().enumerate() {
            given[usize::from(digit)].insert(cell);
        }
        let mut planes = [CellSet::NONE; N];
        for digit in 0..geometry.size {
            planes[digit] = given[0] | given[digit + 1];
        }
        Self {
            planes,
            examined: [!CellSet::NONE; N],
            lacking: [(1 << geometry.units.len()) - 1; N],
            open: geometry.all[0],
            pairs: CellSet::NONE,
        }
    }

    /// Applies the rules until they find no more. False at a contradiction.
    #[inline(always)]
    fn propagate(&mut self, geometry: &mut LargeGeometry<W, N>) -> bool {
        loop {
            if !self.place_naked_singles(geometry) {
                return false;
            }
            let mut is_quiet = true;
            for digit in 0..geometry.size {
                if self.planes[digit] != self.examined[digit] {
                    is_quiet = false;
                    if !self.examine_units(digit, geometry) {
                        return false;
                    }
                }
            }
            if is_quiet {
                return true;
            }
        }
    }

    #[inline(always)]
    fn place_naked_singles(&mut self, geometry: &mut LargeGeometry<W, N>) -> bool {
        loop {
            let (mut one, mut two, mut three) = (CellSet::NONE, CellSet::NONE, CellSet::NONE);
            for &plane in &self.planes[..geometry.size] {
                three |= two & plane;
                two |= one & plane;
                one |= plane;
            }
            if one != geometry.all[0] {
                return false;
            }
            let singles = self.open & !two;
            if singles.is_empty() {
                self.pairs = two & !three;
                return true;
            }
            self.open &= two;
            for digit in 0..geometry.size {
                let mine = self.planes[digit] & singles;
                if !mine.is_empty() {
                    // Two such cells that see each other lose their last candidate, which the next pass finds.
                    for &cell in mine.list(&mut geometry.list) {
                        self.planes[digit] &= !geometry.peers[usize::from(cell)];
                        self.lacking[digit] &= !geometry.units_of[usize::from(cell)];
                    }
                }
            }
        }
    }

    /// In each unit the digit goes in one of its places, so it cannot go in a
    /// cell that sees them all. With one place, that is a hidden single.
    #[inline(always)]
    fn examine_units(&mut self, digit: usize, geometry: &mut LargeGeometry<W, N>) -> bool {
        let mut plane = self.planes[digit];
        let changed = self.examined[digit] & !plane;
        self.examined[digit] = plane;
        // The CPU cannot predict which units matter, so they are gathered and used with no branch.
        let mut narrow = 0;
        let mut is_missing = false;
        let mut units = self.lacking[digit];
        while units != 0 {
            let unit = geometry.units[units.trailing_zeros() as usize];
            units &= units - 1;
            let count = (plane & unit).len();
            geometry.narrow[narrow] = plane & unit;
            narrow += usize::from((count <= MAX_PLACES) & !(unit & changed).is_empty());
            is_missing |= count == 0;
        }
        if is_missing {
            return false;
        }
        let mut placed = CellSet::NONE;
        for &places in &geometry.narrow[..narrow] {
            let mut rest = places;
            let first = rest.pop();
            let is_single = rest.is_empty();
            placed |= std::hint::select_unpredictable(is_single, places, CellSet::NONE);
            self.lacking[digit] &= !std::hint::select_unpredictable(is_single, geometry.units_of[first], 0);
            let mut seen_by_all = geometry.peers[first];
            for _ in 1..MAX_PLACES {
                seen_by_all &= geometry.peers[rest.pop()];
            }
            plane &= !seen_by_all;
        }
        if !(placed & !plane).is_empty() {
            return false;
        }
        if !placed.is_empty() {
            for other in &mut self.planes[..geometry.size] {
                *other &= !placed;
            }
            self.open &= !placed;
        }
        self.planes[digit] = plane;
        true
    }

    /// Guesses at the two-candidate cell that affects the most others, or else at a cell with the
    /// fewest candidates. See [`Geometry::split`].
    #[inline(always)]
    fn split(&mut self, geometry: &mut LargeGeometry<W, N>) -> Option<Self> {
        let choices = if self.pairs.is_empty() { self.open } else { self.pairs };
        let mut best = None;
        let mut best_score = 0;
        for &cell in choices.list(&mut geometry.list) {
            let cell = usize::from(cell);
            let peers = geometry.peers[cell];
            let mut score = 1;
            for &plane in &self.planes[..geometry.size] {
                if plane.has(cell) {
                    score += (plane & peers).len() + 4 * (plane & peers & self.pairs).len();
                }
            }
            if self.pairs.is_empty() {
                score = 100;
                for plane in &self.planes[..geometry.size] {
                    score -= u32::from(plane.has(cell));
                }
            }
            if score > best_score {
                (best, best_score) = (Some(cell), score);
            }
        }
        let cell = best?;
        let digit = self.planes.iter().position(|plane| plane.has(cell))?;
        let mut this = CellSet::NONE;
        this.insert(cell);
        let mut without = self.clone();
        without.planes[digit] &= !this;
        for plane in &mut self.planes[digit + 1..] {
            *plane &= !this;
        }
        Some(without)
    }

    #[inline(always)]
    fn write_grid(&self, geometry: &mut LargeGeometry<W, N>, grid: &mut [u8]) {
        for digit in 0..geometry.size {
            for &cell in self.planes[digit].list(&mut geometry.list) {
                grid[usize::from(cell)] = digit as u8 + 1;
            }
        }
    }
}

impl<const W: usize, const N: usize> Geometry for LargeGeometry<W, N> {
    type Position = LargePosition<W, N>;

    #[inline(always)]
    fn start(&mut self, puzzle: PuzzleRef) -> Self::Position {
        self.set(puzzle.layout);
        LargePosition::new(self, puzzle.givens)
    }

    #[inline(always)]
    fn propagate(&mut self, position: &mut Self::Position) -> bool {
        position.propagate(self)
    }

    #[inline(always)]
    fn split(&mut self, position: &mut Self::Position) -> Option<Self::Position> {
        position.split(self)
    }

    #[inline(always)]
    fn write_grid(&mut self, position: &Self::Position, grid: &mut [u8]) {
        position.write_grid(self, grid);
    }
}
