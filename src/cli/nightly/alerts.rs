//! Runs `on_failure` for each night that has failed.
//!
//! A fault is news only once, so its alert must not be lost. As in the daemon, a hook is recorded before its
//! report is published, and one that is cut short or cannot be started runs again: here, on the next night.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::cli::args::NightlyArgs;
use crate::cli::{console, workers};
use crate::config::Settings;
use crate::hook::{self, HookError, HookEvent};
use crate::outcome::Status;
use crate::spell::path_text;
use crate::store::Journal;
use crate::store::run_folders::RunFile;

const JOURNAL: Journal = Journal::named("hook");

#[derive(Serialize, Deserialize)]
struct DueAlert {
    /// The name of its folder.
    run: String,
}

pub fn record(reports: &Path, run: &str) -> std::io::Result<()> {
    JOURNAL.add(reports, &DueAlert { run: run.into() })?.sync()
}

pub fn send_due(args: &NightlyArgs, settings: &Settings) -> Result<()> {
    for (entry, DueAlert { run }) in JOURNAL.load(&args.reports) {
        let report_path =
            RunFile::JSON.path_in(&args.reports.join(Path::new(&run).file_name().unwrap_or_default()));
        let mut result = Ok(());
        if let Some(hook) = settings.on_failure.as_ref().filter(|_| report_path.is_file()) {
            let (input, input_path) = (&*args.collections, args.collections.clone());
            let event = HookEvent { input, input_path, report_path, status: Status::Error };
            result = workers::runtime(1)?.block_on(hook::run(hook, &event, settings.hook_timeout));
            if let Err(error) = &result {
                console::print_note(&format!(
                    "the hook {} for the run {run} {error}",
                    path_text(&hook.program)
                ));
            }
        }
        if !result.as_ref().is_err_and(HookError::is_still_due) {
            entry.remove();
        }
    }
    Ok(())
}
