//! Sorts out the grids that stand side by side in one record: which is the puzzle, and what the others are.

use sudokud_faults::{PuzzleFault, Quote};

use super::companions::Companions;
use super::item::{Item, Nesting};
use crate::grid::{Mark, RawGrid, Remains};
use crate::words::Role;

/// Leaves only the puzzles in `items`. A solution is put with its puzzle, or among the `answers`.
#[expect(clippy::vec_box, reason = "an item keeps one box from section to section")]
pub fn sort_out(items: &mut Vec<Box<Item>>, answers: &mut Companions) {
    apply_mask(items, answers);
    let mut index = 0;
    while let Some(item) = items.get(index).filter(|_| items.len() > 1) {
        let is_puzzle_for_it =
            |other: &usize| *other != index && spare_grid(item, &items[*other], items.len()).is_some();
        let Some(other) = (0..items.len()).find(is_puzzle_for_it) else {
            index += 1;
            continue;
        };
        let spare_grid = spare_grid(item, &items[other], items.len());
        let item = items.remove(index);
        let puzzle = &mut items[other - usize::from(other > index)];
        match spare_grid {
            Some(SpareGrid::Solution) if puzzle.solution.is_none() => puzzle.set_solution(item),
            Some(SpareGrid::Solution | SpareGrid::Ignored) => puzzle.declared.warn(item.ignored()),
            Some(SpareGrid::Known) | None => {}
        }
    }
}

/// What becomes of a grid that stands beside a puzzle, unless it is a puzzle too.
enum SpareGrid {
    Solution,
    /// It is left out, with a warning.
    Ignored,
    /// It is a player's progress, a list of numbers that only happens to be square, or a field that the
    /// user has set aside.
    Known,
}

fn spare_grid(item: &Item, puzzle: &Item, grids: usize) -> Option<SpareGrid> {
    let (label, name) = (&item.label, &puzzle.label);
    let is_named = name.is_chosen || name.is(Role::Puzzle);
    let is_repeated_element = !label.name.is_empty() && label.name == name.name;
    let is_tiny = item.grid().zip(puzzle.grid()).is_some_and(|(it, other)| it.size < other.size.min(6));
    let is_pair = grids == 2 && !puzzle.is_full() && (item.is_full() || item.content.is_err());
    match () {
        () if item.is_saved_state_of(puzzle) && puzzle.nesting != Nesting::Listed => Some(SpareGrid::Known),
        // In a dialogue, the reply is the solution.
        () if is_pair
            && item.is_full()
            && item.solution.is_none()
            && item.nesting != Nesting::Listed
            && label.role == Role::Other
            && label.name == name.name =>
        {
            Some(SpareGrid::Solution)
        }
        () if item.nesting != Nesting::Own || puzzle.nesting != Nesting::Own => None,
        () if label.is_chosen || is_repeated_element || item.solution.is_some() && !name.is_chosen => None,
        () if name.is_chosen && !(is_pair && item.is_full()) => Some(SpareGrid::Known),
        // An `output` is an attempt at a solution, even if it is not finished.
        () if label.role == Role::Solution
            && name.role != Role::Solution
            && (is_named || name.is(Role::Grid)) =>
        {
            Some(SpareGrid::Solution)
        }
        () if label.role == Role::Puzzle || item.has_remains(Remains::Candidates) => None,
        () if is_tiny && !label.name.is_empty() && name.is_exact => Some(SpareGrid::Known),
        () if item.is_nearly_full()
            && (is_pair || is_named && !item.extends(puzzle) || is_named && item.is_full()) =>
        {
            Some(SpareGrid::Solution)
        }
        () if item.extends(puzzle) && (is_named || name.is(Role::Grid)) => Some(SpareGrid::Known),
        () => is_named.then_some(SpareGrid::Ignored),
    }
}

/// A grid of flags says which cells of another grid are the givens.
#[expect(clippy::vec_box, reason = "an item keeps one box from section to section")]
fn apply_mask(items: &mut Vec<Box<Item>>, answers: &mut Companions) {
    let is_own = |item: &Item| item.nesting == Nesting::Own && item.content.is_ok();
    let is_mask = |item: &Item| {
        let is_named =
            matches!(item.label.role, Role::Puzzle | Role::Editable | Role::Mask) && items.len() > 1;
        let is_crowded = |grid: &RawGrid| grid.marks.len() - grid.blanks > grid.size;
        let is_flags =
            |grid: &RawGrid| grid.is_mask() || grid.is_empty() && item.label.role == Role::Editable;
        let may_be = !item.label.name.is_empty() && item.label.role != Role::Progress && is_own(item);
        may_be && item.grid().is_some_and(|grid| is_flags(grid) && (is_named || is_crowded(grid)))
    };
    if items.len() + answers.len() < 2 {
        return;
    }
    let Some(at) = items.iter().position(|item| is_mask(item)) else { return };
    if items.len() == 1 {
        // The givens are cut out of the solution, which then needs no check.
        items.extend(answers.take_best());
    }
    let size = |item: &Item| item.grid().map(|grid| grid.size);
    let is_target = |other: &usize| {
        let (item, mask) = (&items[*other], &items[at]);
        is_own(item) && size(item) == size(mask) && item.label.name != mask.label.name
    };
    let Some(target) = (0..items.len()).find(is_target) else { return };
    let mask = items.remove(at);
    let target = &mut items[target - usize::from(target > at)];
    let (Ok(flags), Ok(grid)) = (&mask.content, &mut target.content) else { return };
    let is_set = |cell: usize| flags.marks[cell] == Mark::ONE;
    let matches =
        |set: bool| (0..grid.marks.len()).all(|cell| (is_set(cell) == set) != grid.marks[cell].is_blank());
    match mask.label.role {
        Role::Puzzle => grid.keep_cells(is_set),
        Role::Editable => grid.keep_cells(|cell| !is_set(cell)),
        // The flags only repeat where the blanks are.
        _ if matches(true) || matches(false) => {}
        _ => target.refuse(PuzzleFault::UnclearMask(Quote::of(&mask.label.name))),
    }
    target.role = super::item::GridRole::Puzzle;
    target.label.role = Role::Puzzle;
}
