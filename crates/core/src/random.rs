//! Seeded random numbers, and the shuffles of a grid that keep its rules.

use crate::grid::BoxShape;

/// SplitMix64. A seed gives the same numbers on every machine and in every release, which a general
/// random-number crate does not promise.
#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// One of many unrelated sequences that a seed has.
    pub fn numbered(seed: u64, number: u64) -> Self {
        Self(Self(Self(seed).word() ^ number).word())
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    #[inline]
    pub fn below(&mut self, end: usize) -> usize {
        ((u128::from(self.word()) * end as u128) >> 64) as usize
    }

    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// The numbers below `len` in random order.
    pub fn order(&mut self, len: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..len).collect();
        self.shuffle(&mut order);
        order
    }
}

/// The grid with its bands, its stacks and the lines within them shuffled. With square boxes, it may be transposed.
pub fn shuffle_lines(grid: &[u8], boxes: BoxShape, rng: &mut Rng) -> Vec<u8> {
    let size = boxes.area();
    let mut lines = |group: usize| -> Vec<usize> {
        let groups = rng.order(size / group).into_iter();
        groups.flat_map(|first| rng.order(group).into_iter().map(move |line| first * group + line)).collect()
    };
    let (rows, columns) = (lines(boxes.height), lines(boxes.width));
    let transposed = boxes.height == boxes.width && rng.below(2) == 0;
    let moved = (0..size * size).map(|cell| {
        let (row, column) = (rows[cell / size], columns[cell % size]);
        grid[if transposed { column * size + row } else { row * size + column }]
    });
    moved.collect()
}

/// The grid with the digits up to `highest` shuffled.
pub fn relabel(grid: &[u8], highest: usize, rng: &mut Rng) -> Vec<u8> {
    let digits = rng.order(highest);
    let renamed =
        |digit: u8| digits.get(usize::from(digit).wrapping_sub(1)).map_or(digit, |&new| new as u8 + 1);
    grid.iter().copied().map(renamed).collect()
}
