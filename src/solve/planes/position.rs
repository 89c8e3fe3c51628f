//! One node of the general search, and the rules that narrow it.

#![expect(clippy::needless_range_loop, reason = "one index walks several arrays")]

use super::cells::Cells;
use crate::grid::{Layout, MAX_SIZE};

/// More places than this rarely all see one cell.
const MAX_PLACES: u32 = 4;

/// A layout as sets of cells.
#[derive(Default)]
pub struct Geometry<const W: usize> {
    size: usize,
    regions: Vec<u8>,
    all: Vec<Cells<W>>,
    /// Rows, columns, then regions.
    units: Vec<Cells<W>>,
    /// For each cell, the other cells of its units.
    peers: Vec<Cells<W>>,
    /// For each cell, a bit for each of its units.
    units_of: Vec<u128>,
    list: Vec<u16>,
}

impl<const W: usize> Geometry<W> {
    #[inline(always)]
    pub fn set(&mut self, layout: &Layout) {
        let size = layout.size();
        if size == self.size && layout.regions() == self.regions {
            return;
        }
        self.size = size;
        layout.regions().clone_into(&mut self.regions);
        self.list.resize(size * size, 0);
        self.units.clear();
        self.units.resize(if self.regions.is_empty() { 2 * size } else { 3 * size }, Cells::NONE);
        self.peers.clear();
        self.units_of.clear();
        let mut all = Cells::NONE;
        for pass in 0..2 {
            for row in 0..size {
                for column in 0..size {
                    let cell = row * size + column;
                    let region = match self.regions.get(cell) {
                        Some(&region) => 2 * size + usize::from(region),
                        None => row,
                    };
                    let mut this = Cells::NONE;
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
    }
}

#[derive(Clone)]
pub struct Position<const W: usize, const N: usize> {
    /// For each digit, the cells where it is or may go.
    planes: [Cells<W>; N],
    /// Each plane as it was when its units were last looked over.
    examined: [Cells<W>; N],
    /// For each digit, the units that still lack it.
    lacking: [u128; N],
    open: Cells<W>,
    /// The open cells with two candidates, as of the last count.
    pairs: Cells<W>,
}

impl<const W: usize, const N: usize> Position<W, N> {
    #[inline(always)]
    pub fn new(geometry: &Geometry<W>, givens: &[u8]) -> Self {
        let mut given = [Cells::NONE; MAX_SIZE + 1];
        for (cell, &digit) in givens.iter().enumerate() {
            given[usize::from(digit)].insert(cell);
        }
        let mut planes = [Cells::NONE; N];
        for digit in 0..geometry.size {
            planes[digit] = given[0] | given[digit + 1];
        }
        Self {
            planes,
            examined: [Cells::NONE; N],
            lacking: [(1 << geometry.units.len()) - 1; N],
            open: geometry.all[0],
            pairs: Cells::NONE,
        }
    }

    /// Applies the rules until they find no more. False at a contradiction.
    #[inline(always)]
    pub fn propagate(&mut self, geometry: &mut Geometry<W>) -> bool {
        let mut digit = 0;
        loop {
            if !self.place_naked_singles(geometry) {
                return false;
            }
            if self.open.is_empty() {
                return true;
            }
            let mut quiet = 0;
            while quiet < geometry.size {
                quiet += 1;
                digit = if digit + 1 < geometry.size { digit + 1 } else { 0 };
                if self.planes[digit] != self.examined[digit] {
                    let before = self.planes[digit];
                    let open = self.open;
                    if !self.examine_units(digit, geometry) {
                        return false;
                    }
                    if before != self.planes[digit] || open != self.open {
                        quiet = usize::MAX;
                    }
                }
            }
            if quiet != usize::MAX {
                return true;
            }
        }
    }

    #[inline(always)]
    fn place_naked_singles(&mut self, geometry: &mut Geometry<W>) -> bool {
        loop {
            let (mut one, mut two, mut three) = (Cells::NONE, Cells::NONE, Cells::NONE);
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
                    // Two that see each other empty their cells, which the next count finds.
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
    fn examine_units(&mut self, digit: usize, geometry: &mut Geometry<W>) -> bool {
        let mut plane = self.planes[digit];
        let changed = self.examined[digit] & !plane;
        let first = self.examined[digit].is_empty();
        self.examined[digit] = plane;
        let mut placed = Cells::NONE;
        let mut units = self.lacking[digit];
        while units != 0 {
            let unit = geometry.units[units.trailing_zeros() as usize];
            units &= units - 1;
            if !first && (unit & changed).is_empty() {
                continue;
            }
            let places = plane & unit;
            let count = places.len();
            if count > MAX_PLACES {
                continue;
            }
            let places_list = places.list(&mut geometry.list);
            let mut seen_by_all = plane;
            for &cell in places_list {
                seen_by_all &= geometry.peers[usize::from(cell)];
            }
            plane &= !seen_by_all;
            match places_list {
                [] => return false,
                &[cell] => {
                    placed |= places;
                    self.lacking[digit] &= !geometry.units_of[usize::from(cell)];
                    units &= self.lacking[digit];
                }
                _ => {}
            }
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

    /// Keeps the half where some cell has a digit, and returns the half where
    /// it does not. `None` if the grid is full.
    #[inline(always)]
    pub fn split(&mut self, geometry: &mut Geometry<W>) -> Option<Self> {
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
        let mut this = Cells::NONE;
        this.insert(cell);
        let mut without = self.clone();
        without.planes[digit] &= !this;
        for plane in &mut self.planes[digit + 1..] {
            *plane &= !this;
        }
        Some(without)
    }

    #[inline(always)]
    pub fn write_grid(&self, geometry: &mut Geometry<W>, grid: &mut Vec<u8>) {
        grid.clear();
        grid.resize(geometry.size * geometry.size, 0);
        for digit in 0..geometry.size {
            for &cell in self.planes[digit].list(&mut geometry.list) {
                grid[usize::from(cell)] = digit as u8 + 1;
            }
        }
    }
}
