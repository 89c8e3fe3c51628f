//! How a grid is cut into regions.

use std::fmt;
use std::sync::OnceLock;

use super::MAX_SIZE;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayoutKind {
    /// Rows and columns only.
    Latin,
    Boxes(BoxShape),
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

/// A group of cells that must hold each digit once. Indexes start at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Row(usize),
    Column(usize),
    Region(usize),
}

#[derive(Clone, Debug)]
pub struct Layout {
    size: usize,
    kind: LayoutKind,
    /// Each cell's region, numbered by first appearance so that equal cuts
    /// compare equal whatever their labels. Empty for [`LayoutKind::Latin`].
    regions: Vec<u8>,
    /// What the user called each region. Empty means A, B, C and so on.
    labels: Vec<String>,
    standard: bool,
}

impl Layout {
    pub fn latin(size: usize) -> Self {
        let standard = BoxShape::squarest(size).is_none();
        Self { size, kind: LayoutKind::Latin, regions: Vec::new(), labels: Vec::new(), standard }
    }

    pub fn boxes(shape: BoxShape) -> Self {
        let size = shape.area();
        if shape.height == 1 || shape.width == 1 {
            return Self::latin(size);
        }
        let region = |cell| cell / size / shape.height * shape.height + cell % size / shape.width;
        Self {
            size,
            kind: LayoutKind::Boxes(shape),
            regions: (0..size * size).map(|cell| region(cell) as u8).collect(),
            labels: Vec::new(),
            standard: BoxShape::squarest(size) == Some(shape),
        }
    }

    /// The layout that a grid of this size has unless something says otherwise.
    pub fn standard(size: usize) -> &'static Self {
        static LAYOUTS: [OnceLock<Layout>; MAX_SIZE + 1] = [const { OnceLock::new() }; _];
        LAYOUTS[size].get_or_init(|| BoxShape::squarest(size).map_or_else(|| Self::latin(size), Self::boxes))
    }

    /// A layout from one key a cell; `label` names the region of a key.
    /// `None` unless the keys cut a square grid into regions of one side's area.
    pub fn from_keys(keys: &[u8], label: impl Fn(u8) -> String) -> Option<Self> {
        let size = super::size_for(keys.len())?;
        let mut region_of_key = [u8::MAX; 256];
        let mut areas = [0; MAX_SIZE];
        let mut labels = Vec::with_capacity(size);
        let mut regions = Vec::with_capacity(keys.len());
        for &key in keys {
            let region = &mut region_of_key[usize::from(key)];
            if *region == u8::MAX {
                *region = labels.len() as u8;
                labels.push(label(key));
            }
            *areas.get_mut(usize::from(*region))? += 1;
            regions.push(*region);
        }
        let standard = regions == Self::standard(size).regions;
        let even = areas[..size].iter().all(|&area| area == size);
        even.then_some(Self { size, kind: LayoutKind::Map, regions, labels, standard })
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn kind(&self) -> LayoutKind {
        self.kind
    }

    /// Each cell's region; empty when there are none.
    pub fn regions(&self) -> &[u8] {
        &self.regions
    }

    /// Whether the cut is that of [`Layout::standard`], however it was given.
    #[inline]
    pub fn is_standard(&self) -> bool {
        self.standard
    }

    #[inline]
    pub fn is_classic(&self) -> bool {
        self.size == 9 && self.standard
    }

    pub fn label(&self, region: usize) -> String {
        let letter = || char::from(b'A' + region as u8).to_string();
        self.labels.get(region).cloned().unwrap_or_else(letter)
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
        let regions = if self.regions.is_empty() { 0 } else { self.size };
        let lines = (0..self.size).map(Unit::Row).chain((0..self.size).map(Unit::Column));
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
        a != b && (a / self.size == b / self.size || a % self.size == b % self.size || same_region)
    }

    /// The regions whose cells do not all join up edge to edge.
    pub fn split_regions(&self) -> Vec<usize> {
        let size = self.size;
        // Union-find over the cells: each join of two pieces leaves one fewer.
        let mut parents: [u16; MAX_SIZE * MAX_SIZE] = std::array::from_fn(|cell| cell as u16);
        let mut pieces = [size; MAX_SIZE];
        let root = |parents: &[u16], mut cell: usize| {
            while usize::from(parents[cell]) != cell {
                cell = usize::from(parents[cell]);
            }
            cell
        };
        for (row, regions) in self.regions.chunks(size).enumerate() {
            for (column, &region) in regions.iter().enumerate() {
                let cell = row * size + column;
                let earlier = [(column > 0).then(|| cell - 1), cell.checked_sub(size)];
                for other in earlier.into_iter().flatten().filter(|&other| self.regions[other] == region) {
                    let (mine, theirs) = (root(&parents, cell), root(&parents, other));
                    parents[mine] = theirs as u16;
                    pieces[usize::from(region)] -= usize::from(mine != theirs);
                }
            }
        }
        let count = if self.regions.is_empty() { 0 } else { size };
        (0..count).filter(|&region| pieces[region] > 1).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn map(keys: &str) -> Option<Layout> {
        Layout::from_keys(keys.as_bytes(), |key| char::from(key).to_string())
    }

    #[test]
    fn auto_boxes_are_the_squarest_and_wider_than_high() {
        let shapes = [1, 2, 4, 6, 7, 8, 9, 10, 12, 16, 25]
            .map(|size| BoxShape::squarest(size).map_or("-".into(), |shape| shape.to_string()));
        assert_eq!(shapes.join(" "), "- - 2x2 2x3 - 2x4 3x3 2x5 3x4 4x4 5x5");
    }

    #[test]
    fn a_map_of_the_usual_boxes_is_standard_whatever_its_labels() {
        let layout = map("ZZQQZZQQ11221122").unwrap();
        assert!(layout.is_standard());
        assert_eq!(layout.label(1), "Q");
    }

    #[test]
    fn uneven_regions_are_no_layout() {
        assert!(map("AAAB").is_none());
        assert!(map("ABCD").is_none());
    }

    #[test]
    fn finds_regions_in_pieces() {
        assert_eq!(map("ABBA").unwrap().split_regions(), [0, 1]);
        assert_eq!(map("ABBBAABCDACCDDDC").unwrap().split_regions(), [0usize; 0]);
    }
}
