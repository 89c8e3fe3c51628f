//! Looks for the likely cause of a failure, by solving the puzzle again under other regions.
//!
//! A cause only adds advice to a message. It never changes a verdict.

use sudokud_core::grid::{BoxShape, Layout, LayoutKind, PuzzleRef};
use sudokud_core::solve::{self, Answer, Budget};

use super::file::FileContext;
use super::layouts::BoxesSetting;
use super::options::{Goal, PipelineOptions};
use crate::outcome::Verdict;
use crate::outcome::messages::LikelyCause;

pub fn find(
    puzzle: PuzzleRef,
    verdict: Verdict,
    file: &FileContext,
    options: &PipelineOptions,
    budget: Budget,
) -> Option<LikelyCause> {
    match puzzle.layout.kind() {
        _ if options.goal == Goal::Validate => None,
        LayoutKind::Map if verdict == Verdict::Unsolvable => (puzzle.clues() == 0
            || !is_fillable(puzzle.layout, file, budget))
        .then_some(LikelyCause::MapCannotBeFilled),
        // Small puzzles are printed with their boxes either way round, or with none.
        LayoutKind::Boxes(shape) if options.boxes == BoxesSetting::Auto && puzzle.size() < 9 => {
            other_boxes(puzzle, shape, verdict, budget)
        }
        _ => None,
    }
}

fn is_fillable(layout: &Layout, file: &FileContext, budget: Budget) -> bool {
    let known = file.map_file.as_ref().map(|map_file| &map_file.is_fillable);
    if let Some(&is_fillable) = known.and_then(|known| known.get()) {
        return is_fillable;
    }
    // The search may yield to other workers, so it must not run inside `get_or_init`, which locks.
    let givens = &vec![0; layout.size().pow(2)];
    let is_fillable = solve::solve_one(PuzzleRef { givens, layout }, budget).get(0) != Answer::Unsolvable;
    known.map_or(is_fillable, |known| *known.get_or_init(|| is_fillable))
}

fn other_boxes(puzzle: PuzzleRef, shape: BoxShape, verdict: Verdict, budget: Budget) -> Option<LikelyCause> {
    let solve_with = |layout: &Layout| solve::solve_one(PuzzleRef { layout, ..puzzle }, budget);
    let has_no_solution = matches!(verdict, Verdict::Invalid | Verdict::Unsolvable);
    let turned = shape.turned();
    if (has_no_solution || verdict == Verdict::Multiple)
        && turned != shape
        && matches!(solve_with(&Layout::boxes(turned)).get(0), Answer::Unique(_))
    {
        return Some(LikelyCause::BoxesTurned(turned));
    }
    (has_no_solution && solve_with(&Layout::latin(puzzle.size())).get(0).solution().is_some())
        .then_some(LikelyCause::NoBoxesMeant)
}
