//! One night's run.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::fault_dates::FaultDates;
use super::{alerts, earlier_run};
use crate::cli::args::{NightlyArgs, ReportArgs};
use crate::cli::check::{self, CheckRun};
use crate::cli::{console, outputs};
use crate::config::Settings;
use crate::outcome::{Outcome, Status};
use crate::report::json::Report;
use crate::report::text::{self, Palette};
use crate::spell::path_text;
use crate::store::run_folders::{self, Latest, RunFile, RunFolders};

pub fn nightly(args: &NightlyArgs, settings: &Settings) -> Result<Status> {
    let folders = open_folders(args)?;
    let folder = folders.unfinished();
    let mut notes = Vec::from_iter(note_on(folders.latest).map(String::from));
    let earlier = earlier_run::find(&folders, settings, &mut notes);
    let mut dates = earlier.as_ref().map(|it| FaultDates::load(&it.folder, run_folders::date_of(&it.folder)));
    let last_with_puzzles =
        earlier.as_ref().filter(|it| it.baseline.has_puzzles()).map(|it| it.folder.clone());
    let amend = |outcome: &mut Outcome| {
        outcome.notes.extend(notes);
        dates
            .iter_mut()
            .zip(&mut outcome.baseline)
            .for_each(|(dates, diff)| dates.update(diff, run_folders::today()));
        // A new installation has nothing to check yet, and that is no cause for an alert.
        outcome.passed |= outcome.files.is_empty() && last_with_puzzles.is_none();
    };
    let reports = ReportArgs {
        results: Some(RunFile::RESULTS.path_in(&folder)),
        html: Some(RunFile::HTML.path_in(&folder)),
        ..ReportArgs::default()
    };
    let (paths, baseline) =
        (std::slice::from_ref(&args.collections), earlier.map(|earlier| earlier.baseline));
    let outcome = check::run(CheckRun { paths, shard: None, reports: &reports, baseline }, settings, amend)?;

    let text = text::collection(&outcome, Palette::PLAIN);
    for (file, text) in [(RunFile::TEXT, &text), (RunFile::JSON, &Report::new(&outcome).to_text())] {
        outputs::write(&file.path_in(&folder), file.kind, text)?;
    }
    dates.map_or(Ok(()), |dates| dates.write(&folder))?;
    // The result is printed first, so that it is in the log even if it cannot be kept.
    console::print(&text)?;

    let name = folders.next_name();
    if !outcome.passed && settings.on_failure.is_some() {
        alerts::record(&args.reports, &name).with_context(|| cannot_write(args))?;
    }
    folders.publish(&name).with_context(|| cannot_write(args))?;
    alerts::send_due(args, settings)?;
    let still_the_baseline = last_with_puzzles.filter(|_| !outcome.counts.has_puzzles());
    let needed: Vec<PathBuf> = [args.reports.join(name)].into_iter().chain(still_the_baseline).collect();
    folders.remove_old(args.keep.get(), &needed).with_context(|| cannot_write(args))?;
    Ok(outcome.status())
}

fn cannot_write(args: &NightlyArgs) -> String {
    format!("cannot write to {}", path_text(&args.reports))
}

fn open_folders(args: &NightlyArgs) -> Result<RunFolders> {
    // A folder that has gone since the last run is a loss to report, and no slip in the arguments.
    if args.reports.join("latest").symlink_metadata().is_err() {
        console::require(&args.collections)?;
    }
    std::fs::create_dir_all(&args.reports).with_context(|| cannot_write(args))?;
    let reports = args.reports.canonicalize()?;
    if args.collections.canonicalize().is_ok_and(|collections| reports.starts_with(collections)) {
        bail!("the reports folder is inside the collections folder; put them side by side");
    }
    let folders = RunFolders::open(&args.reports).with_context(|| cannot_write(args))?;
    folders.with_context(|| format!("another nightly run is writing to {}", path_text(&args.reports)))
}

fn note_on(latest: Latest) -> Option<&'static str> {
    match latest {
        Latest::Link => None,
        Latest::Copies => {
            Some("The reports folder cannot have a link, so `latest` is a copy of the last run.")
        }
        Latest::Taken => Some(
            "`latest` is a file that sudokud did not write, so it does not lead to this run. Move it away.",
        ),
    }
}
