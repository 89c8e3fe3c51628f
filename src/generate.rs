//! Runs a generator on several threads, and keeps the puzzles that repeat nothing.
//!
//! Workers take attempts by number, and their puzzles are kept in the order of those numbers. So a seed gives the same
//! list with any number of workers, and a shorter run gives the start of a longer one.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use sudokud_core::{Clock, Generator, Puzzle, Solver, TimedOut};

use crate::export::WantedSymmetry;
use crate::pipeline::{Catalogue, DuplicateMode, Fingerprint, Fingerprinter};

/// A worker sizes its batches to take about this long, so that little is lost when the run ends.
const BATCH_TIME: Duration = Duration::from_millis(250);
const FIRST_BATCH: u64 = 16;
/// How often the caller hears of the progress.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);

pub struct Generation {
    pub generator: Generator,
    pub count: u64,
    /// The generator gives any symmetry that is asked for, but one may also come by chance.
    pub symmetry: Option<WantedSymmetry>,
    pub duplicates: DuplicateMode,
    pub catalogue: Option<Arc<Catalogue>>,
    pub workers: usize,
    pub time_for_each: Option<Duration>,
    pub time_for_all: Option<Duration>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct GenerationCounts {
    pub kept: u64,
    pub attempts: u64,
    /// Those that met the wish, but were made before or are in the catalogue.
    pub repeats: u64,
}

/// What the workers share with the thread that keeps the puzzles.
#[derive(Default)]
struct SharedGeneration {
    next_attempt: AtomicU64,
    /// About how many more attempts it will take.
    attempts_left: AtomicU64,
    has_ended: AtomicBool,
}

impl Clock for SharedGeneration {
    fn tick(&self) -> Option<Duration> {
        (!self.has_ended.load(Relaxed)).then_some(Duration::ZERO)
    }
}

struct GeneratedBatch {
    attempts: Range<u64>,
    puzzles: Vec<NewPuzzle>,
}

struct NewPuzzle {
    puzzle: Puzzle,
    fingerprint: Fingerprint,
    is_in_catalogue: bool,
}

impl Generation {
    /// Gives `keep` the puzzles in order. It ends early if the time runs out, or if `may_go_on` says so.
    pub fn run(
        &self,
        keep: &mut dyn FnMut(&Puzzle) -> io::Result<()>,
        may_go_on: &mut dyn FnMut(GenerationCounts) -> bool,
    ) -> io::Result<GenerationCounts> {
        let shared = &SharedGeneration { attempts_left: self.count.into(), ..SharedGeneration::default() };
        std::thread::scope(|scope| {
            let (sender, batches) = mpsc::sync_channel(self.workers);
            let started = (0..self.workers).try_for_each(|_| {
                let sender = sender.clone();
                std::thread::Builder::new().spawn_scoped(scope, move || self.work(shared, &sender)).map(drop)
            });
            drop(sender);
            let counts = started.and_then(|()| self.collect(shared, &batches, keep, may_go_on));
            shared.has_ended.store(true, Relaxed);
            counts
        })
    }

    fn collect(
        &self,
        shared: &SharedGeneration,
        batches: &mpsc::Receiver<GeneratedBatch>,
        keep: &mut dyn FnMut(&Puzzle) -> io::Result<()>,
        may_go_on: &mut dyn FnMut(GenerationCounts) -> bool,
    ) -> io::Result<GenerationCounts> {
        let (mut counts, mut seen) = (GenerationCounts::default(), HashSet::new());
        let mut waiting = BTreeMap::new();
        let [started, mut last_kept, mut last_watched] = [Instant::now(); 3];
        let is_over = |limit: Option<Duration>, since: Instant| limit.is_some_and(|it| since.elapsed() >= it);
        while counts.kept < self.count
            && !is_over(self.time_for_all, started)
            && !is_over(self.time_for_each, last_kept)
        {
            match batches.recv_timeout(WATCH_INTERVAL) {
                Ok(batch) => drop(waiting.insert(batch.attempts.start, batch)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            let kept_before = counts.kept;
            while let Some(batch) = waiting.remove(&counts.attempts) {
                for NewPuzzle { puzzle, fingerprint, is_in_catalogue } in &batch.puzzles {
                    if counts.kept == self.count {
                        break;
                    } else if *is_in_catalogue || !seen.insert(*fingerprint) {
                        counts.repeats += 1;
                    } else {
                        keep(puzzle)?;
                        counts.kept += 1;
                    }
                }
                counts.attempts = batch.attempts.end;
            }
            if counts.kept > kept_before {
                last_kept = Instant::now();
            }
            let attempts_for_each = (counts.attempts + 1).div_ceil(counts.kept + 1);
            shared.attempts_left.store((self.count - counts.kept).saturating_mul(attempts_for_each), Relaxed);
            if last_watched.elapsed() >= WATCH_INTERVAL {
                last_watched = Instant::now();
                if !may_go_on(counts) {
                    break;
                }
            }
        }
        Ok(counts)
    }

    fn work(&self, shared: &SharedGeneration, batches: &SyncSender<GeneratedBatch>) {
        let (solver, most) = (Solver::with_clock(shared), self.generator.most_at_once());
        let mut size = FIRST_BATCH.min(most);
        loop {
            let share = shared.attempts_left.load(Relaxed).div_ceil(self.workers as u64).clamp(1, size);
            let (first, started) = (shared.next_attempt.fetch_add(share, Relaxed), Instant::now());
            let Ok(batch) = self.make(&solver, first..first + share) else { return };
            let fitting = share as f64 * BATCH_TIME.div_duration_f64(started.elapsed());
            size = (fitting as u64).clamp(1, most);
            if batches.send(batch).is_err() {
                return;
            }
        }
    }

    fn make(&self, solver: &Solver<impl Clock>, attempts: Range<u64>) -> Result<GeneratedBatch, TimedOut> {
        let mut puzzles = self.generator.attempts(solver, attempts.clone())?;
        if let Some(wanted @ WantedSymmetry::None) = self.symmetry {
            puzzles.retain(|puzzle| wanted.is_met_by(puzzle.symmetry()));
        }
        let modes = [Some(self.duplicates), self.catalogue.as_ref().map(|it| it.mode)];
        let solved = if modes.contains(&Some(DuplicateMode::Solution)) { &puzzles[..] } else { &[] };
        let solutions =
            solver.solve_many(solved).into_iter().collect::<Result<Vec<_>, _>>().map_err(|_| TimedOut)?;
        let fingerprinter = Fingerprinter::new();
        let identify = |(index, puzzle): (usize, Puzzle)| {
            let solution = solutions.get(index).map(|grid| grid.as_slice());
            let fingerprint = |mode: DuplicateMode| match mode.uses_forms() {
                true => fingerprinter.by_form(mode, puzzle.borrowed(), solution).fingerprint,
                false => fingerprinter.exact(puzzle.borrowed()),
            };
            let is_in_catalogue =
                self.catalogue.as_ref().is_some_and(|it| it.find(fingerprint(it.mode)).is_some());
            NewPuzzle { fingerprint: fingerprint(self.duplicates), is_in_catalogue, puzzle }
        };
        Ok(GeneratedBatch { attempts, puzzles: puzzles.into_iter().enumerate().map(identify).collect() })
    }
}
