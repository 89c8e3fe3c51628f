//! The two texts that forums use for 9x9 killers.

use std::hint::select_unpredictable;

use sudokud_core::grid::{CellAt, ExtraRule, MAX_SIZE, RuleKind};
use sudokud_faults::AppFault;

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
pub const MAX_CELLS: usize = MAX_SIZE * MAX_SIZE;
const SUMS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghij";

pub fn parse(text: Snippet) -> Option<AppPuzzle> {
    text.text.split_whitespace().find_map(|word| {
        let word = word.trim_matches('"');
        let sumocue = word
            .find("3x3:")
            .and_then(|at| word[at..].split([',', ';', '"']).next())
            .and_then(|id| Some((id, sumocue(id)?)));
        if word.starts_with("SumoCueV1=") {
            return Some(AppPuzzle::refused(AppFault::SumoCue));
        }
        let mut fields = field_of_81(word).into_iter().chain([word]);
        let (word, puzzle) = sumocue.or_else(|| fields.find_map(|it| Some((it, pointers(it)?))))?;
        Some(puzzle.named_before(word, text))
    })
}

/// In a row of a table, the field that has the most pointers. A comma may be one of them.
fn field_of_81(row: &str) -> Option<&str> {
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|byte| b",;|\"".contains(byte));
    let bytes = row.as_bytes();
    let starts =
        (0..bytes.len().min(500)).filter(|&at| is_edge(bytes[..at].last()) && is_edge(bytes.get(at + 81)));
    starts
        .filter_map(|at| row.get(at..at + 81))
        .max_by_key(|field| field.matches(['<', '>', '^', '`']).count())
}

/// The cages, given for each cell the one that stands for its cage. A sum of 0 is none.
pub fn cages(
    size: usize,
    firsts: impl Iterator<Item = Option<usize>>,
    sum_at: impl Fn(usize) -> u16,
) -> Vec<ExtraRule> {
    // The cages are numbered with no branch, which a CPU could not predict. A cell in no cage has the last number.
    let (area, mut count) = (size * size, 0);
    let (mut cage_at, mut heads, mut cage_of) =
        ([u16::MAX; MAX_CELLS + 1], [0; MAX_CELLS + 1], [0; MAX_CELLS]);
    cage_at[area] = area as u16;
    for (cage_of, first) in cage_of.iter_mut().zip(firsts) {
        let first = first.unwrap_or(area);
        let is_new = cage_at[first] == u16::MAX;
        (cage_at[first], heads[count]) =
            (select_unpredictable(is_new, count as u16, cage_at[first]), first as u16);
        (*cage_of, count) = (cage_at[first], count + usize::from(is_new));
    }
    let cage = |&head: &u16| {
        let sum = sum_at(head.into());
        ExtraRule::new(RuleKind::Killer, [], (sum > 0).then_some(sum))
    };
    // A diagonal may be added.
    let mut cages = Vec::with_capacity(count + 1);
    cages.extend(heads[..count].iter().map(cage));
    for (row, cage_of) in (0..).zip(cage_of[..area].chunks(size)) {
        for (column, &cage) in (0..).zip(cage_of) {
            cages
                .get_mut(usize::from(cage))
                .into_iter()
                .for_each(|cage| cage.cells.push(CellAt { row, column }));
        }
    }
    cages
}

fn with_no_givens(rules: Vec<ExtraRule>) -> AppPuzzle {
    AppPuzzle { rules, ..AppPuzzle::of(Ok(vec![Mark(b'.'); 81])) }
}

/// Each cell has the sum of its cage, or points to a neighbour in the same cage.
fn pointers(word: &str) -> Option<AppPuzzle> {
    let (cells, step_of) =
        (word.as_bytes(), |mark: u8| POINTERS.iter().find(|it| it.0 == mark).map(|it| it.1));
    let is_pointer = |mark: &&u8| b"<>^`".contains(mark);
    if !(60..100).contains(&cells.len())
        || cells.iter().filter(is_pointer).count() < 12
        || word.contains("</")
    {
        return None;
    } else if cells.len() != 81 {
        return Some(AppPuzzle::refused(AppFault::KillerMarks(cells.len())));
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
        Some(cell) => AppPuzzle::refused(AppFault::KillerPointers(CellAt::of(cell, 9))),
        None => with_no_givens(cages(9, (0..81).map(head_of), |head| {
            SUMS.iter().take_while(|&&it| it != cells[head]).count() as u16
        })),
    })
}

/// `3x3:FLAGS:k:` and a number for each cell: 256 times its cage's sum, plus the number of the cage.
fn sumocue(id: &str) -> Option<AppPuzzle> {
    let (flags, rest) = id.strip_prefix("3x3:")?.split_once(':')?;
    let numbers = rest.strip_prefix("k:")?.trim_end_matches(':').split(':').map(|number| number.parse().ok());
    let Some(numbers) = numbers.collect::<Option<Vec<u16>>>().filter(|numbers| numbers.len() == 81) else {
        return Some(AppPuzzle::refused(AppFault::KillerNumbers));
    };
    let first = |&number: &u16| numbers.iter().position(|&other| other == number && number >= 256);
    let mut puzzle = with_no_givens(cages(9, numbers.iter().map(first), |first| numbers[first] / 256));
    match flags {
        "" => {}
        "d" => puzzle.rules.push(ExtraRule::whole_grid(RuleKind::Diagonal)),
        other => puzzle.notes.push(AppNote::UnknownRule(format!("the flag {other}"))),
    }
    Some(puzzle)
}
