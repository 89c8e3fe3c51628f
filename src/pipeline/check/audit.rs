//! Finds the facts that cost more than a verdict: ratings, the clues that can be removed, and counts of solutions.

use sudokud_core::grid::PuzzleRef;
use sudokud_core::solve::{Answers, Budget};
use sudokud_core::{Answer, Puzzle, Solver, rating};

use crate::outcome::{Bands, Facts, Row, Verdict};
use crate::pipeline::options::AuditOptions;

impl AuditOptions {
    pub fn is_any(self) -> bool {
        self.rate || self.minimal
    }

    /// False if time ran out before every fact was found.
    #[inline]
    pub fn is_met_by(self, row: &Row) -> bool {
        let facts = row.facts;
        match row.verdict {
            Verdict::Unique => {
                facts.rating.is_some()
                    == (self.rate && row.puzzle.is_some_and(|it| rating::can_rate(it.layout.rule_kinds())))
                    && facts.removable.is_some() == self.minimal
            }
            Verdict::Multiple => facts.solutions.is_some() == self.count.is_some(),
            _ => true,
        }
    }

    /// The facts of each puzzle, or an empty list if none are asked for.
    pub(super) fn find_facts(
        self,
        puzzles: &[PuzzleRef],
        answers: &Answers,
        bands: &Bands,
        budget: Budget,
    ) -> Vec<Facts> {
        if self == Self::default() {
            return Vec::new();
        }
        let (mut facts, solver) = (vec![Facts::default(); puzzles.len()], Solver::from(budget));
        let unique: Vec<usize> =
            (0..puzzles.len()).filter(|&index| matches!(answers.get(index), Answer::Unique(_))).collect();
        if self.minimal {
            let solved: Vec<Puzzle> = unique.iter().map(|&index| puzzles[index].into()).collect();
            for (&index, spare) in unique.iter().zip(solver.spare_clues_of_many(&solved)) {
                if let Ok(spare) = spare {
                    (facts[index].removable, facts[index].removable_rules) = (Some(spare.cells), spare.rules);
                }
            }
        }
        if self.rate {
            for &index in unique.iter().filter(|&&index| rating::can_rate(puzzles[index].layout.rule_kinds()))
            {
                let rating = answers
                    .get(index)
                    .solution()
                    .and_then(|solution| rating::rate(puzzles[index], solution, budget));
                let band = rating.and_then(|it| bands.of(it.difficulty)).map(|band| band.name.clone());
                (facts[index].rating, facts[index].band) = (rating, band);
            }
        }
        if let Some(limit) = self.count {
            for (index, facts) in facts.iter_mut().enumerate() {
                facts.solutions = match answers.get(index) {
                    Answer::Unique(_) => Some(1),
                    Answer::Unsolvable | Answer::Invalid => Some(0),
                    Answer::Multiple { .. } => solver.count(&puzzles[index].into(), limit).ok(),
                    Answer::Timeout | Answer::NotSearched => None,
                };
            }
        }
        facts
    }
}
