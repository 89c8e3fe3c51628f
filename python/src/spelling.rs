//! Reads the one grid of a string, as data sets and models write it.

use sudokud_core::Grid;

/// The command takes smaller grids, but here a short number is far more likely a slip.
const LEAST_SIZE: usize = 4;
const CLASSIC_CELLS: usize = 81;

fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || ",;|/[]()\"'`\u{feff}".contains(symbol) || ('─'..='╿').contains(&symbol)
}

/// A line such as `---+---+---`, between two bands.
fn is_ruling(line: &str, has_other_blanks: bool) -> bool {
    line.chars().all(|symbol| is_separator(symbol) || "-+=".contains(symbol))
        && (has_other_blanks || line.contains(['+', '=']))
}

/// The text with no lines between the bands.
fn without_rulings(text: &str) -> String {
    // A line of dashes is an empty row only where dashes are the blanks.
    let has_dash_blanks = text.lines().any(|line| line.contains('-') && line.contains(char::is_alphanumeric));
    text.lines().filter(|line| !is_ruling(line, !has_dash_blanks)).flat_map(|line| [line, "\n"]).collect()
}

/// Adds the digits of a grid to `cells`. The error says what is wrong, and nothing is added then.
pub fn read_into(text: &str, cells: &mut Vec<u8>) -> Result<(), String> {
    let is_plain = |all: bool, byte: u8| all & (byte.is_ascii_digit() | (byte == b'.'));
    if text.len() == CLASSIC_CELLS && text.bytes().fold(true, is_plain) {
        cells.extend(text.bytes().map(|byte| byte.saturating_sub(b'0')));
        return Ok(());
    }
    let text = without_rulings(text);
    let words: Vec<_> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
    let number = |word: &&str| if *word == "." { Some(0) } else { word.parse::<u8>().ok() };
    let grid = match words.iter().map(number).collect::<Option<Vec<_>>>() {
        // Over 9x9, a cell may be a number of two digits.
        Some(numbers) if numbers.len() > CLASSIC_CELLS => Grid::from_digits(&numbers),
        _ => {
            let rows = text.lines().map(|line| line.replace(is_separator, ""));
            rows.collect::<Vec<_>>().join("\n").parse()
        }
    };
    accept(grid, cells)
}

pub fn accept(grid: Result<Grid, sudokud_core::PuzzleError>, cells: &mut Vec<u8>) -> Result<(), String> {
    let grid = grid.map_err(|error| error.to_string())?;
    if grid.width() < LEAST_SIZE {
        return Err("it is too short; a 9x9 grid has 81 cells".into());
    }
    cells.extend_from_slice(grid.as_slice());
    Ok(())
}

/// What can be read of an answer that is cut short, or has a few cells that are no digits. The rest is blank.
/// `None` if the text is anything else.
pub fn part_of_grid(text: &str, size: usize) -> Option<Grid> {
    let text = without_rulings(text);
    let words: Vec<_> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
    let digits: Vec<Option<u32>> = match words.len() == size * size {
        true => words.iter().map(|word| word.parse().ok()).collect(),
        false => words.concat().chars().map(|symbol| symbol.to_digit(size.max(9) as u32 + 1)).collect(),
    };
    let is_mostly_digits = 2 * digits.iter().flatten().count() > digits.len();
    (is_mostly_digits && digits.len() <= size * size).then_some(())?;
    let cell =
        |at: usize| digits.get(at).copied().flatten().filter(|&it| it as usize <= size).unwrap_or(0) as u8;
    Grid::from_digits(&(0..size * size).map(cell).collect::<Vec<_>>()).ok()
}
