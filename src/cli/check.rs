//! `check` and `merge`, which treat many files as one collection.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::args::{CheckArgs, MergeArgs, ReportArgs};
use super::outputs::{self, Outputs};
use super::{console, workers};
use crate::config::Settings;
use crate::input::Input;
use crate::outcome::{Outcome, Status};
use crate::pipeline::{Goal, PipelineOptions, Shard};
use crate::report::json::{self, Report};
use crate::report::text::{self, Palette};
use crate::results::{Baseline, ShardSet, manifest_path};
use crate::spell::path_text;
use crate::store::{OutputFile, OwnKind};
use crate::{input, logging};

pub fn check(args: &CheckArgs, settings: &Settings) -> Result<Status> {
    let (reports, paths) = (&args.reports, &args.paths[..]);
    let baseline = outputs::load_baseline(reports, settings)?;
    check_paths(paths, outputs::own_files(reports))?;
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
    check_paths(&settings.against, &is_own_file).context("the catalogue cannot be used")?;
    let inputs = find_inputs(paths, settings, is_own_file);
    let options = PipelineOptions { shard, ..workers::options(settings, Goal::Check, paths)? };
    let mut options = workers::with_expected(options, settings)?;
    options.census |= reports.html.is_some();
    let audit = options.audit;
    let shard_results = shard.zip(reports.results.as_deref());
    let (outputs, sinks) = Outputs::open(reports, baseline, &options)?;
    let manifest_file = shard_results
        .map(|(_, results)| outputs::create(&manifest_path(results), OwnKind::Manifest))
        .transpose()?;
    // If this run is killed, an earlier run's files must not pass for its own.
    manifest_file.iter().try_for_each(OutputFile::remove_target).context("cannot remove the old manifest")?;
    let (mut outcome, mut sinks) = workers::run(inputs, options, settings, sinks)?;
    outcome.lists_files = paths.len() > 1 || paths[0].is_dir();
    let recorder = sinks.shard.take();
    outputs.finish(&mut outcome, sinks, amend)?;
    if let (Some(recorder), Some((shard, results)), Some(file)) = (recorder, shard_results, manifest_file) {
        let manifest = recorder.finish(shard, &settings.row_signature(), audit, &outcome, results)?;
        file.fill(json::pretty(&manifest)).context("cannot write the manifest")?;
    }
    Ok(outcome)
}

pub fn merge(args: &MergeArgs, settings: &Settings) -> Result<Status> {
    let options = workers::with_expected(workers::options(settings, Goal::Check, &[])?, settings)?;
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

/// A folder's files that belong to the catalogue or to `expect` are left out, as are those that `skip` names.
pub fn find_inputs(paths: &[PathBuf], settings: &Settings, skip: impl Fn(&Path) -> bool) -> Vec<Input> {
    let catalogue: Vec<_> =
        settings.against.iter().chain(&settings.expect).filter_map(|path| path.canonicalize().ok()).collect();
    let named: Vec<_> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    // What is named inside the catalogue is meant to be checked.
    let hidden: Vec<_> =
        catalogue.iter().filter(|it| !named.iter().any(|path| path.starts_with(it))).collect();
    let is_in_catalogue =
        |path: &Path| path.canonicalize().is_ok_and(|path| hidden.iter().any(|it| path.starts_with(it)));
    input::find_inputs(paths, &settings.ignore, settings.max_depth, |path| {
        skip(path) || !hidden.is_empty() && is_in_catalogue(path)
    })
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
    match reports.results.as_deref().is_some_and(console::is_standard_stream) {
        true => console::print_aside(&text::collection(outcome, Palette::PLAIN)),
        false if reports.json => console::print(&Report::new(outcome).to_text())?,
        false => console::print(&text::collection(outcome, console::palette()))?,
    }
    Ok(outcome.status())
}
