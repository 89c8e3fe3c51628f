//! Finds which grids of a file are answers, and to which puzzles.
//!
//! An answer goes with the puzzle whose givens it keeps, wherever it is printed. It goes with the puzzle in
//! whose turn it comes if it keeps no puzzle's givens, or is one of a few that have changed places. It is
//! then found to be wrong.

use crate::error::PhotoError;
use crate::reading::PictureGrid;

pub struct PlacedGrid<'a> {
    pub page: Option<u32>,
    pub grid: &'a PictureGrid,
}

/// An answer and its puzzle, as indexes of the grids.
pub struct PairedAnswer {
    pub at: usize,
    pub puzzle: Option<usize>,
    /// The puzzle whose givens it keeps, if that is another.
    pub fits_instead: Option<usize>,
}

struct Pairing<'a> {
    grids: &'a [PlacedGrid<'a>],
    /// Both are indexes of the grids. A puzzle's place in this list is its turn.
    puzzles: Vec<usize>,
    answers: Vec<usize>,
    /// For each answer, the turn of its puzzle.
    owners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

/// In the order of the file. A file with nothing but full grids has no answers.
pub fn pair(grids: &[PlacedGrid]) -> Vec<PairedAnswer> {
    let (answers, puzzles): (Vec<usize>, Vec<usize>) = (0..grids.len()).partition(|&at| is_answer(at, grids));
    if puzzles.is_empty() {
        return Vec::new();
    }
    let (owners, is_taken) = (vec![None; answers.len()], vec![false; puzzles.len()]);
    let mut pairing = Pairing { grids, puzzles, answers, owners, is_taken };
    pairing.by_givens();
    let fitting = pairing.owners.clone();
    pairing.undo_swaps();
    pairing.by_turn();
    let Pairing { puzzles, answers, owners, .. } = pairing;
    let paired = |(index, at): (usize, usize)| {
        let [puzzle, fitting] = [owners[index], fitting[index]].map(|turn| turn.map(|turn| puzzles[turn]));
        PairedAnswer { at, puzzle, fits_instead: fitting.filter(|_| fitting != puzzle) }
    };
    answers.into_iter().enumerate().map(paired).collect()
}

impl Pairing<'_> {
    /// Gives each answer that has no puzzle the one that `choose` finds. That is told whose turn it is.
    fn assign(&mut self, choose: impl Fn(&Self, usize, usize) -> Option<usize>) {
        let mut turn = 0;
        for answer in 0..self.answers.len() {
            if self.owners[answer].is_none() {
                self.owners[answer] = choose(self, answer, turn);
            }
            if let Some(owner) = self.owners[answer] {
                (self.is_taken[owner], turn) = (true, owner + 1);
            }
        }
    }

    /// The two grids, if the puzzle is still free.
    fn free_pair(&self, answer: usize, turn: usize) -> Option<[&PlacedGrid<'_>; 2]> {
        (!self.is_taken.get(turn)?)
            .then(|| [self.answers[answer], self.puzzles[turn]].map(|at| &self.grids[at]))
    }

    fn fits(&self, answer: usize, turn: usize, allows_misprints: bool) -> bool {
        self.free_pair(answer, turn)
            .is_some_and(|[answer, puzzle]| keeps_givens(answer.grid, puzzle.grid, allows_misprints))
    }

    /// Small puzzles may fit one answer by chance, so the surest matches are made first.
    fn by_givens(&mut self) {
        let count = self.puzzles.len();
        if self.answers.len() == count {
            self.assign(|all, answer, _| all.fits(answer, answer, false).then_some(answer));
        }
        for allows_misprints in [false, true] {
            self.assign(|all, answer, turn| {
                (turn..count).chain(0..turn).find(|&other| all.fits(answer, other, allows_misprints))
            });
        }
    }

    /// If many are out of turn, or two of a few, the answers may just be laid out in columns.
    fn undo_swaps(&mut self) {
        let count = self.puzzles.len();
        let misplaced = (0..).zip(&self.owners).filter(|&(answer, owner)| *owner != Some(answer)).count();
        if self.answers.len() == count
            && !self.owners.contains(&None)
            && count > 4
            && misplaced <= (count / 4).max(2)
        {
            self.owners = (0..count).map(Some).collect();
        }
    }

    /// A full grid in front of the puzzle is an example or the art of the cover. One beside it, where no
    /// answer fits, is yesterday's solution.
    fn by_turn(&mut self) {
        let has_pairs = self.is_taken.contains(&true);
        self.assign(|all, answer, turn| {
            let [own, puzzle] = all.free_pair(answer, turn)?;
            let is_at_back = all.answers.len() == all.puzzles.len() && own.page > puzzle.page;
            let has_its_size =
                puzzle.grid.reading.is_none() || givens(puzzle.grid).len() == givens(own.grid).len();
            (has_its_size && all.answers[answer] > all.puzzles[turn] && (has_pairs || is_at_back))
                .then_some(turn)
        });
    }
}

fn givens(grid: &PictureGrid) -> &[u8] {
    grid.reading.as_ref().map_or(&[], |reading| &reading.givens)
}

fn filled_cells(grid: &PictureGrid) -> usize {
    givens(grid).iter().filter(|&&digit| digit != 0).count()
}

pub fn filled_share(grid: &PictureGrid) -> f32 {
    filled_cells(grid) as f32 / givens(grid).len().max(1) as f32
}

/// Misprints may change a fifth of the givens.
pub fn keeps_givens(answer: &PictureGrid, puzzle: &PictureGrid, allows_misprints: bool) -> bool {
    let most = if allows_misprints { filled_cells(puzzle) / 5 } else { 0 };
    let mut changed =
        givens(puzzle).iter().zip(givens(answer)).filter(|&(given, digit)| *given != 0 && given != digit);
    givens(answer).len() == givens(puzzle).len() && filled_cells(puzzle) > 0 && changed.nth(most).is_none()
}

/// A digit or two may be missing.
pub fn is_full(grid: &PictureGrid) -> bool {
    filled_share(grid) > 0.97 && grid.fault != Some(PhotoError::Unclear)
}

/// A grid with more holes is an answer too, if it fills in most of an earlier puzzle.
fn is_answer(at: usize, grids: &[PlacedGrid]) -> bool {
    let grid = grids[at].grid;
    let fills_in =
        |puzzle: &PlacedGrid| filled_share(puzzle.grid) < 0.6 && keeps_givens(grid, puzzle.grid, true);
    let is_nearly_full = filled_share(grid) > 0.8 && grid.fault != Some(PhotoError::Unclear);
    is_full(grid) || is_nearly_full && grids[..at].iter().any(fills_in)
}
