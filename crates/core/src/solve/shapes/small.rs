//! Candidates for grids up to 9x9.
//!
//! A position has a 16-bit set of digits for each cell. Those fit in six vectors, so one step deals
//! with every cell and every digit at once.

#![expect(clippy::needless_range_loop, reason = "one index walks several arrays")]

use fearless_simd::{Simd, prelude::*, u16x16};

use super::geometry::Geometry;
use crate::grid::PuzzleRef;

const VECTORS: usize = 6;
const SLOTS: usize = 16 * VECTORS;
/// What the slots past the last cell hold: a digit that no cell has.
const PADDING: u16 = 1 << 15;

type CellVectors<S> = [u16x16<S>; VECTORS];

#[derive(Clone)]
pub struct SmallPosition<S: Simd> {
    candidates: CellVectors<S>,
    /// The candidates as they were when the units were last examined.
    examined: CellVectors<S>,
    /// The cells whose digit has not yet been removed from their peers.
    open: u128,
    /// By unit: the positions of its open cells, and the digits of its others.
    open_in: [u16; 32],
    placed: [u16; 32],
}

#[derive(Clone, Copy)]
struct UnitCells {
    cells: [u8; 16],
    set: u128,
}

/// A unit that a cell is in, and its position there.
#[derive(Clone, Copy, Default)]
struct UnitSlot {
    unit: u8,
    position: u8,
}

pub struct SmallGeometry<S: Simd> {
    simd: S,
    size: usize,
    regions: Vec<u8>,
    units: Vec<UnitCells>,
    /// For each cell: all ones in the cells that it does not see, itself included.
    unseen: Vec<CellVectors<S>>,
    peers: [u128; SLOTS],
    unit_slots: [[UnitSlot; 3]; SLOTS],
}

impl<S: Simd> SmallGeometry<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            size: 0,
            regions: Vec::new(),
            units: Vec::new(),
            unseen: Vec::new(),
            peers: [0; SLOTS],
            unit_slots: [[UnitSlot::default(); 3]; SLOTS],
        }
    }

    #[inline(always)]
    fn load(&self, slots: &[u16; SLOTS]) -> CellVectors<S> {
        let mut cells = [u16x16::splat(self.simd, 0); VECTORS];
        for vector in 0..VECTORS {
            cells[vector] = u16x16::from_slice(self.simd, &slots[16 * vector..][..16]);
        }
        cells
    }

    #[inline(always)]
    fn set_layout(&mut self, size: usize, regions: &[u8]) {
        self.size = size;
        regions.clone_into(&mut self.regions);
        let count = if regions.is_empty() { 2 * size } else { 3 * size };
        self.units.clear();
        self.units.resize(count, UnitCells { cells: [0; 16], set: 0 });
        let mut lens = [0; 27];
        for row in 0..size {
            for column in 0..size {
                let cell = row * size + column;
                let region = if regions.is_empty() { row } else { 2 * size + usize::from(regions[cell]) };
                let in_region = if regions.is_empty() { column } else { lens[region] };
                lens[region] += 1;
                for (slot, (unit, position)) in
                    [(row, column), (size + column, row), (region, in_region)].into_iter().enumerate()
                {
                    self.units[unit].cells[position] = cell as u8;
                    self.units[unit].set |= 1 << cell;
                    self.unit_slots[cell][slot] = UnitSlot { unit: unit as u8, position: position as u8 };
                }
            }
        }
        let (none, all) = (u16x16::splat(self.simd, 0), u16x16::splat(self.simd, !0));
        let lane_bits = u16x16::from_slice(
            self.simd,
            &const {
                let mut bits = [1; 16];
                let mut lane = 0;
                while lane < 16 {
                    bits[lane] <<= lane;
                    lane += 1;
                }
                bits
            },
        );
        self.unseen.resize(SLOTS, [all; VECTORS]);
        for cell in 0..size * size {
            let [row, column, region] = self.unit_slots[cell].map(|slot| usize::from(slot.unit));
            let peers =
                (self.units[row].set | self.units[column].set | self.units[region].set) & !(1 << cell);
            self.peers[cell] = peers;
            for vector in 0..VECTORS {
                self.unseen[cell][vector] =
                    (lane_bits & (peers >> (16 * vector)) as u16).simd_eq(0).select(all, none);
            }
        }
    }

    /// Takes each lone candidate out of its cell's peers, until there is no new one.
    #[inline(always)]
    fn place_singles(&self, position: &mut SmallPosition<S>) -> bool {
        loop {
            let mut cells = position.candidates;
            let (mut least, mut others) = (cells[0], cells);
            for vector in 0..VECTORS {
                least = least.min(cells[vector]);
                others[vector] = cells[vector] & (cells[vector] - 1);
            }
            if least.simd_eq(0).any_true() {
                return false;
            }
            let mut singles = zeros(&others) & position.open;
            if singles == 0 {
                return true;
            }
            position.open &= !singles;
            while singles != 0 {
                let cell = singles.trailing_zeros() as usize;
                singles &= singles - 1;
                let digit = get(&position.candidates, cell);
                for slot in self.unit_slots[cell] {
                    position.open_in[usize::from(slot.unit) % 32] &= !(1 << slot.position);
                    position.placed[usize::from(slot.unit) % 32] |= digit;
                }
                let kept = u16x16::splat(self.simd, !digit);
                for vector in 0..VECTORS {
                    cells[vector] &= self.unseen[cell][vector] | kept;
                }
            }
            position.candidates = cells;
        }
    }

    /// Applies the intersection rule and hidden singles to one unit. False at a contradiction.
    #[inline(always)]
    fn examine(&self, index: usize, position: &mut SmallPosition<S>) -> bool {
        let open = OpenCells { cells: &self.units[index].cells, left: position.open_in[index] };
        // The digits that each cell may keep: those with a place in the unit that it does not see.
        let mut allowed = [u16x16::splat(self.simd, position.placed[index]); VECTORS];
        let (mut once, mut twice) = (0, 0);
        for cell in open {
            let digits = get(&position.candidates, cell);
            twice |= once & digits;
            once |= digits;
            for vector in 0..VECTORS {
                allowed[vector] |= self.unseen[cell][vector] & digits;
            }
        }
        for vector in 0..VECTORS {
            position.candidates[vector] &= allowed[vector];
        }
        let hidden = once & !twice;
        if hidden != 0 {
            for cell in open {
                let digits = slot(&mut position.candidates, cell);
                let own = *digits & hidden;
                let placed = if own & own.wrapping_sub(1) == 0 { own } else { 0 };
                *digits = std::hint::select_unpredictable(own == 0, *digits, placed);
            }
        }
        hidden == 0 || self.place_singles(position)
    }
}

/// Iterates over the open cells of one unit.
#[derive(Clone, Copy)]
struct OpenCells<'a> {
    cells: &'a [u8; 16],
    left: u16,
}

impl Iterator for OpenCells<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let cell = self.cells.get(self.left.trailing_zeros() as usize)?;
        self.left &= self.left - 1;
        Some(usize::from(*cell))
    }
}

#[inline(always)]
fn get<S: Simd>(cells: &CellVectors<S>, cell: usize) -> u16 {
    cells[cell / 16][cell % 16]
}

#[inline(always)]
fn slot<S: Simd>(cells: &mut CellVectors<S>, cell: usize) -> &mut u16 {
    &mut cells[cell / 16][cell % 16]
}

/// A bit for each slot that holds 0.
#[inline(always)]
fn zeros<S: Simd>(cells: &CellVectors<S>) -> u128 {
    let mut set = 0;
    for vector in 0..VECTORS {
        set |= u128::from(cells[vector].simd_eq(0).to_bitmask()) << (16 * vector);
    }
    set
}

impl<S: Simd> Geometry for SmallGeometry<S> {
    type Position = SmallPosition<S>;

    #[inline(always)]
    fn start(&mut self, puzzle: PuzzleRef) -> SmallPosition<S> {
        let size = puzzle.size();
        if size != self.size || puzzle.layout.regions() != self.regions {
            self.set_layout(size, puzzle.layout.regions());
        }
        let mut slots = [PADDING; SLOTS];
        for (slot, &given) in slots.iter_mut().zip(puzzle.givens) {
            *slot = if given == 0 { (1 << size) - 1 } else { 1 << (given - 1) };
        }
        SmallPosition {
            candidates: self.load(&slots),
            examined: self.load(&[0; SLOTS]),
            open: (1 << (size * size)) - 1,
            open_in: [(1 << size) - 1; 32],
            placed: [PADDING; 32],
        }
    }

    #[inline(always)]
    fn propagate(&mut self, position: &mut SmallPosition<S>) -> bool {
        loop {
            if !self.place_singles(position) {
                return false;
            }
            let mut difference = position.candidates;
            for vector in 0..VECTORS {
                difference[vector] ^= position.examined[vector];
            }
            let changed = !zeros(&difference) & ((1 << SLOTS) - 1);
            if changed == 0 || position.open == 0 {
                return true;
            }
            position.examined = position.candidates;
            let mut due = 0u32;
            for (index, unit) in self.units.iter().enumerate() {
                due |= u32::from((unit.set & changed != 0) & (position.open_in[index % 32] != 0)) << index;
            }
            while due != 0 {
                // Regions have the highest indexes and go first, because they find the most.
                let index = due.ilog2();
                due ^= 1 << index;
                if !self.examine(index as usize, position) {
                    return false;
                }
            }
        }
    }

    /// Guesses among the cells with the fewest candidates, at the one that sees the most open cells.
    #[inline(always)]
    fn split(&mut self, position: &mut SmallPosition<S>) -> Option<SmallPosition<S>> {
        let mut rest = position.candidates;
        let mut choices = 0;
        while choices == 0 && position.open != 0 {
            for vector in 0..VECTORS {
                rest[vector] &= rest[vector] - 1;
            }
            choices = zeros(&rest) & position.open;
        }
        if choices == 0 {
            return None;
        }
        let pairs = choices;
        let mut best = 0;
        while choices != 0 {
            let cell = choices.trailing_zeros();
            choices &= choices - 1;
            let peers = self.peers[cell as usize];
            best =
                best.max(((peers & position.open).count_ones() + (peers & pairs).count_ones()) << 8 | cell);
        }
        let cell = (best & 0xff) as usize;
        let digits = get(&position.candidates, cell);
        let mut without = position.clone();
        *slot(&mut without.candidates, cell) = digits & (digits - 1);
        *slot(&mut position.candidates, cell) = digits & digits.wrapping_neg();
        Some(without)
    }

    #[inline(always)]
    fn write_grid(&mut self, position: &SmallPosition<S>, grid: &mut [u8]) {
        for (cell, digit) in grid.iter_mut().enumerate() {
            *digit = get(&position.candidates, cell).trailing_zeros() as u8 + 1;
        }
    }
}
