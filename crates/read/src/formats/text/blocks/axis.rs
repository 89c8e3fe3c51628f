//! Finds where a grid can lie along one direction. Rows and columns are searched alike.

/// What a row or a column is to a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occupancy {
    /// It has cells, so it must be part of a grid.
    Filled,
    /// It may be a grid's blank cells, or a space beside the grid or between its boxes.
    Blank,
    /// Like `Blank`, but it has words. They are a title for the grid below, or a note beside one.
    Noted,
    /// An empty line. It can only be a space.
    Gap,
    /// An empty line among rows of fields. It is a space, or the one blank row inside a grid.
    EmptyLine,
    /// A title, or the end of the input.
    Closed,
    /// It has not been read yet.
    Unread,
}

/// The rows or the columns of one grid. There is one space after every `band` of them.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub start: usize,
    pub band: usize,
    pub size: usize,
}

impl Window {
    pub fn slots(self) -> impl Iterator<Item = usize> + Clone {
        (0..self.size).map(move |index| self.start + index + index / self.band)
    }

    pub fn end(self) -> usize {
        self.start + self.size + self.size / self.band - 1
    }
}

pub struct Search {
    /// Slots before this one are taken.
    pub from: usize,
    /// `from` is where the input starts, and not where another grid ends.
    pub is_edge: bool,
    /// The slot that must be in the grid.
    pub first: usize,
    pub size: usize,
    /// How many slots were passed over before the last grid. The next one most likely has as many.
    pub usual_space: Option<usize>,
    /// A blank slot may be a ruling anywhere, and not only a space between square boxes.
    pub has_rulings: bool,
}

/// The windows that have the first filled slot in them, likeliest first.
#[derive(Default)]
pub struct Placings {
    /// No filled slot follows these at once.
    pub apart: Vec<Window>,
    /// Each of these can only be the first of several grids with no space between them.
    pub touching: Vec<Window>,
}

/// Grids with no space between them.
pub enum TouchingRun {
    Whole {
        windows: Vec<Window>,
        /// Most of them have a blank slot, as when spaces between grids are taken for rows.
        has_many_blanks: bool,
    },
    /// It makes no whole grids. So a row is lost, and there is no telling from which.
    Broken,
    /// It goes on past what has been read.
    Open,
}

struct Fit {
    filled: usize,
    /// Nothing before it could be part of the grid.
    is_anchored: bool,
    is_apart: bool,
}

impl Search {
    pub fn placings(&self, mut slot: impl FnMut(usize) -> Occupancy) -> Placings {
        let &Self { from, first, size, .. } = self;
        let mut found = Placings::default();
        for band in (1..=size).rev().filter(|band| size.is_multiple_of(*band)) {
            let earliest = (first + 1).saturating_sub(Window { start: 0, band, size }.end()).max(from);
            let mut starts: Vec<usize> = (earliest..=first).rev().collect();
            starts.sort_by_key(|start| self.usual_space.map(|space| start.abs_diff(from + space)));
            let known = found.apart.len();
            for window in starts.into_iter().map(|start| Window { start, band, size }) {
                match self.fit(window, &mut slot) {
                    Some(Fit { is_apart: true, is_anchored: true, .. }) => found.apart.insert(known, window),
                    Some(Fit { is_apart: true, .. }) => found.apart.push(window),
                    Some(fit) if size >= 4 && (fit.is_anchored || [from, first].contains(&window.start)) => {
                        found.touching.insert(0, window)
                    }
                    _ => {}
                }
            }
        }
        found
    }

    /// The run that starts with a touching window.
    pub fn run(&self, mut window: Window, mut slot: impl FnMut(usize) -> Occupancy) -> TouchingRun {
        let (mut windows, mut with_blanks) = (Vec::new(), 0);
        while slot(window.end()) != Occupancy::Unread {
            let is_used = |fit: &Fit| windows.is_empty() || fit.filled * 2 >= self.size;
            let Some(fit) = self.fit(window, &mut slot).filter(is_used) else { return TouchingRun::Broken };
            windows.push(window);
            with_blanks += usize::from(fit.filled < self.size);
            if fit.is_apart {
                return TouchingRun::Whole { has_many_blanks: 2 * with_blanks > windows.len(), windows };
            }
            window.start = window.end();
        }
        TouchingRun::Open
    }

    fn fit(&self, window: Window, mut slot: impl FnMut(usize) -> Occupancy) -> Option<Fit> {
        let is_space = |slot: Occupancy| {
            matches!(slot, Occupancy::Gap | Occupancy::EmptyLine)
                || matches!(slot, Occupancy::Blank | Occupancy::Noted)
                    && (self.has_rulings || window.band == 3 && self.size == 9)
        };
        let mut may_have_empty_line = window.band == self.size && self.size > 4;
        let mut is_right =
            |at: usize, slot: Occupancy| match (at - window.start + 1).is_multiple_of(window.band + 1) {
                true => is_space(slot),
                false if slot == Occupancy::EmptyLine => {
                    at > window.start && at + 1 < window.end() && std::mem::take(&mut may_have_empty_line)
                }
                false => matches!(slot, Occupancy::Filled | Occupancy::Blank | Occupancy::Noted),
            };
        let mut filled = 0;
        let is_whole = (window.start..window.end()).all(|at| {
            filled += usize::from(slot(at) == Occupancy::Filled);
            is_right(at, slot(at))
        });
        let is_anchored = if window.start == self.from {
            self.is_edge
        } else {
            matches!(
                slot(window.start - 1),
                Occupancy::Gap | Occupancy::EmptyLine | Occupancy::Closed | Occupancy::Noted
            )
        };
        is_whole.then(|| Fit { filled, is_anchored, is_apart: slot(window.end()) != Occupancy::Filled })
    }
}
