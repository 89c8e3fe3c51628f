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
    /// A blank slot may be a ruling anywhere, and not only a space between square boxes.
    pub has_rulings: bool,
}

/// The possible placings, likeliest first. Each is one grid, or several with no space between them.
pub fn placings(search: &Search, mut slot: impl FnMut(usize) -> Occupancy) -> Vec<Vec<Window>> {
    let &Search { from, is_edge, first, size, has_rulings } = search;
    let mut fits = |window: Window| {
        let is_space = |slot: Occupancy| {
            matches!(slot, Occupancy::Gap | Occupancy::EmptyLine)
                || matches!(slot, Occupancy::Blank | Occupancy::Noted)
                    && (has_rulings || window.band == 3 && size == 9)
        };
        let mut may_have_empty_line = window.band == size && size > 4;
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
        let is_anchored = if window.start == from {
            is_edge
        } else {
            matches!(
                slot(window.start - 1),
                Occupancy::Gap | Occupancy::EmptyLine | Occupancy::Closed | Occupancy::Noted
            )
        };
        is_whole.then(|| Fit { filled, is_anchored, is_apart: slot(window.end()) != Occupancy::Filled })
    };
    let (mut apart, mut touching) = (Vec::new(), Vec::new());
    for band in (1..=size).rev().filter(|band| size.is_multiple_of(*band)) {
        let earliest = (first + 1).saturating_sub(Window { start: 0, band, size }.end()).max(from);
        let known = apart.len();
        for window in (earliest..=first).rev().map(|start| Window { start, band, size }) {
            match fits(window) {
                Some(Fit { is_apart: true, is_anchored: true, .. }) => apart.insert(known, vec![window]),
                Some(Fit { is_apart: true, .. }) => apart.push(vec![window]),
                Some(fit) if fit.is_anchored || [from, first].contains(&window.start) => {
                    touching.push(window)
                }
                _ => {}
            }
        }
    }
    if !apart.is_empty() || size < 4 {
        return apart;
    }
    // Unless such a run makes whole grids, a row is lost, and there is no telling from which.
    let whole_run = |mut window: Window| {
        let mut run = vec![window];
        loop {
            window.start = window.end();
            run.push(window);
            if fits(window).filter(|fit| fit.filled * 2 >= size)?.is_apart {
                return Some(run);
            }
        }
    };
    touching.into_iter().rev().filter_map(whole_run).collect()
}

struct Fit {
    filled: usize,
    /// Nothing before it could be part of the grid.
    is_anchored: bool,
    /// No filled slot follows it at once.
    is_apart: bool,
}
