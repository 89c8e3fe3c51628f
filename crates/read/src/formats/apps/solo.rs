//! The game ids of Solo, in Simon Tatham's puzzle collection: `PARAMETERS:GIVENS`, then `,WALLS` for a jigsaw, and
//! `,WALLS,SUMS` for a killer.
//!
//! The parameters are `3x3` for the rows and columns of a box, or `9j` for a jigsaw. After them, `x` adds
//! the diagonals and `k` adds cages.

use std::hint::select_unpredictable;

use sudokud_core::grid::{BoxShape, ExtraRule, MAX_SIZE, RuleKind};
use sudokud_faults::AppFault;

use super::killer::{MAX_CELLS, cages};
use super::puzzle::{AppNote, AppPuzzle};
use crate::grid::Mark;
use crate::place::Snippet;
use crate::words::Declaration;

pub fn parse(text: Snippet) -> Option<AppPuzzle> {
    // Most ids are alone on their lines, and a search for a space is much quicker than a split.
    let has_space = text.text.bytes().fold(false, |any, byte| any | byte.is_ascii_whitespace());
    let parse_word = |word: &str| {
        // An id may end a link.
        let linked = word.split_once('#').filter(|(page, _)| page.ends_with(".html"));
        let id = linked
            .map_or(word.into(), |(_, id)| percent_encoding::percent_decode_str(id).decode_utf8_lossy());
        Some(parse_id(id.trim_matches(['"', '\'', '`', ',']))?.named_before(word, text))
    };
    if has_space { text.text.split_ascii_whitespace().find_map(parse_word) } else { parse_word(text.text) }
}

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok().filter(|&number| number < 1000)?, rest))
}

fn parse_id(id: &str) -> Option<AppPuzzle> {
    let (parameters, description) = id.split_once([':', '#'])?;
    let (height, rest) = leading_number(parameters)?;
    // With one number, the boxes are square. That could also be a time, or the number of a line.
    let is_short = || {
        (2..=5).contains(&height)
            && description.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_,".contains(&byte))
            && rest.bytes().all(|byte| byte.is_ascii_lowercase())
            && description.split(',').next().and_then(|givens| numbers(givens, height * height)).is_some()
    };
    let whole =
        rest.strip_prefix('x').and_then(leading_number).or(rest.starts_with('j').then_some((1, rest)));
    let (width, flags) = whole.or_else(|| is_short().then_some((height, rest)))?;
    let (size, is_jigsaw) = (height * width, flags.contains('j'));
    let is_encoded = description
        .bytes()
        .fold(true, |all, byte| all & matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b','));
    let is_seed = id[parameters.len()..].starts_with('#');
    // `9x9:` may also label an ordinary line.
    let has_runs = description.contains(|symbol: char| symbol.is_ascii_lowercase() || symbol == '_');
    if !(2..=MAX_SIZE).contains(&size) || !is_encoded || !(has_runs || is_seed) {
        return None;
    } else if is_seed {
        return Some(AppPuzzle::refused(AppFault::SoloSeed));
    }
    // The difficulty, `d` and a letter, comes last.
    let rules = flags.split('d').next().unwrap_or("");
    let puzzle = describe(description, size, is_jigsaw, rules.contains('k'));
    let mut puzzle = puzzle.unwrap_or_else(|| AppPuzzle::refused(AppFault::SoloCells { size }));
    puzzle.rules.extend(rules.contains('x').then(|| ExtraRule::whole_grid(RuleKind::Diagonal)));
    puzzle
        .notes
        .extend((!is_jigsaw).then_some(AppNote::Boxes(Declaration::Boxes(BoxShape { height, width }))));
    Some(puzzle)
}

fn describe(description: &str, size: usize, is_jigsaw: bool, is_killer: bool) -> Option<AppPuzzle> {
    let mut parts = description.split(',');
    let mark = |number: u16| if number == 0 { Mark(b'.') } else { Mark::of_number(number.into()) };
    let mut puzzle = AppPuzzle::of(Ok(numbers(parts.next()?, size)?.into_iter().map(mark).collect()));
    if is_jigsaw {
        let firsts = areas(parts.next()?, size)?;
        let regions: Vec<usize> =
            (0..size * size).filter(|&cell| usize::from(firsts[cell]) == cell).collect();
        let label = |&first: &u16| Some(Mark(b'A' + regions.binary_search(&first.into()).ok()? as u8));
        puzzle.map = Some((regions.len() == size).then(|| firsts.iter().map(label).collect::<Option<_>>())??);
    }
    if is_killer {
        let (firsts, clues) = (areas(parts.next()?, size)?, numbers(parts.next()?, size)?);
        let mut sums = [0; MAX_CELLS];
        let mut has_two_sums = false;
        for (&first, clue) in firsts.iter().zip(clues) {
            has_two_sums |= sums[usize::from(first)].min(clue) > 0;
            sums[usize::from(first)] |= clue;
        }
        (!has_two_sums).then_some(())?;
        puzzle.rules = cages(size, firsts.iter().map(|&first| Some(first.into())), |first| sums[first]);
    }
    parts.next().is_none().then_some(puzzle)
}

/// A number for each cell. `a` to `z` are 1 to 26 cells with none, and `_` only parts two numbers.
fn numbers(text: &str, size: usize) -> Option<Vec<u16>> {
    // The digits and the letters of a killer come in no order that a CPU could predict, so there is no branch.
    let (area, mut cells, mut number, mut most) = (size * size, 0, 0u16, 0);
    let (mut numbers, mut is_in_number) = (vec![0; area + 1], false);
    for byte in text.bytes() {
        let is_digit = byte.is_ascii_digit();
        number = select_unpredictable(is_digit, 10 * number.min(1000) + u16::from(byte % 16), 0);
        cells += usize::from(is_digit & !is_in_number) + usize::from(byte.saturating_sub(b'a' - 1));
        numbers[select_unpredictable(is_digit, cells.wrapping_sub(1), area).min(area)] = number;
        (is_in_number, most) = (is_digit, most.max(number));
    }
    numbers.pop();
    (cells == area && most < 1000).then_some(numbers)
}

/// For each cell, the first cell of the area that the walls put it in.
///
/// The inner edges are listed row by row, then column by column, and one more wall ends them. A letter is
/// that many open edges and then a wall, and `_` is a wall alone.
fn areas(text: &str, size: usize) -> Option<Vec<u16>> {
    let edges = 2 * size * (size - 1);
    let is_open = &mut [true; 2 * MAX_CELLS][..edges + 1];
    let mut edge = 0;
    for byte in text.bytes() {
        // `z` has no wall after it. Solo writes it for 25 open edges.
        edge += usize::from(byte.min(b'y').saturating_sub(b'a' - 1));
        *is_open.get_mut(edge)? = byte == b'z';
        edge += usize::from(byte != b'z');
    }
    (edge == edges + 1).then_some(())?;
    // Each cell points to an earlier one of its area, or to itself.
    let mut firsts: Vec<u16> = (0..(size * size) as u16).collect();
    let (across, down) = is_open.split_at(edges / 2);
    for (row, across) in firsts.chunks_exact_mut(size).zip(across.chunks_exact(size - 1)) {
        let mut first = row[0];
        for (cell, &is_open) in row[1..].iter_mut().zip(across) {
            first = select_unpredictable(is_open, first, *cell);
            *cell = first;
        }
    }
    // The cells below open edges are listed first, with no branch.
    let (mut lower_cells, mut len) = ([0; MAX_CELLS], 0);
    for column in 0..size {
        for row in 1..size {
            lower_cells[len] = (row * size + column) as u16;
            len += usize::from(down[column * (size - 1) + row - 1]);
        }
    }
    for cell in lower_cells[..len].iter().map(|&cell| usize::from(cell)) {
        let [one, other] = [cell, cell - size].map(|cell| first_of(&firsts, cell));
        firsts[one.max(other)] = one.min(other) as u16;
    }
    (0..size * size).for_each(|cell| firsts[cell] = firsts[usize::from(firsts[cell])]);
    Some(firsts)
}

fn first_of(earlier: &[u16], cell: usize) -> usize {
    // Two steps are nearly always enough, so the test of the loop is predicted well.
    let mut cell = usize::from(earlier[usize::from(earlier[cell])]);
    while usize::from(earlier[cell]) != cell {
        cell = earlier[cell].into();
    }
    cell
}
