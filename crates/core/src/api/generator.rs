//! Makes puzzles to order.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use fearless_simd::Level;

use super::puzzle::Puzzle;
use super::solve_error::{SolveError, TimedOut};
use super::solver::Solver;
use crate::generate::{self, DigPlan, Orbits};
use crate::grid::PuzzleRef;
use crate::random::Rng;
use crate::rating::{self, Difficulty, Technique};
use crate::solve::{self, Budget, Clock};
use crate::symmetry::Symmetry;

/// Each round of searches ends with most lanes idle. With so many classic puzzles, that costs little.
const MOST_AT_ONCE: u64 = 8192;

/// Why there are not as many puzzles as were asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// No grid at all obeys the regions and the rules.
    #[error("no grid obeys these regions and rules")]
    NoSolution,
    /// So few clues always leave several solutions.
    #[error("such a puzzle needs at least {fewest} clues to have one solution")]
    TooFewClues {
        /// How many it needs at least.
        fewest: usize,
    },
    /// A minimal puzzle with so many clues would never be found. See [`Generator::with_spare_clues`].
    #[error("minimal puzzles of this size are not found with more than {most} clues")]
    TooManyClues {
        /// How many it can have at most.
        most: usize,
    },
    /// The numbers of clues leave no blank, or cannot have the symmetry.
    #[error("no puzzle of this size and symmetry has that number of clues")]
    ClueCount,
    /// A difficulty is asked for, and the techniques do not know all the rules.
    #[error("puzzles with these rules cannot be rated")]
    Unrated,
    /// No puzzle has any of the difficulties.
    #[error("no such puzzle has that rating")]
    Difficulty,
    /// The time ran out first.
    #[error("the time ran out after {} of the puzzles", found.len())]
    TimedOut {
        /// The puzzles that were made until then.
        found: Vec<Puzzle>,
    },
}

/// Makes random puzzles that have exactly one solution, and no clue to spare.
///
/// Each attempt starts from a random solution of its own, and takes clues away in random order. What it gives
/// depends only on the settings, the seed and its number: not on the CPU, or on the attempts that run with it.
/// A later release may give other puzzles for a seed.
///
/// ```
/// # use sudokud_core::{Generator, Puzzle, Solver, Symmetry};
/// let generator = Generator::new(Puzzle::empty(9)?, 42)
///     .with_symmetry(Symmetry::ROTATE_180)
///     .with_difficulty(|difficulty| difficulty.value() <= 2.7);
/// for puzzle in generator.generate(&Solver::new(), 10)? {
///     println!("{puzzle}");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Generator {
    /// It has no givens.
    blank: Puzzle,
    seed: u64,
    /// There is at least one.
    symmetries: Vec<Symmetry>,
    clues: RangeInclusive<usize>,
    keeps_spare_clues: bool,
    /// `None` if any will do.
    difficulties: Option<Vec<Difficulty>>,
    level: Level,
}

impl Generator {
    /// Makes puzzles with the size, the regions and the extra rules of `like`. Its givens play no part.
    pub fn new(like: Puzzle, seed: u64) -> Self {
        Self {
            blank: PuzzleRef { givens: &vec![0; like.size().pow(2)], ..like.borrowed() }.into(),
            seed,
            symmetries: vec![Symmetry::NONE],
            clues: 0..=usize::MAX,
            keeps_spare_clues: false,
            difficulties: None,
            level: Level::new(),
        }
    }

    /// The givens get at least this symmetry. Minimal then means that none can go together with its images.
    #[must_use]
    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetries: vec![symmetry], ..self }
    }

    /// Each puzzle gets one of the six symmetries, at random.
    #[must_use]
    pub fn with_any_symmetry(self) -> Self {
        Self { symmetries: Symmetry::EACH.into(), ..self }
    }

    /// Keeps only puzzles with so many givens. Nearly all minimal classic puzzles have from 22 to 27.
    #[must_use]
    pub fn with_clues(self, clues: RangeInclusive<usize>) -> Self {
        Self { clues, keeps_spare_clues: false, ..self }
    }

    /// Stops taking clues away at a random number in this range, so the puzzles need not be minimal. This is the
    /// way to puzzles with many givens, and the only quick way to grids over 16x16. It takes the place of
    /// [`with_clues`](Self::with_clues).
    #[must_use]
    pub fn with_spare_clues(self, clues: RangeInclusive<usize>) -> Self {
        Self { clues, keeps_spare_clues: true, ..self }
    }

    /// Keeps only puzzles whose rating has a difficulty that `is_wanted`.
    #[must_use]
    pub fn with_difficulty(self, mut is_wanted: impl FnMut(Difficulty) -> bool) -> Self {
        let all = (0..=100).map(|tenths| Difficulty::from_value(f64::from(tenths) / 10.0));
        Self { difficulties: Some(all.filter(|&it| is_wanted(it)).collect()), ..self }
    }

    /// So that tests can try each instruction set.
    #[doc(hidden)]
    #[must_use]
    pub fn with_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// The first `count` different puzzles. If few attempts meet the settings, this may take very long. If there
    /// are not so many puzzles, it never ends. So give the solver a deadline.
    pub fn generate(&self, solver: &Solver<impl Clock>, count: usize) -> Result<Vec<Puzzle>, GenerateError> {
        self.check(solver)?;
        let (mut found, mut seen, mut tried) = (Vec::new(), HashSet::new(), 0);
        while found.len() < count {
            let missing = (count - found.len()) as u64;
            let at_once =
                missing.saturating_mul(tried / (found.len() as u64 + 1) + 1).min(self.most_at_once());
            let Ok(puzzles) = self.attempts(solver, tried..tried + at_once) else {
                return Err(GenerateError::TimedOut { found });
            };
            found.extend(
                puzzles.into_iter().filter(|it| seen.insert(it.givens().clone())).take(missing as usize),
            );
            tried += at_once;
        }
        Ok(found)
    }

    /// Refuses settings that are known to give no puzzle. [`generate`](Self::generate) starts with this.
    pub fn check(&self, solver: &Solver<impl Clock>) -> Result<(), GenerateError> {
        let layout = self.blank.borrowed().layout;
        let (fewest, most) =
            (generate::fewest_clues(layout), generate::most_minimal_clues(layout, self.symmetries[0]));
        let is_count = |&symmetry| {
            Orbits::new(layout, symmetry)
                .clue_counts()
                .iter()
                .any(|it| *it >= fewest && self.clues.contains(it))
        };
        match &self.difficulties {
            _ if *self.clues.end() < fewest => return Err(GenerateError::TooFewClues { fewest }),
            _ if !self.symmetries.iter().any(is_count) => return Err(GenerateError::ClueCount),
            _ if *self.clues.start() > most && !self.keeps_spare_clues => {
                return Err(GenerateError::TooManyClues { most });
            }
            Some(_) if !rating::can_rate(layout.rule_kinds()) => return Err(GenerateError::Unrated),
            Some(wanted) if !wanted.iter().any(|&it| Technique::can_give(it, layout)) => {
                return Err(GenerateError::Difficulty);
            }
            _ => {}
        }
        match solver.solve(&self.blank) {
            Ok(_) | Err(SolveError::Multiple { .. }) => Ok(()),
            Err(SolveError::TimedOut) => Err(GenerateError::TimedOut { found: Vec::new() }),
            Err(_) => Err(GenerateError::NoSolution),
        }
    }

    /// How many [`attempts`](Self::attempts) in one call make the best use of the CPU.
    pub fn most_at_once(&self) -> u64 {
        match self.blank.borrowed().layout {
            layout if layout.is_classic() => MOST_AT_ONCE,
            layout if solve::can_use_lanes(layout) => 512,
            layout if layout.size() <= 6 => 64,
            _ => 1,
        }
    }

    /// The puzzles of those attempts that meet the settings, in order. Threads can share a generator, and each take
    /// other numbers. Call [`check`](Self::check) first, and leave out repeats yourself.
    ///
    /// A limit for each puzzle holds for the whole call.
    pub fn attempts(
        &self,
        solver: &Solver<impl Clock>,
        numbers: Range<u64>,
    ) -> Result<Vec<Puzzle>, TimedOut> {
        let (timer, mut found) = (solver.timer()?, Vec::new());
        for first in numbers.clone().step_by(self.most_at_once() as usize) {
            let batch = first..numbers.end.min(first.saturating_add(self.most_at_once()));
            self.run_batch(batch, timer.shared(), &mut found).ok_or(TimedOut)?;
        }
        Ok(found)
    }

    fn run_batch(&self, numbers: Range<u64>, budget: Budget, found: &mut Vec<Puzzle>) -> Option<()> {
        let (layout, len) = (self.blank.borrowed().layout, self.blank.size().pow(2));
        let mut rngs: Vec<_> = numbers.map(|number| Rng::numbered(self.seed, number)).collect();
        let solutions = generate::fill(self.level, layout, &mut rngs, budget)?;
        let orbits: Vec<_> = self.symmetries.iter().map(|&symmetry| Orbits::new(layout, symmetry)).collect();
        let stops = |orbits: &Orbits| {
            let mut counts = if self.keeps_spare_clues { orbits.clue_counts() } else { Vec::new() };
            counts.retain(|count| self.clues.contains(count));
            counts
        };
        let stops: Vec<_> = orbits.iter().map(stops).collect();
        let plan = |mut rng: Rng| {
            let way = rng.below(orbits.len());
            let fewest_clues = stops[way].get(rng.below(stops[way].len())).copied().unwrap_or(0);
            DigPlan { orbits: &orbits[way], fewest_clues, rng }
        };
        let mut plans: Vec<_> = rngs.into_iter().map(plan).collect();
        let dug = generate::dig(self.level, layout, &solutions, &mut plans, budget)?;
        for (givens, solution) in dug.chunks(len).zip(solutions.chunks(len)) {
            let puzzle = PuzzleRef { givens, layout };
            let is_wanted = match &self.difficulties {
                _ if !self.clues.contains(&puzzle.clues()) => false,
                Some(_) if !rating::can_rate(layout.rule_kinds()) => false,
                Some(wanted) => wanted.contains(&rating::rate(puzzle, solution, budget)?.difficulty),
                None => true,
            };
            found.extend(is_wanted.then(|| puzzle.into()));
        }
        Some(())
    }
}
