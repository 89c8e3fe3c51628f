//! How well and how fast puzzles with one planted fault are mended, on one thread.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use sudokud_core::grid::{self, Layout, PuzzleRef};
use sudokud_core::solve::{Answer, Budget, solve_one};
use sudokud_core::{MendKind, Solver};
use sudokud_samples::Rng;
use sudokud_samples::reference;

use crate::sets::Set;

const PUZZLES: usize = 10_000;

#[derive(Default)]
struct MendTally {
    millis: Vec<f64>,
    list_lengths: Vec<usize>,
    found: usize,
    first: usize,
    one_addition: usize,
}

pub fn run(file: &Path) -> Result<()> {
    let (layout, mut rng) = (Layout::standard(9), Rng::new(1));
    let (mut unsolvable, mut multiple, mut confirmed) = (MendTally::default(), MendTally::default(), 0);
    for truth in Set::load(file)?.lines().take(PUZZLES).filter_map(|line| grid::from_line(&line)) {
        let (mut givens, cell) =
            (truth.clone(), rng.order(81).into_iter().find(|&cell| truth[cell] != 0).unwrap_or(0));
        givens[cell] = (givens[cell] + rng.below(8) as u8) % 9 + 1;
        let puzzle = PuzzleRef { givens: &givens, layout };
        let answers = solve_one(puzzle, Budget::UNLIMITED);
        let tally = match answers.get(0) {
            Answer::Unique(_) => continue,
            Answer::Multiple { .. } => &mut multiple,
            _ => &mut unsolvable,
        };
        let started = Instant::now();
        let mends = Solver::new().mend(&puzzle.into(), None).mends;
        tally.millis.push(started.elapsed().as_secs_f64() * 1e3);
        tally.list_lengths.push(mends.len());
        let place = mends.iter().position(|mend| mend.givens == truth);
        tally.found += usize::from(place.is_some());
        tally.first += usize::from(place == Some(0));
        tally.one_addition +=
            usize::from(mends.iter().any(|it| it.kind == MendKind::Added && it.cells.len() == 1));
        for mend in &mends {
            let solutions = reference::solutions(PuzzleRef { givens: &mend.givens, layout }, 2).len();
            ensure!(solutions == 1, "{} has {solutions} solutions", grid::to_line(&mend.givens));
            confirmed += 1;
        }
    }
    unsolvable.print("Invalid or unsolvable");
    multiple.print("Several solutions");
    println!("The reference solver confirmed all {confirmed} mends.");
    Ok(())
}

impl MendTally {
    fn print(mut self, name: &str) {
        let count = self.millis.len();
        self.millis.sort_by(f64::total_cmp);
        self.list_lengths.sort();
        let percent = |part: usize| part as f64 * 100.0 / count as f64;
        let [found, first, one] = [self.found, self.first, self.one_addition].map(percent);
        println!(
            "{name}, {count} puzzles: the true one is listed for {found:.1}%, and is first for {first:.1}%"
        );
        println!("  one added given will do for {one:.1}%");
        for (quantile, at) in [("median", count / 2), ("99th percentile", count * 99 / 100)] {
            println!("  {quantile}: {} mends, {:.2} ms", self.list_lengths[at], self.millis[at]);
        }
    }
}
