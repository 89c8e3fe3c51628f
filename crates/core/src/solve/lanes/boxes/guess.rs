//! Chooses a digit and a triad to guess at, in all lanes at once: first a band, and then a digit in that band.
//!
//! Here a stack counts as a band too. The best band has few digits left in its own triads, so that a guess settles
//! much of it, and many in the triads that cross it, so that this spreads. The weights were found by counting
//! guesses on the benchmark's sets.

use fearless_simd::{Simd, prelude::*};

use super::state::{Direction, Third, TriadBits, each_digit};
use crate::solve::lanes::arithmetic::{add, assign, count_nine, count_three, keep_last, majority, raise};

const BANDS: usize = 6;

/// The third of one of a band's three boxes that runs along the band.
#[inline(always)]
const fn along(band: usize, place: usize) -> Third {
    if band < 3 {
        Direction::Rows.third(3 * band + place)
    } else {
        Direction::Columns.third(band - 3 + 3 * place)
    }
}

/// The same across the band.
#[inline(always)]
const fn across(band: usize, place: usize) -> Third {
    let direction = if band < 3 { Direction::Columns } else { Direction::Rows };
    direction.third(along(band, place).in_box)
}

pub struct BandChoice<S: Simd> {
    /// By band. A lane is in at most one.
    pub is_chosen: [S::u8s; BANDS],
    /// Some triad may have more than three digits.
    pub is_open: S::u8s,
    /// Some triad has fewer than three, which is a contradiction.
    pub is_short: S::u8s,
}

/// What is counted in the three rows or the three columns of a box.
#[derive(Clone, Copy)]
struct TriadCounts<S: Simd> {
    digits: [S::u8s; 5],
    open_triads: [S::u8s; 2],
}

impl<S: Simd> TriadCounts<S> {
    #[inline(always)]
    fn of(zero: S::u8s, bits: &TriadBits<S>, third: Third, is_short: &mut S::u8s) -> Self {
        let (mut counts, mut is_open) = ([[zero; 4]; 3], [zero; 3]);
        for line in 0..3 {
            counts[line] = count_nine::<S>(bits.digits(third, line));
            is_open[line] = counts[line][2] | counts[line][3];
            *is_short |= !(is_open[line] | counts[line][0] & counts[line][1]);
        }
        let digits = add::<S, 5>(&add::<S, 5>(&counts[0], &counts[1]), &counts[2]);
        Self { digits, open_triads: count_three::<S>(is_open) }
    }
}

/// Holds the counts of each box's rows, and then of each box's columns.
pub struct BandChooser<S: Simd>([[TriadCounts<S>; 9]; 2]);

impl<S: Simd> BandChooser<S> {
    pub fn new(simd: S) -> Self {
        let zero = S::u8s::splat(simd, 0);
        Self([[TriadCounts { digits: [zero; _], open_triads: [zero; _] }; _]; _])
    }

    #[inline(always)]
    fn counts(&self, third: Third) -> TriadCounts<S> {
        self.0[third.direction as usize][third.in_box]
    }

    /// A band scores 3 for each digit in a triad across it, -4 for each in a triad along it, and 8 for each open
    /// triad along it.
    #[inline(always)]
    pub fn choose(&mut self, simd: S, bits: &TriadBits<S>) -> BandChoice<S> {
        let zero = S::u8s::splat(simd, 0);
        let mut is_short = zero;
        for in_box in 0..9 {
            for direction in [Direction::Rows, Direction::Columns] {
                self.0[direction as usize][in_box] =
                    TriadCounts::of(zero, bits, direction.third(in_box), &mut is_short);
            }
        }
        let (mut best, mut is_chosen) = ([zero; 10], [zero; BANDS]);
        for band in 0..BANDS {
            let (mut own, mut crossing, mut is_open) = ([[zero; 6]; 3], [[zero; 5]; 3], zero);
            for place in 0..3 {
                let TriadCounts { digits: [a, b, c, d, e], open_triads } = self.counts(along(band, place));
                // Turning every bit over takes a number from a constant, which is the same for all bands.
                own[place] = add::<S, _>(&[!a, !b, !c, !d, !e], &[zero, open_triads[0], open_triads[1]]);
                crossing[place] = self.counts(across(band, place)).digits;
                is_open |= open_triads[0] | open_triads[1];
            }
            let [a, b, c, d, e, f, g] = add::<S, _>(&add::<S, 7>(&own[0], &own[1]), &own[2]);
            let crossing: [_; 7] = add::<S, _>(&add::<S, 6>(&crossing[0], &crossing[1]), &crossing[2]);
            // It is built as 2 * (2 * own + crossing) + crossing.
            let [a, b, c, d, e, f, g, h, i] = add::<S, _>(&[zero, a, b, c, d, e, f, g], &crossing);
            let score = add::<S, _>(&[zero, a, b, c, d, e, f, g, h, i], &crossing);
            is_chosen[band] = raise::<S, _>(&mut best, &score, is_open);
        }
        let is_open = keep_last::<S, _>(&mut is_chosen);
        BandChoice { is_chosen, is_open, is_short }
    }
}

/// Writes a guess into each lane's state, and returns the lanes that have one.
///
/// The best digit has two lines to choose from and nowhere three, and is undecided across the band too.
#[inline(always)]
pub fn choose_triad<S: Simd>(simd: S, bits: &mut TriadBits<S>, is_chosen: &[S::u8s; BANDS]) -> S::u8s {
    let zero = S::u8s::splat(simd, 0);
    let (mut best, mut chosen_digit, mut chosen_lines) = ([zero; 3], [zero; 8], [[zero; 3]; 3]);
    let mut has_guess = zero;
    each_digit!(|digit| {
        let (mut lines, mut undecided) = ([[zero; 3]; 3], [zero; 3]);
        let (mut is_open, mut has_three) = (zero, zero);
        for place in 0..3 {
            let (mut own, mut crossing) = ([zero; 3], [zero; 3]);
            for band in 0..BANDS {
                for line in 0..3 {
                    own[line] |= is_chosen[band] & bits.lines(along(band, place), digit)[line];
                    crossing[line] |= is_chosen[band] & bits.lines(across(band, place), digit)[line];
                }
            }
            let has_choice = majority::<S>(own);
            lines[place] = [own[0] & has_choice, own[1] & has_choice, own[2] & has_choice];
            undecided[place] = has_choice & majority::<S>(crossing);
            is_open |= has_choice;
            has_three |= own[0] & own[1] & own[2];
        }
        let [one, two] = count_three::<S>(undecided);
        let is_better = raise::<S, _>(&mut best, &[one, two, !has_three], is_open) | is_open & !has_guess;
        has_guess |= is_open;
        assign::<S, _>(&mut chosen_digit, digit, is_better);
        for (chosen, &line) in chosen_lines.as_flattened_mut().iter_mut().zip(lines.as_flattened()) {
            *chosen ^= (*chosen ^ line) & is_better;
        }
    });
    let mut chosen_triad = [zero; 8];
    let mut is_at = [zero; 3];
    for place in 0..3 {
        is_at[place] = chosen_lines[place][0] | chosen_lines[place][1];
    }
    // Of the last place that has a choice, the first line is taken. That is line 0, or else line 1.
    keep_last::<S, _>(&mut is_at);
    for place in 0..3 {
        let mut first = [zero; 8];
        for band in 0..BANDS {
            assign::<S, _>(&mut first, along(band, place).triad(0), is_chosen[band]);
        }
        let triad = add::<S, 8>(&first, &[!chosen_lines[place][0]]);
        for bit in 0..8 {
            chosen_triad[bit] |= triad[bit] & is_at[place];
        }
    }
    bits.set_guess(chosen_triad, chosen_digit);
    has_guess
}
