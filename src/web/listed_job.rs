//! A job as the API describes it, in the list and while it is unfinished.

use std::path::Path;
use std::time::SystemTime;

use serde::Serialize;

use super::name;
use crate::config::Settings;
use crate::daemon::StatusSnapshot;
use crate::pool::BookProgress;
use crate::spell::{path_text, utc_time};
use crate::store::{Folder, ReportKind, outbox};

/// A report that passed and is larger than this has many warnings, and need not be read to know that.
const MAX_CLEAN_REPORT: u64 = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum ListedState {
    Queued,
    Running,
    Ok,
    Error,
}

/// Why a job that passed is no plain pass.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum ListedRemark {
    Multiple,
    Warning,
}

#[derive(Serialize)]
pub struct ListedJob {
    name: String,
    /// The name as it goes into a URL.
    path: String,
    state: ListedState,
    #[serde(skip_serializing_if = "Option::is_none")]
    finished: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    percent: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    puzzles: Option<u64>,
    #[serde(flatten)]
    book: Option<BookProgress>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remark: Option<ListedRemark>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    input_gone: bool,
}

impl ListedJob {
    fn queued(path: &Path) -> Self {
        Self {
            name: path_text(path),
            path: name::encode(path),
            state: ListedState::Queued,
            finished: None,
            percent: None,
            puzzles: None,
            book: None,
            remark: None,
            input_gone: false,
        }
    }

    pub fn unfinished(path: &Path, status: &StatusSnapshot) -> Self {
        let queued = Self::queued(path);
        match status.running.iter().find(|job| job.input == queued.name) {
            Some(job) => Self {
                state: ListedState::Running,
                percent: Some(job.percent),
                puzzles: Some(job.puzzles),
                book: job.book,
                ..queued
            },
            None => queued,
        }
    }

    /// It looks into both folders.
    pub fn reported(path: &Path, failed: bool, at: SystemTime, settings: &Settings) -> Self {
        Self {
            state: if failed { ListedState::Error } else { ListedState::Ok },
            finished: jiff::Timestamp::try_from(at).ok().map(utc_time),
            remark: if failed { None } else { remark(path, settings) },
            input_gone: settings.inbox.join(path).symlink_metadata().is_err(),
            ..Self::queued(path)
        }
    }
}

fn remark(path: &Path, settings: &Settings) -> Option<ListedRemark> {
    let (folder, name) = (Folder::open(&settings.outbox, path.parent()?).ok()?, path.file_name()?);
    if folder.stamp(&ReportKind::Json.name_for(name))?.len > MAX_CLEAN_REPORT {
        return Some(ListedRemark::Warning);
    }
    let report = outbox::read_report(&folder, name).filter(|report| !report.problems.is_empty())?;
    Some(if report.counts.multiple > 0 { ListedRemark::Multiple } else { ListedRemark::Warning })
}
