//! `POST /api/preview`: what a pasted text holds, so that the page needs no reader of its own.

use std::io::Cursor;
use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Serialize;
use sudokud_core::grid::{self, Layout, PuzzleRef, RuleKind, RuleSet};
use sudokud_core::solve::{self, Budget};
use sudokud_read::{
    Batch, EntryBody, ReadOptions, ReadPuzzle, Reader, Supervision, Warning, read_cages, read_map,
};

use super::advice;
use super::reply::{self, ApiError};
use super::state::blocking;
use crate::pipeline::Evidence;

/// Far more than one grid takes in any spelling.
const MAX_TEXT: usize = 64 << 10;
const PROOF_TIME: Duration = Duration::from_secs(2);

/// Its fields are spelled as in the JSON report. A box map has only `regions`.
#[derive(Default, Serialize)]
struct PastedGrid {
    givens: Option<String>,
    regions: Option<String>,
    last_symbol: Option<String>,
    rules: String,
}

pub async fn preview(body: Body) -> Result<Response, ApiError> {
    let text = String::from_utf8_lossy(&reply::small_body(body, MAX_TEXT).await?).into_owned();
    blocking(move || {
        let pasted = match box_map_in(&text) {
            Some(map) => PastedGrid { regions: Some(map.to_letters()), ..PastedGrid::default() },
            None => only_puzzle_in(text)?,
        };
        Ok(reply::json(StatusCode::OK, &pasted))
    })
    .await
}

pub fn are_cages(text: &str) -> bool {
    text.contains('=')
        && read_cages(Cursor::new(text.to_owned()), limited().limits, &Supervision::default())
            .is_ok_and(|it| it.is_ok())
}

fn limited() -> ReadOptions {
    let mut options = ReadOptions::default();
    options.limits.document = bytesize::ByteSize(MAX_TEXT as u64);
    options
}

/// The map, if the text is surely one and no puzzle. A finished grid has each digit as often as a map has each
/// label, but its equal digits do not touch.
pub fn box_map_in(text: &str) -> Option<Layout> {
    let map = read_map(Cursor::new(text.to_owned()), limited().limits, &Supervision::default()).ok()?.ok()?;
    let has_own_puzzle = || only_puzzle_in(text.into()).is_ok_and(|puzzle| puzzle.regions.is_some());
    (2 * map.layout.split_regions().len() < map.layout.size() && !has_own_puzzle()).then_some(map.layout)
}

/// Words and drawings may be left behind only where a report would not speak of them either.
fn first_that_matters<'a>(
    as_read: &ReadPuzzle,
    rules: &RuleSet,
    warnings: &'a [Warning],
) -> Option<&'a Warning> {
    let first = warnings.first()?;
    let plain = as_read.layout.unwrap_or(Layout::standard(as_read.size));
    let Ok(layout) = &plain.with_rules(RuleSet::new(rules.as_slice().into()).into()) else {
        return Some(first);
    };
    let (puzzle, budget) = (
        PuzzleRef { givens: as_read.givens, layout },
        Budget { per_puzzle: Some(PROOF_TIME), ..Budget::UNLIMITED },
    );
    let answers = solve::solve_one(puzzle, budget);
    let proof = Evidence { puzzle, answer: answers.get(0), stated: as_read.stated }.prove(warnings, budget);
    warnings.iter().enumerate().find(|&(at, warning)| proof.keeps(at, warning)).map(|(_, warning)| warning)
}

/// Anything that the grid could not show is refused, so that nothing is lost without a word.
fn only_puzzle_in(text: String) -> Result<PastedGrid, ApiError> {
    let refused =
        |message: &str| ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, advice::for_the_page(message.into()));
    let (mut reader, mut found) = (Reader::open(Cursor::new(text), &limited()), None);
    while !reader.is_done() {
        let (mut batch, mut rules) =
            (reader.next_chunk(MAX_TEXT, Batch::default())?.parse(), RuleSet::default());
        batch.apply_rules(|_, own| {
            rules = RuleSet::new(own);
            if rules.kinds().has(RuleKind::Samurai) {
                Err("The grid cannot hold a samurai.".into())
            } else {
                Ok(None)
            }
        });
        for entry in batch.entries() {
            found = match (entry.body, entry.warnings) {
                _ if found.is_some() => return Err(refused("It holds more than one puzzle.")),
                (EntryBody::Malformed(faults), _) => return Err(refused(&faults.notes()[0].message)),
                (EntryBody::Puzzle(puzzle), warnings)
                    if let Some(warning) = first_that_matters(&puzzle, &rules, warnings) =>
                {
                    return Err(refused(&warning.note.message));
                }
                (EntryBody::Puzzle(puzzle), _) => Some(PastedGrid {
                    givens: Some(grid::to_line(puzzle.givens)),
                    regions: puzzle.layout.map(Layout::to_letters),
                    last_symbol: Some(puzzle.alphabet.spell(puzzle.size as u8)),
                    rules: rules.to_string(),
                }),
                _ => None,
            };
        }
    }
    found.ok_or_else(|| refused("It holds no puzzle."))
}
