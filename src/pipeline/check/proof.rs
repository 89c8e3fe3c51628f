//! Decides whether what was not read of a puzzle could overturn its verdict. If it could, the puzzle is `unverified`.
//!
//! A rule that was not applied can only take solutions away. So if the applied ones leave just one, it is enough
//! to know that this one is meant: it obeys the rule, or the file states it.

use std::sync::Arc;

use sudokud_core::grid::{self, ExtraRule, Layout, PuzzleRef, RuleKind, RuleKinds, RuleSet, Unit};
use sudokud_core::solve::{self, Answer, Budget};
use sudokud_read::{Unread, Warning};

use crate::outcome::unverified::{AsRead, Solutions};

/// A puzzle as it was read, and what the solver says of that.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub puzzle: PuzzleRef<'a>,
    pub answer: Answer<'a>,
    pub stated: Option<&'a [u8]>,
}

/// What came of a puzzle's warnings about things that were not read.
#[derive(Clone, Debug, Default)]
pub struct Proof {
    /// The positions of those that could still change the verdict.
    pub open: Vec<usize>,
    /// Some of those are about rules, and the rest does not leave one solution. Many puzzles look just like it.
    pub may_be_any_puzzle: bool,
    /// How the puzzle fares as it was read. It is set only if it is unverified.
    pub unverified: Option<AsRead>,
}

impl Proof {
    /// Whether the warning at this position is still to be shown.
    pub fn keeps(&self, position: usize, warning: &Warning) -> bool {
        self.open.contains(&position)
            || matches!(warning.unread, None | Some(Unread::Digits { is_always_told: true }))
    }
}

impl Evidence<'_> {
    pub fn prove(&self, warnings: &[Warning], budget: Budget) -> Proof {
        let is_open = |&position: &usize| !self.settles(&warnings[position], budget);
        let open: Vec<_> = (0..warnings.len()).filter(is_open).collect();
        Proof {
            may_be_any_puzzle: self.only_solution().is_none()
                && open.iter().any(|&position| matches!(warnings[position].unread, Some(Unread::Rules(_)))),
            unverified: (!open.is_empty() && !self.has_sure_clash(warnings))
                .then(|| self.as_read(warnings))
                .flatten(),
            open,
        }
    }

    /// `None` if the time ran out.
    fn as_read(&self, warnings: &[Warning]) -> Option<AsRead> {
        let solutions = match self.answer {
            Answer::Unique(_) if self.stated.is_none() => Solutions::OneNotStated,
            Answer::Unique(solution) if self.stated == Some(solution) => Solutions::OneAsStated,
            Answer::Unique(_) => Solutions::OneButAnotherStated,
            Answer::Multiple { .. } => Solutions::Several,
            Answer::Invalid => Solutions::Clash,
            Answer::Unsolvable => Solutions::None,
            Answer::Timeout | Answer::NotSearched => return None,
        };
        let named = |warning: &Warning| {
            if let Some(Unread::Rules(rules)) = warning.unread { rules.whole_grid } else { RuleKinds::NONE }
        };
        Some(AsRead {
            solutions,
            // No rule can make a samurai of one grid.
            unmet: self.unmet(
                warnings
                    .iter()
                    .flat_map(|it| named(it).iter())
                    .filter(|&kind| kind != RuleKind::Samurai)
                    .collect(),
            ),
        })
    }

    /// Those of the rules that no one solution is known to obey.
    fn unmet(&self, rules: RuleKinds) -> RuleKinds {
        rules
            .iter()
            .filter(|&kind| !self.only_solution().is_some_and(|solution| self.obeys(solution, kind)))
            .collect()
    }

    fn only_solution(&self) -> Option<&[u8]> {
        if let Answer::Unique(solution) = self.answer { Some(solution) } else { None }
    }

    fn settles(&self, warning: &Warning, budget: Budget) -> bool {
        let is_stated = self.stated.is_some() && self.stated == self.only_solution();
        match warning.unread {
            None => true,
            Some(Unread::Rules(rules)) => {
                self.unmet(rules.whole_grid).is_empty() && (is_stated || !rules.has_others)
            }
            Some(Unread::CellClasses) => false,
            Some(Unread::Walls) => is_stated,
            Some(Unread::Digits { .. }) => is_stated || self.holds_without(&warning.cells, budget),
            Some(Unread::AnswerDigits) => {
                self.only_solution().zip(self.stated).is_none_or(|(solution, stated)| {
                    let mut wrong = (0..solution.len()).filter(|&cell| solution[cell] != stated[cell]);
                    is_stated || wrong.any(|cell| !warning.cells.contains(&cell))
                })
            }
        }
    }

    fn obeys(&self, solution: &[u8], kind: RuleKind) -> bool {
        let layout = self.puzzle.layout;
        let plain = if layout.is_samurai() { Layout::standard(layout.size()) } else { layout };
        // The applied rules go along, since a dot lifts a negative rule.
        let applied = layout.extra_rules().iter().cloned();
        let rules = RuleSet::new(applied.chain([ExtraRule::whole_grid(kind)]).collect());
        plain
            .with_rules(Arc::new(rules))
            .is_ok_and(|layout| grid::is_solution(PuzzleRef { layout: &layout, ..self.puzzle }, solution))
    }

    fn givens_without<'a>(&self, cells: impl IntoIterator<Item = &'a usize>) -> Vec<u8> {
        let mut givens = self.puzzle.givens.to_vec();
        cells.into_iter().for_each(|&cell| givens[cell] = 0);
        givens
    }

    /// Whether the other givens alone lead to the same solution, or to none.
    fn holds_without(&self, cells: &[usize], budget: Budget) -> bool {
        let answers =
            solve::solve_one(PuzzleRef { givens: &self.givens_without(cells), ..self.puzzle }, budget);
        match answers.get(0) {
            Answer::Unique(_) => self.only_solution().is_some(),
            answer => matches!(answer, Answer::Invalid | Answer::Unsolvable),
        }
    }

    /// Every variant has rows and columns.
    fn has_sure_clash(&self, warnings: &[Warning]) -> bool {
        let in_doubt =
            warnings.iter().filter(|warning| matches!(warning.unread, Some(Unread::Digits { .. })));
        let givens = &self.givens_without(in_doubt.flat_map(|warning| &warning.cells));
        warnings.iter().all(|warning| warning.unread != Some(Unread::CellClasses))
            && grid::clashes(PuzzleRef { givens, ..self.puzzle })
                .iter()
                .any(|clash| !matches!(clash.unit, Unit::Region(_)))
    }
}
