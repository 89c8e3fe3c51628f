//! Counts the 9x9 puzzles on standard input that have one solution: `cargo run --release --example bulk < FILE`

use std::error::Error;

use sudokud_core::{Answer, Puzzle, Solver};

fn main() -> Result<(), Box<dyn Error>> {
    let mut cells = Vec::new();
    for line in std::io::stdin().lines() {
        let line = line?;
        if line.len() != 81 {
            return Err(format!("{line:?} is not 81 cells").into());
        }
        cells.extend(line.chars().map(|symbol| symbol.to_digit(10).unwrap_or(0) as u8));
    }
    let mut unique = 0;
    Solver::new().solve_packed(&Puzzle::empty(9)?, &cells, |index, answer| match answer {
        Answer::Unique(_) => unique += 1,
        _ => println!("line {} has no single solution", index + 1),
    })?;
    println!("{unique} of {} have one solution", cells.len() / 81);
    Ok(())
}
