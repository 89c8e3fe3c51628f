//! Looks for the likely cause of a failure, by solving the puzzle again under other regions.
//!
//! A cause only adds advice to a message. It never changes a verdict.

use sudokud_core::grid::{self, BoxShape, Layout, LayoutKind, PuzzleRef, RuleKind, RuleSet, Unit};
use sudokud_core::solve::{Answer, Answers};
use sudokud_read::BoxesSetting;

use crate::outcome::Verdict;
use crate::outcome::messages::LikelyCause;
use crate::pipeline::file::{FileContext, TriedMap};
use crate::pipeline::options::{Goal, PipelineOptions};
use crate::sync::lock;

/// Solves one puzzle. `None` if there is no time left for that.
type Solve<'a> = &'a dyn Fn(PuzzleRef) -> Option<Answers>;

pub fn find(
    puzzle: PuzzleRef,
    verdict: Verdict,
    file: &FileContext,
    options: &PipelineOptions,
    solve: Solve,
) -> Option<LikelyCause> {
    match puzzle.layout.kind() {
        _ if options.goal == Goal::Validate => None,
        _ if let Some(rules) = puzzle.layout.rules() => cage_excess(puzzle.layout, rules)
            .filter(|_| verdict == Verdict::Unsolvable)
            .map(LikelyCause::CageTotal),
        LayoutKind::Map if verdict == Verdict::Unsolvable => (puzzle.clues() == 0
            || !is_fillable(puzzle.layout, file, solve))
        .then_some(LikelyCause::MapCannotBeFilled),
        // Small puzzles are printed with their boxes either way round, or with none.
        LayoutKind::Boxes(shape) if options.read.boxes == BoxesSetting::Auto && puzzle.size() < 9 => {
            other_boxes(puzzle, shape, verdict, solve)
        }
        LayoutKind::Boxes(_) if options.read.boxes == BoxesSetting::Auto && verdict == Verdict::Invalid => {
            // One mistyped given spoils only one box.
            let clashes = grid::clashes(puzzle);
            (clashes.len() > 1 && clashes.iter().all(|clash| matches!(clash.unit, Unit::Region(_))))
                .then_some(LikelyCause::MapIsMissing)
        }
        _ => None,
    }
}

/// How much the sums are off, if each cell is in one cage.
fn cage_excess(layout: &Layout, rules: &RuleSet) -> Option<i32> {
    let (cages, size) = (rules.of_kind(RuleKind::Killer), layout.size());
    let mut cells: Vec<_> = cages.iter().flat_map(|cage| &cage.cells).map(|cell| cell.index(size)).collect();
    cells.sort_unstable();
    let is_covered = cells.into_iter().eq(0..size * size) && cages.iter().all(|cage| cage.number() > 0);
    let excess =
        cages.iter().map(|cage| cage.number() as i32).sum::<i32>() - (size * size * (size + 1) / 2) as i32;
    (is_covered && excess != 0).then_some(excess)
}

fn is_fillable(layout: &Layout, file: &FileContext, solve: Solve) -> bool {
    if let Some(tried) = lock(&file.last_map).as_ref().filter(|it| it.regions == layout.regions()) {
        return tried.is_fillable;
    }
    // The search may yield to other workers, so it must not hold the lock.
    let givens = &vec![0; layout.size().pow(2)];
    let is_fillable = solve(PuzzleRef { givens, layout }).is_none_or(|it| it.get(0) != Answer::Unsolvable);
    *lock(&file.last_map) = Some(TriedMap { regions: layout.regions().into(), is_fillable });
    is_fillable
}

fn other_boxes(puzzle: PuzzleRef, shape: BoxShape, verdict: Verdict, solve: Solve) -> Option<LikelyCause> {
    let solve_with = |layout: &Layout| solve(PuzzleRef { layout, ..puzzle });
    let has_no_solution = matches!(verdict, Verdict::Invalid | Verdict::Unsolvable);
    let turned = shape.turned();
    if (has_no_solution || verdict == Verdict::Multiple)
        && turned != shape
        && matches!(solve_with(&Layout::boxes(turned))?.get(0), Answer::Unique(_))
    {
        return Some(LikelyCause::BoxesTurned(turned));
    }
    (has_no_solution && solve_with(&Layout::latin(puzzle.size()))?.get(0).solution().is_some())
        .then_some(LikelyCause::NoBoxesMeant)
}
