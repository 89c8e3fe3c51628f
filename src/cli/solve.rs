//! `solve` and `validate`, which each take one file.

use std::path::Path;

use anyhow::{Result, bail};
use sudokud_core::Grid;
use sudokud_faults::CompanionKind;
use sudokud_read::companion_kind;

use super::args::{SolveArgs, ValidateArgs};
use super::{console, workers};
use crate::config::Settings;
use crate::input::{self, Input, InputFile};
use crate::outcome::{Outcome, Status};
use crate::pipeline::{Goal, LoneSearches, PipelineOptions};
use crate::report::json::Report;
use crate::report::text;
use crate::results::Sinks;
use crate::spell::path_text;
use crate::store::OutputFile;

const SAMPLE: &str = include_str!("../../inbox/classic.txt");

pub fn solve(args: &SolveArgs, settings: &Settings) -> Result<Status> {
    let input = match &args.puzzle {
        Some(puzzle) => named_input(puzzle, args.boxmap.as_deref(), settings)?,
        None => InputFile::of_text("built-in sample", SAMPLE).into(),
    };
    let outcome = run(
        input,
        PipelineOptions {
            lone_searches: LoneSearches {
                explain: args.explain,
                list: args.list.map(|it| it as usize),
                candidates: args.candidates,
            },
            ..workers::with_expected(
                workers::options(settings, Goal::Solve, args.puzzle.as_slice())?,
                settings,
            )?
        },
        settings,
    )?;
    if outcome.is_collection() && (args.list.is_some() || args.candidates) {
        bail!(
            "--list and --candidates take one puzzle, but this file has {}; give just one",
            outcome.counts.puzzles
        );
    }
    console::print(&if args.json {
        Report::new(&outcome).to_text()
    } else {
        text::job(&outcome, console::palette())
    })?;
    Ok(outcome.status())
}

pub fn validate(args: &ValidateArgs, settings: &Settings) -> Result<Status> {
    let input = named_input(&args.puzzle, args.boxmap.as_deref(), settings)?;
    let outcome = run(input, settings.options(Goal::Validate), settings)?;
    console::print(&text::validation(&outcome, console::palette()))?;
    Ok(outcome.status())
}

fn run(input: Input, options: PipelineOptions, settings: &Settings) -> Result<Outcome> {
    let (outcome, _) = workers::run(vec![input], options, settings, Sinks::<OutputFile>::default())?;
    Ok(outcome)
}

/// A map or a cage file that is named replaces any that is beside the puzzle.
fn named_input(puzzle: &Path, map: Option<&Path>, settings: &Settings) -> Result<Input> {
    let typed = puzzle.to_str().filter(|text| !puzzle.exists() && is_link_or_grid(text));
    for path in [typed.is_none().then_some(puzzle), map].into_iter().flatten() {
        console::require(path)?;
        if path.is_dir() {
            bail!("{} is a folder; name a file, or use `sudokud check`", path_text(path));
        }
    }
    if map == Some(puzzle) && puzzle == Path::new("-") {
        bail!("only one of the puzzle and the box map can come from standard input");
    }
    let mut input = match typed {
        Some(text) => InputFile::of_text("the argument", text).into(),
        None => input::with_its_maps(puzzle, &settings.ignore),
    };
    if let Some(map) = map {
        let kind_of = |name: &str| companion_kind(name).unwrap_or(CompanionKind::Map);
        let named = input::named_file(map);
        input.maps.retain(|beside| kind_of(&beside.name) != kind_of(&named.name));
        input.maps.push(named);
    }
    Ok(input)
}

/// A link holds its puzzle, and is never fetched. A short name that is mistyped stays a missing file.
fn is_link_or_grid(text: &str) -> bool {
    let is_cells = text.len() >= 16 && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    text.contains("://") || is_cells || text.parse::<Grid>().is_ok_and(|grid| grid.width() >= 4)
}
