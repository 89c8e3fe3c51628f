//! Finds the typos whose mend is certain, because the stated solution leaves no other.

use sudokud_core::Answer;
use sudokud_core::Symmetry;
use sudokud_core::grid::{self, PuzzleRef};
use sudokud_core::{Mend, MendKind};

use super::mending::Mender;

/// The givens as they were meant.
pub fn certain_mend(puzzle: PuzzleRef, answer: Answer, stated: &[u8], mender: &Mender) -> Option<Vec<u8>> {
    // This spares the search where the stated solution is itself no sound grid.
    grid::is_solution(PuzzleRef { givens: stated, ..puzzle }, stated).then_some(())?;
    let mut mends = mender.repairs(puzzle, answer, Some(stated)).filter(|it| !it.is_cut_short)?.mends;
    mends.retain(|mend| grid::is_solution(PuzzleRef { givens: &mend.givens, ..puzzle }, stated));
    let symmetries = |mend: &Mend| Symmetry::of(PuzzleRef { givens: &mend.givens, ..puzzle }).count();
    if let Some(pattern) = mends.iter().find(|mend| mend.kind == MendKind::OtherDigit).map(symmetries) {
        // To clear that same given gives the same puzzle less a clue, and no slip makes clues symmetric.
        mends.retain(|mend| match mend.kind {
            MendKind::Removed => symmetries(mend) > pattern,
            _ => symmetries(mend) >= pattern,
        });
    }
    let [mend] = <[Mend; 1]>::try_from(mends).ok()?;
    // Several lost clues are no typo, and not every way to add several is tried.
    (mend.kind != MendKind::Added || mend.cells.len() == 1).then_some(mend.givens)
}
