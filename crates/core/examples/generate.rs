//! Makes symmetric puzzles on all cores: `cargo run --release --example generate -- COUNT`

use std::error::Error;
use std::thread;

use sudokud_core::{Generator, Puzzle, Solver, Symmetry};

fn main() -> Result<(), Box<dyn Error>> {
    let count: u64 = std::env::args().nth(1).map_or(Ok(10), |text| text.parse())?;
    let (solver, seed) = (&Solver::new(), 42);
    let generator = &Generator::new(Puzzle::empty(9)?, seed).with_symmetry(Symmetry::ROTATE_180);
    generator.check(solver)?;

    // An attempt depends only on its number, so the puzzles are the same with any number of threads.
    let threads = thread::available_parallelism()?.get() as u64;
    thread::scope(|scope| {
        let share = |thread: u64| count * thread / threads..count * (thread + 1) / threads;
        let running: Vec<_> = (0..threads)
            .map(share)
            .map(|numbers| scope.spawn(|| generator.attempts(solver, numbers)))
            .collect();
        for thread in running {
            thread
                .join()
                .expect("the generator does not panic")?
                .iter()
                .for_each(|puzzle| println!("{puzzle}"));
        }
        Ok(())
    })
}
