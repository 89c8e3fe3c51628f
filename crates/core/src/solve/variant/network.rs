//! A puzzle's rules as the search uses them: which cells must differ, and a list of constraints.

use std::ops::Range;

use crate::grid::MAX_SIZE;
use crate::solve::shapes::CellSet;

/// A range of [`Network::cells`] or of [`Network::terms`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub start: u32,
    pub len: u32,
}

impl Stretch {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

/// Some cells of a sum that must all differ, and the factor that they share.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub cells: Stretch,
    pub factor: i32,
}

/// The cheap ones come first, and are run first.
#[derive(Clone, Copy, Debug)]
pub enum Constraint {
    Pair {
        cells: [u16; 2],
        table: u32,
    },
    /// The cells differ, and add up to the sum.
    Cage {
        cells: Stretch,
        sum: i32,
    },
    /// Each digit is in one of the cells.
    House {
        cells: Stretch,
    },
    Renban {
        cells: Stretch,
    },
    Contains {
        cells: Stretch,
        digit: u8,
        times: u8,
    },
    Sum {
        terms: Stretch,
        total: i32,
    },
    /// With a gap it is a lockout line.
    Between {
        cells: Stretch,
        gap: Option<u32>,
    },
    XSum {
        cells: Stretch,
        sum: i32,
    },
    Sandwich {
        cells: Stretch,
        sum: i32,
    },
    Skyscraper {
        cells: Stretch,
        visible: usize,
    },
    /// A digit with few places in the house cannot be in a cell that sees them all.
    Intersections {
        cells: Stretch,
    },
}

impl Constraint {
    fn cost(&self) -> u8 {
        match self {
            Self::Pair { .. } => 0,
            Self::Cage { .. } => 1,
            Self::House { .. } | Self::Renban { .. } | Self::Contains { .. } => 2,
            Self::Sum { .. } => 3,
            Self::Between { .. } | Self::XSum { .. } | Self::Sandwich { .. } | Self::Skyscraper { .. } => 4,
            Self::Intersections { .. } => 5,
        }
    }
}

/// For each digit of one cell, the digits that the other may then have. The first array is for the first cell.
pub struct PairTable {
    pub partners: [[u32; MAX_SIZE + 1]; 2],
}

/// A set of groups of constraints. Its size is fixed, so that waking those of a cell takes no loop.
pub type Groups = CellSet<4>;
const MAX_GROUPS: usize = 256;

/// `W` words hold a bit for each cell.
#[derive(Default)]
pub struct Network<const W: usize> {
    pub digits: usize,
    /// Each cell's candidates before any given. A hole has just the digit 0.
    pub start: Vec<u32>,
    /// For each cell, the cells that must differ from it.
    pub peers: Vec<CellSet<W>>,
    pub constraints: Vec<Constraint>,
    pub cells: Vec<u16>,
    pub terms: Vec<Term>,
    pub tables: Vec<PairTable>,
    /// For each cell, the groups of constraints that it is in.
    pub watchers: Vec<Groups>,
    /// How many constraints in a row make a group. It is 1 unless they are very many.
    pub group_len: usize,
}

impl<const W: usize> Network<W> {
    #[inline]
    pub fn cells_in(&self, run: Stretch) -> &[u16] {
        &self.cells[run.range()]
    }

    pub fn store(&mut self, cells: impl IntoIterator<Item = usize>) -> Stretch {
        let start = self.cells.len() as u32;
        self.cells.extend(cells.into_iter().map(|cell| cell as u16));
        Stretch { start, len: self.cells.len() as u32 - start }
    }

    #[inline]
    pub fn all_digits(&self) -> u32 {
        (2 << self.digits) - 2
    }

    pub fn cells_of<'a>(&'a self, constraint: &'a Constraint) -> &'a [u16] {
        match *constraint {
            Constraint::Pair { ref cells, .. } => cells,
            // The terms of a sum are stored one after another.
            Constraint::Sum { terms, .. } => match &self.terms[terms.range()] {
                [] => &[],
                terms => &self.cells[terms[0].cells.start as usize..terms[terms.len() - 1].cells.range().end],
            },
            Constraint::Cage { cells, .. }
            | Constraint::House { cells }
            | Constraint::Renban { cells }
            | Constraint::Contains { cells, .. }
            | Constraint::Between { cells, .. }
            | Constraint::XSum { cells, .. }
            | Constraint::Sandwich { cells, .. }
            | Constraint::Skyscraper { cells, .. }
            | Constraint::Intersections { cells } => self.cells_in(cells),
        }
    }

    /// Adds that the cells, each times its factor, add up to `total`. The peers must be complete.
    pub fn add_sum(&mut self, summands: &mut Vec<Summand>, total: i32) {
        // A cell that is listed twice counts twice.
        summands.sort_unstable_by_key(|it| it.cell);
        summands.dedup_by(|next, kept| {
            kept.factor += if next.cell == kept.cell { next.factor } else { 0 };
            next.cell == kept.cell
        });
        summands.retain(|it| it.factor != 0);
        let start = self.terms.len();
        while let Some(first) = self.best_start(summands) {
            let (mut common, from) = (!CellSet::NONE, self.cells.len() as u32);
            let (peers, cells) = (&self.peers, &mut self.cells);
            summands.swap(0, first);
            let factor = summands[0].factor;
            summands.retain(|it| {
                let joins =
                    it.factor == factor && common.has(it.cell) && cells.len() - (from as usize) < MAX_SIZE;
                if joins {
                    common &= peers[it.cell];
                    cells.push(it.cell as u16);
                }
                !joins
            });
            self.terms
                .push(Term { cells: Stretch { start: from, len: self.cells.len() as u32 - from }, factor });
        }
        self.constraints.push(match self.terms[start..] {
            [Term { cells, factor: factor @ (1 | -1) }] => Constraint::Cage { cells, sum: total * factor },
            _ => Constraint::Sum {
                terms: Stretch { start: start as u32, len: (self.terms.len() - start) as u32 },
                total,
            },
        });
    }

    /// Large groups of differing cells bound a sum best, so each starts at the cell that sees the most others.
    fn best_start(&self, summands: &[Summand]) -> Option<usize> {
        let seen_by = |one: &Summand| {
            summands
                .iter()
                .take(MAX_SIZE)
                .filter(|it| it.factor == one.factor && self.peers[one.cell].has(it.cell))
                .count()
        };
        if summands.len() <= 2 {
            return summands.first().map(|_| 0);
        }
        (0..summands.len().min(MAX_SIZE)).rev().max_by_key(|&at| seen_by(&summands[at]))
    }

    /// Makes it ready for the search, after constraints have been added.
    pub fn link(&mut self) {
        self.constraints.sort_by_key(Constraint::cost);
        self.group_len = self.constraints.len().div_ceil(MAX_GROUPS).max(1);
        let mut watchers = std::mem::take(&mut self.watchers);
        watchers.clear();
        watchers.resize(64 * W, Groups::NONE);
        for (group, constraints) in self.constraints.chunks(self.group_len).enumerate() {
            for constraint in constraints {
                self.cells_of(constraint).iter().for_each(|&cell| watchers[usize::from(cell)].insert(group));
            }
        }
        self.watchers = watchers;
    }

    #[inline(always)]
    pub fn group(&self, group: usize) -> &[Constraint] {
        &self.constraints[group * self.group_len..self.constraints.len().min((group + 1) * self.group_len)]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Summand {
    pub cell: usize,
    pub factor: i32,
}
