//! `check`: files and folders as one collection.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::args::{Check, Flags};
use super::console;
use crate::job::naming::display;
use crate::job::{self, Goal};
use crate::report::{Sinks, Staged, csv, json, text};

pub fn check(args: Check, config: Option<PathBuf>) -> Result<bool> {
    let settings = args.solving.sources(config).load()?;
    let outputs: Vec<_> = args.reports.results.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let is_output =
        |path: &Path| !outputs.is_empty() && path.canonicalize().is_ok_and(|path| outputs.contains(&path));
    for path in &args.paths {
        console::require(path)?;
        if is_output(path) {
            bail!("{} is both an input and a report; give the report another name", display(path));
        }
    }
    let inputs = job::find_inputs(&args.paths, &settings.ignore, settings.read.limits.depth, is_output);
    let create =
        |path: &PathBuf| Staged::create(path).with_context(|| format!("cannot write {}", display(path)));
    let sinks =
        Sinks { results: args.reports.results.as_ref().map(create).transpose()?.map(csv::Results::new) };
    let (outcome, sinks) = console::run(inputs, settings.options(Goal::Check), settings.workers, sinks)?;
    if let Some(results) = sinks.results {
        results.finish().and_then(Staged::commit).context("cannot write the results")?;
    }
    let lists_files = args.paths.len() > 1 || args.paths[0].is_dir();
    let style = text::Style { colour: console::has_colour(&io::stdout()), ..text::Style::default() };
    console::print(&if args.reports.json {
        json::Report::new(&outcome, lists_files).to_text()
    } else {
        text::collection(&outcome, style)
    })?;
    Ok(outcome.passed)
}
