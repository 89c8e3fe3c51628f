//! Gives each row and column of a classic puzzle a colour: a hash of its givens that no rearrangement or
//! relabelling changes.
//!
//! At first a colour stands for a number of givens. Then each given takes a colour from those of its row, column,
//! box and digit, and adds it to theirs. That is repeated until the colours tell all lines apart.

use fearless_simd::{Level, dispatch};

use crate::grid::{clue_bits, mix};

/// Lines that are still alike after so many rounds are mostly alike for good.
const MAX_ROUNDS: usize = 3;

/// Its row, column and box count from 0.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub struct Given {
    pub row: u8,
    pub column: u8,
    in_box: u8,
    pub digit: u8,
}

static BLANKS: [Given; 81] = {
    let (mut blanks, mut cell) = ([Given { row: 0, column: 0, in_box: 0, digit: 0 }; 81], 0);
    while cell < 81 {
        let (row, column) = (cell / 9, cell % 9);
        blanks[cell as usize] = Given { row, column, in_box: row / 3 * 3 + column / 3, digit: 0 };
        cell += 1;
    }
    blanks
};

/// Lists the givens in `room`.
pub fn list_givens<'a>(cells: &[u8; 81], room: &'a mut [Given; 81]) -> &'a [Given] {
    let (clues, mut len) = (dispatch!(Level::new(), simd => clue_bits(simd, cells)), 0);
    for (first, mut rest) in [(0, clues as u64), (64, (clues >> 64) as u64)] {
        while rest != 0 {
            let cell = first + rest.trailing_zeros() as usize;
            room[len] = Given { digit: cells[cell], ..BLANKS[cell] };
            (len, rest) = (len + 1, rest & (rest - 1));
        }
    }
    &room[..len]
}

/// The colours of the rows or of the columns, and of their bands.
#[derive(Clone, Copy)]
pub struct LineColours {
    pub lines: [u64; 9],
    pub bands: [u64; 3],
    pub total: u64,
}

impl LineColours {
    fn new(lines: [u64; 9]) -> Self {
        let sum = |colours: &[u64]| mix(colours.iter().fold(0, |sum, &it| sum.wrapping_add(it)));
        let bands = [sum(&lines[..3]), sum(&lines[3..6]), sum(&lines[6..])];
        Self { lines, bands, total: sum(&bands) }
    }

    fn are_distinct(&self) -> bool {
        let differ = |[a, b, c]: [u64; 3]| (a != b) & (a != c) & (b != c);
        self.lines.as_chunks().0.iter().fold(differ(self.bands), |all, &band| all & differ(band))
    }

    /// Where each line goes if the bands, and the lines in each, are put in order of colour. No two may be alike.
    #[inline(always)]
    pub fn places(&self) -> [u8; 9] {
        let ranks = |[a, b, c]: [u64; 3]| {
            let [ab, ac, bc] = [a > b, a > c, b > c].map(u8::from);
            [ab + ac, 1 - ab + bc, 2 - ac - bc]
        };
        let mut places = [[0; 3]; 3];
        for ((places, &lines), band) in places.iter_mut().zip(self.lines.as_chunks().0).zip(ranks(self.bands))
        {
            *places = ranks(lines).map(|line| 3 * band + line);
        }
        std::array::from_fn(|line| places[line / 3][line % 3])
    }
}

/// The arrays are padded, so that `%` can spare a bounds check.
#[derive(Default)]
struct Sums {
    rows: [u64; 16],
    columns: [u64; 16],
    boxes: [u64; 16],
    digits: [u64; 16],
}

impl Sums {
    #[inline(always)]
    fn of<const ONLY_LINES: bool>(givens: &[Given], colour_of: impl Fn(Given) -> u64) -> Self {
        let mut sums = Self::default();
        for &given in givens {
            let colour = colour_of(given);
            let add = |sums: &mut [u64; 16], at: u8, colour: u64| {
                sums[usize::from(at % 16)] = sums[usize::from(at % 16)].wrapping_add(colour)
            };
            add(&mut sums.rows, given.row, colour);
            add(&mut sums.columns, given.column, colour);
            if !ONLY_LINES {
                // Turning the bits keeps a box or a digit from counting as a line.
                add(&mut sums.boxes, given.in_box, colour.rotate_left(21));
                add(&mut sums.digits, given.digit, colour.rotate_left(42));
            }
        }
        sums
    }

    /// A row and a column count alike, since they may trade places.
    #[inline(always)]
    fn colour_of(&self, Given { row, column, in_box, digit }: Given) -> u64 {
        let of = |sums: &[u64; 16], at: u8| sums[usize::from(at % 16)];
        let lines = of(&self.rows, row).wrapping_add(of(&self.columns, column));
        mix(lines ^ of(&self.boxes, in_box) ^ of(&self.digits, digit))
    }

    fn lines(&self) -> [LineColours; 2] {
        [&self.rows, &self.columns].map(|sums| LineColours::new(std::array::from_fn(|line| sums[line])))
    }
}

/// Whether just one arrangement has its lines in order of colour.
pub fn are_distinct([rows, columns]: &[LineColours; 2]) -> bool {
    rows.are_distinct() & columns.are_distinct() & (rows.total != columns.total)
}

/// Those of the rows, and those of the columns.
pub fn colours_of(givens: &[Given]) -> [LineColours; 2] {
    let (mut sums, mut rounds) = (Sums::of::<false>(givens, |_| 1), 1);
    loop {
        // Most puzzles need just one round, and then the colours of the boxes and digits are never used.
        let colours = Sums::of::<true>(givens, |given| sums.colour_of(given)).lines();
        if are_distinct(&colours) || rounds == MAX_ROUNDS {
            return colours;
        }
        (sums, rounds) = (Sums::of::<false>(givens, |given| sums.colour_of(given)), rounds + 1);
    }
}
