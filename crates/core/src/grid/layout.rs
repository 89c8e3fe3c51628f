//! How a grid is cut into regions.
//!
//! A [`Layout`] is always sound: it has no regions, or as many as the grid has rows, each with as many
//! cells as a row. Its size is from 1 to [`MAX_SIZE`].

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::cells::{MAX_SIZE, bits, size_for};
use super::extra_rule::{ExtraRule, RuleSet};
use super::rule_kind::{RuleKind, RuleKinds};

/// The height and width of a box, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoxShape {
    pub height: usize,
    pub width: usize,
}

impl BoxShape {
    /// The squarest boxes for a size, wider than high. Primes have none.
    pub fn squarest(size: usize) -> Option<Self> {
        let height = (2..=size.isqrt()).rev().find(|&h| size.is_multiple_of(h))?;
        let width = size / height;
        Some(Self { height, width })
    }

    /// Parses a shape such as `2x3`. `None` unless its area is a possible size.
    pub fn from_name(name: &str) -> Option<Self> {
        let (height, width) = name.split_once(['x', 'X'])?;
        let (height, width): (usize, usize) = (height.parse().ok()?, width.parse().ok()?);
        (1..=MAX_SIZE).contains(&height.saturating_mul(width)).then_some(Self { height, width })
    }

    pub fn turned(self) -> Self {
        Self { height: self.width, width: self.height }
    }

    pub fn area(self) -> usize {
        self.height * self.width
    }
}

impl fmt::Display for BoxShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.height, self.width)
    }
}

/// Where a layout's regions come from. Reports spell it as `none`, a shape such as `2x3`, or `map`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayoutKind {
    /// Rows and columns only.
    Latin,
    Boxes(BoxShape),
    /// A box map gives each cell its region.
    Map,
}

impl fmt::Display for LayoutKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Latin => f.write_str("none"),
            Self::Boxes(shape) => shape.fmt(f),
            Self::Map => f.write_str("map"),
        }
    }
}

impl LayoutKind {
    /// The reverse of its `Display`.
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "none" => Some(Self::Latin),
            "map" => Some(Self::Map),
            shape => BoxShape::from_name(shape).map(Self::Boxes),
        }
    }
}

/// A group of cells that must hold each digit once. Indexes start at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// A row, counted from the top.
    Row(usize),
    /// A column, counted from the left.
    Column(usize),
    /// A box, or a region of a jigsaw. They are numbered in the reading order of their first cells.
    Region(usize),
}

/// The size of a grid, its regions, and its extra rules.
#[derive(Clone, Debug)]
pub struct Layout {
    size: usize,
    kind: LayoutKind,
    /// Each cell's region. Regions are numbered by first appearance, so that the same regions
    /// compare equal whatever their labels. Empty for [`LayoutKind::Latin`].
    regions: Vec<u8>,
    /// What the user called each region. `None` means A, B, C and so on.
    labels: Option<Labels>,
    standard: bool,
    /// This is known ahead, since it is asked for every puzzle.
    classic: bool,
    rules: Option<Arc<RuleSet>>,
}

/// A samurai is held as a square grid with holes. A hole is a blank in its givens and in its solution.
pub const SAMURAI_SIZE: usize = 21;
/// The top left cells of its five grids, in reading order.
pub const SAMURAI_CORNERS: [usize; 5] = [0, 12, 6 * 21 + 6, 12 * 21, 12 * 21 + 12];

/// The highest digit of each cell of a samurai, which is 0 for a hole.
pub static SAMURAI_TOP_DIGITS: [u8; SAMURAI_SIZE * SAMURAI_SIZE] = {
    let (mut tops, mut at) = ([0; _], 0);
    while at < 5 * 81 {
        tops[SAMURAI_CORNERS[at / 81] + at % 81 / 9 * SAMURAI_SIZE + at % 9] = 9;
        at += 1;
    }
    tops
};

/// Whether a cell of a 21x21 grid is in none of the five grids of a samurai.
#[inline]
pub fn is_samurai_hole(cell: usize) -> bool {
    SAMURAI_TOP_DIGITS[cell] == 0
}

/// Labels stay bytes until a message needs them, because a collection may have a map for each puzzle.
#[derive(Clone, Copy, Debug)]
struct Labels {
    keys: [u8; MAX_SIZE],
    spell: fn(u8) -> String,
}

impl Layout {
    pub fn latin(size: usize) -> Self {
        let standard = BoxShape::squarest(size).is_none();
        Self {
            size,
            kind: LayoutKind::Latin,
            regions: Vec::new(),
            labels: None,
            standard,
            classic: false,
            rules: None,
        }
    }

    pub fn boxes(shape: BoxShape) -> Self {
        let size = shape.area();
        if shape.height == 1 || shape.width == 1 {
            return Self::latin(size);
        }
        let mut regions = Vec::with_capacity(size * size);
        for band in 0..shape.width {
            let start = regions.len();
            (0..shape.height).for_each(|stack| {
                regions.resize(regions.len() + shape.width, (band * shape.height + stack) as u8)
            });
            (1..shape.height).for_each(|_| regions.extend_from_within(start..start + size));
        }
        Self {
            size,
            kind: LayoutKind::Boxes(shape),
            regions,
            labels: None,
            standard: BoxShape::squarest(size) == Some(shape),
            classic: shape == BoxShape { height: 3, width: 3 },
            rules: None,
        }
    }

    /// It has no units of its own. The rule `samurai` has them all.
    pub(super) fn samurai() -> Self {
        let region = |cell| (cell / SAMURAI_SIZE / 3 * 7 + cell % SAMURAI_SIZE / 3) as u8;
        Self {
            kind: LayoutKind::Boxes(BoxShape { height: 3, width: 3 }),
            regions: (0..SAMURAI_SIZE * SAMURAI_SIZE).map(region).collect(),
            standard: true,
            ..Self::latin(SAMURAI_SIZE)
        }
    }

    pub(super) fn ruled_by(self, rules: Arc<RuleSet>) -> Self {
        let rules = Some(rules).filter(|rules| !rules.kinds().is_empty());
        Self { classic: self.size == 9 && self.standard && rules.is_none(), rules, ..self }
    }

    /// With no extra rules.
    pub fn plain(&self) -> Self {
        if self.is_samurai() {
            Self::standard(SAMURAI_SIZE).clone()
        } else {
            self.clone().ruled_by(Arc::default())
        }
    }

    /// Whether it is `plain` but for its extra rules, down to what messages call its regions.
    pub fn is_ruled_copy_of(&self, plain: &Self) -> bool {
        let labels = |layout: &Self| layout.labels.map(|labels| labels.keys);
        let is_alike =
            || (self.kind, &self.regions, labels(self)) == (plain.kind, &plain.regions, labels(plain));
        self.size == plain.size && if self.is_samurai() { plain.standard } else { is_alike() }
    }

    /// Whether the two allow the same solutions for the same reasons.
    pub fn has_same_rules(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.size, self.rules(), &self.regions) == (other.size, other.rules(), &other.regions)
    }

    /// `None` unless it has extra rules.
    #[inline]
    pub fn rules(&self) -> Option<&RuleSet> {
        self.rules.as_deref()
    }

    #[inline]
    pub fn extra_rules(&self) -> &[ExtraRule] {
        self.rules().map_or(&[], RuleSet::as_slice)
    }

    pub fn killers(&self) -> &[ExtraRule] {
        self.rules().map_or(&[], |rules| rules.of_kind(RuleKind::Killer))
    }

    #[inline]
    pub fn rule_kinds(&self) -> RuleKinds {
        self.rules().map(RuleSet::kinds).unwrap_or_default()
    }

    /// The extra rules as text. It is empty if there are none.
    pub fn rule_text(&self) -> String {
        self.rules().map(RuleSet::to_string).unwrap_or_default()
    }

    #[inline]
    pub fn is_samurai(&self) -> bool {
        self.size == SAMURAI_SIZE && matches!(self.kind, LayoutKind::Boxes(shape) if shape.area() == 9)
    }

    #[inline]
    pub fn is_hole(&self, cell: usize) -> bool {
        self.is_samurai() && is_samurai_hole(cell)
    }

    /// The highest digit. That is the size, except in a samurai.
    #[inline]
    pub fn digits(&self) -> usize {
        if self.is_samurai() { 9 } else { self.size }
    }

    /// The layout that a grid of this size has unless something says otherwise.
    #[inline]
    pub fn standard(size: usize) -> &'static Self {
        static LAYOUTS: [OnceLock<Layout>; MAX_SIZE + 1] = [const { OnceLock::new() }; _];
        LAYOUTS[size].get_or_init(|| BoxShape::squarest(size).map_or_else(|| Self::latin(size), Self::boxes))
    }

    /// A layout from a box map with one byte for each cell. `spell` turns such a key into a label.
    /// `None` unless the grid is square and each region has as many cells as a row.
    pub fn from_keys(keys: &[u8], spell: fn(u8) -> String) -> Option<Self> {
        let size = size_for(keys.len())?;
        let mut region_of_key = [u8::MAX; 256];
        let mut areas = [0; MAX_SIZE];
        let (mut labels, mut count) = (Labels { keys: [0; _], spell }, 0);
        let mut regions = keys.to_vec();
        for cell in &mut regions {
            let region = &mut region_of_key[usize::from(*cell)];
            if *region == u8::MAX {
                *labels.keys.get_mut(count)? = *cell;
                *region = count as u8;
                count += 1;
            }
            areas[usize::from(*region)] += 1;
            *cell = *region;
        }
        let standard = regions == Self::standard(size).regions;
        let even = areas[..size].iter().all(|&area| area == size);
        even.then_some(Self {
            size,
            kind: LayoutKind::Map,
            regions,
            labels: Some(labels),
            standard,
            classic: size == 9 && standard,
            rules: None,
        })
    }

    /// A layout from a box map with one ASCII character for each cell, as reports store it.
    pub fn from_letters(letters: &[u8]) -> Option<Self> {
        Self::from_keys(letters, |key| char::from(key).into())
    }

    /// The regions as reports store them: a letter for each cell, starting with A.
    pub fn to_letters(&self) -> String {
        self.regions.iter().map(|region| char::from(b'A' + region)).collect()
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    #[inline]
    pub fn kind(&self) -> LayoutKind {
        self.kind
    }

    /// Each cell's region; empty when there are none.
    #[inline]
    pub fn regions(&self) -> &[u8] {
        &self.regions
    }

    /// Whether the regions are those of [`Layout::standard`], even if a map gave them.
    #[inline]
    pub fn is_standard(&self) -> bool {
        self.standard
    }

    /// Whether this is the usual 9x9 grid with 3x3 boxes and no extra rule.
    #[inline]
    pub fn is_classic(&self) -> bool {
        self.classic
    }

    /// What the user called a region, or else its letter.
    pub fn label(&self, region: usize) -> String {
        let letter = || char::from(b'A' + region as u8).to_string();
        self.labels.map_or_else(letter, |labels| (labels.spell)(labels.keys[region]))
    }

    /// A unit's name in messages, such as `row 3` or `box A`.
    pub fn unit_name(&self, unit: Unit) -> String {
        match unit {
            Unit::Row(row) => format!("row {}", row + 1),
            Unit::Column(column) => format!("column {}", column + 1),
            Unit::Region(region) => format!("box {}", self.label(region)),
        }
    }

    /// The rows, then the columns, then the regions.
    pub fn units(&self) -> impl Iterator<Item = Unit> + use<> {
        let count = if self.is_samurai() { 0 } else { self.size };
        let regions = if self.regions.is_empty() { 0 } else { count };
        let lines = (0..count).map(Unit::Row).chain((0..count).map(Unit::Column));
        lines.chain((0..regions).map(Unit::Region))
    }

    /// A unit's cells in reading order.
    pub fn cells_of(&self, unit: Unit) -> Vec<usize> {
        let size = self.size;
        match unit {
            Unit::Row(row) => (row * size..(row + 1) * size).collect(),
            Unit::Column(column) => (column..size * size).step_by(size).collect(),
            Unit::Region(region) => {
                (0..size * size).filter(|&cell| usize::from(self.regions[cell]) == region).collect()
            }
        }
    }

    /// Whether two different cells share a unit.
    pub fn sees(&self, a: usize, b: usize) -> bool {
        let same_region = !self.regions.is_empty() && self.regions[a] == self.regions[b];
        let same_line = a / self.size == b / self.size || a % self.size == b % self.size;
        a != b && (same_line && !self.is_samurai() || same_region)
    }

    /// The regions whose cells do not all join up edge to edge.
    pub fn split_regions(&self) -> Vec<usize> {
        // This flood-fills all regions at once, each from its first cell. Each array has a bit mask
        // for each row, and an empty one above and below. The first two mark the cells that are in
        // the same region as their left and their upper neighbour.
        let [mut like_left, mut like_above, mut reached] = [[0u32; MAX_SIZE + 2]; 3];
        let (size, mut count) = (self.size, 0);
        let mut above: &[u8] = &[u8::MAX; MAX_SIZE];
        for (row, regions) in (1..).zip(self.regions.chunks(size)) {
            let (mut left, mut masks) = (u8::MAX, [0; 3]);
            for (column, (&region, &upper)) in regions.iter().zip(above).enumerate() {
                for (mask, other) in masks.iter_mut().zip([left, upper, count]) {
                    *mask |= u32::from(region == other) << column;
                }
                // Regions are numbered by first appearance, so that was a first cell.
                count += u8::from(region == count);
                left = region;
            }
            [like_left[row], like_above[row], reached[row]] = masks;
            above = regions;
        }
        let mut grown = 1;
        while std::mem::take(&mut grown) != 0 {
            for row in 1..=size {
                let here = reached[row];
                reached[row] |= here << 1 & like_left[row]
                    | (here & like_left[row]) >> 1
                    | reached[row - 1] & like_above[row]
                    | reached[row + 1] & like_above[row + 1];
                grown |= here ^ reached[row];
            }
        }
        let mut split = 0;
        for (regions, reached) in self.regions.chunks(size).zip(&reached[1..]) {
            bits(!reached & ((1 << size) - 1)).for_each(|column| split |= 1 << regions[column]);
        }
        bits(split).collect()
    }
}
