//! The searches that show how a lone puzzle is solved: the `DEBUG` trace, and `--explain`.
//!
//! They run after the verdict, and never change it.

use sudokud_core::rating;
use sudokud_core::solve::{Budget, trace};

use super::options::PipelineOptions;
use crate::outcome::{Outcome, Steps, Verdict};

pub fn add(outcome: &mut Outcome, options: &PipelineOptions) {
    if let Some(lone) = outcome.lone.as_mut().filter(|lone| options.trace && lone.verdict != Verdict::Invalid)
    {
        lone.trace = lone.puzzle().map(trace::trace);
    }
    if options.explain {
        let time_left = options.puzzle_budget.map(|budget| budget.saturating_sub(outcome.elapsed));
        outcome.steps = Some(explain(outcome, Budget { per_puzzle: time_left, ..Budget::UNLIMITED }));
    }
}

fn explain(outcome: &Outcome, budget: Budget) -> Steps {
    let Some(lone) = outcome.lone.as_ref().filter(|lone| lone.verdict == Verdict::Unique) else {
        return Steps::NotApplicable;
    };
    let explanation = lone.puzzle().and_then(|puzzle| rating::explain(puzzle, budget, lone.alphabet));
    explanation.map_or(Steps::OutOfTime, Steps::Found)
}
