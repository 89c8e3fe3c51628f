//! Compares verdicts with an independent solver's, on generated and damaged puzzles.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use sudokud_core::grid::{self, Layout, LayoutKind, RuleKind};
use sudokud_samples::{self as sample, Rng, Sample};

use crate::process::{check, run};
use crate::sets::{self, Set};

/// With files, half the puzzles are generated, and half come from the files with a clue changed or
/// removed. With no files, they are jigsaws and other sizes.
pub fn on_plain(scratch: &Path, files: &[PathBuf], peer: &str, count: usize) -> Result<()> {
    let sets = files.iter().map(|file| Set::load(file)).collect::<Result<Vec<_>>>()?;
    let mut sources: Vec<_> = sets.iter().map(Set::lines).collect();
    let mut rng = Rng::new(5);
    let mut line = |index: usize| {
        if files.is_empty() {
            let size = [4, 5, 6, 6, 7, 8, 9, 9, 9, 9, 10, 12][rng.below(12)];
            let sample = Sample::new(
                size,
                if size == 9 || index.is_multiple_of(2) {
                    LayoutKind::Map
                } else {
                    Layout::standard(size).kind()
                },
                &mut rng,
            );
            return format!("{} {}", grid::to_line(&sample.givens), sample.layout.to_letters());
        }
        let source = sources.get_mut(rng.below(2 * files.len()));
        let Some(mut givens) = source.and_then(|source| grid::from_line(&source.next()?)) else {
            return grid::to_line(&Sample::standard(9, &mut rng).givens);
        };
        givens[rng.below(81)] = 0;
        (0..rng.below(3)).for_each(|_| sample::damage(&mut givens, Layout::standard(9), &mut rng));
        grid::to_line(&givens)
    };
    let path = scratch.join("mixed.txt");
    sets::write(&path, (0..count).map(&mut line))?;
    compare(&path, peer, count)
}

/// Each puzzle has rules of one to three kinds. One in a hundred is a samurai.
pub fn on_variants(scratch: &Path, peer: &str, count: usize) -> Result<()> {
    let mut rng = Rng::new(6);
    let line = |index: usize| {
        let size = [4, 6, 6, 8, 9, 9, 9, 9, 9, 12][rng.below(10)];
        let mut kinds: Vec<_> =
            (0..=rng.below(3)).map(|_| RuleKind::ALL[1 + rng.below(RuleKind::ALL.len() - 1)]).collect();
        let mut most_blanks = if size <= 9 { size * size * 7 / 8 } else { size * size * 3 / 5 };
        if index.is_multiple_of(100) {
            (kinds[0], most_blanks) = (RuleKind::Samurai, 280);
        }
        let Sample { givens, layout } = Sample::with_rules(size, &kinds, most_blanks, &mut rng)?;
        let regions = if layout.is_standard() { String::new() } else { layout.to_letters() };
        Some(format!("{},{regions},{}", grid::to_line(&givens), layout.rule_text()))
    };
    let path = scratch.join("variants.csv");
    sets::write(
        &path,
        ["puzzle,regions,rules".into()].into_iter().chain((0..).filter_map(line).take(count)),
    )?;
    compare(&path, peer, count)
}

fn compare(path: &Path, peer: &str, count: usize) -> Result<()> {
    let ours = run(
        &format!(
            "{} | cut -d, -f4 | tail -n +2",
            check("--duplicates none --results /dev/fd/3 3>&1 >/dev/null")
        ),
        path,
    )?
    .stdout;
    let theirs = run(peer, path)?.stdout;
    ensure!(ours.lines().count() == count && theirs.lines().count() == count, "not every line has an answer");
    let mut table = std::collections::BTreeMap::<_, usize>::new();
    ours.lines().zip(theirs.lines()).for_each(|pair| *table.entry(pair).or_default() += 1);
    println!("(Verdict, the peer's count of solutions): {table:?}");
    ensure!(
        table.keys().all(|pair| matches!(
            *pair,
            ("unique", "1") | ("multiple", "2") | ("unsolvable" | "invalid", "0")
        )),
        "the verdicts differ"
    );
    Ok(())
}
