//! `nightly`, which runs `check` into a dated folder, with the last run as its baseline.
//!
//! The folder gets its date only when it is complete, so a run that is killed is never the next baseline.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::args::{NightlyArgs, ReportArgs};
use super::{check, console, outputs};
use crate::config::Settings;
use crate::outcome::Status;
use crate::report::json::Report;
use crate::report::text::{self, Palette};
use crate::spell::path_text;
use crate::store::replace_link;

const LATEST: &str = "latest";
const UNFINISHED: &str = ".unfinished";
const DATE: &str = "%Y-%m-%dT%H%M%SZ";

pub fn nightly(args: &NightlyArgs, settings: &Settings) -> Result<Status> {
    console::require(&args.collections)?;
    let root = &args.reports;
    let cannot_write = || format!("cannot write to {}", path_text(root));
    fs::create_dir_all(root).with_context(cannot_write)?;
    if root.canonicalize()?.starts_with(args.collections.canonicalize()?) {
        bail!("the reports folder is inside the collections folder; put them side by side");
    }
    let lock = fs::File::open(root).with_context(cannot_write)?;
    if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
        bail!("another nightly run is writing to {}", path_text(root));
    }
    let folder = root.join(UNFINISHED);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder).with_context(cannot_write)?;

    let baseline = Some(root.join(LATEST).join("results.csv")).filter(|path| path.is_file());
    let reports = ReportArgs {
        results: Some(folder.join("results.csv")),
        html: Some(folder.join("report.html")),
        baseline,
        ..ReportArgs::default()
    };
    let outcome = check::run(std::slice::from_ref(&args.collections), None, &reports, settings)?;
    let text = text::collection(&outcome, Palette::PLAIN);
    outputs::write(&folder.join("report.txt"), &text)?;
    outputs::write(&folder.join("report.json"), &Report::new(&outcome).to_text())?;
    publish(root, args.keep.get()).with_context(cannot_write)?;
    console::print(&text)?;
    Ok(outcome.status())
}

/// Dates the finished folder, points `latest` at it, and removes the oldest.
fn publish(root: &Path, keep: usize) -> std::io::Result<()> {
    // The next run trusts these files as its baseline, so they must survive a power cut.
    fs::read_dir(root.join(UNFINISHED))?.try_for_each(|entry| fs::File::open(entry?.path())?.sync_all())?;
    let is_dated = |name: &String| {
        name.get(..18).is_some_and(|date| jiff::civil::DateTime::strptime(DATE, date).is_ok())
    };
    let mut dated: Vec<_> = fs::read_dir(root)?
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(is_dated)
        .collect();
    dated.sort();
    let now = jiff::Timestamp::now().strftime(DATE).to_string();
    // Runs within one second are numbered, and must still sort by age.
    let last = dated.iter().rev().find_map(|name| name.strip_prefix(&now));
    let name = last.map_or(now.clone(), |last| {
        format!("{now}-{:03}", last.trim_start_matches('-').parse().unwrap_or(1u32).saturating_add(1))
    });
    fs::rename(root.join(UNFINISHED), root.join(&name))?;
    replace_link(root, LATEST, &name)?;
    dated.iter().rev().skip(keep - 1).try_for_each(|old| fs::remove_dir_all(root.join(old)))
}
