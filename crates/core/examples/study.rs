//! Says what there is to say of one puzzle: `cargo run --example study -- PUZZLE`

use std::error::Error;
use std::time::Duration;

use sudokud_core::{Puzzle, SolveError, Solver};

const SAMPLE: &str = "....84....5..31.68...2....351..............7..86...53..6.7..14.7...5.....34......";

fn main() -> Result<(), Box<dyn Error>> {
    let puzzle: Puzzle = std::env::args().nth(1).as_deref().unwrap_or(SAMPLE).parse()?;
    let solver = Solver::new().with_time_per_puzzle(Duration::from_secs(10));
    match solver.solve(&puzzle) {
        Ok(solution) => {
            println!("{solution:#}");
            println!("Clues: {}, with the symmetry {}", puzzle.clues(), puzzle.symmetry());
            println!("Minimal: {}", solver.spare_clues(&puzzle)?.is_minimal());
            let explanation = solver.explain(&puzzle)?;
            println!("Rating: {}", explanation.rating.difficulty);
            explanation.steps.iter().take(1).for_each(|step| println!("Hint: {}", step.reason));
        }
        Err(error) => {
            println!("No single solution: {error}");
            if let SolveError::Multiple { .. } = error {
                println!("{:#}", solver.candidates(&puzzle)?);
            }
            if let Some(mend) = solver.mend(&puzzle, None).mends.first() {
                println!("It may have been meant as {}", puzzle.with_givens(&mend.givens)?);
            }
        }
    }
    Ok(())
}
