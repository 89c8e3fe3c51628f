//! Makes puzzles for tests and benchmarks, sound and faulty, and has the plain solver that they are checked with.
//!
//! The same seed always gives the same puzzles.

pub mod reference;
mod variant;

use sudokud_core::grid::{BoxShape, Layout, LayoutKind, PuzzleRef};
use sudokud_core::random::shuffle_lines;
pub use sudokud_core::random::{Rng, relabel};

fn standard_shape(size: usize) -> BoxShape {
    BoxShape::squarest(size).unwrap_or(BoxShape { height: 1, width: size })
}

/// A solved grid with standard boxes.
pub fn full_grid(size: usize, rng: &mut Rng) -> Vec<u8> {
    let BoxShape { height, width } = standard_shape(size);
    let shifted = |cell: usize| (cell / size % height * width + cell / size / height + cell) % size;
    let mut grid: Vec<u8> = (0..size * size).map(|cell| shifted(cell) as u8 + 1).collect();
    // Swapping a cycle of digits between two lines of a band keeps the rules. Unlike a shuffle, it
    // gives grids that are not equivalent to the starting pattern.
    for step in 0..size * 6 {
        let (group, along, across) = if step % 2 == 0 { (height, 1, size) } else { (width, size, 1) };
        let first = rng.below(size);
        let second = first / group * group + rng.below(group);
        let cell = |line: usize, place: usize| line * across + place * along;
        let mut next = Some(rng.below(size));
        while let Some(place) = next {
            grid.swap(cell(first, place), cell(second, place));
            let digit = grid[cell(first, place)];
            next = (0..size).find(|&other| other != place && grid[cell(first, other)] == digit);
        }
    }
    disguise(&grid, size, rng)
}

/// The same standard puzzle with its digits, bands, stacks and lines shuffled.
pub fn disguise(grid: &[u8], size: usize, rng: &mut Rng) -> Vec<u8> {
    relabel(&shuffle_lines(grid, standard_shape(size), rng), size, rng)
}

/// `solution` with all but `clues` cells blanked.
pub fn keep_clues(solution: &[u8], clues: usize, rng: &mut Rng) -> Vec<u8> {
    let mut givens = vec![0; solution.len()];
    for cell in rng.order(solution.len()).into_iter().take(clues) {
        givens[cell] = solution[cell];
    }
    givens
}

/// Writes a random digit into a random cell. It mostly avoids a clash, so that only a search can
/// tell that the puzzle is broken.
pub fn damage(givens: &mut [u8], layout: &Layout, rng: &mut Rng) {
    let cell = rng.below(givens.len());
    let tries = if rng.below(5) == 0 { 1 } else { layout.size() };
    for digit in rng.order(layout.size()).into_iter().take(tries) {
        givens[cell] = digit as u8 + 1;
        if (0..givens.len()).all(|other| givens[other] != givens[cell] || !layout.sees(cell, other)) {
            break;
        }
    }
}

/// Irregular regions that `solution`, a [`full_grid`], also solves.
pub fn jigsaw_for(solution: &[u8], size: usize, rng: &mut Rng) -> Layout {
    let start = Layout::standard(size).clone();
    let key = |cell: usize| start.regions().get(cell).copied().unwrap_or((cell / size) as u8);
    let mut keys: Vec<u8> = (0..size * size).map(key).collect();
    for _ in 0..size * 2 {
        let cell = rng.below(keys.len());
        let same_digit: Vec<usize> =
            (0..keys.len()).filter(|&other| solution[other] == solution[cell]).collect();
        keys.swap(cell, same_digit[rng.below(same_digit.len())]);
    }
    Layout::from_keys(&keys, |key| char::from(b'A' + key).to_string()).unwrap_or(start)
}

/// A generated puzzle, with fields that a test may change.
#[derive(Clone, Debug)]
pub struct Sample {
    pub givens: Vec<u8>,
    pub layout: Layout,
}

impl Sample {
    /// A puzzle that may turn out unique, multiple, unsolvable or invalid.
    pub fn new(size: usize, kind: LayoutKind, rng: &mut Rng) -> Self {
        let solution = full_grid(size, rng);
        let layout = match kind {
            LayoutKind::Latin => Layout::latin(size),
            LayoutKind::Boxes(_) => Layout::standard(size).clone(),
            LayoutKind::Map => jigsaw_for(&solution, size, rng),
        };
        let percent = if size <= 9 { 28 + rng.below(30) } else { 52 + rng.below(25) };
        let mut givens = keep_clues(&solution, size * size * percent / 100, rng);
        if rng.below(3) == 0 {
            damage(&mut givens, &layout, rng);
        }
        Self { givens, layout }
    }

    pub fn standard(size: usize, rng: &mut Rng) -> Self {
        Self::new(size, Layout::standard(size).kind(), rng)
    }

    pub fn puzzle(&self) -> PuzzleRef<'_> {
        PuzzleRef { givens: &self.givens, layout: &self.layout }
    }
}
