//! `POST /api/preview`: what a pasted text holds, so that the page needs no reader of its own.

use std::io::Cursor;
use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Serialize;
use sudokud_core::grid::{self, Layout, PuzzleRef};
use sudokud_core::solve::{self, Budget};
use sudokud_faults::{Audience, FileFault};
use sudokud_read::{Batch, EntryBody, ReadOptions, ReadPuzzle, Reader, Warning, read_cages, read_map};

use super::reply::{self, ApiError};
use super::state::blocking;
use crate::pipeline::Evidence;

/// Far more than one grid takes in any spelling.
const MAX_TEXT: usize = 64 << 10;
/// As much for a workbook.
const MAX_UNPACKED: u64 = 1 << 20;
const PROOF_TIME: Duration = Duration::from_secs(2);

/// Its fields are spelled as in the JSON report. A box map has only `regions`.
#[derive(Default, PartialEq, Serialize)]
struct PastedGrid {
    givens: Option<String>,
    regions: Option<String>,
    last_symbol: Option<String>,
    rules: String,
}

pub async fn preview(body: Body) -> Result<Response, ApiError> {
    let text = reply::small_body(body, MAX_TEXT).await?;
    blocking(move || {
        let pasted = match box_map_in(&text) {
            Some(map) => PastedGrid { regions: Some(map.to_letters()), ..PastedGrid::default() },
            None => only_puzzle_in(&text)?,
        };
        Ok(reply::json(StatusCode::OK, &pasted))
    })
    .await
}

pub fn are_cages(text: &[u8]) -> bool {
    text.contains(&b'=')
        && read_cages(Cursor::new(text.to_owned()), limited().limits).is_ok_and(|it| it.is_ok())
}

fn limited() -> ReadOptions {
    let mut options = ReadOptions::default();
    options.limits.document = bytesize::ByteSize(MAX_UNPACKED);
    options
}

/// The map, if the text is surely one and no puzzle. A finished grid has each digit as often as a map has each
/// label, but its equal digits do not touch.
pub fn box_map_in(text: &[u8]) -> Option<Layout> {
    let map = read_map(Cursor::new(text.to_owned()), limited().limits).ok()?.ok()?;
    let has_own_puzzle = || only_puzzle_in(text).is_ok_and(|puzzle| puzzle.regions.is_some());
    (2 * map.layout.split_regions().len() < map.layout.size() && !has_own_puzzle())
        .then(|| Layout::clone(&map.layout))
}

/// Whether a text that is no box map is surely meant as one: it has about as many cells for each label as it has
/// labels, and many of them follow an equal one. No puzzle, solution or prose is like that.
pub fn is_mistyped_map(text: &[u8]) -> bool {
    let cells: Vec<_> = text.iter().filter(|byte| !b" \t\r\n,;|\"".contains(byte)).collect();
    let (size, repeats) =
        ((cells.len() + 3).isqrt(), cells.windows(2).filter(|pair| pair[0] == pair[1]).count());
    let area = |label: &u8| cells.iter().filter(|&&cell| cell == label).count();
    let whole_regions = (0..=u8::MAX)
        .filter(|label| label.is_ascii_alphanumeric() && area(label).abs_diff(size) <= 2)
        .count();
    size >= 4 && whole_regions == size && 4 * repeats >= cells.len()
}

/// Words and drawings may be left behind only where a report would not speak of them either.
fn first_that_matters<'a>(as_read: &ReadPuzzle, warnings: &'a [Warning]) -> Option<&'a Warning> {
    warnings.first()?;
    let (puzzle, budget) = (
        PuzzleRef { givens: as_read.givens, layout: as_read.layout },
        Budget { per_puzzle: Some(PROOF_TIME), ..Budget::UNLIMITED },
    );
    let answers = solve::solve_one(puzzle, budget);
    let proof = Evidence { puzzle, answer: answers.get(0), stated: as_read.stated }.prove(warnings, budget);
    warnings.iter().enumerate().find(|&(at, warning)| proof.keeps(at, warning)).map(|(_, warning)| warning)
}

/// Anything that the grid could not show is refused, so that nothing is lost without a word.
fn only_puzzle_in(text: &[u8]) -> Result<PastedGrid, ApiError> {
    let refused = |message: &str| ApiError::unusable(message);
    let (mut reader, mut found) = (Reader::open(Cursor::new(text.to_owned()), &limited()), None);
    while !reader.is_done() {
        for entry in reader.next_chunk(MAX_TEXT, Batch::default())?.parse().entries() {
            let pasted = match (entry.body, entry.warnings) {
                (EntryBody::Malformed(faults), _)
                    if faults.notes()[0].fault == FileFault::NoPuzzle.into() =>
                {
                    continue;
                }
                (EntryBody::Malformed(faults), _) => {
                    return Err(refused(&faults.notes()[0].fault.message().words(Audience::Page)));
                }
                (EntryBody::Puzzle(puzzle), _) if puzzle.layout.is_samurai() => {
                    return Err(refused("The grid cannot hold a samurai."));
                }
                (EntryBody::Puzzle(puzzle), warnings)
                    if let Some(warning) = first_that_matters(&puzzle, warnings) =>
                {
                    return Err(refused(&warning.note.fault.message().words(Audience::Page)));
                }
                (EntryBody::Puzzle(puzzle), _) => PastedGrid {
                    givens: Some(grid::to_line(puzzle.givens)),
                    regions: puzzle.own_regions().map(Layout::to_letters),
                    last_symbol: Some(puzzle.alphabet.spell(puzzle.size as u8)),
                    rules: puzzle.layout.rule_text(),
                },
                _ => continue,
            };
            // A post often has its puzzle twice: as a line, and drawn.
            if found.as_ref().is_some_and(|earlier| *earlier != pasted) {
                return Err(refused("It holds more than one puzzle."));
            }
            found = Some(pasted);
        }
    }
    found.ok_or_else(|| refused("It holds no puzzle."))
}
