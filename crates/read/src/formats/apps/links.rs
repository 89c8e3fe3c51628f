//! Links to f-puzzles and SudokuPad that hold their puzzle. Nothing is ever fetched.

use serde_json::Value;
use sudokud_faults::AppFault;

use super::puzzle::AppPuzzle;
use super::{fpuzzles, lz_string, sudokupad, zipped_json};
use crate::grid::Mark;
use crate::place::Snippet;

const SITES: [&str; 4] =
    ["f-puzzles.com/", "sudokupad.app/", "sudokupad.svencodes.com/", "app.crackingthecryptic.com/"];
/// The parameters that may hold the packed puzzle, if the path does not.
const PARAMETERS: [&str; 2] = ["puzzleid=", "load="];
const PACKINGS: [&str; 4] = ["fpuzzles", "fpuz", "scl", "ctc"];
/// Real puzzles unpack to some tens of kilobytes.
const MAX_UNPACKED: usize = 1 << 20;
/// So many places are tried for a `//` that a browser has made a single slash.
const MAX_REPAIRS: usize = 100;

/// How the packed JSON of f-puzzles starts, for when it has been copied without its link.
pub const BARE_START: &str = "N4Ig";

pub fn parse(text: Snippet) -> Option<AppPuzzle> {
    if text.text.starts_with(BARE_START) && text.text.len() > 40 {
        return Some(decode(&format!("?load={}", text.text.trim())).unwrap_or_else(AppPuzzle::refused));
    } else if text.text.contains("penpa-edit/") && text.text.contains("&p=") && text.text.starts_with("http")
    {
        return Some(AppPuzzle::refused(AppFault::Penpa));
    }
    let (start, site) = SITES.iter().find_map(|site| Some((text.text.find(site)?, site)))?;
    let is_outside = |symbol: char| symbol.is_whitespace() || "\"',;<>()[]".contains(symbol);
    let link = &text.text[text.text[..start].trim_end_matches(|it| !is_outside(it)).len()..];
    let path = text.text[start + site.len()..].split(is_outside).next().filter(|path| !path.is_empty())?;
    let link = &link[..text.offset_of(path) + path.len() - text.offset_of(link)];
    let puzzle = decode(path).unwrap_or_else(AppPuzzle::refused).named_before(link, text);
    // Beside a grid, a link is only its source, unless it has more to say about that same grid.
    let Some(grid) = text.text.split(is_outside).find(|word| word.len() == 81 && !word.contains('/')) else {
        return Some(puzzle);
    };
    let is_same =
        |givens: &Vec<Mark>| givens.iter().map(|it| it.0.max(b'0')).eq(grid.bytes().map(|it| it.max(b'0')));
    puzzle
        .givens
        .as_ref()
        .is_ok_and(is_same)
        .then_some(puzzle)
        .filter(|it| !it.rules.is_empty() || !it.notes.is_empty())
}

fn decode(path: &str) -> Result<AppPuzzle, AppFault> {
    let mut pairs = path.split(['?', '&']).skip(1);
    let parameter = pairs.find_map(|pair| PARAMETERS.iter().find_map(|name| pair.strip_prefix(name)));
    let rest = parameter.unwrap_or(path.strip_prefix("sudoku/").unwrap_or(path));
    let packed =
        PACKINGS.iter().find_map(|name| rest.strip_prefix(name)).or(path.contains("load=").then_some(rest));
    let Some(packed) = packed.and_then(|it| it.split(['?', '&', '#']).next()).filter(|it| it.len() > 30)
    else {
        return Err(if rest.starts_with("scf") { AppFault::ScfPacking } else { AppFault::ShortLink });
    };
    let mut packed: Vec<u8> = percent_encoding::percent_decode_str(packed).collect();
    packed.truncate(packed.iter().rposition(|it| !b"=.".contains(it)).map_or(0, |last| last + 1));
    let slashes = memchr::memchr_iter(b'/', &packed).take(MAX_REPAIRS);
    let mut repaired = slashes.map(|at| [&packed[..=at], &packed[at..]].concat());
    let document = unpacked(&packed).or_else(|| repaired.find_map(|it| unpacked(&it)));
    let document = document.ok_or(AppFault::DamagedLink)?;
    fpuzzles::read(&document).or_else(|| sudokupad::read(&document)).ok_or(AppFault::NoGridInLink)
}

fn unpacked(packed: &[u8]) -> Option<Value> {
    let text = lz_string::unpack(packed, MAX_UNPACKED)?;
    serde_json::from_str(&text).ok().or_else(|| zipped_json::parse(&text))
}
