//! Links to the solvers of SudokuWiki. The page says which rule holds, and `bd` has the board.

use sudokud_core::grid::{ExtraRule, RuleKind};
use sudokud_faults::AppFault;

use super::puzzle::AppPuzzle;
use crate::grid::Mark;
use crate::place::Snippet;

/// The start of the spelling that has two digits of base 36 for each cell.
const PACKED: &str = "S9B";

pub fn parse(text: Snippet) -> Option<AppPuzzle> {
    let mut words = text.text.split(|symbol: char| symbol.is_whitespace() || "\"'<>()[]".contains(symbol));
    let link = words.find(|word| word.contains("sudokuwiki.org/") && word.contains("bd="))?;
    let link = &link[link.find("http").unwrap_or(0)..];
    let (path, query) = link.split_once('?')?;
    let page = path.rsplit('/').next()?.split('.').next()?.to_lowercase();
    let board = query.split('&').find_map(|pair| pair.strip_prefix("bd="))?.split([',', ';', '#']).next()?;
    let rule = match page.as_str() {
        "" | "sudoku" | "print_sudoku" => None,
        "sudokux" => Some(RuleKind::Diagonal),
        "windoku" => Some(RuleKind::Windoku),
        "coloursudoku" => Some(RuleKind::Disjoint),
        _ => return Some(AppPuzzle::refused(AppFault::SudokuWikiKind).named_before(link, text)),
    };
    let givens = match board.strip_prefix(PACKED) {
        Some(cells) => unpack(cells).ok_or(AppFault::SudokuWikiCells),
        None => Ok(board.chars().map(Mark::of_char).collect()),
    };
    let rules = rule.map(ExtraRule::whole_grid).into_iter().collect();
    Some(AppPuzzle { rules, ..AppPuzzle::of(givens) }.named_before(link, text))
}

/// Up to 9, a cell's number is its given. Higher ones are a player's digits and candidates.
fn unpack(cells: &str) -> Option<Vec<Mark>> {
    let mark = |cell: usize| {
        let number = u32::from_str_radix(cells.get(2 * cell..2 * cell + 2)?, 36).ok()?;
        Some(if (1..=9).contains(&number) { Mark::of_number(number) } else { Mark(b'.') })
    };
    (0..81).map(mark).collect::<Option<_>>().filter(|_| cells.len() == 162)
}
