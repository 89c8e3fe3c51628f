//! Propagation for jigsaws and extra houses. Each lane has its own regions, and all have the same extra houses.
//!
//! A pass goes over the rows or over the columns. A segment is the part of a line that is in one region. First
//! the pass finds the digits that each segment may have. A region that has a digit in one segment only takes it
//! from the rest of that line, and a line that has it in one segment takes it from the rest of that region.
//! Then it applies singles to the line. Singles in regions need no rule of their own: they follow from those.

use fearless_simd::{Simd, prelude::*};

use super::maps::{LaneMaps, Line, Segment};
use super::state::{CandidateBits, bit_of};
use crate::solve::lanes::arithmetic::count_nine;

/// Passes in one round. Only the last two look for leftovers, since the first two have enough to do without.
const PASSES: usize = 4;

/// Each field has one bit for each lane.
pub struct SweepResult<S: Simd> {
    /// The candidates contradict each other.
    pub dead: S::u8s,
    /// Some cell still has several candidates.
    pub open: S::u8s,
    /// The last pass settled a cell, so another may settle more.
    pub progressed: S::u8s,
}

/// One vector for each digit.
type ByDigit<S> = [<S as Simd>::u8s; 9];

/// What is known of each digit's segments in one region.
#[derive(Clone, Copy)]
struct RegionDigits<S: Simd> {
    once: ByDigit<S>,
    twice: ByDigit<S>,
    /// Some line has the digit in this region only.
    claimed: ByDigit<S>,
}

/// The vectors that a pass works with.
struct Workspace<S: Simd> {
    /// By line, then in the order of its segments.
    present: [[ByDigit<S>; 9]; 9],
    /// By line: the digit is in several of its segments.
    spread: [ByDigit<S>; 9],
    regions: [RegionDigits<S>; 9],
    /// By region, for [`Self::apply_leftovers`].
    reached: [ByDigit<S>; 9],
    used_up: [ByDigit<S>; 9],
    /// By cell: it had several candidates at the last visit.
    unsettled: [S::u8s; 81],
}

pub struct RegionPropagator<S: Simd> {
    simd: S,
    pub maps: LaneMaps<S>,
    houses: Vec<[u8; 9]>,
    space: Box<Workspace<S>>,
}

impl<S: Simd> RegionPropagator<S> {
    pub fn new(simd: S, houses: &[Vec<usize>]) -> Self {
        let zero = S::u8s::splat(simd, 0);
        Self {
            simd,
            maps: LaneMaps::new(simd),
            houses: houses.iter().map(|cells| std::array::from_fn(|at| cells[at] as u8)).collect(),
            space: Box::new(Workspace {
                reached: [[zero; 9]; 9],
                used_up: [[zero; 9]; 9],
                present: [[[zero; 9]; 9]; 9],
                spread: [[zero; 9]; 9],
                regions: [RegionDigits { once: [zero; 9], twice: [zero; 9], claimed: [zero; 9] }; 9],
                unsettled: [zero; 81],
            }),
        }
    }

    #[inline(always)]
    pub fn run(&mut self, bits: &mut CandidateBits<S>) -> SweepResult<S> {
        let zero = S::u8s::splat(self.simd, 0);
        let mut result = SweepResult { dead: zero, open: zero, progressed: zero };
        self.maps.refresh();
        let (space, maps) = (&mut *self.space, &self.maps);
        for pass in 0..PASSES {
            (result.open, result.progressed) = (zero, zero);
            let lines = &maps.lines[pass % 2 * 9..][..9];
            space.regions = [RegionDigits { once: [zero; 9], twice: [zero; 9], claimed: [zero; 9] }; 9];
            for (index, line) in lines.iter().enumerate() {
                space.survey(zero, bits, maps, index, &line.segments, &mut result);
            }
            for region in &space.regions {
                for digit in 0..9 {
                    result.dead |= !region.once[digit];
                }
            }
            if pass >= 2 && maps.has_jigsaw {
                for order in [[0, 1, 2, 3, 4, 5, 6, 7], [8, 7, 6, 5, 4, 3, 2, 1]] {
                    space.apply_leftovers(zero, lines, order);
                }
            }
            let houses = lines.iter().map(|line| &line.cells).chain(&self.houses);
            for (index, cells) in houses.enumerate() {
                if let Some(line) = lines.get(index) {
                    space.intersect(zero, bits, maps, index, &line.segments, &mut result);
                }
                space.apply_singles(zero, bits, cells, &mut result);
            }
        }
        result
    }
}

impl<S: Simd> Workspace<S> {
    /// Finds the digits of a line's segments, and counts them towards the line and their regions.
    #[inline(always)]
    fn survey(
        &mut self,
        zero: S::u8s,
        bits: &CandidateBits<S>,
        maps: &LaneMaps<S>,
        line: usize,
        segments: &[Segment],
        result: &mut SweepResult<S>,
    ) {
        let (mut once, mut twice) = ([zero; 9], [zero; 9]);
        for (segment, stored) in segments.iter().zip(&mut self.present[line]) {
            let mut present = [zero; 9];
            for cell in segment.cells() {
                let lanes = maps.in_region[segment.region()][cell];
                for digit in 0..9 {
                    present[digit] |= lanes & bits[bit_of(cell, digit)];
                }
            }
            let region = &mut self.regions[segment.region()];
            *stored = present;
            for digit in 0..9 {
                twice[digit] |= once[digit] & present[digit];
                once[digit] |= present[digit];
                region.twice[digit] |= region.once[digit] & present[digit];
                region.once[digit] |= present[digit];
            }
        }
        for (segment, present) in segments.iter().zip(&self.present[line]) {
            let claimed = &mut self.regions[segment.region()].claimed;
            for digit in 0..9 {
                let claims = present[digit] & !twice[digit];
                result.dead |= claimed[digit] & claims;
                claimed[digit] |= claims;
            }
        }
        self.spread[line] = twice;
    }

    /// The law of leftovers. The first N lines need a digit from N regions. If only N regions can give it to them,
    /// those have none left for the later lines.
    #[inline(always)]
    fn apply_leftovers(&mut self, zero: S::u8s, lines: &[Line], order: [usize; 8]) {
        (self.reached, self.used_up) = ([[zero; 9]; 9], [[zero; 9]; 9]);
        for (count, line) in (1u8..).zip(order) {
            for (segment, present) in lines[line].segments.iter().zip(&mut self.present[line]) {
                for digit in 0..9 {
                    present[digit] &= !self.used_up[segment.region()][digit];
                    self.reached[segment.region()][digit] |= present[digit];
                }
            }
            // The rules for one line and for one region cover the ends.
            for digit in (0..9).take_while(|_| (2..8).contains(&count)) {
                let mut reached = [zero; 9];
                for region in 0..9 {
                    reached[region] = self.reached[region][digit];
                }
                let (regions, mut differs) = (count_nine::<S>(reached), zero);
                for place in 0..4 {
                    differs |= regions[place] ^ 0u8.wrapping_sub(count >> place & 1);
                }
                for region in 0..9 {
                    self.used_up[region][digit] |= reached[region] & !differs;
                }
            }
        }
    }

    #[inline(always)]
    fn intersect(
        &mut self,
        zero: S::u8s,
        bits: &mut CandidateBits<S>,
        maps: &LaneMaps<S>,
        line: usize,
        segments: &[Segment],
        result: &mut SweepResult<S>,
    ) {
        // Some region has the digit in this line only.
        let mut pointed = [zero; 9];
        for (segment, present) in segments.iter().zip(&self.present[line]) {
            for digit in 0..9 {
                let points = present[digit] & !self.regions[segment.region()].twice[digit];
                result.dead |= pointed[digit] & points;
                pointed[digit] |= points;
            }
        }
        for (segment, present) in segments.iter().zip(&self.present[line]) {
            let (region, mut barred) = (&self.regions[segment.region()], [zero; 9]);
            for digit in 0..9 {
                barred[digit] = pointed[digit] & region.twice[digit]
                    | region.claimed[digit] & self.spread[line][digit]
                    | !present[digit];
            }
            for cell in segment.cells() {
                let lanes = maps.in_region[segment.region()][cell];
                for digit in 0..9 {
                    bits[bit_of(cell, digit)] &= !(lanes & barred[digit]);
                }
            }
        }
    }

    #[inline(always)]
    fn apply_singles(
        &mut self,
        zero: S::u8s,
        bits: &mut CandidateBits<S>,
        cells: &[u8; 9],
        result: &mut SweepResult<S>,
    ) {
        // A digit that is alone in a cell is removed from the rest of the house.
        let (mut placed, mut unsettled) = ([zero; 9], [zero; 9]);
        for at in 0..9 {
            let cell = usize::from(cells[at]).min(80);
            let (mut one, mut several) = (zero, zero);
            for digit in 0..9 {
                several |= one & bits[bit_of(cell, digit)];
                one |= bits[bit_of(cell, digit)];
            }
            for digit in 0..9 {
                placed[digit] |= bits[bit_of(cell, digit)] & !several;
            }
            result.dead |= !one;
            unsettled[at] = several;
        }
        let (mut once, mut twice) = ([zero; 9], [zero; 9]);
        for at in 0..9 {
            let cell = usize::from(cells[at]).min(80);
            for digit in 0..9 {
                let candidate = &mut bits[bit_of(cell, digit)];
                *candidate &= !(placed[digit] & unsettled[at]);
                twice[digit] |= once[digit] & *candidate;
                once[digit] |= *candidate;
            }
        }
        for digit in 0..9 {
            result.dead |= !once[digit] | placed[digit] & twice[digit];
        }

        // A digit with one place left in the house takes that cell, and other digits are removed from it.
        for at in 0..9 {
            let cell = usize::from(cells[at]).min(80);
            let mut claimed = zero;
            for digit in 0..9 {
                claimed |= bits[bit_of(cell, digit)] & !twice[digit];
            }
            let (mut one, mut several) = (zero, zero);
            for digit in 0..9 {
                let candidate = &mut bits[bit_of(cell, digit)];
                *candidate &= !(claimed & twice[digit]);
                several |= one & *candidate;
                one |= *candidate;
            }
            result.dead |= several & claimed;
            result.open |= several;
            result.progressed |= several ^ self.unsettled[cell];
            self.unsettled[cell] = several;
        }
    }
}
