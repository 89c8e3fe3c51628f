//! The one-line formats of Sudoku apps, each parsed by its definition.

mod opensudoku;
mod puzzle;
mod solo;

use self::puzzle::AppPuzzle;
use crate::assemble::{Assembler, SectionKind};
use crate::grid::{Damage, Mark, RawGrid, wrong_length};
use crate::place::Snippet;
use crate::words::{Declaration, Label, Role};

#[inline]
fn parse(text: Snippet<'_>) -> Option<AppPuzzle<'_>> {
    let has_marks =
        text.text.len() > 4 && text.text.bytes().any(|byte| matches!(byte, b':' | b'|' | b'+' | b'<' | b'#'));
    let parsers = [hodoku, andoku, opensudoku::parse, solo::parse, encoded_variant];
    has_marks.then(|| parsers.iter().find_map(|parse| parse(text)))?
}

pub fn is_app_text(text: Snippet) -> bool {
    parse(text).is_some()
}

/// Reads a line or a value if it is in an app's format, and says whether it was.
pub fn read(label: &Label, text: Snippet, out: &mut Assembler) -> bool {
    let Some(puzzle) = parse(text) else { return false };
    out.open(SectionKind::Record, label.clone());
    out.property(&Label::implied(Role::Id), text.part(puzzle.id));
    out.declare(puzzle.declaration, text);
    let damage = |message: String| Damage::of_puzzle(text.note(message));
    let grid = |marks: Vec<Mark>| {
        RawGrid::of_marks(&marks, text).ok_or_else(|| damage(wrong_length(&".".repeat(marks.len()), 9)))
    };
    out.grid(Label::implied(Role::Puzzle), puzzle.givens.map_err(damage).and_then(grid));
    if let Some(map) = puzzle.map {
        out.grid(Label::implied(Role::Map), grid(map));
    }
    out.close(text.place);
    true
}

/// HoDoKu's library lines are `:TYPE:CANDIDATES:GIVENS:...`. A `+` marks a digit that the player has placed.
fn hodoku(text: Snippet<'_>) -> Option<AppPuzzle<'_>> {
    let is_cells = |field: &&str| {
        let is_marked = |rest: &str| rest.starts_with(|symbol| ('1'..='9').contains(&symbol));
        field.len() - field.matches('+').count() == 81
            && field.bytes().all(|byte| byte.is_ascii_digit() || b".+".contains(&byte))
            && field.split('+').skip(1).all(is_marked)
    };
    let line = text.text.trim();
    let cells = match line.strip_prefix(':') {
        Some(fields) => fields.split(':').nth(2).filter(is_cells)?,
        None => Some(line).filter(|line| line.len() > 81).filter(is_cells)?,
    };
    let previous = std::iter::once(b'.').chain(cells.bytes());
    let mark = |(before, byte): (u8, u8)| Mark(if before == b'+' { b'.' } else { byte });
    Some(AppPuzzle::of(Ok(previous.zip(cells.bytes()).filter(|pair| pair.1 != b'+').map(mark).collect())))
}

/// Andoku's lines are `GIVENS|REGIONS|LETTER`. With no letter, they are ordinary lines.
fn andoku(text: Snippet<'_>) -> Option<AppPuzzle<'_>> {
    let (start, letter) = text.text.trim().rsplit_once('|')?;
    let (givens, regions) = start.split_once('|')?;
    let rule = match letter {
        "X" => "diagonal",
        "H" => "windoku",
        "P" => "percent",
        "C" => "disjoint groups",
        _ => return None,
    };
    let is_grid = givens.len() >= 25 && givens.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    (is_grid && (regions.is_empty() || regions.len() == givens.len())).then(|| AppPuzzle {
        declaration: Some(Declaration::Rule(rule)),
        ..AppPuzzle::of(Ok(givens.bytes().map(Mark).collect()))
    })
}

/// Formats whose whole point is an extra rule are named, and not decoded.
fn encoded_variant(text: Snippet<'_>) -> Option<AppPuzzle<'_>> {
    let has = |parts: &[&str]| parts.iter().any(|part| text.text.contains(part));
    let is_pointers = |word: &str| word.len() == 81 && word.matches(['<', '>', '^']).count() > 27;
    let is_link = has(&["puzzles.com/?", "sudokupad.app/", "crackingthecryptic.com/sudoku/"]);
    let message = match () {
        () if has(&["3x3::k:", "3x3:d:k:"]) || text.text.split_whitespace().any(is_pointers) => {
            "This puzzle has an extra rule (killer cages), and only rows, columns and regions are supported."
        }
        // Beside a grid, a link is only its source.
        () if is_link && !text.text.split([' ', '\t', ',', '"']).any(|word| word.len() == 81) => {
            "This is a link to f-puzzles or SudokuPad, which is not decoded. Export the puzzle as f-puzzles JSON, or as text."
        }
        () => return None,
    };
    Some(AppPuzzle::of(Err(message.into())))
}
