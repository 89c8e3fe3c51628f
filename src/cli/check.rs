//! `check` and `merge`: many files as one collection.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::args::{Check, Flags, Merge, Reports};
use super::console;
use super::outputs::{self, Finished, Outputs};
use crate::config::Settings;
use crate::job::naming::display;
use crate::job::{self, Goal, Shard};
use crate::report::json;
use crate::results::{Shards, manifest_path};

pub fn check(args: Check, config: Option<PathBuf>) -> Result<bool> {
    let settings = args.solving.sources(config).load()?;
    crate::daemon::logging::init(settings.log_level, console::has_colour(&io::stderr()));
    print(&run(&args.paths, args.shard, &args.reports, &settings)?, &args.reports)
}

pub fn run(
    paths: &[PathBuf],
    shard: Option<Shard>,
    reports: &Reports,
    settings: &Settings,
) -> Result<Finished> {
    let is_report = outputs::matcher(reports);
    refuse_overlap(paths, &is_report)?;
    let inputs = job::find_inputs(paths, &settings.ignore, settings.read.limits.depth, is_report);
    let mut options = job::Options { shard, ..settings.options(Goal::Check) };
    options.census |= reports.html.is_some();
    let audit = options.audit;
    let manifest = shard.zip(reports.results.as_deref());
    if let Some((_, results)) = manifest {
        // If this run is killed, an earlier one's files must not pass for its own.
        let _ = std::fs::remove_file(manifest_path(results));
    }
    let (outputs, sinks) = Outputs::open(
        reports,
        inputs.iter().map(|input| input.name.as_str()),
        options.strict,
        shard.is_some(),
    )?;
    let (outcome, mut sinks) = console::run(inputs, options, settings.workers, sinks)?;
    let log = sinks.shard.take();
    let finished = outputs.finish(outcome, sinks, paths.len() > 1 || paths[0].is_dir())?;
    if let Some((log, (shard, results))) = log.zip(manifest) {
        let manifest = log.finish(
            shard,
            &settings.reading_fingerprint(),
            audit,
            finished.lists_files,
            &finished.outcome,
            results,
        )?;
        outputs::write(&manifest_path(results), &json::pretty(&manifest))?;
    }
    Ok(finished)
}

pub fn merge(args: Merge, config: Option<PathBuf>) -> Result<bool> {
    let options = args.judging.sources(config).load()?.options(Goal::Check);
    refuse_overlap(&args.shards, outputs::matcher(&args.reports))?;
    // Every shard's file is open at once.
    let files = rustix::process::getrlimit(rustix::process::Resource::Nofile);
    let _ = rustix::process::setrlimit(
        rustix::process::Resource::Nofile,
        rustix::process::Rlimit { current: files.maximum, ..files },
    );
    let shards = Shards::open(&args.shards)?;
    let (outputs, sinks) = Outputs::open(&args.reports, shards.inputs(), options.strict, false)?;
    let (outcome, sinks) = shards.merge(&options, sinks)?;
    print(&outputs.finish(outcome, sinks, shards.lists_files())?, &args.reports)
}

fn refuse_overlap(paths: &[PathBuf], is_report: impl Fn(&Path) -> bool) -> Result<()> {
    for path in paths {
        console::require(path)?;
        if is_report(path) {
            bail!("{} is both an input and a report or baseline; give that another name", display(path));
        }
    }
    Ok(())
}

fn print(finished: &Finished, reports: &Reports) -> Result<bool> {
    console::print(&if reports.json {
        finished.json()
    } else {
        finished.text(console::has_colour(&io::stdout()))
    })?;
    Ok(finished.outcome.passed)
}
