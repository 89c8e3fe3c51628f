//! Small operations on a slice of cells: its size, its spelling in reports, and its turns.
//!
//! [`to_line`] and [`from_line`] define how grids are stored in reports, so they must not change.

use fearless_simd::{Simd, prelude::*, u8x32};

/// The side of the largest grid.
pub const MAX_SIZE: usize = 25;

/// A bit for each cell of a 9x9 grid that is not blank.
#[inline(always)]
pub fn clue_bits<S: Simd>(simd: S, cells: &[u8; 81]) -> u128 {
    let mut bits = 0;
    for start in [0, 32, 49] {
        bits |=
            u128::from(u8x32::from_slice(simd, &cells[start..start + 32]).simd_ne(0).to_bitmask()) << start;
    }
    bits
}

/// The side of a grid with this many cells, if there is such a grid.
#[inline]
pub fn size_for(cells: usize) -> Option<usize> {
    let size = cells.isqrt();
    (size * size == cells && (1..=MAX_SIZE).contains(&size)).then_some(size)
}

/// A cell as reports spell it: `.`, `1`-`9`, then `A`-`P`.
#[inline]
pub fn symbol(digit: u8) -> u8 {
    // This uses sums instead of branches, so that a loop over it vectorises.
    let shift = (u8::from(digit > 9) * (b'A' - b'9' - 1)).wrapping_sub(u8::from(digit == 0) * (b'0' - b'.'));
    b'0'.wrapping_add(digit).wrapping_add(shift)
}

/// A grid as one string of [`symbol`]s.
pub fn to_line(cells: &[u8]) -> String {
    // Bytes are mapped many at a time, and characters one by one.
    String::from_utf8(cells.iter().map(|&digit| symbol(digit)).collect()).unwrap_or_default()
}

/// The reverse of [`to_line`]. `None` if the text is not a grid.
pub fn from_line(line: &str) -> Option<Vec<u8>> {
    let mut cells = Vec::new();
    read_line(line.as_bytes(), &mut cells).then_some(cells)
}

/// [`from_line`] into a buffer that is used again. False if the text is not a grid.
#[inline(always)]
pub fn read_line(line: &[u8], cells: &mut Vec<u8>) -> bool {
    // Where the length is known ahead, there is no loop left.
    if line.len() == 81 { read_symbols(&line[..81], cells) } else { read_symbols(line, cells) }
}

#[inline(always)]
fn read_symbols(line: &[u8], cells: &mut Vec<u8>) -> bool {
    // It has no branch, so that the loops vectorise.
    let digit = |byte: u8| {
        let (number, letter) = (byte.wrapping_sub(b'0'), (byte | 0x20).wrapping_sub(b'a').saturating_add(10));
        (if number < 10 { number } else { letter }) * u8::from(byte != b'.')
    };
    cells.resize(line.len(), 0);
    let mut most = 0;
    for (cell, &byte) in cells[..line.len()].iter_mut().zip(line) {
        *cell = digit(byte);
        most = most.max(*cell);
    }
    size_for(line.len()).is_some_and(|size| usize::from(most) <= size)
}

/// A cell's name in messages, such as `r3c7`.
pub fn cell_name(cell: usize, size: usize) -> String {
    format!("r{}c{}", cell / size + 1, cell % size + 1)
}

/// The names of some cells, and how many more there are if they are many.
pub fn list_cells(cells: &[usize], size: usize) -> String {
    let names: Vec<_> = cells.iter().take(12).map(|&cell| cell_name(cell, size)).collect();
    match cells.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}

/// The cells that are filled in `grid`, and have something else in `other`.
pub fn differing_cells(grid: &[u8], other: &[u8]) -> Vec<usize> {
    (0..grid.len().min(other.len())).filter(|&cell| grid[cell] != 0 && grid[cell] != other[cell]).collect()
}

/// The positions of a mask's set bits, lowest first.
#[inline]
pub fn bits(mut mask: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// The grid under one of the eight turns and flips of a square. `way`, from 0 to 7, chooses which.
pub fn turn(cells: &[u8], size: usize, way: usize) -> Vec<u8> {
    let flip = |line: usize, bit: usize| if way & bit == 0 { line } else { size - 1 - line };
    let moved = (0..size * size).map(|cell| {
        let (row, column) = (flip(cell / size, 1), flip(cell % size, 2));
        cells[if way & 4 == 0 { row * size + column } else { column * size + row }]
    });
    moved.collect()
}

/// 81 numbers under 16, in half a byte each. [`nibble_of`] says where.
#[inline(always)]
pub fn pack_nibbles(cells: &[u8; 81]) -> [u8; 48] {
    let eight = |at: usize| cells[at..].first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes));
    let mut packed = [0; 48];
    for (word, bytes) in packed.as_chunks_mut().0.iter_mut().enumerate() {
        *bytes = (eight(8 * word) | eight(8 * word + 33) << 4).to_le_bytes();
    }
    packed
}

/// Which half byte has a cell, counting the low half of a byte first.
#[inline(always)]
pub const fn nibble_of(cell: usize) -> usize {
    if cell < 48 { 2 * cell } else { 2 * (cell - 33) + 1 }
}
