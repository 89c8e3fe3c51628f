//! The game ids of Solo, in Simon Tatham's puzzle collection: `PARAMETERS:GIVENS`, and `,WALLS` for a jigsaw.
//!
//! The parameters are `3x3` for the rows and columns of a box, or `9j` for a jigsaw. After them, `x` adds
//! the diagonals and `k` adds cages.

use sudokud_core::grid::{BoxShape, MAX_SIZE};

use super::puzzle::AppPuzzle;
use crate::grid::Mark;
use crate::place::Snippet;
use crate::words::Declaration;

pub fn parse(text: Snippet<'_>) -> Option<AppPuzzle<'_>> {
    let (word, mut puzzle) = text.text.split_whitespace().find_map(|word| {
        // An id may end a link.
        let id = word.rsplit_once(".html#").map_or(word, |(_, id)| id);
        Some((word, parse_id(id.trim_matches(['"', '\'', '`', ',']))?))
    })?;
    puzzle.id = text.text[..text.offset_of(word)].trim();
    Some(puzzle)
}

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) =
        text.split_at(text.find(|symbol: char| !symbol.is_ascii_digit()).unwrap_or(text.len()));
    Some((digits.parse().ok().filter(|&number| number < 100)?, rest))
}

fn parse_id(id: &str) -> Option<AppPuzzle<'static>> {
    let (parameters, description) = id.split_once([':', '#'])?;
    let (height, rest) = leading_number(parameters)?;
    let (width, flags) =
        rest.strip_prefix('x').and_then(leading_number).or(rest.starts_with('j').then_some((1, rest)))?;
    let (size, is_jigsaw) = (height * width, flags.contains('j'));
    let is_encoded = description.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b','));
    let is_seed = id[parameters.len()..].starts_with('#');
    // `9x9:` may also label an ordinary line.
    let has_runs = description.contains(|symbol: char| symbol.is_ascii_lowercase() || symbol == '_');
    if !(2..=MAX_SIZE).contains(&size) || !is_encoded || !(has_runs || is_seed) {
        return None;
    } else if is_seed {
        let message =
            "This is a Solo seed, which holds no puzzle. Copy the game id, which has a colon, instead.";
        return Some(AppPuzzle::of(Err(message.into())));
    }
    // The difficulty, `d` and a letter, comes last.
    let rules = flags.split('d').next().unwrap_or("");
    let mut parts = description.split(',');
    let givens = parts.next().and_then(|part| givens(part, size));
    let map = is_jigsaw.then(|| regions(parts.next()?, size));
    let is_whole =
        map.as_ref().is_none_or(Option::is_some) && (rules.contains('k') || parts.next().is_none());
    let damaged = || format!("This Solo id does not describe a whole {size}x{size} grid. Copy it again.");
    Some(AppPuzzle {
        map: map.flatten(),
        declaration: match () {
            () if rules.contains('k') => Some(Declaration::Rule("killer")),
            () if rules.contains('x') => Some(Declaration::Rule("diagonal")),
            () => (!is_jigsaw).then_some(Declaration::Boxes(BoxShape { height, width })),
        },
        ..AppPuzzle::of(givens.filter(|_| is_whole).ok_or_else(damaged))
    })
}

/// Numbers are givens, `a` to `z` are 1 to 26 blanks, and `_` only parts two numbers.
fn givens(mut text: &str, size: usize) -> Option<Vec<Mark>> {
    let mut marks = Vec::new();
    while let Some(&byte) = text.as_bytes().first().filter(|_| marks.len() <= size * size) {
        if byte.is_ascii_digit() {
            let (number, rest) = leading_number(text)?;
            marks.push(Mark::of_number(number as u32));
            text = rest;
        } else {
            marks.extend((b'a'..=byte).map(|_| Mark(b'.')));
            text = &text[1..];
        }
    }
    (marks.len() == size * size).then_some(marks)
}

/// The inner edges are listed row by row, then column by column, and one more wall ends them. A letter is
/// that many open edges and then a wall, and `_` is a wall alone.
fn regions(text: &str, size: usize) -> Option<Vec<Mark>> {
    let per_direction = size * (size - 1);
    let mut region: Vec<usize> = (0..size * size).collect();
    let mut edge = 0;
    for byte in text.bytes() {
        // `z` has no wall after it. Solo writes it for 25 open edges.
        for _ in b'a'..=byte.min(b'y') {
            let (line, step) = (edge % per_direction / (size - 1), edge % (size - 1));
            let (cell, next) = match edge / per_direction {
                0 => (line * size + step, line * size + step + 1),
                1 => (step * size + line, (step + 1) * size + line),
                _ => return None,
            };
            let (kept, merged) = (region[cell].min(region[next]), region[cell].max(region[next]));
            region.iter_mut().filter(|region| **region == merged).for_each(|region| *region = kept);
            edge += 1;
        }
        edge += usize::from(byte != b'z');
    }
    let firsts: Vec<usize> = (0..size * size).filter(|&cell| region[cell] == cell).collect();
    let label = |first: &usize| Some(Mark(b'A' + firsts.binary_search(first).ok()? as u8));
    (edge == 2 * per_direction + 1 && firsts.len() == size).then(|| region.iter().map(label).collect())?
}
