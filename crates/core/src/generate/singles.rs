//! Tells with no search that a clue can go, where it would be a naked or a hidden single.
//!
//! That holds for over half of all clues. It takes a bit for each cell, so it is only for grids of up to 9x9.

use crate::grid::Layout;

const MAX_DIGITS: usize = 9;

/// A bit for each cell.
type CellBits = u128;

/// By cell: its row, its column and its region, and those together, each without the cell itself.
pub struct UnitBits {
    units: Vec<[CellBits; 3]>,
    peers: Vec<CellBits>,
    digits: usize,
}

/// By digit: the cells where it is still a clue.
#[derive(Clone, Copy, Default)]
pub struct ClueBits {
    of_digit: [CellBits; MAX_DIGITS],
    all: CellBits,
}

impl UnitBits {
    pub fn new(layout: &Layout) -> Option<Self> {
        let digits = Some(layout.size()).filter(|&size| size <= MAX_DIGITS)?;
        let mut units = vec![[0; 3]; digits * digits];
        for (at, unit) in layout.units().enumerate() {
            let cells = layout.cells_of(unit);
            let bits = cells.iter().fold(0, |bits, cell| bits | 1 << cell);
            // With no regions, the column stands in for one.
            cells.iter().for_each(|&cell| units[cell][at / digits..].fill(bits & !(1 << cell)));
        }
        Some(Self { peers: units.iter().map(|[a, b, c]| a | b | c).collect(), units, digits })
    }

    /// Whether the other clues leave `cell` no other digit, or `digit` no other place in one of its units.
    #[inline]
    pub fn is_single(&self, clues: &ClueBits, cell: usize, digit: u8) -> bool {
        let peers = self.peers[cell];
        if clues.of_digit.iter().filter(|&&cells| cells & peers != 0).count() == self.digits - 1 {
            return true;
        }
        let (mut closed, mut twins) = (clues.all, clues.of_digit[usize::from(digit) - 1]);
        while twins != 0 {
            closed |= self.peers[twins.trailing_zeros() as usize];
            twins &= twins - 1;
        }
        self.units[cell].iter().any(|unit| unit & !closed == 0)
    }
}

impl ClueBits {
    pub fn of(givens: &[u8]) -> Self {
        let mut clues = Self::default();
        givens.iter().enumerate().for_each(|(cell, &digit)| clues.toggle(cell, digit));
        clues
    }

    /// Adds a clue, or takes it away.
    #[inline]
    pub fn toggle(&mut self, cell: usize, digit: u8) {
        self.of_digit[usize::from(digit) - 1] ^= 1 << cell;
        self.all ^= 1 << cell;
    }
}
