//! `solve` and `validate`: one file.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::args::{Flags, Solve, Validate};
use super::console;
use crate::config::Settings;
use crate::job::naming::display;
use crate::job::{self, Bytes, Goal, Input, MapInput, Outcome};
use crate::report::{Sinks, explain, json, text};

const SAMPLE: &str = include_str!("../../inbox/classic.txt");

pub fn solve(args: Solve, config: Option<PathBuf>) -> Result<bool> {
    let settings = args.solving.sources(config).load()?;
    let input = match &args.puzzle {
        Some(puzzle) => input(puzzle, args.boxmap.as_deref(), &settings)?,
        None => Input {
            name: "built-in sample".into(),
            bytes: Bytes::Open(Box::new(SAMPLE.as_bytes())),
            maps: Vec::new(),
            len: 0,
        },
    };
    let outcome = run(input, Goal::Solve, &settings)?;
    let style = text::Style { colour: console::has_colour(&io::stdout()), debug: settings.debug };
    let explained =
        args.explain.then(|| explain::steps(&outcome, settings.options(Goal::Solve).puzzle_budget));
    console::print(&match args.json {
        true => json::Report::new(&outcome, false).with_steps(explained).to_text(),
        false => {
            explained.map(|lines| explain::to_text(&lines)).unwrap_or_default() + &text::job(&outcome, style)
        }
    })?;
    Ok(outcome.passed)
}

pub fn validate(args: Validate, config: Option<PathBuf>) -> Result<bool> {
    let settings = args.reading.sources(config).load()?;
    let outcome = run(input(&args.puzzle, args.boxmap.as_deref(), &settings)?, Goal::Validate, &settings)?;
    console::print(&text::validation(
        &outcome,
        text::Style { colour: console::has_colour(&io::stdout()), ..text::Style::default() },
    ))?;
    Ok(outcome.passed)
}

fn run(input: Input, goal: Goal, settings: &Settings) -> Result<Outcome> {
    let (outcome, _) =
        console::run(vec![input], settings.options(goal), settings.workers, Sinks::<io::Sink>::default())?;
    Ok(outcome)
}

fn input(puzzle: &Path, map: Option<&Path>, settings: &Settings) -> Result<Input> {
    for path in [Some(puzzle), map].into_iter().flatten() {
        console::require(path)?;
        if path.is_dir() {
            bail!("{} is a folder; name a file, or use `sudokud check`", display(path));
        }
    }
    if map == Some(puzzle) && puzzle == Path::new("-") {
        bail!("only one of the puzzle and the box map can come from standard input");
    }
    let mut input = job::pair(puzzle, &settings.ignore);
    if let Some(map) = map.map(|map| job::pair(map, &settings.ignore)) {
        input.maps = vec![MapInput { name: map.name, bytes: map.bytes }];
    }
    Ok(input)
}
