//! The searches that show how a lone puzzle is solved: the `DEBUG` trace, and `--explain`.
//!
//! They run after the verdict, and never change it.

use sudokud_core::rating;
use sudokud_core::solve::{Budget, trace};

use crate::outcome::{Outcome, Steps, Verdict};
use crate::pipeline::options::PipelineOptions;

pub fn add(outcome: &mut Outcome, options: &PipelineOptions) {
    if let Some(lone) = outcome.lone.as_mut().filter(|lone| options.trace && lone.verdict != Verdict::Invalid)
    {
        lone.trace = lone.puzzle().filter(|puzzle| puzzle.layout.rules().is_none()).map(trace::trace);
    }
    if options.explain {
        let time_left = options.puzzle_budget.map(|budget| budget.saturating_sub(outcome.elapsed));
        outcome.steps = Some(explain(outcome, Budget { per_puzzle: time_left, ..Budget::UNLIMITED }));
    }
}

/// Adds all facts, and the steps, to an outcome that was read back from its report. Each search may take `time`.
#[cfg(feature = "web")]
pub fn study_lone_puzzle(outcome: &mut Outcome, bands: &crate::outcome::Bands, time: std::time::Duration) {
    use sudokud_core::solve::{Answer, solve_one};

    let budget = Budget { per_puzzle: Some(time), ..Budget::UNLIMITED };
    if let Some(lone) = &mut outcome.lone
        && let Some(puzzle) = lone.puzzle()
    {
        // Anyone who shares the outbox can edit a report, so its verdict is not relied on.
        let answers = solve_one(puzzle, budget);
        let audit = crate::pipeline::options::AuditOptions { rate: true, minimal: true, count: None };
        lone.facts = audit.find_facts(&[puzzle], &answers, bands, budget).remove(0);
        outcome.steps = Some(match answers.get(0) {
            Answer::Unique(_) => explain(outcome, budget),
            Answer::Timeout => Steps::OutOfTime,
            _ => Steps::NotApplicable,
        });
    }
}

fn explain(outcome: &Outcome, budget: Budget) -> Steps {
    let Some(lone) = outcome.lone.as_ref().filter(|lone| lone.verdict == Verdict::Unique) else {
        return Steps::NotApplicable;
    };
    if !lone.layout.as_ref().is_some_and(|layout| rating::can_rate(layout.rule_kinds())) {
        return Steps::HasOtherRules;
    }
    let explanation = lone.puzzle().and_then(|puzzle| rating::explain(puzzle, budget, lone.alphabet));
    explanation.map_or(Steps::OutOfTime, Steps::Found)
}
