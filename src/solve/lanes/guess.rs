//! Where a lane branches when propagation has run dry.

use super::sweep::State;

/// For each cell, its row, column and box as three band masks.
const PEERS: [[u32; 3]; 81] = {
    let mut peers = [[0; 3]; 81];
    let mut cell = 0;
    while cell < 81 {
        let column = 0o001_001_001 << (cell % 9);
        peers[cell] = [column; 3];
        peers[cell][cell / 27] |= 0o777 << (cell % 27 / 9 * 9) | 0o007_007_007 << (cell % 9 / 3 * 3);
        cell += 1;
    }
    peers
};

/// Cuts `state` in two at the two-candidate cell that sees the most open cells.
/// It keeps the half where the cell lacks a digit, and returns the half where
/// the cell has it. `None` if no cell is open.
#[inline(always)]
pub fn split(state: &mut State) -> Option<State> {
    let mut open = [0; 3];
    let mut pairs = [0; 3];
    for band in 0..3 {
        let (mut one, mut two, mut three) = (0, 0, 0);
        for digit in 0..9 {
            let cells = state[3 * digit + band];
            three |= two & cells;
            two |= one & cells;
            one |= cells;
        }
        open[band] = two;
        pairs[band] = two & !three;
    }
    let choices = if pairs == [0; 3] { open } else { pairs };
    let mut best = 0;
    for (band, mut cells) in choices.into_iter().enumerate() {
        while cells != 0 {
            let bit = cells.trailing_zeros() as usize;
            cells &= cells - 1;
            let cell = 27 * band + bit;
            let peers = &PEERS[cell];
            let score = (u64::from(open[0] & peers[0]) << 32 | u64::from(open[1] & peers[1])).count_ones()
                + (open[2] & peers[2]).count_ones();
            best = best.max((score + 1) << 8 | cell as u32);
        }
    }
    if best == 0 {
        return None;
    }
    let cell = (best & 0xff) as usize;
    let (band, bit) = (cell / 27, 1 << (cell % 27));
    let digit = (0..9).find(|digit| state[3 * digit + band] & bit != 0)?;
    let mut with = *state;
    for other in 0..9 {
        with[3 * other + band] &= !bit;
    }
    with[3 * digit + band] |= bit;
    state[3 * digit + band] &= !bit;
    Some(with)
}
