//! Finds where, in a lattice, a grid starts and ends.

use std::ops::Range;

use crate::gray::Point;
use crate::lattice::{Corner, Lattice};

/// A rectangle of cells, counted from the first corner of the [`DrawnEdges`].
#[derive(Clone)]
pub struct CellBlock {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

/// How many edges of one direction are drawn above and left of each corner.
struct RunningCounts(Vec<Vec<usize>>);

impl RunningCounts {
    fn of(rows: impl Iterator<Item = Vec<bool>>) -> Self {
        let mut sums: Vec<Vec<usize>> = Vec::new();
        for row in rows {
            if sums.is_empty() {
                sums.push(vec![0; row.len() + 1]);
            }
            let (mut next, mut in_row) = (sums[sums.len() - 1].clone(), 0);
            for (sum, is_drawn) in next[1..].iter_mut().zip(row) {
                in_row += usize::from(is_drawn);
                *sum += in_row;
            }
            sums.push(next);
        }
        Self(sums)
    }

    /// How many of the edges that start at these corners are drawn.
    fn count(&self, rows: Range<usize>, columns: Range<usize>) -> usize {
        let (top, bottom) = (&self.0[rows.start], &self.0[rows.end]);
        bottom[columns.end] + top[columns.start] - top[columns.end] - bottom[columns.start]
    }
}

/// Which cell edges of a lattice are drawn.
pub struct DrawnEdges {
    first: Corner,
    all: CellBlock,
    horizontal: RunningCounts,
    vertical: RunningCounts,
}

impl DrawnEdges {
    pub fn of(lattice: &Lattice) -> Option<Self> {
        // One more corner all round, for a border that is cut off or not printed.
        let span = |part: fn(&Corner) -> i32| {
            Some(lattice.nodes.keys().map(part).min()? - 1..lattice.nodes.keys().map(part).max()? + 2)
        };
        let (rows, columns) = (span(|node| node.0)?, span(|node| node.1)?);
        let corners: Vec<Vec<Point>> = rows
            .clone()
            .map(|row| columns.clone().map(|column| lattice.place((row, column))).collect())
            .collect();
        let between = |from: &[Point], to: &[Point]| {
            from.iter().zip(to).map(|(&from, &to)| lattice.has_edge(from, to)).collect()
        };
        Some(Self {
            first: (rows.start, columns.start),
            all: CellBlock { rows: 0..rows.len() - 1, columns: 0..columns.len() - 1 },
            horizontal: RunningCounts::of(corners.iter().map(|row| between(row, &row[1..]))),
            vertical: RunningCounts::of(corners.windows(2).map(|pair| between(&pair[0], &pair[1]))),
        })
    }

    pub fn corner(&self, row: usize, column: usize) -> Corner {
        (self.first.0 + row as i32, self.first.1 + column as i32)
    }

    fn inner(&self, CellBlock { rows, columns }: &CellBlock) -> usize {
        self.horizontal.count(rows.start + 1..rows.end, columns.clone())
            + self.vertical.count(rows.clone(), columns.start + 1..columns.end)
    }

    fn with_border(&self, CellBlock { rows, columns }: &CellBlock) -> usize {
        self.horizontal.count(rows.start..rows.end + 1, columns.clone())
            + self.vertical.count(rows.clone(), columns.start..columns.end + 1)
    }

    /// The share of a block's inner edges that are drawn.
    pub fn drawn(&self, block: &CellBlock) -> f32 {
        self.inner(block) as f32 / block.inner_edges()
    }

    /// How many of a block's inner lines cross one of its rows.
    fn crossing_row(&self, block: &CellBlock, row: usize) -> usize {
        self.vertical.count(row..row + 1, block.columns.start + 1..block.columns.end)
    }

    fn crossing_column(&self, block: &CellBlock, column: usize) -> usize {
        self.horizontal.count(block.rows.start + 1..block.rows.end, column..column + 1)
    }

    /// The block that is most like a grid, of any size. Grids that are one cell apart share a lattice, so a
    /// row or column that no line crosses ends the block, on the side of the seed.
    pub fn whole_block(&self) -> Option<CellBlock> {
        let mut within = self.all.clone();
        loop {
            let block = self.best_block(&within, None)?;
            let gap_row =
                block.rows.clone().find(|&row| 8 * self.crossing_row(&block, row) < block.columns.len());
            let gap_column = block
                .columns
                .clone()
                .find(|&column| 8 * self.crossing_column(&block, column) < block.rows.len());
            let (span, gap, seed) = match (gap_row, gap_column) {
                (Some(row), _) => (&mut within.rows, row, -self.first.0),
                (_, Some(column)) => (&mut within.columns, column, -self.first.1),
                _ => return Some(block),
            };
            *span = if seed < gap as i32 { span.start..gap } else { gap + 1..span.end };
        }
    }

    /// The best square block at about the place of `whole`, if lines cross every row and column of it.
    pub fn square_block(&self, whole: &CellBlock, size: usize) -> Option<CellBlock> {
        let widened = |own: &Range<usize>, all: &Range<usize>| {
            let spare = size.saturating_sub(own.len());
            own.start.saturating_sub(spare)..all.end.min(own.end + spare)
        };
        let within = CellBlock {
            rows: widened(&whole.rows, &self.all.rows),
            columns: widened(&whole.columns, &self.all.columns),
        };
        let block = self.best_block(&within, Some(size))?;
        let is_crossed = block.rows.clone().all(|row| 3 * self.crossing_row(&block, row) >= size)
            && block.columns.clone().all(|column| 3 * self.crossing_column(&block, column) >= size);
        (is_crossed && self.drawn(&block) >= 0.62).then_some(block)
    }

    /// The block that has the most drawn edges and the fewest missing ones. Inner edges count for far
    /// more than the border, which is often cut off or not printed.
    fn best_block(&self, within: &CellBlock, size: Option<usize>) -> Option<CellBlock> {
        let spans = |Range { start, end }: Range<usize>| {
            let all = (start..end).flat_map(move |first| (first + 2..=end).map(move |last| first..last));
            all.filter(move |span| size.is_none_or(|size| span.len() == size))
        };
        let blocks = spans(within.rows.clone()).flat_map(|rows| {
            spans(within.columns.clone()).map(move |columns| CellBlock { rows: rows.clone(), columns })
        });
        let scored = blocks.map(|block| {
            let inner = self.inner(&block);
            (
                inner as f32 - 0.68 * block.inner_edges() + 0.15 * (self.with_border(&block) - inner) as f32,
                block,
            )
        });
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, block)| block)
    }

    /// Whether its lines run on past one of its sides, so that it is only a part of a grid.
    pub fn is_fragment(&self, block: &CellBlock) -> bool {
        let beside = |own: &Range<usize>, all: &Range<usize>| {
            own.start.checked_sub(1).into_iter().chain((own.end < all.end).then_some(own.end))
        };
        beside(&block.rows, &self.all.rows)
            .any(|row| 2 * self.crossing_row(block, row) >= block.columns.len())
            || beside(&block.columns, &self.all.columns)
                .any(|column| 2 * self.crossing_column(block, column) >= block.rows.len())
    }

    /// Whether some cell of it has next to no lines around it, as in the gaps between the grids of a samurai.
    pub fn has_hole(&self, block: &CellBlock) -> bool {
        let is_bare = |row: usize, column: usize| {
            self.vertical.count(row..row + 1, column..column + 2)
                + self.horizontal.count(row..row + 2, column..column + 1)
                <= 1
        };
        block.rows.clone().any(|row| block.columns.clone().any(|column| is_bare(row, column)))
    }

    /// Whether whole boxes adjoin the block, as they do where the grids of a samurai overlap.
    pub fn is_joined(&self, CellBlock { rows, columns }: &CellBlock) -> bool {
        let is_box = |top: Option<usize>, left: Option<usize>| {
            let (Some(top), Some(left)) = (top, left) else { return false };
            let square = CellBlock { rows: top..top + 3, columns: left..left + 3 };
            square.rows.end <= self.all.rows.end
                && square.columns.end <= self.all.columns.end
                && self.with_border(&square) >= 23
        };
        let beside = |span: &Range<usize>| [span.start.checked_sub(3), Some(span.end)];
        let on_sides =
            rows.clone().step_by(3).flat_map(|row| beside(columns).map(|left| is_box(Some(row), left)));
        let on_ends =
            columns.clone().step_by(3).flat_map(|column| beside(rows).map(|top| is_box(top, Some(column))));
        on_sides.chain(on_ends).filter(|&is_box| is_box).count() >= 2
    }
}

impl CellBlock {
    fn inner_edges(&self) -> f32 {
        (2 * self.rows.len() * self.columns.len() - self.rows.len() - self.columns.len()) as f32
    }
}
