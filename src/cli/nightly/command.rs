//! One night's run.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::fault_dates::FaultDates;
use super::folders::{REPORT_JSON, RESULTS, ReportFolders, date_of};
use crate::cli::args::{NightlyArgs, ReportArgs};
use crate::cli::check::{self, CheckRun};
use crate::cli::{console, outputs};
use crate::config::Settings;
use crate::outcome::{Outcome, Status};
use crate::report::json::Report;
use crate::report::text::{self, Palette};
use crate::results::Baseline;
use crate::spell::{counted, path_text};

struct EarlierRun {
    folder: PathBuf,
    baseline: Baseline,
}

pub fn nightly(args: &NightlyArgs, settings: &Settings) -> Result<Status> {
    console::require(&args.collections)?;
    let folders = ReportFolders::open(&args.reports, &args.collections)?;
    let folder = folders.unfinished();
    let mut notes = Vec::new();
    let earlier = find_baseline(&folders, settings, &mut notes);
    if !folders.has_links {
        notes.push("The reports folder cannot have a link, so `latest` is a copy of the last run.".into());
    }
    let mut dates =
        earlier.as_ref().map(|earlier| FaultDates::load(&earlier.folder, date_of(&earlier.folder)));
    let amend = |outcome: &mut Outcome| {
        outcome.notes.extend(notes);
        dates
            .iter_mut()
            .zip(&mut outcome.baseline)
            .for_each(|(dates, diff)| dates.update(diff, folders.today()));
    };
    let reports = ReportArgs {
        results: Some(folder.join(RESULTS)),
        html: Some(folder.join("report.html")),
        ..ReportArgs::default()
    };
    let (paths, baseline) =
        (std::slice::from_ref(&args.collections), earlier.map(|earlier| earlier.baseline));
    let outcome = check::run(CheckRun { paths, shard: None, reports: &reports, baseline }, settings, amend)?;
    let text = text::collection(&outcome, Palette::PLAIN);
    outputs::write(&folder.join("report.txt"), &text)?;
    outputs::write(&folder.join(REPORT_JSON), &Report::new(&outcome).to_text())?;
    dates.map_or(Ok(()), |dates| dates.write(&folder))?;
    // The result is printed first, so that it is in the log even if it cannot be kept.
    console::print(&text)?;
    folders
        .publish(args.keep.get())
        .with_context(|| format!("cannot write to {}", path_text(&args.reports)))?;
    Ok(outcome.status())
}

/// The last run whose results are sound. Each that is passed over gets a note.
fn find_baseline(
    folders: &ReportFolders,
    settings: &Settings,
    notes: &mut Vec<String>,
) -> Option<EarlierRun> {
    let found =
        folders.earlier_runs().into_iter().find_map(|folder| match load_baseline(&folder, settings) {
            Ok(baseline) => Some(EarlierRun { folder, baseline }),
            Err(error) => {
                notes.push(format!("An earlier run is damaged, and cannot be the baseline: {error:#}."));
                None
            }
        });
    if !notes.is_empty() {
        notes.push(match &found {
            Some(earlier) => format!("The baseline is the run before it, {}.", path_text(&earlier.folder)),
            None => "There is no other baseline, so every fault counts as new.".into(),
        });
    }
    found
}

fn load_baseline(folder: &Path, settings: &Settings) -> Result<Baseline> {
    let path = folder.join(RESULTS);
    anyhow::ensure!(path.is_file(), "{} is missing", path_text(&path));
    let baseline = Baseline::load(&path, settings.strict, settings.max_loss)?;
    // A file that was cut at the end of a line looks sound, but its run's report knows better.
    let report = std::fs::read(folder.join(REPORT_JSON))
        .ok()
        .and_then(|json| serde_json::from_slice::<Report>(&json).ok());
    match report.map(|report| report.counts.puzzles) {
        Some(puzzles) if puzzles != baseline.puzzles() => {
            anyhow::bail!(
                "{} has {}, and should have {puzzles}",
                path_text(&path),
                counted(baseline.puzzles(), "row")
            )
        }
        _ => Ok(baseline),
    }
}
