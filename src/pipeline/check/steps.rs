//! The searches that show more of a lone puzzle: the `DEBUG` trace, `--explain`, `--list` and `--candidates`.
//!
//! They run after the verdict, and never change it.

use sudokud_core::solve::trace;
use sudokud_core::{Puzzle, SolveError, Solver, TimedOut};

use crate::outcome::{LonePuzzle, Outcome, Problem, ProblemKind, SolutionList, Steps, Verdict, messages};
use crate::pipeline::options::{LoneSearches, PipelineOptions};

pub fn add(outcome: &mut Outcome, options: &PipelineOptions) {
    if let Some(lone) = outcome.lone.as_mut().filter(|lone| options.trace && lone.verdict != Verdict::Invalid)
    {
        lone.trace = lone.puzzle().filter(|puzzle| puzzle.layout.rules().is_none()).map(trace::trace);
    }
    let time_left = options.puzzle_budget.map(|budget| budget.saturating_sub(outcome.elapsed));
    let deadline = time_left.and_then(|time| std::time::Instant::now().checked_add(time));
    let solver = deadline.map_or(Solver::new(), |deadline| Solver::new().with_deadline(deadline));
    if options.lone_searches.explain {
        outcome.steps = Some(explain(outcome, &solver));
    }
    if let Some(lone) = outcome.lone.as_mut().filter(|lone| lone.solution.is_some())
        && survey_solutions(lone, options.lone_searches, &solver).is_err()
    {
        let message =
            messages::out_of_time("The time ran out before the solutions or the candidates were found.");
        let kind = ProblemKind::Verdict(Verdict::Timeout);
        outcome.problems.push(Problem::new(&outcome.files[0].input, None, kind, message));
        outcome.passed = false;
    }
}

fn survey_solutions(lone: &mut LonePuzzle, wanted: LoneSearches, solver: &Solver) -> Result<(), TimedOut> {
    let Some(puzzle) = lone.puzzle().map(Puzzle::from) else { return Ok(()) };
    if let Some(limit) = wanted.list {
        let mut solutions = solver.solutions(&puzzle, limit + 1)?;
        let has_more = solutions.len() > limit;
        solutions.truncate(limit);
        lone.solution_list = Some(SolutionList { solutions, has_more });
    }
    lone.candidates = wanted.candidates.then(|| solver.candidates(&puzzle)).transpose()?;
    Ok(())
}

/// Adds all facts, and the steps, to an outcome that was read back from its report. Each search may take `time`.
#[cfg(feature = "web")]
pub fn study_lone_puzzle(outcome: &mut Outcome, bands: &crate::outcome::Bands, time: std::time::Duration) {
    use sudokud_core::solve::{Budget, solve_one};

    let budget = Budget { per_puzzle: Some(time), ..Budget::UNLIMITED };
    if let Some(lone) = &mut outcome.lone
        && let Some(puzzle) = lone.puzzle()
    {
        // Anyone who shares the outbox can edit a report, so its verdict is not relied on.
        let answers = solve_one(puzzle, budget);
        let audit = crate::pipeline::options::AuditOptions { rate: true, minimal: true, count: None };
        lone.facts = audit.find_facts(&[puzzle], &answers, bands, budget).remove(0);
        outcome.steps = Some(explain(outcome, &Solver::new().with_time_per_puzzle(time)));
    }
}

fn explain(outcome: &Outcome, solver: &Solver) -> Steps {
    let lone = outcome.lone.as_ref().filter(|lone| lone.verdict == Verdict::Unique);
    match lone.and_then(|lone| Some(solver.explain_in(&lone.puzzle()?.into(), lone.alphabet))) {
        Some(Ok(explanation)) => Steps::Found(explanation),
        Some(Err(SolveError::Unrated)) => Steps::HasOtherRules,
        Some(Err(SolveError::TimedOut)) => Steps::OutOfTime,
        _ => Steps::NotApplicable,
    }
}
