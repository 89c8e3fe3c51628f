//! Propagation for jigsaws and extra houses. Each lane has its own regions, and all have the same extra houses.
//!
//! A pass goes over the rows or over the columns. A segment is the part of a line that is in one region. First
//! the pass finds the digits that each segment may have. A region that has a digit in one segment only takes it
//! from the rest of that line, and a line that has it in one segment takes it from the rest of that region.
//! Then it applies singles to the line. Singles in regions need no rule of their own: they follow from those.

use fearless_simd::{Simd, prelude::*};

use super::state::{CandidateBits, bit_of};
use crate::solve::lanes::set::MAX_LANES;

/// Passes in one round.
const PASSES: usize = 2;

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

/// The cells of a line that are in one region, in any lane.
#[derive(Clone, Copy)]
struct Segment {
    region: u8,
    len: u8,
    cells: [u8; 9],
}

impl Segment {
    #[inline(always)]
    fn region(&self) -> usize {
        usize::from(self.region).min(8)
    }

    #[inline(always)]
    fn cells(&self) -> impl Iterator<Item = usize> {
        self.cells.iter().take(self.len.into()).map(|&cell| usize::from(cell).min(80))
    }
}

struct Line {
    cells: [u8; 9],
    segments: Vec<Segment>,
}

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
    /// By region, then cell: the lanes in which the cell is in the region.
    in_region: [[S::u8s; 81]; 9],
    /// By line, then in the order of its segments.
    present: [[ByDigit<S>; 9]; 9],
    /// By line: the digit is in several of its segments.
    spread: [ByDigit<S>; 9],
    regions: [RegionDigits<S>; 9],
    /// By cell: it had several candidates at the last visit.
    unsettled: [S::u8s; 81],
}

pub struct RegionPropagator<S: Simd> {
    simd: S,
    /// The rows, and then the columns.
    lines: Vec<Line>,
    houses: Vec<[u8; 9]>,
    /// Each lane's region for each cell.
    maps: Vec<[u8; 81]>,
    /// By region, then cell: it is in `lines`. Under one map for all, that is only a ninth of them.
    is_listed: [[bool; 81]; 9],
    space: Box<Workspace<S>>,
}

impl<S: Simd> RegionPropagator<S> {
    pub fn new(simd: S, houses: &[Vec<usize>]) -> Self {
        let zero = S::u8s::splat(simd, 0);
        let line = |first: usize, step: usize| Line {
            cells: std::array::from_fn(|at| (first + at * step) as u8),
            segments: Vec::new(),
        };
        Self {
            simd,
            lines: (0..9).map(|row| line(9 * row, 1)).chain((0..9).map(|column| line(column, 9))).collect(),
            houses: houses.iter().map(|cells| std::array::from_fn(|at| cells[at] as u8)).collect(),
            maps: vec![[u8::MAX; 81]; MAX_LANES],
            is_listed: [[false; 81]; 9],
            space: Box::new(Workspace {
                in_region: [[zero; 81]; 9],
                present: [[[zero; 9]; 9]; 9],
                spread: [[zero; 9]; 9],
                regions: [RegionDigits { once: [zero; 9], twice: [zero; 9], claimed: [zero; 9] }; 9],
                unsettled: [zero; 81],
            }),
        }
    }

    pub fn set_map(&mut self, lane: usize, map: &[u8]) {
        let map: &[u8; 81] = map.try_into().expect("a family has 9x9 puzzles");
        let (old, space) = (std::mem::replace(&mut self.maps[lane], *map), &mut *self.space);
        if old == *map {
            return;
        }
        let (byte, bit, mut is_listed) = (lane / 8 % S::u8s::LEN, 1 << (lane % 8), true);
        for cell in 0..81 {
            let [old, new] = [old[cell], map[cell]].map(|region| usize::from(region).min(8));
            space.in_region[old][cell].as_mut_slice()[byte] &= !bit;
            space.in_region[new][cell].as_mut_slice()[byte] |= bit;
            is_listed &= self.is_listed[new][cell];
        }
        for cell in (0..81).take_while(|_| !is_listed) {
            if !self.is_listed[usize::from(map[cell])][cell] {
                self.list(map[cell], cell);
            }
        }
    }

    #[cold]
    fn list(&mut self, region: u8, cell: usize) {
        self.is_listed[usize::from(region)][cell] = true;
        for line in [cell / 9, 9 + cell % 9] {
            let segments = &mut self.lines[line].segments;
            let at = segments.iter().take_while(|segment| segment.region != region).count();
            segments.resize(segments.len().max(at + 1), Segment { region, len: 0, cells: [0; 9] });
            let Segment { len, cells, .. } = &mut segments[at];
            cells[usize::from(*len)] = cell as u8;
            *len += 1;
        }
    }

    #[inline(always)]
    pub fn run(&mut self, bits: &mut CandidateBits<S>) -> SweepResult<S> {
        let zero = S::u8s::splat(self.simd, 0);
        let mut result = SweepResult { dead: zero, open: zero, progressed: zero };
        let space = &mut *self.space;
        for pass in 0..PASSES {
            (result.open, result.progressed) = (zero, zero);
            let lines = &self.lines[pass % 2 * 9..][..9];
            space.regions = [RegionDigits { once: [zero; 9], twice: [zero; 9], claimed: [zero; 9] }; 9];
            for (index, line) in lines.iter().enumerate() {
                space.survey(zero, bits, index, &line.segments, &mut result);
            }
            for region in &space.regions {
                for digit in 0..9 {
                    result.dead |= !region.once[digit];
                }
            }
            let houses = lines.iter().map(|line| &line.cells).chain(&self.houses);
            for (index, cells) in houses.enumerate() {
                if let Some(line) = lines.get(index) {
                    space.intersect(zero, bits, index, &line.segments, &mut result);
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
        line: usize,
        segments: &[Segment],
        result: &mut SweepResult<S>,
    ) {
        let (mut once, mut twice) = ([zero; 9], [zero; 9]);
        for (segment, stored) in segments.iter().zip(&mut self.present[line]) {
            let mut present = [zero; 9];
            for cell in segment.cells() {
                let lanes = self.in_region[segment.region()][cell];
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

    #[inline(always)]
    fn intersect(
        &mut self,
        zero: S::u8s,
        bits: &mut CandidateBits<S>,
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
        for segment in segments {
            let (region, mut barred) = (&self.regions[segment.region()], [zero; 9]);
            for digit in 0..9 {
                barred[digit] =
                    pointed[digit] & region.twice[digit] | region.claimed[digit] & self.spread[line][digit];
            }
            for cell in segment.cells() {
                let lanes = self.in_region[segment.region()][cell];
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
