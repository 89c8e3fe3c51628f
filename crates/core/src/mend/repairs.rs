//! Gathers the repairs that suit a fault, and puts the likeliest first.

use std::cmp::Reverse;

use super::rule_conflict::{self, Conflict, SuspectRule};
use super::trials::{Proved, Trials};
use super::{additions, conflict, slips};
use crate::grid::{self, PuzzleRef};
use crate::minimal::{self, SolvedPuzzle};
use crate::solve::{self, Answer, Budget};
use crate::symmetry::Symmetry;

/// No more are listed of one kind.
const MAX_OF_A_KIND: usize = 40;

/// How a mend changes the givens. The commonest fault comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum MendKind {
    /// It adds one given or more.
    Added,
    /// It changes the digit of one.
    OtherDigit,
    /// It moves one to a cell nearby.
    Moved,
    /// It takes one away.
    Removed,
}

/// Givens that have one solution, and differ little from those of a faulty puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Mend {
    /// Every cell in reading order, with 0 for a blank, as [`Puzzle::with_givens`](crate::Puzzle::with_givens) takes them.
    pub givens: Vec<u8>,
    /// The positions of those that differ, in order.
    pub cells: Vec<usize>,
    /// How they differ.
    pub kind: MendKind,
}

/// What could be wrong with a puzzle that has no solution, or several.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Repairs {
    /// The likeliest first.
    pub mends: Vec<Mend>,
    /// How many were found. Not all of them may be listed.
    pub found: usize,
    /// The first is the only one, or the stated solution or the symmetry of the clues picks it from the others.
    pub is_first_probable: bool,
    /// The cages, dots and lines that could each be the one fault of a puzzle with no solution.
    pub suspects: Vec<SuspectRule>,
    /// It is empty if the puzzle has a solution, or if only its givens are in doubt and there is a mend.
    pub conflict: Conflict,
    /// Time ran out, so there may be more and better ones.
    pub is_cut_short: bool,
}

/// The least is the likeliest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Unlikeliness {
    /// The cells in which its solution is not the stated one.
    off_stated: usize,
    symmetries: Reverse<u32>,
    kind: MendKind,
    changes: usize,
    /// Setters remove what clues they can, so the true puzzle tends to have the fewest to spare.
    spare_clues: usize,
}

/// `stated` is the solution that came with the puzzle. The budget's clock limits all of it.
pub fn suggest(puzzle: PuzzleRef, stated: Option<&[u8]>, budget: Budget) -> Repairs {
    let mut trials = Trials::new(puzzle.layout, budget);
    let (mut conflict, mut suspects) = (Conflict::default(), Vec::new());
    let proved = match solve::solve_one(puzzle, budget).get(0) {
        Answer::Unsolvable if puzzle.layout.clue_rules().next().is_some() => {
            suspects = rule_conflict::suspects(puzzle, budget);
            let proved = slips::in_unsolvable(puzzle, &mut trials);
            if proved.is_empty() || !suspects.is_empty() {
                let centre = suspects.first().and_then(|it| it.rule.cells.first().copied());
                conflict = rule_conflict::find(puzzle, centre, budget);
            }
            trials.has_run_out |= budget.start().is_none();
            proved
        }
        Answer::Invalid | Answer::Unsolvable => {
            let proved = slips::in_unsolvable(puzzle, &mut trials);
            if proved.is_empty() {
                conflict.givens = conflict::find(puzzle, &mut trials);
            }
            proved
        }
        Answer::Multiple { .. } => {
            let wanted = stated.filter(|stated| grid::is_solution(puzzle, stated));
            [additions::find(puzzle, wanted, &mut trials), slips::in_multiple(puzzle, &mut trials)].concat()
        }
        Answer::Unique(_) => Vec::new(),
        Answer::Timeout | Answer::NotSearched => return Repairs { is_cut_short: true, ..Repairs::default() },
    };
    let (found, is_cut_short) = (proved.len(), trials.has_run_out);
    let all = ranked(puzzle, proved, stated);
    // Only a stated solution can tell a slip in the givens from one in a cage.
    let is_first_probable = !is_cut_short
        && is_first_picked(&all, stated)
        && (suspects.is_empty()
            || stated.is_some_and(|it| {
                grid::is_solution(PuzzleRef { givens: &all[0].mend.givens, ..puzzle }, it)
            }));
    Repairs { mends: listed(puzzle, all, budget), found, is_first_probable, suspects, conflict, is_cut_short }
}

impl Mend {
    /// The change from `original` to `givens`.
    #[doc(hidden)]
    pub fn between(original: &[u8], givens: Vec<u8>) -> Self {
        let cells: Vec<_> = (0..givens.len()).filter(|&cell| givens[cell] != original[cell]).collect();
        let kind = match cells[..] {
            _ if cells.iter().all(|&cell| original[cell] == 0) => MendKind::Added,
            [cell] if givens[cell] == 0 => MendKind::Removed,
            [_] => MendKind::OtherDigit,
            _ => MendKind::Moved,
        };
        Self { givens, cells, kind }
    }
}

struct RankedMend {
    mend: Mend,
    solution: Vec<u8>,
    rank: Unlikeliness,
}

fn ranked(puzzle: PuzzleRef, proved: Vec<Proved>, stated: Option<&[u8]>) -> Vec<RankedMend> {
    let rank = |Proved { givens, solution }| {
        let mend = Mend::between(puzzle.givens, givens);
        let stated_cells = stated.unwrap_or_default().iter().zip(&solution);
        let off_stated = stated_cells.filter(|&(&stated, &digit)| stated != 0 && stated != digit).count();
        let symmetries = Reverse(Symmetry::of(PuzzleRef { givens: &mend.givens, ..puzzle }).count());
        let rank = Unlikeliness {
            off_stated,
            symmetries,
            kind: mend.kind,
            changes: mend.cells.len(),
            spare_clues: 0,
        };
        RankedMend { mend, solution, rank }
    };
    let mut all: Vec<_> = proved.into_iter().map(rank).collect();
    all.sort_by_key(|it| it.rank);
    all
}

fn is_first_picked(all: &[RankedMend], stated: Option<&[u8]>) -> bool {
    let [first, others @ ..] = all else { return false };
    // Only one way to add several givens is looked for, and there are many.
    if first.mend.kind == MendKind::Added && first.mend.cells.len() > 1 {
        return false;
    }
    let is_rival =
        |other: &&RankedMend| other.rank.off_stated == 0 && other.rank.symmetries == first.rank.symmetries;
    // If the stated solution has the new digit, clearing or moving that same given only says less.
    let cell = first.mend.cells[0];
    let is_digit_stated = first.mend.kind == MendKind::OtherDigit && stated.is_some_and(|it| it[cell] != 0);
    others.is_empty()
        || first.rank.off_stated == 0
            && others.iter().filter(is_rival).all(|it| is_digit_stated && it.mend.cells.contains(&cell))
}

fn listed(puzzle: PuzzleRef, mut all: Vec<RankedMend>, budget: Budget) -> Vec<Mend> {
    let mut listed = [0; 4];
    all.retain(|it| {
        listed[it.mend.kind as usize] += 1;
        listed[it.mend.kind as usize] <= MAX_OF_A_KIND
    });
    // Counting spare clues takes a search for each clue, so it only settles a tie for the first place.
    let tied = all.iter().take_while(|it| it.rank == all[0].rank).count();
    if tied > 1 && puzzle.size() <= 9 {
        let solved = |it| {
            let RankedMend { mend, solution, .. }: &RankedMend = it;
            SolvedPuzzle { puzzle: PuzzleRef { givens: &mend.givens, ..puzzle }, solution }
        };
        let puzzles: Vec<_> = all[..tied].iter().map(solved).collect();
        for (spare, it) in minimal::removable(&puzzles, budget).into_iter().zip(&mut all) {
            it.rank.spare_clues = spare.map_or(usize::MAX, |cells| cells.len());
        }
        all[..tied].sort_by_key(|it| it.rank);
    }
    all.into_iter().map(|it| it.mend).collect()
}
