//! Tells with no search whether a clue can go, where that is easy to see.
//!
//! It takes a bit for each cell, so it is only for grids of up to 9x9.

use crate::grid::{self, Layout};

const MAX_DIGITS: usize = 9;

/// A bit for each cell.
type CellBits = u128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClueNeed {
    /// Its cell is a naked or a hidden single.
    Spare,
    /// Without it, its digit and one other could change places in some blanks.
    Needed,
    Unknown,
}

pub struct UnitBits {
    /// By cell: its row, its column and its region, each without the cell itself.
    units: [[CellBits; 3]; CellBits::BITS as usize],
    /// By cell: those together.
    peers: [CellBits; CellBits::BITS as usize],
    /// A bit for each digit of the grid.
    digits: u32,
    /// A swap of two digits might break one.
    has_extra_rules: bool,
}

/// A solution, and which of its cells are still clues.
#[derive(Clone, Copy, Default)]
pub struct ClueBits {
    of_digit: [CellBits; MAX_DIGITS],
    clues: CellBits,
}

impl UnitBits {
    pub fn new(layout: &Layout) -> Option<Self> {
        let size = Some(layout.size()).filter(|&size| size <= MAX_DIGITS)?;
        let mut units = [[0; 3]; _];
        for (at, unit) in layout.units().enumerate() {
            let cells = layout.cells_of(unit);
            let bits = cells.iter().fold(0, |bits, cell| bits | 1 << cell);
            // With no regions, the column stands in for one.
            cells.iter().for_each(|&cell| units[cell][at / size..].fill(bits & !(1 << cell)));
        }
        let peers = units.map(|[row, column, region]| row | column | region);
        Some(Self { units, peers, digits: (1 << size) - 1, has_extra_rules: layout.rules().is_some() })
    }

    /// `cell` has `digit` in the solution, and has just been taken from the clues.
    #[inline]
    pub fn need_of(&self, grid: &ClueBits, cell: usize, digit: u8) -> ClueNeed {
        let (own, seen) = (grid.of_digit[usize::from(digit) - 1], self.peers[cell] & grid.clues);
        let is_free = |free: u32, cells: &CellBits| free << 1 | u32::from(cells & seen == 0);
        let rivals = grid.of_digit.iter().rev().fold(0, is_free) & self.digits & !(1 << (digit - 1));
        if rivals == 0 {
            return ClueNeed::Spare;
        }
        let (mut closed, mut twins) = (grid.clues, own & grid.clues);
        while twins != 0 {
            closed |= self.peers[twins.trailing_zeros() as usize];
            twins &= twins - 1;
        }
        let [row, column, region] = self.units[cell].map(|unit| unit & !closed == 0);
        if row | column | region {
            return ClueNeed::Spare;
        }
        let can_swap = |rival: usize| self.can_swap(cell, own | grid.of_digit[rival], grid.clues);
        if !self.has_extra_rules && grid::bits(rivals).any(can_swap) {
            ClueNeed::Needed
        } else {
            ClueNeed::Unknown
        }
    }

    /// Whether a swap of two digits that starts at `cell` comes to its end without touching a clue.
    #[inline]
    fn can_swap(&self, cell: usize, of_both: CellBits, clues: CellBits) -> bool {
        let (mut swapped, mut followed): (CellBits, CellBits) =
            (1 << cell | self.peers[cell] & of_both, 1 << cell);
        while swapped != followed && swapped & clues == 0 {
            let next = (swapped & !followed).trailing_zeros() as usize;
            followed |= 1 << next;
            swapped |= self.peers[next] & of_both;
        }
        swapped & clues == 0
    }
}

impl ClueBits {
    pub fn of(solution: &[u8]) -> Self {
        let (mut of_digit, mut bit) = ([0; MAX_DIGITS], 1);
        for &digit in solution {
            of_digit[usize::from(digit) - 1] |= bit;
            bit <<= 1;
        }
        Self { of_digit, clues: bit - 1 }
    }

    /// Takes a clue away, or puts it back.
    #[inline]
    pub fn toggle(&mut self, cell: usize) {
        self.clues ^= 1 << cell;
    }
}
