//! The jobs that people run on a large bank, as times a bare `check` of it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sudokud_core::grid;
use sudokud_core::solve::{Budget, solve_one};
use sudokud_samples::Rng;

use crate::process::{BINARY, best, check, run};
use crate::sets::{self, Set};

const PUZZLES: usize = 1_000_000;
/// One puzzle in so many is replaced from one night to the next.
const CHANGED: usize = 1000;

/// Each disguise gets a few more givens, so that hardly two are equivalent, as in a real bank.
fn distinct_lines(set: &Set) -> impl Iterator<Item = String> {
    let mut rng = Rng::new(2);
    set.lines().filter_map(move |line| {
        let mut givens = grid::from_line(&line)?;
        let answers = solve_one(
            grid::PuzzleRef { givens: &givens, layout: grid::Layout::standard(9) },
            Budget::UNLIMITED,
        );
        let solution = answers.get(0).solution()?;
        let blanks: Vec<_> = rng.order(81).into_iter().filter(|&cell| givens[cell] == 0).take(4).collect();
        blanks.into_iter().for_each(|cell| givens[cell] = solution[cell]);
        Some(grid::to_line(&givens))
    })
}

pub fn against_check(scratch: &Path, file: &Path, other: Option<&Path>, runs: usize) -> Result<()> {
    let set = Set::load(file)?;
    let lines: Vec<_> = distinct_lines(&set).take(2 * PUZZLES).collect();
    let (bank, old) = lines.split_at(PUZZLES);
    let (folder, catalogue) = (scratch.join("collections"), scratch.join("catalogue.txt"));
    let path = folder.join("bank.txt");
    fs::create_dir(&folder)?;
    sets::write(&catalogue, old.iter().cloned())?;
    for program in other.into_iter().chain([BINARY.as_ref()]) {
        let with_program = |command: String| command.replace(BINARY, &program.to_string_lossy());
        let bare = with_program(check("--workers 1"));
        let reports = tempfile::tempdir_in(scratch)?;
        let nightly = with_program(format!(
            "'{BINARY}' nightly --workers 1 --collections '{}' --reports '{}'",
            folder.display(),
            reports.path().display()
        ));
        let (mut nights, mut checks) = (Vec::new(), Vec::new());
        for night in 0..=runs {
            let line = |at: usize| if at % CHANGED == night { &old[at] } else { &bank[at] }.clone();
            sets::write(&path, (0..PUZZLES).map(line))?;
            checks.push(run(&bare, &path)?.seconds);
            let done = run(&nightly, &path)?;
            ensure!(night == 0 || done.stdout.contains("added"), "there was no baseline: {}", done.stdout);
            nights.extend((night > 0).then_some(done.seconds));
        }
        let least =
            |times: Vec<f64>| times.into_iter().min_by(f64::total_cmp).context("ask for one run or more");
        let (night, one) = (least(nights)?, least(checks)?);
        println!("{}\n\n| Job | Seconds | Times a bare `check` |\n| --- | --- | --- |", program.display());
        println!("| `nightly` with a baseline | {night:.2} | {:.1} |", night / one);
        let options = ["--duplicates equivalent".into(), format!("--against '{}'", catalogue.display())];
        let commands = options.iter().map(|it| with_program(check(&format!("--workers 1 {it}"))));
        let times = best(&[bare].into_iter().chain(commands).collect::<Vec<_>>(), &path, runs)?;
        for (name, time) in
            ["`check`", "`--duplicates equivalent`", "`--against` another million"].iter().zip(&times)
        {
            println!("| {name} | {:.2} | {:.1} |", time.seconds, time.seconds / times[0].seconds);
        }
    }
    Ok(())
}
