//! Finds the run that tonight's is compared with.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::config::Settings;
use crate::report::json::Report;
use crate::results::Baseline;
use crate::spell::{counted, path_text};
use crate::store::run_folders::{RunFile, RunFolders};

pub struct EarlierRun {
    pub folder: PathBuf,
    pub baseline: Baseline,
}

/// The last run whose results are sound. Each damaged one that is passed over gets a note.
///
/// A run that found no puzzle counts only if none ever did. Otherwise a loss would pass from the second night on.
pub fn find(folders: &RunFolders, settings: &Settings, notes: &mut Vec<String>) -> Option<EarlierRun> {
    let (mut found, mut has_damage) = (None, false);
    for folder in folders.earlier_runs() {
        match load_baseline(&folder, settings) {
            Ok(baseline) if baseline.has_puzzles() => {
                found = Some(EarlierRun { folder, baseline });
                break;
            }
            Ok(baseline) => _ = found.get_or_insert(EarlierRun { folder, baseline }),
            Err(_) if found.is_some() => {}
            Err(error) => {
                has_damage = true;
                notes.push(format!("An earlier run is damaged, and cannot be the baseline: {error:#}."));
            }
        }
    }
    if has_damage {
        notes.push(match &found {
            Some(earlier) => format!("The baseline is the run before it, {}.", path_text(&earlier.folder)),
            None => "There is no other baseline, so every fault counts as new.".into(),
        });
    }
    found
}

fn load_baseline(folder: &Path, settings: &Settings) -> Result<Baseline> {
    let path = RunFile::RESULTS.path_in(folder);
    ensure!(path.is_file(), "{} is missing", path_text(&path));
    let baseline = Baseline::load(&path, settings.strict, settings.max_loss)?;
    // A file that was cut at the end of a line looks sound, but its run's report knows better.
    let report = std::fs::read(RunFile::JSON.path_in(folder))
        .ok()
        .and_then(|json| serde_json::from_slice::<Report>(&json).ok());
    let (rows, puzzles) =
        (baseline.puzzles(), report.map_or(baseline.puzzles(), |report| report.counts.puzzles));
    ensure!(rows == puzzles, "{} has {}, and should have {puzzles}", path_text(&path), counted(rows, "row"));
    Ok(baseline)
}
