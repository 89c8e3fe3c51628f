//! The regions of every lane.

use fearless_simd::{Simd, prelude::*};

use crate::grid::{self, Layout};
use crate::solve::lanes::board::LaneBoard;
use crate::solve::lanes::rules::LaneState;

/// The cells of a line that are in one region, in any lane.
#[derive(Clone, Copy)]
pub struct Segment {
    region: u8,
    len: u8,
    cells: [u8; 9],
}

impl Segment {
    #[inline(always)]
    pub fn region(&self) -> usize {
        usize::from(self.region).min(8)
    }

    #[inline(always)]
    pub fn cells(&self) -> impl Iterator<Item = usize> {
        self.cells.iter().take(self.len.into()).map(|&cell| usize::from(cell).min(80))
    }
}

pub struct Line {
    pub cells: [u8; 9],
    pub segments: Vec<Segment>,
}

/// A map takes half a byte for each cell.
const MAP_BLOCKS: usize = 3;

pub struct LaneMaps<S: Simd> {
    /// The rows, and then the columns.
    pub lines: Vec<Line>,
    /// By region, then cell: the lanes in which the cell is in the region.
    pub in_region: Box<[[S::u8s; 81]; 9]>,
    /// Some lane has had other regions than the usual boxes.
    pub has_jigsaw: bool,
    by_lane: Box<LaneBoard<S, MAP_BLOCKS>>,
    /// `by_lane` has changed since `in_region` was made.
    is_stale: bool,
    /// By cell, a bit for each region in whose segments it is listed. Under one map for all, that is one bit.
    listed: [u16; 81],
}

impl<S: Simd> LaneMaps<S> {
    pub fn new(simd: S) -> Self {
        let line = |first: usize, step: usize| Line {
            cells: std::array::from_fn(|at| (first + at * step) as u8),
            segments: Vec::new(),
        };
        Self {
            lines: (0..9).map(|row| line(9 * row, 1)).chain((0..9).map(|column| line(column, 9))).collect(),
            in_region: Box::new([[S::u8s::splat(simd, 0); 81]; 9]),
            has_jigsaw: false,
            by_lane: Box::new(LaneBoard::new(simd)),
            is_stale: false,
            listed: [0; _],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, layout: &Layout) {
        let map: &[u8; 81] = layout.regions().try_into().expect("a family has 9x9 puzzles");
        let mut packed = LaneState::EMPTY;
        packed.bytes_mut().copy_from_slice(&grid::pack_nibbles(map));
        // An untouched lane holds zeros, which no map equals.
        if self.by_lane.read(lane).0 == packed.0 {
            return;
        }
        self.by_lane.write(lane, &packed);
        self.is_stale = true;
        self.has_jigsaw |= !layout.is_standard();
        for (cell, &region) in map.iter().enumerate() {
            if self.listed[cell] >> (region % 16) & 1 == 0 {
                self.list(region, cell);
            }
        }
    }

    #[cold]
    fn list(&mut self, region: u8, cell: usize) {
        self.listed[cell] |= 1 << region;
        for line in [cell / 9, 9 + cell % 9] {
            let segments = &mut self.lines[line].segments;
            let at = segments.iter().take_while(|segment| segment.region != region).count();
            segments.resize(segments.len().max(at + 1), Segment { region, len: 0, cells: [0; 9] });
            let Segment { len, cells, .. } = &mut segments[at];
            cells[usize::from(*len)] = cell as u8;
            *len += 1;
        }
    }

    /// Brings `in_region` up to date.
    #[inline(always)]
    pub fn refresh(&mut self) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let in_region = &mut self.in_region;
        self.by_lane.with_bits(
            #[inline(always)]
            |bits| {
                for cell in 0..81 {
                    let first = 4 * grid::nibble_of(cell);
                    let &[one, two, four, eight] = &bits.as_flattened()[first..first + 4] else { return };
                    let low = [!two & !one & !eight, !two & one, two & !one, two & one];
                    for region in 0..4 {
                        (in_region[region][cell], in_region[region + 4][cell]) =
                            (low[region] & !four, low[region] & four);
                    }
                    in_region[8][cell] = eight;
                }
            },
        );
    }
}
