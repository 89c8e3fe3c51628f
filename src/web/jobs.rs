//! `GET /api/jobs` and `GET /api/jobs/NAME`.

use std::io::Read;
use std::path::Path;

use hyper::StatusCode;
use serde::Serialize;

use super::name::{self, Name};
use super::reply::{self, Refusal, Reply};
use super::{Server, blocking};
use crate::daemon::folder::Folder;
use crate::daemon::outbox::Kind;
use crate::daemon::status::Snapshot;
use crate::daemon::window::{Ask, Reported};
use crate::job::naming::display;

const DEFAULT_LIMIT: usize = 50;
const MAX_LIMIT: usize = 1000;
const MAX_REPORT_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum State {
    Queued,
    Running,
    Ok,
    Error,
}

#[derive(Serialize)]
struct Job {
    name: String,
    /// The name as it goes into a URL.
    path: String,
    state: State,
    #[serde(skip_serializing_if = "Option::is_none")]
    finished: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    percent: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    puzzles: Option<u64>,
}

impl Job {
    fn unfinished(path: &Path, status: &Snapshot) -> Self {
        let name = display(path);
        let running = status.running.iter().find(|job| job.input == name);
        let state = if running.is_some() { State::Running } else { State::Queued };
        Self {
            name,
            path: name::encode(path),
            state,
            finished: None,
            percent: running.map(|job| job.percent),
            puzzles: running.map(|job| job.puzzles),
        }
    }

    fn reported(job: &Reported) -> Self {
        let finished =
            jiff::Timestamp::try_from(job.at).ok().map(|at| at.strftime("%Y-%m-%dT%H:%M:%SZ").to_string());
        let state = if job.failed { State::Error } else { State::Ok };
        Self {
            name: display(&job.path),
            path: name::encode(&job.path),
            state,
            finished,
            percent: None,
            puzzles: None,
        }
    }
}

/// Unfinished jobs come first, then the newest reports.
pub async fn list(server: &Server, query: &str) -> Result<Reply, Refusal> {
    let (mut offset, mut limit, mut only_failed) = (0usize, DEFAULT_LIMIT, false);
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        match pair.split_once('=').map(|(key, value)| (key, value, value.parse::<usize>())) {
            Some(("offset", _, Ok(number))) => offset = number,
            Some(("limit", _, Ok(number @ 1..=MAX_LIMIT))) => limit = number,
            Some(("state", "error", _)) => only_failed = true,
            _ => {
                return Err(Refusal::new(
                    StatusCode::BAD_REQUEST,
                    format!("Use offset=N, limit=N up to {MAX_LIMIT}, or state=error."),
                ));
            }
        }
    }
    let view = server.ask(Ask::List(usize::MAX)).await?;
    let catalog = server.catalog.clone();
    blocking(move || {
        let listing = catalog.listing(view.settings.outbox.clone());
        let mut reported = listing.jobs(view.history.latest.iter(), &view.unfinished);
        reported.retain(|job| job.failed || !only_failed);
        let unfinished = if only_failed { &[][..] } else { &view.unfinished };
        let first = unfinished.iter().skip(offset).map(|path| Job::unfinished(path, &view.status));
        let later = reported.iter().skip(offset.saturating_sub(unfinished.len())).map(|job| Job::reported(job));
        let jobs: Vec<_> = first.chain(later).take(limit).collect();
        Ok(reply::json(StatusCode::OK, &serde_json::json!({ "total": unfinished.len() + reported.len(), "offset": offset, "limit": limit, "jobs": jobs })))
    })
    .await
}

pub fn read_report(outbox: &Path, name: &Name, kind: Kind) -> Option<String> {
    let file = Folder::open(outbox, name.folder())
        .and_then(|folder| folder.read(&kind.name_for(name.file())))
        .ok()?;
    let mut text = String::new();
    file.take(MAX_REPORT_BYTES).read_to_string(&mut text).ok().map(|_| text)
}

pub fn not_found() -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, "There is no such job or report.")
}

pub async fn one(server: &Server, name: Name) -> Result<Reply, Refusal> {
    let view = server.ask(Ask::Job(name.0.clone())).await?;
    blocking(move || {
        let report = view
            .unfinished
            .is_empty()
            .then(|| read_report(&view.settings.outbox, &name, Kind::Report))
            .flatten();
        // The daemon may not have noticed a new file yet.
        let is_in_inbox = || {
            Folder::open(&view.settings.inbox, name.folder())
                .is_ok_and(|folder| folder.stamp(name.file()).is_some())
        };
        let is_due = || {
            !name.0.iter().any(|part| view.settings.ignore.matches(part))
                && crate::job::naming::Stem::of_map(name.file()).is_none()
                && is_in_inbox()
        };
        match report {
            Some(report) => Ok(reply::whole("application/json", report)),
            None if !view.unfinished.is_empty() || is_due() => {
                Ok(reply::json(StatusCode::ACCEPTED, &Job::unfinished(&name.0, &view.status)))
            }
            None => Err(not_found()),
        }
    })
    .await
}
