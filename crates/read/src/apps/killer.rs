//! The two texts that forums use for 9x9 killers.

use sudokud_core::grid::{CellAt, ExtraRule, RuleKind};

use super::puzzle::{AppNote, AppPuzzle};
use crate::grid::Mark;
use crate::place::Snippet;

/// The marks that point to a neighbour, with their steps down and across.
const POINTERS: [(u8, [isize; 2]); 8] = [
    (b'<', [0, -1]),
    (b'>', [0, 1]),
    (b'^', [-1, 0]),
    (b'v', [1, 0]),
    (b'`', [-1, -1]),
    (b'\'', [-1, 1]),
    (b',', [1, -1]),
    (b'.', [1, 1]),
];
const SUMS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghij";

pub fn parse(text: Snippet) -> Option<AppPuzzle> {
    text.text.split_whitespace().find_map(|word| {
        let word = word.trim_matches('"');
        let sumocue = word.find("3x3:").map(|at| &word[at..]).and_then(|id| Some((id, sumocue(id)?)));
        let (word, puzzle) = sumocue.or_else(|| Some((word, pointers(word)?)))?;
        Some(puzzle.named_before(word, text))
    })
}

/// A cage for each value that `cage_of` gives to some cells. A sum of 0 is none.
pub fn cages<Key: Ord + Copy>(
    size: usize,
    cage_of: impl Fn(usize) -> Option<Key>,
    sum_of: impl Fn(Key) -> u16,
) -> Vec<ExtraRule> {
    let mut caged: Vec<_> =
        (0..size * size).filter_map(|cell| Some((cage_of(cell)?, CellAt::of(cell, size)))).collect();
    caged.sort_unstable();
    let cage = |cells: &[(Key, CellAt)]| {
        let sum = Some(sum_of(cells[0].0)).filter(|&sum| sum > 0);
        ExtraRule::new(RuleKind::Killer, cells.iter().map(|&(_, cell)| cell).collect(), sum)
    };
    caged.chunk_by(|one, next| one.0 == next.0).map(cage).collect()
}

fn with_no_givens(rules: Vec<ExtraRule>) -> AppPuzzle {
    AppPuzzle { rules, ..AppPuzzle::of(Ok(vec![Mark(b'.'); 81])) }
}

/// Each cell has the sum of its cage, or points to a neighbour in the same cage.
fn pointers(word: &str) -> Option<AppPuzzle> {
    let (cells, step_of) =
        (word.as_bytes(), |mark: u8| POINTERS.iter().find(|it| it.0 == mark).map(|it| it.1));
    if !(60..100).contains(&cells.len()) || word.matches(['<', '>', '^']).count() < 12 || word.contains("</")
    {
        return None;
    } else if cells.len() != 81 {
        return Some(AppPuzzle::refused(format!(
            "This killer has {} marks, but needs one for each of 81 cells. Copy it again.",
            cells.len()
        )));
    }
    let head_of = |mut cell: usize| {
        // A longer way than this is a loop.
        for _ in 0..81 {
            let Some([down, across]) = step_of(cells[cell]) else {
                return SUMS.contains(&cells[cell]).then_some(cell);
            };
            let moved = |line: usize, step| line.checked_add_signed(step).filter(|&line| line < 9);
            cell = moved(cell / 9, down)? * 9 + moved(cell % 9, across)?;
        }
        None
    };
    Some(match (0..81).find(|&cell| head_of(cell).is_none()) {
        Some(cell) => AppPuzzle::refused(format!(
            "In this killer, the marks from {} lead to no sum: they loop, leave the grid, or are not known. Copy it again.",
            CellAt::of(cell, 9)
        )),
        None => with_no_givens(cages(9, head_of, |head| {
            SUMS.iter().take_while(|&&it| it != cells[head]).count() as u16
        })),
    })
}

/// `3x3:FLAGS:k:` and a number for each cell: 256 times its cage's sum, plus the number of the cage.
fn sumocue(id: &str) -> Option<AppPuzzle> {
    let (flags, rest) = id.strip_prefix("3x3:")?.split_once(':')?;
    let numbers =
        rest.strip_prefix("k:")?.trim_end_matches([':', ',']).split(':').map(|number| number.parse().ok());
    let Some(numbers) = numbers.collect::<Option<Vec<u16>>>().filter(|numbers| numbers.len() == 81) else {
        return Some(AppPuzzle::refused(
            "This killer does not have a number for each of 81 cells. Copy it again.",
        ));
    };
    let mut puzzle =
        with_no_givens(cages(9, |cell| Some(numbers[cell]).filter(|&it| it >= 256), |it| it / 256));
    match flags {
        "" => {}
        "d" => puzzle.rules.push(ExtraRule::whole_grid(RuleKind::Diagonal)),
        other => puzzle.notes.push(AppNote::UnknownRule(format!("the flag {other}"))),
    }
    Some(puzzle)
}
