//! `check` and `merge`, which treat many files as one collection.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::args::{CheckArgs, MergeArgs, ReportArgs};
use super::outputs::{self, Outputs};
use super::{console, workers};
use crate::config::Settings;
use crate::outcome::{Outcome, Status};
use crate::pipeline::{Goal, PipelineOptions, Shard};
use crate::report::json::{self, Report};
use crate::report::text;
use crate::results::{Baseline, ShardSet, manifest_path};
use crate::spell::path_text;
use crate::{input, logging};

pub fn check(args: &CheckArgs, settings: &Settings) -> Result<Status> {
    let (reports, paths) = (&args.reports, &args.paths[..]);
    let baseline = outputs::load_baseline(reports, settings)?;
    print(&run(CheckRun { paths, shard: args.shard, reports, baseline }, settings, |_| {})?, reports)
}

pub struct CheckRun<'a> {
    pub paths: &'a [PathBuf],
    pub shard: Option<Shard>,
    pub reports: &'a ReportArgs,
    pub baseline: Option<Baseline>,
}

/// Checks the paths, and writes the report files once `amend` has seen the outcome.
pub fn run(run: CheckRun, settings: &Settings, amend: impl FnOnce(&mut Outcome)) -> Result<Outcome> {
    logging::init(settings.log_level, console::has_colour(&io::stderr()));
    let CheckRun { paths, shard, reports, baseline } = run;
    let is_own_file = outputs::own_files(reports);
    check_paths(paths, &is_own_file)?;
    let inputs = input::find_inputs(paths, &settings.ignore, settings.max_depth, is_own_file);
    let mut options = PipelineOptions { shard, ..settings.options(Goal::Check) };
    options.census |= reports.html.is_some();
    let audit = options.audit;
    let shard_results = shard.zip(reports.results.as_deref());
    let (outputs, sinks) = Outputs::open(reports, baseline, &options)?;
    if let Some((_, results)) = shard_results {
        // If this run is killed, an earlier run's files must not pass for its own.
        let _ = std::fs::remove_file(manifest_path(results));
    }
    let (mut outcome, mut sinks) = workers::run(inputs, options, settings, sinks)?;
    outcome.lists_files = paths.len() > 1 || paths[0].is_dir();
    let recorder = sinks.shard.take();
    outputs.finish(&mut outcome, sinks, amend)?;
    if let Some((recorder, (shard, results))) = recorder.zip(shard_results) {
        let manifest = recorder.finish(shard, &settings.reading_signature(), audit, &outcome, results)?;
        outputs::write(&manifest_path(results), &json::pretty(&manifest))?;
    }
    Ok(outcome)
}

pub fn merge(args: &MergeArgs, settings: &Settings) -> Result<Status> {
    let options = settings.options(Goal::Check);
    check_paths(&args.shards, outputs::own_files(&args.reports))?;
    // Every shard's file is open at once, so the limit on open files is raised as far as it goes.
    let open_files = getrlimit(Resource::Nofile);
    let _ = setrlimit(Resource::Nofile, Rlimit { current: open_files.maximum, ..open_files });
    let shards = ShardSet::open(&args.shards)?;
    let (outputs, sinks) =
        Outputs::open(&args.reports, outputs::load_baseline(&args.reports, settings)?, &options)?;
    let (mut outcome, sinks) = shards.merge(&options, sinks)?;
    outputs.finish(&mut outcome, sinks, |_| {})?;
    print(&outcome, &args.reports)
}

fn check_paths(paths: &[PathBuf], is_own_file: impl Fn(&Path) -> bool) -> Result<()> {
    for path in paths {
        console::require(path)?;
        if is_own_file(path) {
            bail!("{} is both an input and a report or baseline; give that another name", path_text(path));
        }
    }
    Ok(())
}

fn print(outcome: &Outcome, reports: &ReportArgs) -> Result<Status> {
    console::print(&if reports.json {
        Report::new(outcome).to_text()
    } else {
        text::collection(outcome, console::palette())
    })?;
    Ok(outcome.status())
}
